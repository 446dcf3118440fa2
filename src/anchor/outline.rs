//! What can be named in a file: definitions in code, keys in a config file, sections in Markdown.
//! All of these are symbols here.

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::lines::Span;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// The file has a syntax error, or code that its grammar takes for one.
    pub has_errors: bool,
    /// The stretches that could not be read in any way. A symbol may be hidden in them.
    pub unread: Vec<Span>,
    /// What it has is right, as far as digests go, but it may lack symbols or misname them.
    pub is_provisional: bool,
}

/// In code, all definitions of one name: overloads, a getter and its setter, or variants for
/// platforms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symbol {
    /// With its parents.
    pub name: String,
    /// Another full name: a key's with positions for all its list items, a section's as a forge
    /// links to it, or a definition's as the grammar gives it in a file with errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    pub spans: Vec<Span>,
    pub print: Fingerprint,
    /// An anchor with one of these digests holds too. They are of each overload by itself, and of
    /// the other ways to read code that has errors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_digests: Vec<String>,
    #[serde(default, skip_serializing_if = "Standing::is_defined")]
    pub standing: Standing,
}

/// Of several symbols that a name could mean, those that come first here are taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Standing {
    #[default]
    Defined,
    /// Only the grammar sees it, in a file with errors. It may be a local variable, or have the
    /// wrong parents.
    Doubtful,
    /// It is defined in another file, as a prototype's function is.
    Announced,
}

impl Outline {
    /// For a file of which nothing is known from this line on.
    pub fn unread_from(line: usize) -> Outline {
        Outline {
            has_errors: true,
            unread: vec![(line, usize::MAX)],
            ..Outline::default()
        }
    }

    pub fn of(symbols: Vec<Symbol>) -> Outline {
        Outline {
            symbols,
            ..Outline::default()
        }
    }

    pub fn named(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    pub fn all_where(&self, fits: impl Fn(&Symbol) -> bool) -> Vec<&Symbol> {
        self.symbols.iter().filter(|symbol| fits(symbol)).collect()
    }
}

impl Symbol {
    pub fn new(name: String, spans: Vec<Span>, print: Fingerprint) -> Symbol {
        Symbol {
            name,
            alias: None,
            spans,
            print,
            other_digests: Vec::new(),
            standing: Standing::Defined,
        }
    }

    /// Whether an anchor with this fingerprint holds for the symbol as it is now.
    pub fn has(&self, print: &Fingerprint) -> bool {
        self.print.digest == print.digest || self.other_digests.contains(&print.digest)
    }
}

impl Standing {
    fn is_defined(&self) -> bool {
        *self == Standing::Defined
    }
}

/// A name without its parents. A `#` parts a Ruby class from its method, but it begins a private
/// name in JavaScript.
pub fn short_name(name: &str) -> &str {
    let last = name.rsplit(['.', ':']).next().unwrap_or(name);
    match last.split_once('#') {
        Some((class, method)) if !class.is_empty() => method,
        _ => last,
    }
}

/// Whether `parent` names something that holds `name`.
pub fn is_parent(parent: &str, name: &str) -> bool {
    let rest = name.strip_prefix(parent);
    rest.is_some_and(|rest| rest.starts_with(['.', '#', '[']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_name_keeps_a_sign_that_is_part_of_it() {
        assert_eq!(short_name("Shop.Cart#empty?"), "empty?");
        assert_eq!(short_name("Cart.#total"), "#total");
        assert_eq!(short_name("total"), "total");
    }
}
