//! What stemming and folding hide, though a claim can turn on it: `-d` and `-D`, `$5` and `€5`, a
//! question mark.

use std::collections::BTreeSet;

/// A word with one of these is compared letter for letter.
const SYMBOLS: [char; 14] = [
    '^', '~', '$', '€', '£', '¥', '%', '/', '\\', '@', '&', '#', '[', ']',
];
/// These stand around a word, and are no part of it.
const PUNCTUATION: [char; 13] = [
    '.', ',', ';', ':', '!', '?', '(', ')', '"', '\'', '`', '*', '_',
];

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Spelling {
    /// Flags, paths, addresses, amounts, units and checkboxes.
    literals: BTreeSet<String>,
    is_question: bool,
    /// It tells how things were.
    is_past: bool,
    /// Of a line of code.
    indentation: usize,
}

impl Spelling {
    pub fn of(text: &str) -> Spelling {
        let words: Vec<&str> = text
            .split_whitespace()
            .map(|word| word.trim_matches(PUNCTUATION))
            .collect();
        let mut spelling = Spelling::default();
        let mut previous = "";
        for word in words {
            let is_flag = word.len() > 1 && word.starts_with('-');
            let is_amount = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
            let is_unit = (is_amount(word) || is_amount(previous) && word.len() <= 3)
                && word.contains(char::is_uppercase);
            if is_flag || is_unit || word.contains(SYMBOLS) {
                spelling.literals.insert(word.to_owned());
            }
            spelling.is_past |= ["was", "were"].contains(&word)
                || previous.eq_ignore_ascii_case("we") && word == "used";
            previous = word;
        }
        spelling.is_question = text.trim_end().ends_with('?');
        // One space is only the second of two after a full stop.
        let blanks = &text[..text.len() - text.trim_start().len()];
        spelling.indentation = if blanks == " " { 0 } else { blanks.len() };
        spelling
    }

    /// A literal that only one has may be an added detail. Two that differ are a change.
    pub fn differs_from(&self, other: &Spelling) -> bool {
        let each_has_own =
            !self.literals.is_subset(&other.literals) && !other.literals.is_subset(&self.literals);
        each_has_own
            || self.is_question != other.is_question
            || self.is_past != other.is_past
            || self.indentation != other.indentation
    }
}
