//! BM25 over weighted fields, fusion with meaning, and the judgement of whether a match answers the question.
//!
//! docs/search.md says how the constants were chosen.

use std::collections::HashMap;

use rusqlite::Result;

use super::corpus::{self, Corpus, Field, Key, Occurrence};
use super::query::Query;
use super::terms::Form;

const SATURATION: f64 = 1.5;
const LENGTH_EFFECT: f64 = 0.8;
const TITLE_WEIGHT: f64 = 2.5;
/// Rare words count a little more than in plain BM25.
const RARITY_POWER: f64 = 1.25;
/// An identifier's parts have been counted already.
const WHOLE_WEIGHT: f64 = 0.5;
const RELATIVE_WEIGHT: f64 = 0.4;
const CORRECTED_WEIGHT: f64 = 0.7;
/// For two neighbouring words of the question that stand at most `NEAR` words apart.
const NEARNESS_WEIGHT: f64 = 0.25;
const NEAR: u32 = 4;
const PHRASE_BOOST: f64 = 1.2;

/// A word that no document has speaks against all of them, once the corpus has enough words to expect it.
const ABSENT_WEIGHT: f64 = 2.0;
const WORDS_OF_A_GROWN_CORPUS: f64 = 50_000.0;
/// Below 1, so that a wordy question need not be matched in proportion.
const QUESTION_LENGTH_POWER: f64 = 0.75;
const MIN_CONFIDENCE: f64 = 0.405;

const MEANING_WEIGHT: f64 = 0.65;
/// With meaning, evidence is the cosine plus this share of the words' confidence.
const CONFIDENCE_AS_COSINE: f64 = 0.4;
const MIN_EVIDENCE: f64 = 0.42;
/// Once something answers, the others need only this share of what it takes.
const RUNNER_UP: f64 = 0.5;
/// Nor is a result shown that scores less than this share of the best.
const MIN_SHARE_OF_BEST: f64 = 0.15;

