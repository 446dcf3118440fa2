//! The definitions in a source file, by tree-sitter.

mod definitions;
mod names;
mod tokens;

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Go,
    Java,
    C,
    Cpp,
}

impl Language {
    pub const NAMES: &str = "Rust, Python, JavaScript, TypeScript, Go, Java, C and C++";

    pub fn of(path: &str) -> Option<Language> {
        Some(match path.rsplit_once('.')?.1.to_lowercase().as_str() {
            "rs" => Language::Rust,
            "py" | "pyi" | "pyw" => Language::Python,
            "js" | "mjs" | "cjs" | "jsx" => Language::JavaScript,
            "ts" | "mts" | "cts" => Language::TypeScript,
            "tsx" => Language::Tsx,
            "go" => Language::Go,
            "java" => Language::Java,
            "c" => Language::C,
            // A header may be either, and the C++ grammar reads nearly all C.
            "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "ipp" | "inl" => {
                Language::Cpp
            }
            _ => return None,
        })
    }

    /// Code moves freely between the languages of one family.
    pub fn family(self) -> Language {
        match self {
            Language::TypeScript | Language::Tsx => Language::JavaScript,
            Language::Cpp => Language::C,
            other => other,
        }
    }

    fn grammar(self) -> tree_sitter::Language {
        match self {
            Language::Rust => tree_sitter_rust::LANGUAGE,
            Language::Python => tree_sitter_python::LANGUAGE,
            Language::JavaScript => tree_sitter_javascript::LANGUAGE,
            Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Language::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Language::Go => tree_sitter_go::LANGUAGE,
            Language::Java => tree_sitter_java::LANGUAGE,
            Language::C => tree_sitter_c::LANGUAGE,
            Language::Cpp => tree_sitter_cpp::LANGUAGE,
        }
        .into()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// The lines that the grammar could not read.
    pub broken: Vec<(usize, usize)>,
}

/// All definitions of one name: overloads, a getter and its setter, or variants for several platforms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symbol {
    /// With its parents, joined by dots.
    pub name: String,
    pub print: Fingerprint,
    /// Each definition's first and last line, and its own digest.
    pub parts: Vec<(usize, usize, String)>,
}

impl Outline {
    pub fn parse(language: Language, source: &str) -> Outline {
        let mut parser = tree_sitter::Parser::new();
        let tree = parser
            .set_language(&language.grammar())
            .ok()
            .and_then(|()| parser.parse(source, None));
        let Some(tree) = tree else {
            return Outline {
                symbols: Vec::new(),
                broken: vec![(1, usize::MAX)],
            };
        };
        let (found, broken) = definitions::find(language.family(), tree.root_node(), source);
        let mut groups: Vec<Vec<&definitions::Definition<'_>>> = Vec::new();
        let mut by_name = std::collections::HashMap::new();
        // A prototype counts only where its definition is elsewhere.
        let (prototypes, bodies): (Vec<_>, Vec<_>) =
            found.iter().partition(|definition| definition.is_prototype);
        for definition in bodies.into_iter().chain(prototypes) {
            let index = *by_name.entry(&definition.name).or_insert(groups.len());
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            if groups[index]
                .first()
                .is_none_or(|first| first.is_prototype == definition.is_prototype)
            {
                groups[index].push(definition);
            }
        }
        let symbol = |group: Vec<&definitions::Definition<'_>>| {
            let mut streams: Vec<Vec<_>> = group
                .iter()
                .map(|definition| tokens::of(language.family(), &definition.nodes, source))
                .collect();
            let part = |(definition, stream): (&&definitions::Definition<'_>, &Vec<_>)| {
                (
                    definition.first_line,
                    definition.last_line,
                    Fingerprint::digest_of(stream),
                )
            };
            let parts = group.iter().zip(&streams).map(part).collect();
            streams.sort();
            Symbol {
                name: group[0].name.clone(),
                print: Fingerprint::of_tokens(&streams.concat()),
                parts,
            }
        };
        Outline {
            symbols: groups.into_iter().map(symbol).collect(),
            broken,
        }
    }

    pub fn named(&self, name: &str) -> Option<&Symbol> {
        let name = dotted(name);
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    /// What a user may mean by a name that leaves out some of its parents.
    pub fn matching(&self, typed: &str) -> Vec<&Symbol> {
        let name = dotted(typed);
        let fits = |symbol: &&Symbol| {
            let mut own = symbol.name.rsplit('.');
            let mut wanted = name.rsplit('.');
            own.next() == wanted.next() && wanted.all(|parent| own.any(|own| own == parent))
        };
        self.named(typed).map_or_else(
            || self.symbols.iter().filter(fits).collect(),
            |exact| vec![exact],
        )
    }
}

impl Symbol {
    /// An anchor that was made before a definition gained overloads still holds for that definition.
    pub fn has(&self, print: &Fingerprint) -> bool {
        self.print.digest == print.digest || self.parts.iter().any(|part| part.2 == print.digest)
    }

    pub fn spans(&self) -> Vec<(usize, usize)> {
        self.parts.iter().map(|part| (part.0, part.1)).collect()
    }
}

/// A name without its parents.
pub fn short_name(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

fn dotted(name: &str) -> String {
    let name = name.replace("::", ".").replace(' ', "");
    name.strip_suffix("()")
        .filter(|rest| !rest.ends_with("operator"))
        .unwrap_or(&name)
        .to_owned()
}

fn text<'a>(node: tree_sitter::Node<'_>, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}
