//! The part of an entry that a result shows.

use super::{Query, terms};
use crate::base::text::{clip, one_line};
use crate::model::Entry;

/// How far before the first match a snippet may begin, to catch the start of its sentence.
const LEAD_IN: usize = 60;

/// The stretch of at most `bytes` that holds most of the query's words; with none, the opening.
pub fn snippet(entry: &Entry, query: &Query, bytes: usize) -> String {
    let body = entry.prose();
    let as_prose = |line: &str| match line.trim_start_matches('#').strip_prefix(' ') {
        Some(heading) if line.starts_with('#') => format!("{heading}:"),
        _ => line.to_owned(),
    };
    let text = one_line(&body.lines().map(as_prose).collect::<Vec<_>>().join(" "));
    let mut hits: Vec<(usize, usize)> = Vec::new();
    if !query.terms.is_empty() {
        terms::each(&text, |term, _, at| {
            hits.extend(
                query
                    .terms
                    .iter()
                    .position(|t| t.stem == term)
                    .map(|n| (at, n)),
            );
        });
    }
    hits.sort_unstable();
    let reach = bytes.saturating_sub(LEAD_IN);
    let distinct = |from: usize| {
        let near = hits[from..]
            .iter()
            .take_while(|hit| hit.0 < hits[from].0 + reach);
        near.fold(0u64, |seen, hit| seen | 1 << (hit.1 % 64))
            .count_ones()
    };
    let first = (0..hits.len())
        .rev()
        .max_by_key(|&from| distinct(from))
        .map_or(0, |from| text.floor_char_boundary(hits[from].0));
    if first <= LEAD_IN || text.len() <= bytes {
        return clip(&text, bytes).into_owned();
    }
    let from = text.floor_char_boundary(first - LEAD_IN);
    let lead = &text[from..first];
    let start = from
        + lead
            .rfind(". ")
            .map(|at| at + 2)
            .or_else(|| lead.find(' ').map(|at| at + 1))
            .unwrap_or(0);
    format!("…{}", clip(&text[start..], bytes))
}
