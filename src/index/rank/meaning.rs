//! Mixes what a model sees into the matches by words.

use std::collections::HashMap;

use super::{Match, RELEVANT, RUNNER_UP};
use crate::index::corpus::Key;
use crate::index::query::Query;

const MEANING_WEIGHT: f64 = 0.65;
/// Evidence is the cosine plus this share of the relevance by words.
const WORDS_AS_COSINE: f64 = 0.21;
/// What a question of `USUAL_TERMS` needs.
const MIN_EVIDENCE: f64 = 0.41;
const USUAL_TERMS: f64 = 3.0;
/// A longer question is closer to any text of the same trade than a single word is, so it needs
/// more, up to `MOST_TERMS`.
const QUESTION_LENGTH_POWER: f64 = 0.15;
const MOST_TERMS: usize = 12;

/// Takes the cosine of each document's meaning with the question's.
///
/// The two have different scales, so each counts as a share of its own best, and the new score is
/// a weighted mean of the shares. Relevance must not depend on the other documents, so it takes
/// the cosine as it is, and the words add to that. A document that is close in meaning joins the
/// matches even if it holds none of the words. One without a vector is judged by its words alone.
pub fn fuse(matches: &mut HashMap<Key, Match>, similarities: &[(Key, f64)], query: &Query) {
    let terms = query.terms.len().clamp(1, MOST_TERMS) as f64;
    let needed = MIN_EVIDENCE * (terms / USUAL_TERMS).powf(QUESTION_LENGTH_POWER);
    let best_by_words = highest(matches.values().map(|found| found.score));
    let best_by_meaning = highest(similarities.iter().map(|&(_, similarity)| similarity));
    for found in matches.values_mut() {
        found.score /= best_by_words;
    }
    for &(key, similarity) in similarities {
        if similarity >= needed * RUNNER_UP || matches.contains_key(&key) {
            let found = matches.entry(key).or_default();
            let from_meaning = MEANING_WEIGHT * similarity.max(0.0) / best_by_meaning;
            found.score = from_meaning + (1.0 - MEANING_WEIGHT) * found.score;
            let by_both = (similarity + WORDS_AS_COSINE * found.relevance) / needed;
            // The model knows few names, and must not hide an entry that was looked up by one.
            found.relevance = if found.is_looked_up {
                by_both.max(RELEVANT)
            } else {
                by_both
            };
            found.similarity = Some(similarity);
        }
    }
}

/// It is above 0, and so can be divided by.
fn highest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::MIN_POSITIVE, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fusion_adds_close_meanings_and_leaves_a_document_without_a_vector_to_its_words() {
        let mut matches = HashMap::from([(1, Match::relevant(8.0)), (2, Match::relevant(4.0))]);
        let similarities = [(1, 0.3), (3, 0.6), (4, 0.05)];
        fuse(&mut matches, &similarities, &Query::parse("ledger locks"));
        let close = |a: f64, b: f64| (a - b).abs() < 1e-9;
        assert!(close(
            matches[&1].score,
            MEANING_WEIGHT / 2.0 + 1.0 - MEANING_WEIGHT
        ));
        assert!(close(matches[&2].score, 0.5) && close(matches[&2].relevance, 1.0));
        assert!(close(matches[&3].score, MEANING_WEIGHT) && matches[&3].is_relevant());
        assert!(!matches.contains_key(&4));
    }

    #[test]
    fn a_faint_likeness_may_follow_an_answer_but_is_no_guess() {
        let mut matches = HashMap::new();
        let similarities = [(1, 0.21), (2, 0.3)];
        fuse(&mut matches, &similarities, &Query::parse("ledger locks"));
        assert!(matches[&1].relevance >= RUNNER_UP && !matches[&1].is_worth_a_guess());
        assert!(!matches[&2].is_relevant() && matches[&2].is_worth_a_guess());
    }
}
