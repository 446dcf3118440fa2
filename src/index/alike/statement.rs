//! One sentence as a row of words, each with what the words around it do to it.

use std::collections::BTreeSet;

use super::lexicon::{self, Class};
use super::spelling::Spelling;
use crate::base::text::digest;
use crate::index::terms::{self, Form};

const CLAUSE_MARKS: [char; 10] = [',', ':', '(', ')', '|', '—', '–', '，', '、', '：'];
const SIGNS: [char; 9] = ['<', '>', '=', '≤', '≥', '→', '←', '⇒', '+'];

#[derive(Debug)]
pub struct Word {
    pub stem: String,
    pub class: Class,
    /// Counted from 0 within the statement.
    pub clause: usize,
    pub is_negated: bool,
    /// It has a capital or a digit that no ordinary word would have there.
    pub is_name: bool,
}

#[derive(Debug)]
pub struct Statement {
    pub text: String,
    pub words: Vec<Word>,
    /// Hashes of the distinct content words, in order, which make statements cheap to match up.
    pub topic: Vec<u64>,
    /// It has a negation that belongs to no word of its own, as "Do not do this" has.
    pub is_denial: bool,
    pub spelling: Spelling,
    /// Equal for statements that differ only in case, endings and layout.
    pub key: u64,
}

impl Word {
    /// Whether it is part of what is claimed, and not of the grammar around that.
    pub fn is_claimed(&self) -> bool {
        matches!(self.class, Class::Content | Class::Value)
    }
}

impl Statement {
    pub fn of(text: &str) -> Statement {
        let mut words = words_of(&with_negations_spelled_out(text));
        let mut is_denial = lexicon::unspaced_negations(text) % 2 == 1;
        for clause in words.chunk_by_mut(|a, b| a.clause == b.clause) {
            is_denial ^= !apply_negations(clause);
        }
        let content = words.iter().filter(|word| word.class == Class::Content);
        let mut topic: Vec<u64> = content.map(|word| digest(&word.stem)).collect();
        topic.sort_unstable();
        topic.dedup();
        let said: Vec<_> = words
            .iter()
            .map(|word| (&word.stem, word.is_negated))
            .collect();
        let spelling = Spelling::of(text);
        let key = digest((said, is_denial, &spelling));
        Statement {
            text: text.trim().to_owned(),
            words,
            topic,
            is_denial,
            spelling,
            key,
        }
    }

    /// What it is about, whatever it says of that.
    pub fn subject(&self) -> BTreeSet<String> {
        self.claimed().map(|word| word.stem.clone()).collect()
    }

    pub fn claimed(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.is_claimed())
    }

    pub fn has(&self, stem: &str) -> bool {
        self.words.iter().any(|word| word.stem == stem)
    }

    /// Whether it has no subject of its own, as "Avoid it" has none, and so is about what was said
    /// before.
    pub fn points_back(&self) -> bool {
        ["this", "that", "it", "them", "abov"]
            .iter()
            .any(|stem| self.has(stem))
            && self.topic.len() <= 2
    }

    pub fn is_negative(&self) -> bool {
        self.is_denial || self.words.iter().any(|word| word.is_negated)
    }

    pub fn shared_topic(&self, other: &Statement) -> usize {
        self.topic
            .iter()
            .filter(|word| other.topic.binary_search(word).is_ok())
            .count()
    }

    /// The share of all content words that both have.
    pub fn overlap(&self, other: &Statement) -> f32 {
        let shared = self.shared_topic(other);
        shared as f32 / (self.topic.len() + other.topic.len() - shared).max(1) as f32
    }
}

fn with_negations_spelled_out(text: &str) -> String {
    if text.is_ascii() && !text.contains('\'') {
        return text.to_owned();
    }
    let text = text
        .replace(['❌', '✗', '✘', '🚫', '👎'], " not ")
        .replace('’', "'")
        .replace("N'T", "n't");
    text.replace("an't", "an not")
        .replace("won't", "will not")
        .replace("n't", " not")
}

