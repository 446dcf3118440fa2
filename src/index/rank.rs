//! How well a document matches a question, and whether it answers it at all.
//!
//! A search takes four steps. `by_words` scores each document that holds a word of the question,
//! `fuse` mixes in meaning if there is a model, `ordered` applies quoted phrases and sorts, and
//! `best` takes what is worth showing.
//!
//! A match has two numbers. Its `score` orders it among the others. Its `relevance` judges it on
//! its own, because the best of many bad matches is still no answer.
//!
//! docs/search.md says how the constants were chosen.

use std::collections::HashMap;

use rusqlite::Result;

use super::corpus::{self, Corpus, Field, Key, Occurrence};
use super::query::{Query, Term};
use super::terms::Form;

/// The relevance from which a document is taken to be about the question.
pub const RELEVANT: f64 = 1.0;

/// BM25's `k1`.
const SATURATION: f64 = 1.5;
/// BM25's `b`.
const LENGTH_EFFECT: f64 = 0.8;
/// For tags too.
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

/// A word that no document has speaks against them all, once the corpus is big enough to expect it.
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
    /// The evidence as a share of what it takes to be `RELEVANT`.
    pub relevance: f64,
    /// The words' score, taken apart for `--explain`.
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

/// How often a document holds something, with each time weighted by where and in what form.
#[derive(Clone, Copy)]
struct Count {
    key: Key,
    times: f64,
}

/// Scores the documents that hold any of the question's words, by BM25.
///
/// Each word has a weight, which is higher the fewer documents hold it. A document earns that
/// weight for holding the word: a little more for each repetition, and less the longer it is. Two
/// words that follow each other in the question earn a bonus where they stand near each other.
///
/// The weights add up to what the question asks for, and relevance sets the score against that.
/// So a document that holds only the common words of a question is not relevant, however it ranks.
pub fn by_words(corpus: &Corpus<'_>, query: &Query) -> Result<HashMap<Key, Match>> {
    let mut scores = Scores::new(corpus);
    let mut asked = 0.0;
    let mut previous: Option<WeighedTerm> = None;
    for (position, term) in query.terms.iter().enumerate() {
        let weighed = WeighedTerm::look_up(corpus, term)?;
        if weighed.holders.is_empty() {
            asked += weighed.weight * weight_of_absence(corpus);
        } else {
            asked += weighed.weight;
        }
        if weighed.is_corrected {
            let weight = weighed.weight * CORRECTED_WEIGHT;
            scores.add(Part::Corrected(position), weight, &weighed.holders);
        } else {
            scores.add(Part::Word(position), weighed.weight, &weighed.holders);
        }
        if term.form.is_in_sequence() {
            if let Some(previous) = &previous {
                let weight = NEARNESS_WEIGHT * weighed.weight.min(previous.weight);
                let together = count_near(&previous.places, &weighed.places);
                scores.add(Part::Near(position), weight, &together);
            }
            previous = Some(weighed);
        }
    }

    // A mean of the whole question's weight and that of one word which only one document holds.
    let needed = MIN_CONFIDENCE
        * asked.powf(QUESTION_LENGTH_POWER)
        * rarity(corpus, 1).powf(1.0 - QUESTION_LENGTH_POWER);
    for found in scores.matches.values_mut() {
        found.relevance = found.score / needed;
    }
    Ok(scores.matches)
}

/// What the corpus has of one word of the question.
struct WeighedTerm {
    weight: f64,
    /// Where the very word stands.
    places: Vec<Occurrence>,
    /// The documents that hold it or its relatives, or failing those, its corrections.
    holders: Vec<Count>,
    is_corrected: bool,
}

