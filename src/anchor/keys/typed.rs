//! Which keys a user may mean. Quotes may be left out, an item may be given by its position or its
//! name, and parents may be left out.

use super::path::{self, Step};
use crate::anchor::outline::{Outline, Symbol};

/// The keys that fit best.
pub fn matching<'o>(outline: &'o Outline, typed: &str) -> Vec<&'o Symbol> {
    if let Some(exact) = outline.named(typed) {
        return vec![exact];
    }
    // jq begins a path with a dot, and TOML puts a table's in brackets.
    let without_dot = typed.strip_prefix('.').unwrap_or(typed);
    let readings = [typed, without_dot, typed.trim_matches(['[', ']'])].map(path::steps);
    let mut fitting = Vec::new();
    for symbol in &outline.symbols {
        let own = path::steps(&symbol.name);
        let by_position = symbol.alias.as_deref().map(path::steps);
        let by_position = by_position.as_ref().unwrap_or(&own);
        let skips = readings
            .iter()
            .filter_map(|typed| parents_left_out(typed, &own, by_position));
        if let Some(skipped) = skips.min() {
            fitting.push((skipped > 0, symbol));
        }
    }
    let best = fitting
        .iter()
        .map(|&(is_abbreviated, _)| is_abbreviated)
        .min();
    fitting.retain(|&(is_abbreviated, _)| Some(is_abbreviated) == best);
    fitting.into_iter().map(|(_, symbol)| symbol).collect()
}

/// `None` if the typed steps do not lead to this key. Only outer parents and items may be left out:
/// `scripts.test` does not mean `scripts.hooks.test`.
fn parents_left_out(mut typed: &[Step], own: &[Step], by_position: &[Step]) -> Option<usize> {
    let mut left_out = 0;
    for (index, (step, position)) in own.iter().zip(by_position).enumerate().rev() {
        match spelled_by(typed, step, position) {
            Some(count) => typed = &typed[..typed.len() - count],
            // It is no abbreviation to leave out the document.
            None if index == 0 && step.is_item() => {}
            None if typed.is_empty() || step.is_item() && index + 1 < own.len() => left_out += 1,
            None => return None,
        }
    }
    typed.is_empty().then_some(left_out)
}

/// How many of the last typed steps spell this one. A key with dots takes several.
fn spelled_by(typed: &[Step], step: &Step, position: &Step) -> Option<usize> {
    let name = step
        .text()
        .split_once('=')
        .filter(|_| step.is_item())
        .map(|(_, name)| name);
    let spellings = [Some(step.text()), Some(position.text()), name];
    let mut joined = String::new();
    for (count, last) in (1..).zip(typed.iter().rev()) {
        if count > 1 {
            joined.insert(0, '.');
        }
        joined.insert_str(0, last.text());
        if spellings.contains(&Some(&joined)) {
            return Some(count);
        }
        if joined.len() > step.text().len() {
            break;
        }
    }
    None
}
