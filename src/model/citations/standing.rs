//! Whether a sentence relies on what it names, or says that it is gone or must not be used. The
//! words are English.
//!
//! This takes fewer words as signs than `claims` does. Instructions are full of orders such as
//! "migrate", "remove" and "never commit without", which rely on what they name.

use std::ops::Range;

use crate::model::date::MONTHS;

/// With one of these, a sentence tells of what is no longer so, or may not be.
const OF_THE_ABSENT: &[&str] = &[
    "deleted",
    "deprecated",
    "do not exist",
    "does not exist",
    "doesn't exist",
    "don't exist",
    "dropped",
    "former",
    "formerly",
    "gone",
    "has been completed",
    "if it exists",
    "if present",
    "legacy",
    "merged into",
    "migrated",
    "moved",
    "must not be used",
    "no longer",
    "obsolete",
    "originally",
    "previously",
    "removed",
    "renamed",
    "replaced",
    "retired",
    "should not be used",
    "successfully completed",
    "superseded",
    "used to be",
    "used to live",
    "was completed",
    "we used to",
];
/// After one of these, such a sentence names what came instead.
const SUCCESSIONS: &[&str] = &[
    "in favor of",
    "in favour of",
    "is now",
    "merged into",
    "migrated to",
    "moved into",
    "moved to",
    "renamed to",
    "replaced by",
    "replaced with",
    "superseded by",
];
/// What directly follows one of these is unwanted, or is not there.
const REJECTIONS: &[&str] = &[
    "avoid",
    "don't",
    "instead of",
    "never",
    "no",
    "not",
    "old",
    "rather than",
    "replaces",
    "replacing",
    "supersedes",
    "was",
];
/// These may stand in between, as in "do not use the". "Do not edit" relies on what follows.
const FILLERS: &[&str] = &[
    "a",
    "add",
    "adding",
    "an",
    "and",
    "any",
    "back",
    "bring",
    "call",
    "calling",
    "create",
    "creating",
    "ever",
    "import",
    "importing",
    "in",
    "more",
    "nor",
    "or",
    "passing",
    "recreate",
    "reintroduce",
    "restore",
    "run",
    "running",
    "separate",
    "the",
    "use",
    "using",
];
/// A heading or an introduction that has one of these is followed by a record of the past.
const RECORDS: &[&str] = &[
    "change log",
    "changelog",
    "completed",
    "decision log",
    "deprecated",
    "historical",
    "progress log",
    "recent changes",
    "recent updates",
    "recent work",
    "recently",
    "release notes",
    "removed",
    "revision history",
    "session log",
    "version history",
    "what changed",
    "what's new",
    "work log",
];
/// These say the same, but only as a whole heading.
const RECORD_TITLES: &[&str] = &["done", "history", "log", "progress", "updates"];
/// The first word of a caption over an example of what not to do.
const BAD_EXAMPLES: &[&str] = &["avoid", "bad", "incorrect", "old", "wrong"];
/// What follows one of these shows how to name things.
const STYLES: &[&str] = &[
    "camelcase",
    "kebab-case",
    "naming",
    "pascalcase",
    "snake_case",
    " prefix ",
    " suffix ",
];
/// A sentence that begins so forbids something, and its examples should not exist.
const PROHIBITIONS: &[&str] = &["avoid", "do not", "don't", "never"];
const EXAMPLE_SIGNS: &[&str] = &["e.g.", "for example", "such as"];

pub struct Standing<'a> {
    sentence: &'a str,
    words: Vec<Word>,
    /// Up to here the sentence tells of what is absent.
    absent_to: usize,
    /// From here on it gives examples of a style, or of what is forbidden.
    examples_from: usize,
}

/// A word of prose, in lower case. Code, and anything else that is no plain word, is empty.
struct Word {
    text: String,
    range: Range<usize>,
}

impl Standing<'_> {
    pub fn of(sentence: &str) -> Standing<'_> {
        let words = words(sentence);
        let mut absent_to = 0;
        if sentence.contains('❌') {
            absent_to = sentence.len();
        } else if find(&words, OF_THE_ABSENT).is_some() {
            absent_to = find(&words, SUCCESSIONS).unwrap_or(sentence.len());
        }
        let lower = sentence.to_ascii_lowercase();
        let is_a_word = |&(at, _): &(usize, &str)| {
            !lower[..at].ends_with(|c: char| c.is_alphanumeric() || "/_".contains(c))
                || lower[at..].starts_with(' ')
        };
        let styles = STYLES
            .iter()
            .filter_map(|style| lower.match_indices(style).find(is_a_word));
        let mut starts = Vec::from_iter(styles.map(|(at, style)| at + style.len()));
        if find(&words[..words.len().min(2)], PROHIBITIONS).is_some() {
            // "Never do this; use a helper such as `x`" relies on its example.
            let ban = lower.split([';', '—']).next().unwrap_or_default();
            let ban = ban.split(", use ").next().unwrap_or_default();
            starts.extend(EXAMPLE_SIGNS.iter().filter_map(|sign| ban.find(sign)));
        }
        Standing {
            sentence,
            words,
            absent_to,
            examples_from: starts.into_iter().min().unwrap_or(usize::MAX),
        }
    }

    pub fn relies_on(&self, place: &Range<usize>) -> bool {
        (self.absent_to..self.examples_from).contains(&place.start)
            && !self.follows(REJECTIONS, place.start)
    }

    /// Whether something else was chosen over what stands here.
    pub fn passes_over(&self, at: usize) -> bool {
        self.follows(&["instead of", "rather than", "unlike"], at)
    }

    fn follows(&self, rejections: &[&str], at: usize) -> bool {
        let mut before = &self.words[..self.words.partition_point(|it| it.range.end <= at)];
        while let Some((last, earlier)) = before.split_last() {
            if self.sentence[last.range.end..at].contains([';', ':', '(', ')', '—', '–']) {
                return false;
            }
            if rejections.iter().any(|phrase| ends_with(before, phrase)) {
                // "If not, run `x`", and "never `x`, use `y`".
                return !self.sentence[last.range.end..].starts_with(',');
            }
            let begins_a_clause = self.sentence[..last.range.start].trim_end().ends_with(',')
                && !["", "and", "or", "nor"].contains(&last.text.as_str());
            if begins_a_clause || !last.text.is_empty() && !FILLERS.contains(&last.text.as_str()) {
                return false;
            }
            before = earlier;
        }
        false
    }
}

