//! How well a document matches a question, and whether it answers it at all.
//!
//! `lookup` finds the question's words in a corpus. `entries` and `commits` each make matches of
//! that, and `meaning` mixes in what a model sees. Here they are put in order.
//!
//! A match has two numbers. Its `score` orders it among the others. Its `relevance` judges it on
//! its own, because the best of many bad matches is still no answer.
//!
//! docs/search.md says how the constants were chosen.

pub mod commits;
pub mod entries;
mod lookup;
pub mod meaning;

use std::collections::HashMap;

use rusqlite::Result;

use super::corpus::{Corpus, Key};
use super::query::Query;

/// The relevance from which a document is taken to be about the question.
pub const RELEVANT: f64 = 1.0;
/// Once something answers, the others need only this much. So does a guess.
const RUNNER_UP: f64 = 0.5;
/// A result is left out if it scores less than this share of the best. Cosines lie closer together
/// than the scores of words do.
const MIN_SHARE_BY_WORDS: f64 = 0.3;
const MIN_SHARE_WITH_MEANING: f64 = 0.4;
/// Any two texts about software come nearly this close in meaning.
const MIN_COSINE_TO_GUESS: f64 = 0.24;
const VERY_CLOSE: f64 = 0.6;
const PHRASE_BOOST: f64 = 1.2;

#[derive(Clone, Debug, Default)]
pub struct Match {
    pub score: f64,
    /// The evidence as a share of what it takes to be `RELEVANT`.
    pub relevance: f64,
    /// The words' score, taken apart for `--explain`.
    pub parts: Vec<(Part, f64)>,
    /// The cosine of the two meanings.
    pub similarity: Option<f64>,
    /// How many of the question's terms it holds, other than as a relative or a typo.
    exact_terms: usize,
    /// It holds all of them, and that is what was asked for.
    is_looked_up: bool,
}

/// What added to the words' score. Terms are known by their position in the query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Word(usize),
    /// The word matched nothing, and one a typo away did.
    Corrected(usize),
    /// It stands near the word before it.
    Near(usize),
}

impl Match {
    /// For a search that has its own way to score, and no use for relevance.
    pub fn relevant(score: f64) -> Match {
        Match {
            score,
            relevance: RELEVANT,
            ..Match::default()
        }
    }

    pub fn is_relevant(&self) -> bool {
        self.relevance >= RELEVANT
    }

    /// Beside an answer, a weak match is held to a share of that answer's score. A guess has nothing
    /// to be compared with, so it needs a word of the question or more than a faint likeness.
    pub fn is_worth_a_guess(&self) -> bool {
        !self.parts.is_empty() || self.similarity >= Some(MIN_COSINE_TO_GUESS)
    }

    /// Whether it has all of the question's words, or is very close to it in meaning.
    pub fn covers(&self, query: &Query) -> bool {
        self.exact_terms == query.terms.len() || self.similarity >= Some(VERY_CLOSE)
    }

    pub fn is_far_weaker_than(&self, best: &Match) -> bool {
        let share = match best.similarity {
            Some(_) => MIN_SHARE_WITH_MEANING,
            None => MIN_SHARE_BY_WORDS,
        };
        self.score < best.score * share
    }

    fn add(&mut self, part: Part, value: f64) {
        self.score += value;
        self.parts.push((part, value));
    }
}

/// Rises from 0 towards 1 with each mention, and is a half at `half_at` of them.
fn saturated(times: f64, half_at: f64) -> f64 {
    times / (times + half_at)
}

/// By how much a text's length thins its mentions out. `effect` is BM25's `b`.
fn dilution(length: i64, usual_length: f64, effect: f64) -> f64 {
    1.0 - effect + effect * length as f64 / usual_length
}

/// Best first, once quoted phrases have had their say, and without those far from relevant.
pub fn ordered(
    corpus: &Corpus<'_>,
    query: &Query,
    mut matches: HashMap<Key, Match>,
) -> Result<Vec<(Key, Match)>> {
    for phrase in &query.phrases {
        let holders = corpus.holding(phrase, None)?;
        if query.needs_phrases {
            matches.retain(|key, _| holders.contains(key));
        }
        for key in holders {
            if let Some(found) = matches.get_mut(&key) {
                found.score *= PHRASE_BOOST;
                // Whoever quotes a phrase has said what counts as relevant.
                found.relevance = found.relevance.max(RELEVANT);
            }
        }
    }
    matches.retain(|_, found| found.relevance >= RUNNER_UP);
    Ok(best_first(matches))
}

pub fn best_first(matches: HashMap<Key, Match>) -> Vec<(Key, Match)> {
    let mut ranked = Vec::from_iter(matches);
    ranked.sort_unstable_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
    ranked
}

/// The best `limit` that `accept` takes. All that tie with the last come too: keys differ between
/// caches, so the caller must settle ties by something else.
pub fn best<T>(
    ranked: &[(Key, Match)],
    limit: usize,
    mut accept: impl FnMut(Key) -> anyhow::Result<Option<T>>,
) -> anyhow::Result<Vec<(T, Match)>> {
    let mut taken: Vec<(T, Match)> = Vec::new();
    if limit == 0 {
        return Ok(taken);
    }
    for (key, found) in ranked {
        if let (Some((_, first)), Some((_, last))) = (taken.first(), taken.last()) {
            let is_full = taken.len() >= limit && found.score < last.score;
            if is_full || found.is_far_weaker_than(first) {
                break;
            }
        }
        if let Some(item) = accept(*key)? {
            taken.push((item, found.clone()));
        }
    }
    Ok(taken)
}

pub fn has_an_answer<T>(matches: &[(T, Match)]) -> bool {
    matches.iter().any(|(_, found)| found.is_relevant())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_keep_their_ties_and_leave_out_the_far_weaker() {
        let keys = |limit, refused: Key| {
            let scores = [9.0, 5.0, 5.0, 4.0, 2.0];
            let ranked = Vec::from_iter((1..).zip(scores.map(Match::relevant)));
            let taken = best(&ranked, limit, |key| Ok((key != refused).then_some(key)));
            Vec::from_iter(taken.unwrap().into_iter().map(|(key, _)| key))
        };
        assert_eq!(keys(2, 0), [1, 2, 3]);
        assert_eq!(keys(9, 2), [1, 3, 4]);
        assert_eq!(keys(9, 1), [2, 3, 4, 5]);
        assert!(keys(0, 0).is_empty());
    }
}
