//! Whether a sentence says that a thing is there, or tells of its absence. The words are English.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

/// With one of these, a sentence tells of what is no longer so.
const OF_THE_PAST: &[&str] = &[
    "abandoned",
    "ban",
    "banned",
    "deleted",
    "deprecated",
    "drop",
    "dropped",
    "formerly",
    "gone",
    "got rid",
    "migrate",
    "migrated",
    "move from",
    "moved away",
    "moved from",
    "moved off",
    "no longer",
    "no more",
    "old",
    "originally",
    "previously",
    "rejected",
    "removal",
    "remove",
    "removed",
    "rename",
    "renamed",
    "replace",
    "replaced",
    "retired",
    "reverted",
    "stopped",
    "switched",
    "tried",
    "upgrade from",
    "upgraded",
    "used to",
    "was",
];
/// In such a sentence, what follows the second word of a pair is what came instead.
const SUCCESSION: &[(&str, &str)] = &[
    ("", "in favor of"),
    ("", "in favour of"),
    ("", "is now"),
    ("migrate", "to"),
    ("migrated", "to"),
    ("move", "to"),
    ("moved", "to"),
    ("rename", "to"),
    ("renamed", "to"),
    ("replace", "with"),
    ("replaced", "by"),
    ("replaced", "with"),
    ("switched", "to"),
    ("upgrade", "to"),
    ("upgraded", "to"),
];
/// What follows one of these, up to the end of its clause, is advised against. That it turns up in
/// the code does not make the advice wrong.
const WARNINGS: [&str; 10] = [
    "avoid",
    "do not",
    "don't",
    "instead of",
    "must not",
    "never",
    "over",
    "rather than",
    "replaces",
    "should not",
];
/// What follows one of these within a few words is said not to be there.
const DENIALS: [&str; 7] = [
    "cannot", "doesn't", "neither", "no", "nor", "not", "without",
];
const DENIED_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stance {
    /// The entry relies on it.
    Asserted,
    /// It is said not to be there, or was turned down.
    Denied,
    /// It is advised against, or stands further on in a denial. Neither finding it nor missing it
    /// says anything.
    Avoided,
    /// It is part of a story, which holds whatever the code has.
    Past,
}

/// The stance of each part of one sentence.
pub struct Stances {
    /// Up to here the sentence tells of the past.
    past_end: usize,
    /// The first that holds a place decides.
    parts: Vec<(Range<usize>, Stance)>,
}

impl Stances {
    pub fn of(sentence: &str) -> Stances {
        let words = plain_words(sentence);
        let found = phrases_in(&words);
        let find = |phrase: &str, from: usize| {
            let mut later = found.iter().filter(|range| range.start >= from);
            Some(later.find(|&range| words[range.clone()] == *phrase)?.end)
        };
        let mut past_end = 0;
        if OF_THE_PAST.iter().any(|phrase| find(phrase, 0).is_some()) {
            let successors = SUCCESSION.iter().filter_map(|&(verb, link)| match verb {
                "" => find(link, 0),
                _ => find(link, find(verb, 0)?),
            });
            past_end = successors.min().unwrap_or(sentence.len());
        }
        let clauses_after = |phrases: &[&str]| {
            let ends = phrases.iter().flat_map(|phrase| {
                std::iter::successors(find(phrase, 0), |&from| find(phrase, from))
            });
            Vec::from_iter(ends.map(|start| start..clause_end(&words, start)))
        };
        let warned = clauses_after(&WARNINGS).into_iter();
        let mut parts = Vec::from_iter(warned.map(|clause| (clause, Stance::Avoided)));
        for clause in clauses_after(&DENIALS) {
            let gap = words[clause.clone()].match_indices(' ').nth(DENIED_WORDS);
            let end = gap.map_or(clause.end, |(at, _)| clause.start + at);
            parts.push((clause.start..end, Stance::Denied));
            parts.push((clause, Stance::Avoided));
        }
        Stances { past_end, parts }
    }

    pub fn at(&self, offset: usize) -> Stance {
        if offset < self.past_end {
            return Stance::Past;
        }
        let part = self.parts.iter().find(|(range, _)| range.contains(&offset));
        part.map_or(Stance::Asserted, |&(_, stance)| stance)
    }
}

/// The sentence in lower case, with each byte of its code spans blotted out.
fn plain_words(sentence: &str) -> String {
    let mut words = String::new();
    for (index, piece) in sentence.split('`').enumerate() {
        if index > 0 {
            words.push('`');
        }
        if index % 2 == 0 {
            words += &piece.to_ascii_lowercase();
        } else {
            words += &"_".repeat(piece.len());
        }
    }
    words
}

/// Where the phrases of the lists above stand as words of their own, in the order of their ends.
fn phrases_in(words: &str) -> Vec<Range<usize>> {
    static PHRASES: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
        let links = SUCCESSION.iter().flat_map(|&(verb, link)| [verb, link]);
        let all = links
            .chain(OF_THE_PAST.iter().copied())
            .chain(WARNINGS)
            .chain(DENIALS);
        AhoCorasick::new(all.filter(|phrase| !phrase.is_empty())).ok()
    });
    let is_in_word = |c: char| c.is_alphanumeric() || "_-'".contains(c);
    let found = PHRASES
        .iter()
        .flat_map(|phrases| phrases.find_overlapping_iter(words));
    let stands_alone = |range: &Range<usize>| {
        !words[..range.start].ends_with(is_in_word) && !words[range.end..].starts_with(is_in_word)
    };
    found
        .map(|found| found.range())
        .filter(stands_alone)
        .collect()
}

fn clause_end(words: &str, from: usize) -> usize {
    let ends = [", ", "; ", ": ", " so ", " but ", " because ", " unless "];
    let found = ends.iter().filter_map(|end| words[from..].find(end));
    found.min().map_or(words.len(), |length| from + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_has_the_stance_of_its_part_of_the_sentence() {
        use Stance::{Asserted, Avoided, Denied, Past};
        for (sentence, of_x, of_y) in [
            ("Use `X` rather than `Y`.", Asserted, Avoided),
            (
                "It does not read `X` when it is given `Y`.",
                Denied,
                Avoided,
            ),
            ("Never import `X`; use `Y`.", Avoided, Asserted),
            ("We replaced `X` with `Y`.", Past, Asserted),
            ("`X` and `Y` were removed.", Past, Past),
            ("`X` calls `remove` in a note on `Y`.", Asserted, Asserted),
        ] {
            let stances = Stances::of(sentence);
            let of = |name: char| stances.at(sentence.find(name).unwrap());
            assert_eq!((of('X'), of('Y')), (of_x, of_y), "{sentence}");
        }
    }
}