fn words_of(text: &str) -> Vec<Word> {
    // The lexicon stems its own words, which cannot be done from inside `each`.
    let mut found = Vec::new();
    terms::each(text, |stem, form, offset| {
        if form.is_in_sequence() {
            found.push((stem.to_owned(), form, offset));
        }
    });
    let mut words: Vec<Word> = Vec::new();
    let mut clause = 0;
    let mut previous_offset = None;
    for (stem, form, offset) in found {
        // The parts of an identifier all have the offset of its first.
        let is_first_part = previous_offset.replace(offset) != Some(offset);
        let (before, rest) = text.split_at_checked(offset).unwrap_or_default();
        let gap_start = before
            .trim_end_matches(|c: char| !c.is_alphanumeric())
            .len();
        let gap = if is_first_part {
            &before[gap_start..]
        } else {
            ""
        };
        let is_number = stem.starts_with(|c: char| c.is_ascii_digit());
        if let Some(number) = words.last_mut().filter(|last| last.class == Class::Value)
            && is_number
            && matches!(gap, "." | ",")
        {
            number.stem.extend([gap, &stem]);
            continue;
        }
        let is_name = is_name(rest, words.is_empty());
        // Neither the A of "A calls B" nor that of `a - b` is an article.
        let is_article = rest
            .strip_prefix("a ")
            .is_some_and(|next| next.starts_with(char::is_alphanumeric));
        let is_letter = stem.len() == 1 && !is_article && !gap.ends_with('\'');
        let is_content = form == Form::Word || is_letter;
        let (class, stem) = match lexicon::number(&stem) {
            Some(number) => (Class::Value, number.to_string()),
            None if is_number && gap.ends_with(" -") => (Class::Value, format!("-{stem}")),
            None if is_number => (Class::Value, stem),
            None if is_content => (lexicon::class(&stem).unwrap_or(Class::Content), stem),
            None => (lexicon::class(&stem).unwrap_or(Class::Filler), stem),
        };
        if gap.contains(CLAUSE_MARKS) || gap.contains(" - ") || class == Class::Conjunction {
            clause += 1;
        }
        words.extend(sign_in(gap, clause));
        words.push(Word {
            stem,
            class,
            clause,
            is_negated: false,
            is_name,
        });
    }
    words
}

/// Of the word with which `text` begins.
fn is_name(text: &str, opens_sentence: bool) -> bool {
    let word = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default();
    let is_capitalized =
        word.starts_with(char::is_uppercase) && (!opens_sentence || word.len() == 1);
    is_capitalized
        || word
            .chars()
            .skip(1)
            .any(|c| c.is_uppercase() || c.is_ascii_digit() || c == '_')
}

/// The operator, arrow or strikethrough that stands between two words.
fn sign_in(gap: &str, clause: usize) -> Option<Word> {
    let (stem, class) =
        if gap.ends_with('!') || ["!=", "≠", "~~"].iter().any(|sign| gap.contains(sign)) {
            ("not".to_owned(), Class::Negation)
        } else if gap.contains(SIGNS) {
            (gap.matches(SIGNS).collect(), Class::Value)
        } else {
            return None;
        };
    Some(Word {
        stem,
        class,
        clause,
        is_negated: false,
        is_name: false,
    })
}

/// A negation holds for the rest of its clause. One at the end, as in "squashing is not allowed",
/// holds for what stands before it. Returns false if there is nothing for it to hold for.
fn apply_negations(clause: &mut [Word]) -> bool {
    let mut is_negating = false;
    let mut is_unused = false;
    for word in clause.iter_mut() {
        if word.class == Class::Negation {
            is_negating = !is_negating;
            is_unused = !is_unused;
        } else if word.is_claimed() {
            word.is_negated = is_negating;
            is_unused = false;
        }
    }
    if is_unused {
        for word in clause.iter_mut().filter(|word| word.is_claimed()) {
            word.is_negated = !word.is_negated;
        }
    }
    !is_unused || clause.iter().any(Word::is_claimed)
}
