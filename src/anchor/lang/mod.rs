//! The definitions in a source file, by tree-sitter.
//!
//! All that is known about a language stands in its own file, as an implementation of
//! [`rules::Rules`]. `definitions` and `tokens` walk a syntax tree by those rules, and know no
//! language themselves. To add a language, write its file and name it in the list below.
//!
//! A file in which the grammar finds errors is read a second time, by `recovery`.

mod behaviour;
mod definitions;
mod lexer;
mod literals;
mod names;
mod recovery;
mod rules;
mod symbols;
mod tokens;
pub mod typed;

mod c;
mod c_head;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod swift;

use std::collections::HashMap;

use tree_sitter::Parser;

use super::fingerprint::{Fingerprint, Scheme};
use super::lines::Span;
use super::outline::Outline;
pub use behaviour::Behaviour;
use definitions::Definition;
pub use recovery::Mentions;
use rules::{Grammar, Rules};

/// In the order in which messages name them.
const FAMILIES: &[&dyn Rules] = &[
    &rust::Rust,
    &python::Python,
    &javascript::JavaScript,
    &go::Go,
    &java::Java,
    &c::C,
    &csharp::CSharp,
    &kotlin::Kotlin,
    &swift::Swift,
    &ruby::Ruby,
    &php::Php,
    &shell::Shell,
];
/// The first release knows this many of them, from the top.
const FIRST_FAMILIES: usize = 6;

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

    /// The language of a script, by a first line such as `#!/usr/bin/env python3`.
    pub fn of_script(text: &str) -> Option<Language> {
        let line = text.strip_prefix("#!")?.lines().next()?;
        for word in line.split_whitespace() {
            let program = word.rsplit('/').next().unwrap_or(word);
            let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            let runs = |language: &Language| language.rules().interpreters().contains(&program);
            if let Some(language) = Language::all().find(runs) {
                return Some(language);
            }
        }
        None
    }

    /// Real C and C++ seldom parse without errors, and yet the tree alone shows that most anchors
    /// hold. So there the outline is provisional, and recovery is left to [`Language::completed`].
    pub fn first_outline(self, source: &str) -> Outline {
        let rules = self.rules();
        let Some(tree) = self.parser().parse(&*rules.made_safe(source), None) else {
            return Outline::unread_from(1);
        };
        let found = definitions::find(rules, tree.root_node(), source);
        let definitions = found.definitions.iter();
        let sound_extents = definitions.filter_map(Definition::sound_extent).collect();
        let scheme = if self.family < FIRST_FAMILIES {
            Scheme::Symbol
        } else {
            Scheme::Definition
        };
        let symbols = symbols::symbols(&symbols::read(rules, found.definitions, source, scheme));
        if found.has_errors && !rules.lexicon().has_macros {
            drop(tree);
            return recovery::outline(rules, self.parser(), source, symbols, sound_extents);
        }
        Outline {
            is_provisional: found.has_errors,
            ..Outline::of(symbols)
        }
    }

    /// With macros, what parses may be several declarations taken for one. So the recovery is told
    /// of no sound definitions.
    pub fn completed(self, source: &str, provisional: &Outline) -> Outline {
        let by_grammar = provisional.symbols.clone();
        recovery::outline(
            self.rules(),
            self.parser(),
            source,
            by_grammar,
            HashMap::new(),
        )
    }

    #[cfg(test)]
    pub fn outline(self, source: &str) -> Outline {
        match self.first_outline(source) {
            first if first.is_provisional => self.completed(source, &first),
            outline => outline,
        }
    }

    /// What each definition does, by its full name.
    pub fn behaviours(self, source: &str) -> HashMap<String, Behaviour> {
        let rules = self.rules();
        let Some(tree) = self.parser().parse(&*rules.made_safe(source), None) else {
            return HashMap::new();
        };
        let mut definitions = definitions::find(rules, tree.root_node(), source).definitions;
        definitions.retain(|definition| definition.sound_extent().is_some());
        behaviour::behaviours(rules, &definitions, source)
    }

    /// The lines of each statement at the top of a file, with a digest of its tokens. Comments are
    /// left out.
    pub fn statements(self, source: &str) -> Vec<(Span, String)> {
        let rules = self.rules();
        let Some(tree) = self.parser().parse(&*rules.made_safe(source), None) else {
            return Vec::new();
        };
        let mut statements = Vec::new();
        for node in tree.root_node().children(&mut tree.walk()) {
            let tokens = tokens::of_node(rules, node, source);
            if !tokens.is_empty() {
                let span = (node.start_position().row + 1, node.end_position().row + 1);
                statements.push((span, Fingerprint::digest_of(&tokens)));
            }
        }
        statements
    }

    /// The source with nothing in place of its comments and docstrings. Every line keeps its number.
    pub fn without_comments(self, source: &str) -> String {
        let lexicon = self.rules().lexicon();
        let mut code = String::with_capacity(source.len());
        let mut read_to = 0;
        let mut last_text = "";
        for token in lexer::tokens(&lexicon, source) {
            let is_docstring = lexicon.blocks == lexer::Blocks::Indented
                && (token.begins_line || last_text == "r")
                && !["(", "[", ",", "="].contains(&last_text)
                && lexicon
                    .long_quotes
                    .iter()
                    .any(|quote| token.text.starts_with(quote));
            last_text = token.text;
            if !is_docstring {
                let gap = source.get(read_to..token.start).unwrap_or_default();
                if gap.trim().is_empty() {
                    code += gap;
                } else {
                    code += &"\n".repeat(gap.matches('\n').count());
                    code.push(' ');
                }
                code += token.text;
                read_to = token.end();
            }
        }
        code
    }

    /// Whether real code in it is so slow to parse that [`Mentions`] are worth making.
    pub fn has_macros(self) -> bool {
        self.rules().lexicon().has_macros
    }

    pub fn mentions(self, source: &str) -> Mentions {
        Mentions::of(self.rules().lexicon(), source)
    }

    /// The digest that these lines would have if they did not parse.
    pub fn digest_of_tokens(self, source: &str, spans: &[Span]) -> String {
        recovery::digest_of_lines(self.rules(), source, spans)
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

    /// One whose grammar cannot be loaded parses nothing.
    fn parser(self) -> Parser {
        let grammar = self.grammar();
        let mut parser = Parser::new();
        if let Err(error) = parser.set_language(&(grammar.load)()) {
            log::warn!("cannot load the grammar of {}: {error}", grammar.name);
        }
        parser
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
    fn a_script_names_its_language_in_its_first_line() {
        let of = Language::of_script;
        assert_eq!(of("#!/bin/sh -e\n"), Language::of("a.sh"));
        assert_eq!(
            of("#!/usr/bin/env -S python3.12 -u\n"),
            Language::of("a.py")
        );
        assert_eq!(of("#!/usr/bin/perl\n# not bash\n"), None);
    }

    #[test]
    fn related_languages_are_one_family() {
        let family = |path| Language::of(path).unwrap().family();
        assert_eq!(family("a.tsx"), family("a.js"));
        assert_eq!(family("a.h"), family("a.c"));
        assert_ne!(family("a.java"), family("a.js"));
    }
}
