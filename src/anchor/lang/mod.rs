//! The definitions in a source file, by tree-sitter.
//!
//! All that is known about a language stands in its own file, as an implementation of
//! [`rules::Rules`]. `definitions` and `tokens` walk a syntax tree by those rules, and know no
//! language themselves. To add a language, write its file and name it in the list below.

mod definitions;
mod literals;
mod names;
mod outline;
mod rules;
mod tokens;

mod c;
mod go;
mod java;
mod javascript;
mod python;
mod rust;

pub use outline::{Outline, Symbol, short_name};
use rules::{Grammar, Rules};

/// In the order in which messages name them.
const FAMILIES: &[&dyn Rules] = &[
    &rust::Rust,
    &python::Python,
    &javascript::JavaScript,
    &go::Go,
    &java::Java,
    &c::C,
];

/// One grammar of one family, by their positions in their lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language {
    family: usize,
    grammar: usize,
}

impl Language {
    /// The language of a file, by its name.
    pub fn of(path: &str) -> Option<Language> {
        let file_name = path.rsplit('/').next()?;
        let Some((_, ending)) = file_name.rsplit_once('.') else {
            return Language::all()
                .find(|language| language.rules().file_names().contains(&file_name));
        };
        let ending = ending.to_lowercase();
        Language::all().find(|language| language.grammar().endings.contains(&ending.as_str()))
    }

    /// Code moves freely between the languages of one family, such as JavaScript and TypeScript.
    pub fn family(self) -> Language {
        Language { grammar: 0, ..self }
    }

    /// Such as "Rust, Python and Go".
    pub fn names() -> String {
        let mut names: Vec<&str> = Language::all().map(|each| each.grammar().name).collect();
        names.dedup();
        let last = names.pop().unwrap_or_default();
        format!("{} and {last}", names.join(", "))
    }

    fn all() -> impl Iterator<Item = Language> {
        FAMILIES.iter().enumerate().flat_map(|(family, rules)| {
            (0..rules.grammars().len()).map(move |grammar| Language { family, grammar })
        })
    }

    fn rules(self) -> &'static dyn Rules {
        FAMILIES[self.family]
    }

    fn grammar(self) -> &'static Grammar {
        &self.rules().grammars()[self.grammar]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_grammar_loads_and_has_its_endings_to_itself() {
        for language in Language::all() {
            let grammar = language.grammar();
            let mut parser = tree_sitter::Parser::new();
            parser.set_language(&(grammar.load)()).unwrap();
            for ending in grammar.endings {
                assert_eq!(Language::of(&format!("a.{ending}")), Some(language));
            }
            assert!(Language::names().contains(grammar.name));
        }
    }

    #[test]
    fn only_the_end_of_the_files_own_name_counts() {
        assert_eq!(Language::of("a.rs/B.test.PY"), Language::of("b.py"));
        for path in ["a.py/README", "go", "a.py.orig", ""] {
            assert_eq!(Language::of(path), None, "{path}");
        }
    }

    #[test]
    fn related_languages_are_one_family() {
        let family = |path| Language::of(path).unwrap().family();
        assert_eq!(family("a.tsx"), family("a.js"));
        assert_eq!(family("a.h"), family("a.c"));
        assert_ne!(family("a.java"), family("a.js"));
    }
}
