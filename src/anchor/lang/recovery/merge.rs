//! Joins the two readings of a file with errors.
//!
//! The recovered symbols have the better names and extents. But entries hold anchors that were made
//! from the tree of the whole file, so that tree's names and digests must go on being found.

use std::collections::HashMap;

use crate::anchor::fingerprint::Scheme;
use crate::anchor::outline::{Standing, Symbol, short_name};

/// Of the recovered symbols with one short name, this many are tried.
const MAX_NAMESAKES: usize = 1000;

pub fn merge(mut symbols: Vec<Symbol>, by_grammar: Vec<Symbol>) -> Vec<Symbol> {
    let mut by_name = HashMap::new();
    let mut by_short_name: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, symbol) in symbols.iter().enumerate() {
        by_name.insert(symbol.name.clone(), position);
        let short = short_name(&symbol.name).to_owned();
        by_short_name.entry(short).or_default().push(position);
    }

    for mut other in by_grammar {
        let namesakes = by_short_name
            .get(short_name(&other.name))
            .into_iter()
            .flatten();
        let mut namesakes = namesakes.take(MAX_NAMESAKES).copied();
        let same = by_name.get(&other.name).copied();
        match same.or_else(|| namesakes.find(|&position| overlap(&symbols[position], &other))) {
            Some(position) => join(&mut symbols[position], other),
            None => {
                other.standing = other.standing.max(Standing::Doubtful);
                symbols.push(other);
            }
        }
    }
    symbols
}

fn join(recovered: &mut Symbol, other: Symbol) {
    let has_same_name = recovered.name == other.name;
    if has_same_name && recovered.print.digest == other.print.digest {
        // Whoever reads only the tree finds it too.
        if recovered.print.scheme == Scheme::Definition {
            recovered.print.scheme = other.print.scheme;
        }
        return;
    }
    // If the tree has lost a definition that shadows this one, or the end of its body, then what it
    // has kept may be as it was while the symbol is not.
    let (own_end, other_end) = (recovered.spans.last(), other.spans.last());
    if own_end.map(|span| span.1) <= other_end.map(|span| span.1)
        || recovered.print.scheme == Scheme::Tokens
    {
        recovered.other_digests.push(other.print.digest);
        recovered.other_digests.extend(other.other_digests);
    }
    if !has_same_name {
        recovered.alias.get_or_insert(other.name);
    }
}

fn overlap(one: &Symbol, other: &Symbol) -> bool {
    let Some(&(first, last)) = other.spans.first() else {
        return false;
    };
    one.spans.iter().any(|own| own.0 <= last && first <= own.1)
}
