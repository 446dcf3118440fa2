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
    /// They are about the same thing and say the opposite, or would be copies but for a difference
    /// that may matter.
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
///
/// Comparing all with all would be quadratic. So each entry names the few that share its rarest
/// words, in the text or in the title, and only those pairs are judged.
pub fn pairs(entries: &[&Entry]) -> Vec<Pair> {
    let comparison = Comparison::of(entries);
    let candidates: BTreeSet<(usize, usize)> = (0..entries.len())
        .into_par_iter()
        .flat_map_iter(|own| comparison.candidates(own))
        .collect();
    let judge = |&(lower, higher): &(usize, usize)| {
        Some(Pair {
            lower,
            higher,
            likeness: comparison.judge(lower, higher)?,
        })
    };
    candidates.par_iter().filter_map(judge).collect()
}

struct Comparison<'a> {
    entries: &'a [&'a Entry],
    texts: Texts,
    titles: Texts,
    /// Most entries are like no other, and are never read sentence by sentence.
    claims: Vec<OnceLock<Claims>>,
}

impl<'a> Comparison<'a> {
    fn of(entries: &'a [&'a Entry]) -> Comparison<'a> {
        let words =
            |entry: &&Entry| terms::vocabulary(&format!("{}\n{}", entry.title, entry.prose()));
        let subject = |entry: &&Entry| Statement::of(&entry.title).subject();
        Comparison {
            entries,
            texts: Texts::of(entries.par_iter().map(words).collect()),
            titles: Texts::of(entries.par_iter().map(subject).collect()),
            claims: entries.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// The pairs of positions to judge for one entry, the lower first.
    fn candidates(&self, own: usize) -> Vec<(usize, usize)> {
        let neighbours = [self.texts.neighbours(own), self.titles.neighbours(own)].concat();
        let pair = |other: usize| (own.min(other), own.max(other));
        neighbours.into_iter().map(pair).collect()
    }

    fn judge(&self, a: usize, b: usize) -> Option<Likeness> {
        let text = self.texts.compare(a, b);
        let title = self.titles.compare(a, b).cosine;
        if share_most_words(&text, title) {
            let conflict = self.claims(a).conflict(self.claims(b));
            return Some(conflict.map_or(Likeness::Copy, Likeness::Contradiction));
        }
        if text.cosine >= KINDRED_COSINE {
            if let Some(conflict) = self.claims(a).opposed_choice(self.claims(b)) {
                return Some(Likeness::Contradiction(conflict));
            }
            let Some(conflict) = self.claims(a).opposed_statement(self.claims(b)) else {
                return Some(Likeness::Kindred);
            };
            // "It does not load" and "it loads" may both be true, of two different things.
            let is_one_subject = title >= KINDRED_TITLE || text.cosine >= COPY_COSINE;
            return is_one_subject.then_some(Likeness::Contradiction(conflict));
        }
        if title >= KINDRED_TITLE {
            let conflict = claims::opposed_titles(self.entries[a], self.entries[b]);
            return conflict.map(Likeness::Contradiction);
        }
        None
    }

    fn claims(&self, position: usize) -> &Claims {
        self.claims[position].get_or_init(|| Claims::of(self.entries[position]))
    }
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
