//! BM25 over weighted fields, and the judgement of whether a match is about the question at all.

use std::collections::HashMap;

use rusqlite::Result;

use super::corpus::{self, Corpus, Field, Key};
use super::query::Query;

const SATURATION: f64 = 1.2;
const LENGTH_EFFECT: f64 = 0.75;
/// A document must match this share of the question's weight.
const MIN_COVERAGE: f64 = 0.15;

#[derive(Clone, Debug, Default)]
pub struct Match {
    pub score: f64,
    /// The share of the question's weight that the document holds.
    pub coverage: f64,
    /// What each of the query's terms added, by its position.
    pub parts: Vec<(usize, f64)>,
}

fn weight(field: Field) -> f64 {
    match field {
        Field::Title | Field::Tags => 2.0,
        Field::Body => 1.0,
    }
}

/// The matching documents, best first.
pub fn rank(corpus: &Corpus<'_>, query: &Query) -> Result<Vec<(Key, Match)>> {
    let documents = corpus.documents as f64;
    let average_length = (corpus.length as f64 / documents).max(1.0);
    let mut matches: HashMap<Key, Match> = HashMap::new();
    let mut whole_weight = 0.0;
    for (position, term) in query.terms.iter().enumerate() {
        let mut counts: Vec<(Key, f64)> = Vec::new();
        corpus.occurrences(&term.stem, |key, field| match counts.last_mut() {
            Some((last, count)) if *last == key => *count += weight(field),
            _ => counts.push((key, weight(field))),
        })?;
        let holders = counts.len().max(1) as f64;
        let rarity = (1.0 + (documents - holders + 0.5).max(0.5) / (holders + 0.5)).ln();
        whole_weight += rarity;
        for (key, count) in counts {
            let norm = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * corpus::length(key) as f64 / average_length;
            let part = rarity * count * (SATURATION + 1.0) / (count + SATURATION * norm);
            let found = matches.entry(key).or_default();
            found.score += part;
            found.coverage += rarity;
            found.parts.push((position, part));
        }
    }
    for phrase in &query.phrases {
        let holders = corpus.holding(phrase, -1)?;
        matches.retain(|key, _| holders.contains(key));
    }
    matches.values_mut().for_each(|found| found.coverage /= whole_weight);
    let mut ranked: Vec<_> =
        matches.into_iter().filter(|(_, found)| found.coverage >= MIN_COVERAGE).collect();
    ranked.sort_unstable_by(|a, b| b.1.score.total_cmp(&a.1.score));
    Ok(ranked)
}

/// The best `limit` that `accept` takes, and all that tie with the last: keys differ between caches, so the
/// caller must settle ties by something that does not.
pub fn best<T>(
    ranked: Vec<(Key, Match)>,
    limit: usize,
    mut accept: impl FnMut(Key) -> anyhow::Result<Option<T>>,
) -> anyhow::Result<Vec<(T, Match)>> {
    let mut taken: Vec<(T, Match)> = Vec::new();
    for (key, found) in ranked {
        if taken.len() >= limit && taken.last().is_none_or(|last| last.1.score > found.score) {
            break;
        }
        taken.extend(accept(key)?.map(|item| (item, found)));
    }
    Ok(taken)
}
