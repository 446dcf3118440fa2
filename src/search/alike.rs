//! Which entries say the same, or the opposite. Only those that share rare words are ever compared.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::terms;
use crate::entry::Entry;

/// A text is compared with those that hold its rarest words, until it has met this many holders.
const MET: usize = 400;
const COMPARED: usize = 8;
/// Of the weight of both texts, and of the smaller text's.
const COPY_COSINE: f32 = 0.75;
const COPY_CONTAINMENT: f32 = 0.85;
/// A text must have this many words before it can be a part of another.
const MIN_PART: usize = 8;
const KINDRED_COSINE: f32 = 0.4;
const SAME_STATEMENT: f64 = 0.7;
const NEGATIONS: [&str; 16] = [
    "never", "not", "no", "dont", "doesnt", "cannot", "cant", "shouldnt", "mustnt", "isnt", "avoid",
    "without", "stop", "disable", "forbid", "deny",
];
const AFFIRMATIONS: [&str; 6] = ["always", "prefer", "use", "enable", "allow", "keep"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Copy,
    /// They share most words of a statement, and one negates it, swaps a word or gives another number.
    Contradiction,
    /// They are about the same thing.
    Kindred,
}

/// Pairs of positions in `entries`, the lower first, in order.
pub fn pairs(entries: &[&Entry]) -> Vec<(usize, usize, Likeness)> {
    let texts = Texts::of(
        entries
            .par_iter()
            .map(|entry| terms::vocabulary(&format!("{}\n{}", entry.title, entry.prose())))
            .collect(),
    );
    let titles = Texts::of(entries.par_iter().map(|entry| Statement::of(&entry.title).words).collect());
    let neighbours = |own: usize| {
        texts
            .neighbours(own)
            .into_iter()
            .chain(titles.neighbours(own))
            .map(move |other| (own.min(other), own.max(other)))
    };
    let candidates: BTreeSet<(usize, usize)> =
        (0..entries.len()).into_par_iter().flat_map_iter(neighbours).collect();
    let judge = |&(a, b): &(usize, usize)| {
        let ((cosine, containment), title) = (texts.compare(a, b), titles.compare(a, b).0);
        let is_part =
            containment >= COPY_CONTAINMENT && texts.words[a].len().min(texts.words[b].len()) >= MIN_PART;
        // Reports made from one template share most of their text, and differ in what their titles name.
        let is_copy = cosine >= 0.97
            || (cosine >= COPY_COSINE || is_part) && title >= 0.5
            || title >= 0.8 && cosine >= 0.5;
        let (one, other) = (entries[a], entries[b]);
        let is_opposed = is_copy && (swaps_a_word(&one.title, &other.title) || contradict(one, other))
            || title >= 0.6 && Statement::of(&one.title).negates(&Statement::of(&other.title));
        let likeness = if is_opposed {
            Likeness::Contradiction
        } else if is_copy {
            Likeness::Copy
        } else if cosine >= KINDRED_COSINE {
            Likeness::Kindred
        } else {
            return None;
        };
        Some((a, b, likeness))
    };
    candidates.par_iter().filter_map(judge).collect()
}

