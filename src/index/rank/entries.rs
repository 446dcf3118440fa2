//! Scores entries by their words, and judges whether each is about the question.

use std::collections::{HashMap, HashSet};

use rusqlite::Result;

use super::lookup::{self, Holder, Lookup};
use super::{Match, Part, RELEVANT, RUNNER_UP, dilution, saturated};
use crate::index::corpus::{self, Corpus, Key};
use crate::index::query::Query;
use crate::index::words;

/// BM25's `k1` and `b`.
const SATURATION: f64 = 2.0;
const LENGTH_EFFECT: f64 = 0.8;
/// For tags too.
const TITLE_WEIGHT: f64 = 2.5;
const NEARNESS_WEIGHT: f64 = 0.25;

/// For relevance, a word in the title is nearly proof, and one in a long text says little.
const TITLE_EVIDENCE: f64 = 8.0;
const EVIDENCE_LENGTH_EFFECT: f64 = 0.4;
/// In words that carry meaning. The store's own average would let a store of long entries answer
/// from one passing mention.
const USUAL_LENGTH: f64 = 100.0;
const ABSENT_DEMAND: f64 = 2.5;
/// Below 1, so that a wordy question need not be matched in proportion.
const QUESTION_LENGTH_POWER: f64 = 0.6;
const MIN_EVIDENCE: f64 = 0.21;

/// Scores the entries that hold any of the question's words.
///
/// The score is BM25. Each word has a weight, which is higher the fewer entries hold it and the
/// less common it is in general. An entry earns that weight for holding the word: more for each
/// repetition, and less the longer it is. Two words that follow each other in the question earn a
/// bonus where they stand near each other.
///
/// Relevance is how much of the question an entry bears out, set against all that it asks for. So
/// an entry that holds only the common words of a question is not relevant, however it ranks.
pub fn by_words(corpus: &Corpus<'_>, query: &Query) -> Result<HashMap<Key, Match>> {
    let lookups = lookup::look_up(corpus, query)?;
    let average_length = (corpus.length as f64 / corpus.documents as f64).max(1.0);
    let bm25 = |key: Key, times: f64| {
        let dilution = dilution(corpus::length(key), average_length, LENGTH_EFFECT);
        (SATURATION + 1.0) * saturated(times, SATURATION * dilution)
    };
    let mut matches: HashMap<Key, Match> = HashMap::new();
    let mut asked = 0.0;
    for lookup in &lookups {
        let (weight, importance) = (weight(lookup), importance(corpus, lookup));
        asked += importance * lookup.demand(corpus, ABSENT_DEMAND);
        for holder in &lookup.holders {
            let found = matches.entry(holder.key).or_default();
            let times = weighted(holder, TITLE_WEIGHT);
            found.add(lookup.part(), weight * bm25(holder.key, times));
            found.relevance += importance * evidence(holder);
            found.exact_terms += usize::from(holder.is_exact);
        }
        if let Some((before, together)) = &lookup.near {
            let weight = NEARNESS_WEIGHT * weight.min(self::weight(&lookups[*before]));
            for &(key, times) in together {
                let found = matches.entry(key).or_default();
                found.add(Part::Near(lookup.position), weight * bm25(key, times));
            }
        }
    }

    let needed = MIN_EVIDENCE * asked.powf(QUESTION_LENGTH_POWER);
    let is_lookup = is_lookup(query);
    let on_the_subject = holders_of_the_subject(&lookups);
    for (key, found) in &mut matches {
        found.relevance /= needed;
        if !on_the_subject.contains(key) {
            found.relevance = found.relevance.min(RUNNER_UP);
        }
        if is_lookup && found.exact_terms == lookups.len() {
            found.is_looked_up = true;
            found.relevance = found.relevance.max(RELEVANT);
        }
    }
    Ok(matches)
}

