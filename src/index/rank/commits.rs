//! Scores commits by their words. The fields of a commit are its subject, the paths that it
//! changed, and the rest of its message.

use std::collections::HashMap;

use rusqlite::Result;

use super::lookup::{self, Holder, Lookup};
use super::{Match, RELEVANT, dilution, saturated};
use crate::index::corpus::{self, Corpus, Key};
use crate::index::query::Query;

struct FieldRule {
    weight: f64,
    /// In words that carry meaning.
    usual_length: f64,
    /// BM25's `b`.
    length_effect: f64,
}

/// Each field is thinned out by its own length alone, so a long explanation takes nothing from the
/// subject above it.
const FIELDS: [FieldRule; 3] = [
    FieldRule {
        weight: 2.0,
        usual_length: 5.0,
        length_effect: 0.4,
    },
    FieldRule {
        weight: 0.5,
        usual_length: 6.0,
        length_effect: 0.5,
    },
    FieldRule {
        weight: 0.5,
        usual_length: 25.0,
        length_effect: 0.5,
    },
];
/// BM25's `k1`.
const SATURATION: f64 = 1.2;
/// A history is long enough to tell for itself which words are common, but for the everyday ones.
const TELLING_POWER: f64 = 0.15;
const NEARNESS_WEIGHT: f64 = 0.4;
/// The score is multiplied by the share of the question that a commit holds, to this power.
const COVERAGE_POWER: f64 = 0.3;

const ABSENT_DEMAND: f64 = 3.0;
/// A message is short, so however long a question is, it asks for no more than this many names do.
const MOST_NAMES_ASKED: f64 = 5.0;
const MIN_CONFIDENCE: f64 = 0.7;

/// Scores the commits that hold any of the question's words, by BM25F.
///
/// Relevance sets that score against a mean of the whole question's weight and the weight of a
/// word that only one commit holds. A commit that holds every word is relevant in any case.
pub fn by_words(corpus: &Corpus<'_>, query: &Query) -> Result<HashMap<Key, Match>> {
    let lookups = lookup::look_up(corpus, query)?;
    let bm25 = |times: f64| (SATURATION + 1.0) * saturated(times, SATURATION);
    let mut matches: HashMap<Key, Match> = HashMap::new();
    let mut held: HashMap<Key, f64> = HashMap::new();
    let (mut whole, mut asked) = (0.0, 0.0);
    for lookup in &lookups {
        let weight = weight(lookup);
        whole += weight;
        asked += weight * lookup.demand(corpus, ABSENT_DEMAND);
        for holder in &lookup.holders {
            let found = matches.entry(holder.key).or_default();
            found.score += weight * bm25(weighted(holder));
            found.exact_terms += usize::from(holder.is_exact);
            *held.entry(holder.key).or_default() += weight;
        }
        if let Some((before, together)) = &lookup.near {
            let weight = NEARNESS_WEIGHT * weight.min(self::weight(&lookups[*before]));
            for &(key, times) in together {
                matches.entry(key).or_default().score += weight * bm25(times);
            }
        }
    }

    let of_a_name = lookup::rarity(corpus, 1);
    let needed = MIN_CONFIDENCE * (asked.min(MOST_NAMES_ASKED * of_a_name) * of_a_name).sqrt();
    for (key, found) in &mut matches {
        found.relevance = found.score / needed;
        if found.exact_terms == lookups.len() {
            found.relevance = found.relevance.max(RELEVANT);
        }
        let coverage = held.get(key).map_or(0.0, |held| held / whole);
        found.score *= coverage.powf(COVERAGE_POWER);
    }
    Ok(matches)
}

fn weight(lookup: &Lookup<'_>) -> f64 {
    lookup.share() * lookup.rarity * lookup.term.telling.powf(TELLING_POWER)
}

fn weighted(holder: &Holder) -> f64 {
    let lengths = corpus::lengths(holder.key);
    let in_field = |(field, rule): (usize, &FieldRule)| {
        let dilution = dilution(lengths[field], rule.usual_length, rule.length_effect);
        rule.weight * holder.times[field] / dilution
    };
    FIELDS.iter().enumerate().map(in_field).sum()
}