impl WeighedTerm {
    fn look_up(corpus: &Corpus<'_>, term: &Term) -> Result<WeighedTerm> {
        let places = corpus.occurrences(&term.stem)?;
        let mut counts = count_by_field(&places, 1.0);
        for relative in corpus.relatives(&term.stem)? {
            let places = corpus.occurrences(&relative)?;
            counts.extend(count_by_field(&places, RELATIVE_WEIGHT));
        }
        let is_corrected = counts.is_empty();
        if is_corrected {
            for correction in corpus.corrections(&term.stem)? {
                counts.extend(count_by_field(&corpus.occurrences(&correction)?, 1.0));
            }
        }
        let holders = one_for_each_document(counts);
        let mut weight = rarity(corpus, holders.len());
        if term.form == Form::Whole {
            weight *= WHOLE_WEIGHT;
        }
        Ok(WeighedTerm {
            weight,
            places,
            holders,
            is_corrected,
        })
    }
}

struct Scores {
    average_length: f64,
    matches: HashMap<Key, Match>,
}

impl Scores {
    fn new(corpus: &Corpus<'_>) -> Scores {
        Scores {
            average_length: (corpus.length as f64 / corpus.documents as f64).max(1.0),
            matches: HashMap::new(),
        }
    }

    fn add(&mut self, part: Part, weight: f64, counts: &[Count]) {
        for &Count { key, times } in counts {
            let length = corpus::length(key) as f64;
            let dilution = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length / self.average_length;
            let value = weight * times * (SATURATION + 1.0) / (times + SATURATION * dilution);
            let found = self.matches.entry(key).or_default();
            found.score += value;
            found.parts.push((part, value));
        }
    }
}

/// The inverse document frequency of a word that this many documents hold.
fn rarity(corpus: &Corpus<'_>, holders: usize) -> f64 {
    let holders = holders.max(1) as f64;
    let others = (corpus.documents as f64 - holders + 0.5).max(0.5);
    (1.0 + others / (holders + 0.5)).ln().powf(RARITY_POWER)
}

fn weight_of_absence(corpus: &Corpus<'_>) -> f64 {
    let growth = (corpus.length as f64 / WORDS_OF_A_GROWN_CORPUS).min(1.0);
    ABSENT_WEIGHT * growth.powf(0.25)
}

/// Counts places, which are in order. `share` is what this form of the word is worth.
fn count_by_field(places: &[Occurrence], share: f64) -> Vec<Count> {
    let weight = |place: &Occurrence| match place.field {
        Field::Title | Field::Tags => TITLE_WEIGHT,
        Field::Body => 1.0,
    };
    let count = |in_document: &[Occurrence]| Count {
        key: in_document[0].key,
        times: share * in_document.iter().map(weight).sum::<f64>(),
    };
    places.chunk_by(|a, b| a.key == b.key).map(count).collect()
}

fn one_for_each_document(mut counts: Vec<Count>) -> Vec<Count> {
    counts.sort_by_key(|count| count.key);
    let sum = |of_document: &[Count]| Count {
        key: of_document[0].key,
        times: of_document.iter().map(|count| count.times).sum(),
    };
    counts.chunk_by(|a, b| a.key == b.key).map(sum).collect()
}

/// How often one of the first places has one of the second near it. Both are in order.
fn count_near(first: &[Occurrence], second: &[Occurrence]) -> Vec<Count> {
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
            counts.push(Count {
                key: in_document[0].key,
                times: times as f64,
            });
        }
    }
    counts
}

/// Mixes the cosine of each document's meaning into the matches by words.
///
/// The two have different scales, so each counts as a share of its own best, and the new score is
/// a weighted mean of the shares. Relevance must not depend on the other documents, so it takes
/// the cosine as it is, and the words add to that. A document that is close in meaning joins the
/// matches even if it holds none of the words. One without a vector is judged by its words alone.
pub fn fuse(matches: &mut HashMap<Key, Match>, similarities: &[(Key, f64)]) {
    let best_by_words = highest(matches.values().map(|found| found.score));
    let best_by_meaning = highest(similarities.iter().map(|&(_, similarity)| similarity));
    for found in matches.values_mut() {
        found.score /= best_by_words;
    }
    for &(key, similarity) in similarities {
        if similarity >= MIN_EVIDENCE * RUNNER_UP || matches.contains_key(&key) {
            let found = matches.entry(key).or_default();
            let from_meaning = MEANING_WEIGHT * similarity.max(0.0) / best_by_meaning;
            found.score = from_meaning + (1.0 - MEANING_WEIGHT) * found.score;
            let evidence = similarity + CONFIDENCE_AS_COSINE * found.relevance * MIN_CONFIDENCE;
            found.relevance = evidence / MIN_EVIDENCE;
            found.similarity = Some(similarity);
        }
    }
}

