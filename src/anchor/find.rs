//! Finds an anchored symbol in the outline of its own file.

use serde::{Deserialize, Serialize};

use super::fingerprint::{Fingerprint, Scheme};
use super::keys;
use super::lang::typed::{abbreviates, spelled};
use super::outline::{Outline, Standing, Symbol, short_name};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sameness {
    Unchanged,
    /// Unchanged, under another name in the same file.
    Shifted,
    Edited,
}

/// A symbol is known by its name. Two kinds of names may change while the symbol does not: those
/// that count items, and those whose parents were misread because of a syntax error.
pub fn find(outline: &Outline, name: &str, print: &Fingerprint) -> Option<(Symbol, Sameness)> {
    let is_code = !matches!(print.scheme, Scheme::Key | Scheme::Section);
    let name = if is_code {
        spelled(name)
    } else {
        name.to_owned()
    };
    let named = outline.named(&name);
    if let Some(symbol) = named.filter(|symbol| symbol.has(print)) {
        return Some((symbol.clone(), Sameness::Unchanged));
    }
    if !is_code && let Some(symbol) = only_copy(outline, &name, print) {
        return Some((symbol.clone(), Sameness::Shifted));
    }
    if !is_code
        || !outline.has_errors
        || named.is_some_and(|symbol| symbol.standing == Standing::Defined)
    {
        return named.map(|symbol| (symbol.clone(), Sameness::Edited));
    }

    let has_alias = |symbol: &Symbol| symbol.alias.as_ref() == Some(&name);
    let Some(symbol) = only_copy(outline, &name, print) else {
        let symbol = named.or_else(|| outline.symbols.iter().find(|symbol| has_alias(symbol)))?;
        return Some((symbol.clone(), Sameness::Edited));
    };
    if has_alias(symbol) || abbreviates(&name, &symbol.name) || abbreviates(&symbol.name, &name) {
        // The name in the anchor may well be the better one.
        Some((
            Symbol {
                name,
                ..symbol.clone()
            },
            Sameness::Unchanged,
        ))
    } else {
        Some((symbol.clone(), Sameness::Shifted))
    }
}

/// The symbols with this content that could be taken for the one of this name.
pub fn copies<'o>(outline: &'o Outline, name: &str, print: &Fingerprint) -> Vec<&'o Symbol> {
    outline.all_where(|symbol| {
        symbol.has(print)
            && match print.scheme {
                Scheme::Key => keys::path::is_shifted(name, &symbol.name),
                // The content has the heading in it.
                Scheme::Section => true,
                _ => short_name(name) == short_name(&symbol.name),
            }
    })
}

/// What a fingerprint stores. Of definitions it counts those of any name.
pub fn count_copies(outline: &Outline, name: &str, print: &Fingerprint) -> usize {
    match print.scheme {
        Scheme::Key => copies(outline, name, print).len(),
        _ => outline.all_where(|symbol| symbol.has(print)).len(),
    }
}

/// If there are fewer copies than there were, the missing one may be ours. Of several, one whose
/// name fits is taken.
fn only_copy<'o>(outline: &'o Outline, name: &str, print: &Fingerprint) -> Option<&'o Symbol> {
    if count_copies(outline, name, print) < print.copies {
        return None;
    }
    let fits = |symbol: &Symbol| abbreviates(name, &symbol.name) || abbreviates(&symbol.name, name);
    copies(outline, name, print)
        .into_iter()
        .min_by_key(|symbol| !fits(symbol))
}