/// The entries that hold more than a question's verb or a small number, which never answer alone.
fn holders_of_the_subject(lookups: &[Lookup<'_>]) -> HashSet<Key> {
    let has_no_more = lookups.iter().all(|lookup| lookup.term.is_minor);
    let subject = (lookups.iter()).filter(|lookup| has_no_more || !lookup.term.is_minor);
    let holders = subject.flat_map(|lookup| &lookup.holders);
    holders.map(|holder| holder.key).collect()
}

/// Whoever types bare keywords, or asks about a name, wants each entry that has them all, even in
/// passing.
fn is_lookup(query: &Query) -> bool {
    query.is_keywords
        || query
            .terms
            .iter()
            .any(|term| !term.is_minor && !words::is_listed(&term.stem))
}

/// What a word counts for in the score.
fn weight(lookup: &Lookup<'_>) -> f64 {
    lookup.share() * lookup.rarity * lookup.term.telling.sqrt()
}

/// What a word counts for in relevance, up to 1 in a store of any size.
fn importance(corpus: &Corpus<'_>, lookup: &Lookup<'_>) -> f64 {
    let rarity_here = lookup.rarity / lookup::rarity(corpus, 1);
    lookup.share() * (rarity_here * lookup.term.telling).sqrt()
}

/// How sure it is, from 0 to 1, that an entry is about a word that it holds.
fn evidence(holder: &Holder) -> f64 {
    let length = corpus::length(holder.key);
    let dilution = dilution(length, USUAL_LENGTH, EVIDENCE_LENGTH_EFFECT);
    saturated(weighted(holder, TITLE_EVIDENCE), SATURATION * dilution)
}

fn weighted(holder: &Holder, title_weight: f64) -> f64 {
    let [title, tags, body] = holder.times;
    title_weight * (title + tags) + body
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cache::{Cache, Folders};
    use crate::index::corpus::Text;
    use crate::index::rank::{best, has_an_answer, ordered};

    /// The positions of the documents that answer, best first. Each is a title, `|` and a body.
    fn search(documents: &[&str], question: &str) -> Vec<usize> {
        let cache = Cache::new(&Folders::default(), "test", corpus::SCHEMA.to_owned());
        let found = cache.with(|db| {
            let mut corpus = Corpus::open(db)?;
            let mut keys = Vec::new();
            for document in documents.iter().chain(&["Releases|Tuesday", "Logo|Blue"]) {
                let (title, body) = document.split_once('|').unwrap();
                keys.push(corpus.add(&Text::new(title, "", body))?);
            }
            corpus.save()?;
            let (corpus, query) = (Corpus::open(db)?, Query::parse(question));
            let ranked = ordered(&corpus, &query, by_words(&corpus, &query)?)?;
            let position = |key| Ok(keys.iter().position(|&own| own == key));
            Ok(Some(best(&ranked, 10, position)?).filter(|best| has_an_answer(best)))
        });
        found
            .unwrap()
            .into_iter()
            .flatten()
            .map(|(at, _)| at)
            .collect()
    }

    #[test]
    fn a_title_a_short_text_and_a_rare_word_each_count_for_more() {
        assert_eq!(search(&["Fees|ledger", "Ledger|fees"], "ledger"), [1, 0]);
        assert_eq!(
            search(&["One|ledger of old fees", "Two|ledger"], "ledger"),
            [1, 0]
        );
        let documents = ["One|retry", "Two|retry", "Three|ledger"];
        assert_eq!(search(&documents, "retry ledger")[0], 2);
    }

    #[test]
    fn words_count_for_more_where_they_stand_together() {
        let documents = ["One|ledger b c e f g lock", "Two|b c e f g ledger lock"];
        assert_eq!(search(&documents, "ledger lock"), [1, 0]);
    }

    #[test]
    fn a_relative_counts_for_less_and_a_typo_only_if_the_word_matches_nothing() {
        assert_eq!(search(&["Configuration|", "Config|"], "config"), [1, 0]);
        assert_eq!(search(&["Kernel|"], "kennel"), [0]);
        assert_eq!(search(&["Kernel|", "Kennel|"], "kennel"), [1]);
    }

    #[test]
    fn a_quoted_phrase_must_stand_in_that_order() {
        let documents = ["One|lock the ledger", "Two|the ledger lock"];
        assert_eq!(search(&documents, "\"ledger lock\""), [1]);
    }

    #[test]
    fn one_common_word_does_not_answer_a_question_about_other_things() {
        let documents = ["One|retry", "Two|retry", "Three|retry"];
        assert_eq!(search(&documents, "retry").len(), 3);
        assert!(search(&documents, "retry baking the birthday cake").is_empty());
    }

    #[test]
    fn an_everyday_word_counts_for_less_than_a_name_that_is_as_rare_in_the_store() {
        assert_eq!(search(&["Version|", "Ledger|"], "version ledger")[0], 1);
        assert!(search(&["One|a new version"], "the new version of the ledger").is_empty());
    }

    #[test]
    fn an_ordinary_word_is_not_taken_for_a_typo() {
        assert!(search(&["Stack|"], "track").is_empty());
    }

    #[test]
    fn one_mention_in_a_long_text_answers_a_lookup_but_not_a_question() {
        let long = format!("One|{} queue lexopt", "filler ".repeat(900));
        assert_eq!(search(&[&long], "queue"), [0]);
        assert_eq!(search(&[&long], "why do we use lexopt?"), [0]);
        assert!(search(&[&long], "why do we use a queue?").is_empty());
    }
}