/// It is above 0, and so can be divided by.
fn highest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::MIN_POSITIVE, f64::max)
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
    matches.retain(|_, found| match found.similarity {
        Some(_) => found.relevance >= RUNNER_UP,
        None => found.relevance >= MIN_SHARE_OF_BEST,
    });
    Ok(best_first(matches))
}

pub fn best_first(matches: HashMap<Key, Match>) -> Vec<(Key, Match)> {
    let mut ranked = Vec::from_iter(matches);
    ranked.sort_unstable_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
    ranked
}

/// The best `limit` that `accept` takes, or none if none of those is relevant. All that tie with
/// the last come too: keys differ between caches, so the caller must settle ties by something else.
pub fn best<T>(
    ranked: Vec<(Key, Match)>,
    limit: usize,
    mut accept: impl FnMut(Key) -> anyhow::Result<Option<T>>,
) -> anyhow::Result<Vec<(T, Match)>> {
    let mut taken: Vec<(T, Match)> = Vec::new();
    if limit == 0 || !has_an_answer(&ranked) {
        return Ok(taken);
    }
    for (key, found) in ranked {
        if let (Some((_, first)), Some((_, last))) = (taken.first(), taken.last()) {
            let is_full = taken.len() >= limit && found.score < last.score;
            if is_full || found.score < first.score * MIN_SHARE_OF_BEST {
                break;
            }
        }
        if let Some(item) = accept(key)? {
            taken.push((item, found));
        }
    }
    if !has_an_answer(&taken) {
        taken.clear();
    }
    Ok(taken)
}

fn has_an_answer<T>(matches: &[(T, Match)]) -> bool {
    matches.iter().any(|(_, found)| found.relevance >= RELEVANT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cache::{Cache, Folders};
    use crate::index::corpus::Text;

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
            best(ranked, 10, |key| {
                Ok(keys.iter().position(|&own| own == key))
            })
        });
        found.unwrap().into_iter().map(|(at, _)| at).collect()
    }

    fn scored(score: f64, relevance: f64) -> Match {
        Match {
            score,
            relevance,
            ..Match::default()
        }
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
    fn fusion_adds_close_meanings_and_leaves_a_document_without_a_vector_to_its_words() {
        let mut matches = HashMap::from([(1, scored(8.0, 2.0)), (2, scored(4.0, 1.5))]);
        fuse(&mut matches, &[(1, 0.3), (3, 0.6), (4, 0.05)]);
        let close = |a: f64, b: f64| (a - b).abs() < 1e-9;
        assert!(close(
            matches[&1].score,
            MEANING_WEIGHT / 2.0 + 1.0 - MEANING_WEIGHT
        ));
        assert!(close(matches[&2].score, 0.5) && close(matches[&2].relevance, 1.5));
        assert!(close(matches[&3].score, MEANING_WEIGHT) && matches[&3].relevance > RELEVANT);
        assert!(!matches.contains_key(&4));
    }

    #[test]
    fn the_best_keep_their_ties_and_need_one_relevant_match_that_was_accepted() {
        let keys = |limit, refused: Key| {
            let ranked = vec![
                (1, scored(9.0, 1.0)),
                (2, scored(5.0, 0.5)),
                (3, scored(5.0, 0.5)),
                (4, scored(4.0, 0.5)),
                (5, scored(1.0, 0.5)),
            ];
            let taken = best(ranked, limit, |key| Ok((key != refused).then_some(key)));
            Vec::from_iter(taken.unwrap().into_iter().map(|(key, _)| key))
        };
        assert_eq!(keys(2, 0), [1, 2, 3]);
        assert_eq!(keys(9, 2), [1, 3, 4]);
        assert!(keys(9, 1).is_empty() && keys(0, 0).is_empty());
    }
}
