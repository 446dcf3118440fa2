//! What a corpus has of each word of a question. Entries and commits weigh it in their own ways.

use rusqlite::Result;

use super::Part;
use crate::index::corpus::{Corpus, Key, Occurrence};
use crate::index::query::{Query, Term};
use crate::index::terms::Form;
use crate::index::words;

/// What one mention is worth in another spelling, with a short ending, and a typo away.
const SPELLING_SHARE: f64 = 0.8;
const RELATIVE_SHARE: f64 = 0.4;
const CORRECTED_SHARE: f64 = 0.7;
/// An identifier's parts have been counted already.
const WHOLE_SHARE: f64 = 0.5;
/// "Store money as cents" is no answer to "how do we store images?".
const MINOR_SHARE: f64 = 0.33;
/// How many words apart two neighbouring words of the question may stand, and still be near.
const NEAR: u32 = 4;
/// A corpus of this many words can be expected to have any word of a question that it answers.
const WORDS_OF_A_GROWN_CORPUS: f64 = 50_000.0;

pub struct Lookup<'a> {
    pub term: &'a Term,
    /// The term's position in the query.
    pub position: usize,
    /// The documents that hold it in any form, or failing that, a word one typo away.
    pub holders: Vec<Holder>,
    /// Its inverse document frequency.
    pub rarity: f64,
    /// The term before it, and how often each document has the two near each other.
    pub near: Option<(usize, Vec<(Key, f64)>)>,
    is_corrected: bool,
}

#[derive(Clone, Copy)]
pub struct Holder {
    pub key: Key,
    /// In the title, the tags and the body. A mention in another form counts for a part of one.
    pub times: [f64; 3],
    /// It has the very word, or another spelling of it.
    pub is_exact: bool,
}

/// One for each of the query's terms, in their order.
pub fn look_up<'a>(corpus: &Corpus<'_>, query: &'a Query) -> Result<Vec<Lookup<'a>>> {
    let mut lookups = Vec::new();
    let mut previous: Option<(usize, Vec<Occurrence>)> = None;
    for (position, term) in query.terms.iter().enumerate() {
        let places = corpus.occurrences(&term.stem)?;
        let mut holders = count(&places, 1.0);
        for spelling in &term.spellings {
            holders.extend(count(&corpus.occurrences_of_run(spelling)?, SPELLING_SHARE));
        }
        for relative in corpus.relatives(&term.stem)? {
            if !term.spellings.iter().any(|run| *run == [relative.as_str()]) {
                holders.extend(count(&corpus.occurrences(&relative)?, RELATIVE_SHARE));
            }
        }
        // A small store lacks most ordinary words, and that does not make them typos.
        let is_corrected = holders.is_empty() && !words::is_listed(&term.stem);
        if is_corrected {
            for correction in corpus.corrections(&term.stem)? {
                holders.extend(count(&corpus.occurrences(&correction)?, CORRECTED_SHARE));
            }
        }
        let mut near = None;
        if term.form.is_in_sequence() {
            near = previous.map(|(before, its_places)| (before, count_near(&its_places, &places)));
            previous = Some((position, places));
        }
        let holders = one_for_each_document(holders);
        lookups.push(Lookup {
            term,
            position,
            rarity: rarity(corpus, holders.len()),
            holders,
            near,
            is_corrected,
        });
    }
    Ok(lookups)
}

impl Lookup<'_> {
    pub fn part(&self) -> Part {
        if self.is_corrected {
            Part::Corrected(self.position)
        } else {
            Part::Word(self.position)
        }
    }

    /// How much of a word of the question it is.
    pub fn share(&self) -> f64 {
        if self.term.form == Form::Whole {
            WHOLE_SHARE
        } else if self.term.is_minor {
            MINOR_SHARE
        } else {
            1.0
        }
    }

    /// How many times its weight counts in what a question asks for. A word that no document has
    /// speaks against them all: up to `most` times, and once in a corpus too small to expect it.
    pub fn demand(&self, corpus: &Corpus<'_>, most: f64) -> f64 {
        if !self.holders.is_empty() {
            return 1.0;
        }
        let growth = (corpus.length as f64 / WORDS_OF_A_GROWN_CORPUS).min(1.0);
        (most * growth.powf(0.25)).max(1.0)
    }
}

/// The inverse document frequency of a word that this many documents hold.
pub fn rarity(corpus: &Corpus<'_>, holders: usize) -> f64 {
    let holders = holders.max(1) as f64;
    let others = (corpus.documents as f64 - holders + 0.5).max(0.5);
    (1.0 + others / (holders + 0.5)).ln()
}

/// Counts places, which are in order. `share` is what this form of the word is worth.
fn count(places: &[Occurrence], share: f64) -> Vec<Holder> {
    let holder = |in_document: &[Occurrence]| {
        let mut times = [0.0; 3];
        for place in in_document {
            times[place.field as usize] += share;
        }
        Holder {
            key: in_document[0].key,
            times,
            is_exact: share >= SPELLING_SHARE,
        }
    };
    places.chunk_by(|a, b| a.key == b.key).map(holder).collect()
}

fn one_for_each_document(mut holders: Vec<Holder>) -> Vec<Holder> {
    holders.sort_by_key(|holder| holder.key);
    let sum = |forms: &[Holder]| Holder {
        key: forms[0].key,
        times: [0, 1, 2].map(|field| forms.iter().map(|form| form.times[field]).sum()),
        is_exact: forms.iter().any(|form| form.is_exact),
    };
    holders.chunk_by(|a, b| a.key == b.key).map(sum).collect()
}

/// How often one of the first places has one of the second near it. Both are in order.
fn count_near(first: &[Occurrence], second: &[Occurrence]) -> Vec<(Key, f64)> {
    let has_neighbour = |place: &&Occurrence| {
        let at = |offset| Occurrence { offset, ..**place };
        let from = at(place.offset.saturating_sub(NEAR));
        let nearest = second.get(second.partition_point(|other| *other < from));
        nearest.is_some_and(|other| *other <= at(place.offset + NEAR))
    };
    let mut counts = Vec::new();
    for in_document in first.chunk_by(|a, b| a.key == b.key) {
        let times = in_document.iter().filter(has_neighbour).count();
        if times > 0 {
            counts.push((in_document[0].key, times as f64));
        }
    }
    counts
}