#[derive(Clone, Debug, Default)]
pub struct Match {
    pub score: f64,
    /// From 1 on, the document is taken to be about the question.
    pub relevance: f64,
    pub parts: Vec<(Part, f64)>,
    /// The cosine of the two meanings.
    pub similarity: Option<f64>,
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

/// The documents that hold any of the question's words.
pub fn by_words(corpus: &Corpus<'_>, query: &Query) -> Result<HashMap<Key, Match>> {
    let documents = corpus.documents as f64;
    let rarity = |holders: usize| {
        let holders = holders.max(1) as f64;
        (1.0 + (documents - holders + 0.5).max(0.5) / (holders + 0.5))
            .ln()
            .powf(RARITY_POWER)
    };
    let average_length = (corpus.length as f64 / documents).max(1.0);
    let mut matches: HashMap<Key, Match> = HashMap::new();
    let mut add = |key: Key, part: Part, weight: f64, count: f64| {
        let norm =
            1.0 - LENGTH_EFFECT + LENGTH_EFFECT * corpus::length(key) as f64 / average_length;
        let value = weight * count * (SATURATION + 1.0) / (count + SATURATION * norm);
        let found = matches.entry(key).or_default();
        found.score += value;
        found.parts.push((part, value));
    };
    let absent_weight = ABSENT_WEIGHT
        * (corpus.length as f64 / WORDS_OF_A_GROWN_CORPUS)
            .min(1.0)
            .powf(0.25);
    let mut asked = 0.0;
    let mut previous = None::<(Vec<Occurrence>, f64)>;
    for (position, term) in query.terms.iter().enumerate() {
        let own = corpus.occurrences(&term.stem)?;
        let mut counts: Vec<(Key, f64)> = weighted(&own, 1.0).collect();
        for relative in corpus.relatives(&term.stem)? {
            counts.extend(weighted(&corpus.occurrences(&relative)?, RELATIVE_WEIGHT));
        }
        let is_absent = counts.is_empty();
        for correction in if is_absent {
            corpus.corrections(&term.stem)?
        } else {
            Vec::new()
        } {
            counts.extend(weighted(&corpus.occurrences(&correction)?, 1.0));
        }
        counts.sort_by_key(|count| count.0);
        let holders: Vec<(Key, f64)> = counts
            .chunk_by(|a, b| a.0 == b.0)
            .map(|run| (run[0].0, run.iter().map(|count| count.1).sum()))
            .collect();
        let weight = rarity(holders.len())
            * if term.form == Form::Whole {
                WHOLE_WEIGHT
            } else {
                1.0
            };
        asked += weight
            * if holders.is_empty() {
                absent_weight
            } else {
                1.0
            };
        let (part, share) = if is_absent {
            (Part::Corrected(position), CORRECTED_WEIGHT)
        } else {
            (Part::Word(position), 1.0)
        };
        for (key, count) in holders {
            add(key, part, weight * share, count);
        }
        if term.form.is_in_sequence() {
            if let Some((before, other_weight)) = &previous {
                let weight = NEARNESS_WEIGHT * weight.min(*other_weight);
                for (key, count) in near(before, &own) {
                    add(key, Part::Near(position), weight, count);
                }
            }
            previous = Some((own, weight));
        }
    }
    let needed = MIN_CONFIDENCE
        * asked.powf(QUESTION_LENGTH_POWER)
        * rarity(1).powf(1.0 - QUESTION_LENGTH_POWER);
    for found in matches.values_mut() {
        found.relevance = found.score / needed;
    }
    Ok(matches)
}

fn weighted(places: &[Occurrence], share: f64) -> impl Iterator<Item = (Key, f64)> {
    let weight = |place: &Occurrence| {
        if place.field == Field::Body {
            1.0
        } else {
            TITLE_WEIGHT
        }
    };
    places
        .chunk_by(|a, b| a.key == b.key)
        .map(move |run| (run[0].key, share * run.iter().map(weight).sum::<f64>()))
}

/// How often, in each document, one of the first places has one of the second near it. Both are in order.
fn near(first: &[Occurrence], second: &[Occurrence]) -> impl Iterator<Item = (Key, f64)> {
    let has_neighbour = |place: &&Occurrence| {
        let from = Occurrence {
            offset: place.offset.saturating_sub(NEAR),
            ..**place
        };
        second
            .get(second.partition_point(|other| *other < from))
            .is_some_and(|other| {
                *other
                    <= Occurrence {
                        offset: place.offset + NEAR,
                        ..**place
                    }
            })
    };
    let counts = first
        .chunk_by(|a, b| a.key == b.key)
        .map(move |run| (run[0].key, run.iter().filter(has_neighbour).count() as f64));
    counts.filter(|count| count.1 > 0.0)
}

/// Each side counts as a share of its own best. A document with no vector yet is judged by its words alone.
pub fn fuse(matches: &mut HashMap<Key, Match>, similarities: &[(Key, f64)]) {
    let best_words = matches
        .values()
        .map(|found| found.score)
        .fold(f64::MIN_POSITIVE, f64::max);
    let best_meaning = similarities
        .iter()
        .map(|found| found.1)
        .fold(f64::MIN_POSITIVE, f64::max);
    for found in matches.values_mut() {
        found.score /= best_words;
    }
    for &(key, similarity) in similarities {
        if similarity >= MIN_EVIDENCE * RUNNER_UP || matches.contains_key(&key) {
            let found = matches.entry(key).or_default();
            found.score = MEANING_WEIGHT * similarity.max(0.0) / best_meaning
                + (1.0 - MEANING_WEIGHT) * found.score;
            found.relevance = (similarity
                + CONFIDENCE_AS_COSINE * found.relevance * MIN_CONFIDENCE)
                / MIN_EVIDENCE;
            found.similarity = Some(similarity);
        }
    }
}

/// Best first, once quoted phrases have had their say.
pub fn ordered(
    corpus: &Corpus<'_>,
    query: &Query,
    mut matches: HashMap<Key, Match>,
) -> Result<Vec<(Key, Match)>> {
    for phrase in &query.phrases {
        let holders = corpus.holding(phrase, -1)?;
        matches.retain(|key, _| !query.needs_phrases || holders.contains(key));
        for (_, found) in matches.iter_mut().filter(|(key, _)| holders.contains(key)) {
            found.score *= PHRASE_BOOST;
            // Whoever quotes a phrase has said what counts as relevant.
            found.relevance = found.relevance.max(1.0);
        }
    }
    let mut ranked: Vec<_> = matches
        .into_iter()
        .filter(|(_, found)| {
            found.relevance
                >= if found.similarity.is_some() {
                    RUNNER_UP
                } else {
                    MIN_SHARE_OF_BEST
                }
        })
        .collect();
    ranked.sort_unstable_by(|a, b| b.1.score.total_cmp(&a.1.score));
    Ok(ranked)
}

/// The best `limit` that `accept` takes, or none if none of them is relevant. All that tie with the last come too:
/// keys differ between caches, so the caller must settle ties by something that does not.
pub fn best<T>(
    ranked: Vec<(Key, Match)>,
    limit: usize,
    mut accept: impl FnMut(Key) -> anyhow::Result<Option<T>>,
) -> anyhow::Result<Vec<(T, Match)>> {
    let mut taken: Vec<(T, Match)> = Vec::new();
    let has_hope = ranked.iter().any(|(_, found)| found.relevance >= 1.0);
    for (key, found) in ranked.into_iter().take_while(|_| has_hope) {
        let is_full =
            taken.len() >= limit && taken.last().is_none_or(|last| last.1.score > found.score);
        if is_full
            || taken
                .first()
                .is_some_and(|best| found.score < best.1.score * MIN_SHARE_OF_BEST)
        {
            break;
        }
        taken.extend(accept(key)?.map(|item| (item, found)));
    }
    Ok(if taken.iter().any(|(_, found)| found.relevance >= 1.0) {
        taken
    } else {
        Vec::new()
    })
}