pub fn heads_a_record(heading: &str) -> bool {
    let mut words = words(heading);
    words.retain(|word| !word.text.is_empty());
    find(&words, RECORDS).is_some()
        || matches!(&words[..], [only] if RECORD_TITLES.contains(&only.text.as_str()))
}

/// Whether a sentence leads into a list or a block of what is gone or wrong.
pub fn introduces_the_unwanted(sentence: &str) -> bool {
    if !sentence.trim_end_matches(['*', ' ']).ends_with(':') {
        return false;
    }
    let mut words = words(sentence);
    words.retain(|word| !word.text.is_empty());
    let is_first = |wanted: &[&str]| words.first().is_some_and(|it| wanted.contains(&&*it.text));
    let forbids = ["do not use", "don't use", "never use"];
    sentence.contains('❌')
        || is_first(BAD_EXAMPLES)
        || words.len() == 1 && is_first(&["before", "don't"])
        || forbids.iter().any(|phrase| ends_with(&words, phrase))
        || heads_a_record(sentence)
        || find(&words, OF_THE_ABSENT).is_some() && find(&words, SUCCESSIONS).is_none()
}

/// A day such as 2025-04-01 or "April 1, 2025", or a month with its year, outside code and paths.
pub fn has_date(text: &str) -> bool {
    if !text.contains("20") {
        return false;
    }
    let is_year = |word: &str| word.starts_with("20") && word.len() == 4 && is_number(word);
    let is_month = |word: &&str| {
        let word = word.trim_end_matches('.').to_lowercase();
        word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&word))
    };
    text.split('`').step_by(2).any(|prose| {
        let words = prose.split(|c: char| c.is_whitespace() || "[](),*:|".contains(c));
        let words = words.map(|word| word.trim_end_matches('.'));
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        words.iter().enumerate().any(|(position, word)| {
            let day = word.split('T').next().unwrap_or(word);
            let parts = Vec::from_iter(day.split(['-', '/']));
            let is_numeric = parts.len() == 3
                && parts.iter().all(|part| is_number(part))
                && (is_year(parts[0]) || is_year(parts[2]));
            let before = &words[position.saturating_sub(2)..position];
            is_numeric || is_year(word) && before.iter().any(is_month)
        })
    })
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn words(sentence: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut at = 0;
    for (position, part) in sentence.split('`').enumerate() {
        if position % 2 == 1 {
            let (text, range) = (String::new(), at..at + part.len());
            words.push(Word { text, range });
        } else {
            let mut start = at;
            for run in part.split(' ') {
                words.extend(Word::in_run(run, start));
                start += run.len() + 1;
            }
        }
        at += part.len() + 1;
    }
    words
}

impl Word {
    fn in_run(run: &str, start: usize) -> Option<Word> {
        let from = run.find(char::is_alphanumeric)?;
        let bare = run[from..].trim_end_matches(|c: char| !c.is_alphanumeric());
        let is_plain = bare.chars().all(|c| c.is_alphabetic() || "'’".contains(c))
            && !run[from + bare.len()..].starts_with('/')
            && !run[..from].ends_with("--");
        let text = bare.to_lowercase().replace('’', "'");
        Some(Word {
            text: if is_plain { text } else { String::new() },
            range: start + from..start + from + bare.len(),
        })
    }
}

/// Where the first of these phrases ends.
fn find(words: &[Word], phrases: &[&str]) -> Option<usize> {
    let is_end = |&last: &usize| {
        let word = words[last].text.as_str();
        let ends_here =
            |phrase: &&str| phrase.ends_with(word) && ends_with(&words[..=last], phrase);
        !word.is_empty() && phrases.iter().any(ends_here)
    };
    let last = (0..words.len()).find(is_end)?;
    Some(words[last].range.end)
}

fn ends_with(words: &[Word], phrase: &str) -> bool {
    let mut words = words.iter().rev();
    let mut wanted = phrase.rsplit(' ');
    wanted.all(|wanted| words.next().is_some_and(|word| word.text == wanted))
}