/// The share of all words that both have.
pub fn overlap(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f64 {
    let shared = a.intersection(b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}

struct Texts {
    /// Each text's words, in order.
    words: Vec<Vec<usize>>,
    holders: Vec<Vec<usize>>,
    weights: Vec<f32>,
    totals: Vec<f32>,
}

impl Texts {
    fn of(vocabularies: Vec<BTreeSet<String>>) -> Texts {
        let mut numbers = HashMap::new();
        let mut holders = Vec::<Vec<usize>>::new();
        let mut words = Vec::new();
        for (text, vocabulary) in vocabularies.into_iter().enumerate() {
            let mut own = Vec::new();
            for word in vocabulary {
                let number = *numbers.entry(word).or_insert(holders.len());
                holders.resize_with(holders.len().max(number + 1), Vec::new);
                holders[number].push(text);
                own.push(number);
            }
            own.sort_unstable();
            words.push(own);
        }
        // A word that a text and its copy share must weigh no less than one that stands alone.
        let weights: Vec<f32> = holders
            .iter()
            .map(|holders| (1.0 + words.len() as f32 / holders.len().max(2) as f32).ln())
            .collect();
        let totals = words.iter().map(|own| own.iter().map(|&word| weights[word]).sum()).collect();
        Texts { words, holders, weights, totals }
    }

    fn neighbours(&self, own: usize) -> Vec<usize> {
        let mut rarest = self.words[own].clone();
        rarest.sort_by_key(|&word| self.holders[word].len());
        let mut shared: HashMap<usize, f32> = HashMap::new();
        let meetings =
            rarest.iter().flat_map(|&word| self.holders[word].iter().map(move |&other| (other, word)));
        for (other, word) in meetings.filter(|&(other, _)| other != own).take(MET) {
            *shared.entry(other).or_default() += self.weights[word];
        }
        let mut nearest: Vec<(usize, f32)> = shared.into_iter().collect();
        nearest.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        nearest.into_iter().take(COMPARED).map(|(other, _)| other).collect()
    }

    /// The shared weight as a share of both texts', and of the smaller's.
    fn compare(&self, a: usize, b: usize) -> (f32, f32) {
        let shared: f32 = self.words[a]
            .iter()
            .filter(|word| self.words[b].binary_search(word).is_ok())
            .map(|&word| self.weights[word])
            .sum();
        let a = self.totals[a].max(f32::EPSILON);
        let b = self.totals[b].max(f32::EPSILON);
        (shared / (a * b).sqrt(), shared / a.min(b))
    }
}

struct Statement {
    /// Without numbers, and without the words that affirm or negate.
    words: BTreeSet<String>,
    numbers: BTreeSet<String>,
    is_negated: bool,
}

impl Statement {
    fn of(text: &str) -> Statement {
        let plain = text.replace(['\'', '’'], "");
        let is_in = |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
        let all = || plain.split(|c: char| !c.is_alphanumeric() && c != '_');
        let content: Vec<&str> =
            all().filter(|word| !is_in(&NEGATIONS, word) && !is_in(&AFFIRMATIONS, word)).collect();
        let words = terms::vocabulary(&content.join(" "));
        let numbers =
            words.iter().filter(|word| word.starts_with(|c: char| c.is_ascii_digit())).cloned().collect();
        Statement {
            words,
            numbers,
            is_negated: all().filter(|word| is_in(&NEGATIONS, word)).count() % 2 == 1,
        }
    }

    fn is_about(&self, other: &Statement) -> bool {
        overlap(&(&self.words - &self.numbers), &(&other.words - &other.numbers)) >= SAME_STATEMENT
    }

    fn negates(&self, other: &Statement) -> bool {
        self.is_negated != other.is_negated && self.is_about(other)
    }

    fn opposes(&self, other: &Statement) -> bool {
        let gives_other_numbers =
            !self.numbers.is_subset(&other.numbers) && !other.numbers.is_subset(&self.numbers);
        self.negates(other) || gives_other_numbers && self.is_about(other)
    }
}

/// "Migrate before deploying", "Migrate after deploying".
fn swaps_a_word(a: &str, b: &str) -> bool {
    let (a, b) = (terms::sequence(a), terms::sequence(b));
    a.len() == b.len() && a.iter().zip(&b).filter(|(a, b)| a != b).count() == 1
}

/// Whether one has a statement that the other opposes, and does not also make.
fn contradict(a: &Entry, b: &Entry) -> bool {
    let statements = |entry: &Entry| -> Vec<Statement> {
        format!("{}\n{}", entry.title, entry.prose())
            .replace(". ", "\n")
            .lines()
            .filter(|line| !line.trim().is_empty())
            .take(60)
            .map(Statement::of)
            .collect()
    };
    let (a, b) = (statements(a), statements(b));
    let is_opposed = |own: &Statement, others: &[Statement]| {
        others.iter().any(|other| own.opposes(other))
            && !others.iter().any(|other| own.is_about(other) && !own.opposes(other))
    };
    a.iter().any(|own| is_opposed(own, &b)) && b.iter().any(|own| is_opposed(own, &a))
}
