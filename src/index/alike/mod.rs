//! Which entries say the same, or the opposite. Only those that share rare words are ever compared.

mod claims;
mod conflict;
mod lexicon;
mod reader;
mod spelling;
mod statement;
mod texts;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::terms;
use crate::model::Entry;
pub use claims::{Claims, Conflict};
use statement::Statement;
use texts::{Shared, Texts};

const COPY_COSINE: f32 = 0.75;
const COPY_CONTAINMENT: f32 = 0.85;
/// A text must have this many words before it can be a part of another.
const MIN_PART: usize = 8;
const KINDRED_COSINE: f32 = 0.4;
/// Titles that share this much are about one thing, whatever stands below them.
const KINDRED_TITLE: f32 = 0.6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// They share most words, and nothing suggests that they disagree.
    Copy,
    /// They are about the same thing and say the opposite, or would be copies but for a difference that may matter.
    Contradiction(Conflict),
    /// They are about the same thing.
    Kindred,
}

/// Two positions in a list of entries.
pub struct Pair {
    pub lower: usize,
    pub higher: usize,
    pub likeness: Likeness,
}

/// The entries that are alike, in the order of their positions.
pub fn pairs(entries: &[&Entry]) -> Vec<Pair> {
    let texts = Texts::of(
        entries
            .par_iter()
            .map(|entry| terms::vocabulary(&format!("{}\n{}", entry.title, entry.prose())))
            .collect(),
    );
    let titles = Texts::of(
        entries
            .par_iter()
            .map(|entry| Statement::of(&entry.title).subject())
            .collect(),
    );
    let candidates_of = |own: usize| {
        let neighbours = texts
            .neighbours(own)
            .into_iter()
            .chain(titles.neighbours(own));
        neighbours.map(move |other| (own.min(other), own.max(other)))
    };
    let candidates: BTreeSet<(usize, usize)> = (0..entries.len())
        .into_par_iter()
        .flat_map_iter(candidates_of)
        .collect();

    // Most entries are like no other, and are never read sentence by sentence.
    let read: Vec<OnceLock<Claims>> = entries.iter().map(|_| OnceLock::new()).collect();
    let claims = |index: usize| read[index].get_or_init(|| Claims::of(entries[index]));
    let judge = |&(lower, higher): &(usize, usize)| {
        let text = texts.compare(lower, higher);
        let title = titles.compare(lower, higher).cosine;
        let likeness = if share_most_words(&text, title) {
            claims(lower)
                .conflict(claims(higher))
                .map_or(Likeness::Copy, Likeness::Contradiction)
        } else if text.cosine >= KINDRED_COSINE {
            let (a, b) = (claims(lower), claims(higher));
            match (a.opposed_choice(b), a.opposed_statement(b)) {
                (Some(conflict), _) => Likeness::Contradiction(conflict),
                (None, None) => Likeness::Kindred,
                (None, Some(conflict)) if title >= KINDRED_TITLE || text.cosine >= COPY_COSINE => {
                    Likeness::Contradiction(conflict)
                }
                // "It does not load" and "it loads" may both be true, of two different things.
                (None, Some(_)) => return None,
            }
        } else if title >= KINDRED_TITLE {
            Likeness::Contradiction(claims::opposed_titles(entries[lower], entries[higher])?)
        } else {
            return None;
        };
        Some(Pair {
            lower,
            higher,
            likeness,
        })
    };
    candidates.par_iter().filter_map(judge).collect()
}

/// Reports made from one template share most of their text, and differ in what their titles name.
fn share_most_words(text: &Shared, title_cosine: f32) -> bool {
    let is_part = text.containment >= COPY_CONTAINMENT && text.fewest_words >= MIN_PART;
    text.cosine >= 0.97
        || (text.cosine >= COPY_COSINE || is_part) && title_cosine >= 0.5
        || title_cosine >= 0.8 && text.cosine >= 0.5
}

/// The share of all words that both have.
pub fn overlap(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f64 {
    let shared = a.intersection(b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}
