//! Two versions of the code that an anchor names, and where they contradict an entry's words.

use std::collections::HashMap;

use super::relevance;
use super::vocabulary::MAX_LINE_BYTES;
use crate::anchor::{Line, Passage, words};
use crate::index::terms;
use crate::model::claims::{Claim, Fact, Mention, Stance, facts};

const MESSAGE_WORDS: usize = 4;
const IMPORTS: [&str; 6] = ["import", "from", "use", "using", "require", "include"];

/// Each side begins with the anchored code, and goes on with the constants that this uses.
pub struct Comparison<'a> {
    pub then: Side<'a>,
    pub now: Side<'a>,
}

pub struct Side<'a> {
    pub passages: &'a [Passage],
    /// Each with the lines that have it by itself: not in a message, nor as `array-flatten` has
    /// `array`.
    facts: HashMap<Fact, Vec<Line<'a>>>,
}

impl<'a> Side<'a> {
    pub fn of(passages: &'a [Passage]) -> Side<'a> {
        let mut found: HashMap<Fact, Vec<Line<'a>>> = HashMap::new();
        let lines = passages.iter().flat_map(Passage::code_lines);
        for line in lines.filter(|line| line.text.len() <= MAX_LINE_BYTES) {
            for (fact, range) in facts(line.text) {
                let is_part = matches!(&fact, Fact::Name(name) if name.len() < range.len() && line.text[range.clone()].contains('-'));
                let lines = found.entry(fact).or_default();
                if !is_part && !is_in_message(line.text, range.start) {
                    lines.push(line);
                }
            }
        }
        Side {
            passages,
            facts: found,
        }
    }

    fn lines(&self) -> impl Iterator<Item = Line<'a>> {
        self.passages.iter().flat_map(Passage::code_lines)
    }

    pub fn lines_with(&self, fact: &Fact) -> &[Line<'a>] {
        self.facts.get(fact).map_or(&[], Vec::as_slice)
    }

    /// Whether it has a fact as code, and not only as part of a message or of a longer name.
    pub fn uses(&self, fact: &Fact) -> bool {
        !self.lines_with(fact).is_empty()
    }

    /// Whether it assigns to a name inside some block. Such a name is anyone's to choose.
    fn has_variable(&self, name: &Fact) -> bool {
        self.lines_with(name).iter().any(|line| {
            let after = name
                .within(line.text)
                .map_or("", |range| line.text[range.end..].trim_start());
            line.passage.is_code()
                && line.text.starts_with(char::is_whitespace)
                && (after.starts_with("= ") || after.starts_with(":="))
        })
    }

    pub fn has(&self, fact: &Fact) -> bool {
        self.facts.contains_key(fact)
    }
}

impl<'a> Comparison<'a> {
    pub fn of(then: &'a [Passage], now: &'a [Passage]) -> Comparison<'a> {
        Comparison {
            then: Side::of(then),
            now: Side::of(now),
        }
    }

    /// What the claims rely on that the code had and has no more. Settings come first, since they
    /// say the most, and plain words last.
    pub fn lost<'c>(&self, claims: &[&'c Claim]) -> Vec<&'c Mention> {
        let mut lost = Vec::from_iter(claims.iter().flat_map(|claim| claim.asserted()));
        lost.retain(|mention| self.then.uses(&mention.fact) && !self.now.has(&mention.fact));
        lost.sort_by_key(|mention| match mention.fact {
            Fact::Setting { .. } => 0,
            Fact::Name(_) if mention.is_code => 1,
            Fact::Number(_) => 2,
            Fact::Name(_) => 3,
        });
        lost
    }

    /// A name that the claims deny or reject, that the code lacked and now has.
    pub fn gained<'c>(&self, claims: &[&'c Claim]) -> Option<(&'c Claim, &'c Mention)> {
        let is_gained = |mention: &&Mention| {
            mention.stance == Stance::Denied
                && mention.is_code
                && !self.then.has(&mention.fact)
                && self.now.uses(&mention.fact)
                && !self.now.has_variable(&mention.fact)
        };
        let mut claims = claims.iter();
        claims.find_map(|&claim| Some((claim, claim.mentions.iter().find(is_gained)?)))
    }

    /// Whether the loss of what an entry mentions is more than a reshuffle or a coincidence.
    pub fn is_telling(&self, lost: &Mention, claims: &[&Claim]) -> bool {
        let fact = &lost.fact;
        let lines = self.then.lines_with(fact);
        let is_harmless = |&line: &Line<'_>| {
            let mut later = self.now.passages.iter();
            later.any(|now| relevance::is_in_kept_definition(line, now))
        };
        let is_telling = match fact {
            // An entry that has the new value too tells of the change, or asked for it.
            Fact::Setting { .. } => {
                return self
                    .new_value(fact)
                    .is_some_and(|(_, line)| !self.is_foreseen(line, claims));
            }
            // A small number may be the code's by chance, and in a whole file any number may.
            Fact::Number(digits) => lines.iter().any(|&line| {
                let mut giving = claims.to_vec();
                giving.retain(|claim| claim.asserted().any(|mention| mention.fact == *fact));
                let is_rare = digits.len() > 1 && !line.passage.is_whole_file();
                (is_rare || relevance::shares_a_word(line, &giving))
                    && !self.now.lines().any(|new| self.is_foreseen(new, claims))
            }),
            Fact::Name(_) if lost.is_code => true,
            Fact::Name(name) if terms::vocabulary(name).is_empty() => false,
            // An English word may stand in code by chance, but hardly in a list of tools.
            Fact::Name(_) if lines.iter().any(|line| line.passage.is_config()) => true,
            Fact::Name(_) => self.left_file(fact) && self.was_chosen(fact),
        };
        is_telling && !self.went_nearby(fact) && !lines.iter().all(is_harmless)
    }

    /// Whether a line has a new value that the claims give too.
    fn is_foreseen(&self, line: Line<'_>, claims: &[&Claim]) -> bool {
        let mut mentions = claims.iter().flat_map(|claim| claim.asserted());
        mentions.any(|Mention { fact, .. }| {
            !matches!(fact, Fact::Name(_))
                && !self.then.has(fact)
                && fact.within(line.text).is_some()
        })
    }

    /// The line that gives a lost setting's name a value which it did not have before.
    pub fn new_value(&self, lost: &Fact) -> Option<(Fact, Line<'a>)> {
        let Fact::Setting { name, .. } = lost else {
            return None;
        };
        let lines = self.now.lines_with(&Fact::Name(name.clone())).iter();
        lines.copied().find_map(|line| {
            let mut settings = facts(line.text).into_iter().map(|(fact, _)| fact);
            let is_new_value = |fact: &Fact| {
                matches!(fact, Fact::Setting { name: own, .. } if own == name)
                    && !self.then.has(fact)
            };
            Some((settings.find(is_new_value)?, line))
        })
    }

    /// Whether no line of the anchor's file has a fact any more.
    fn left_file(&self, fact: &Fact) -> bool {
        let files = self.now.passages.first().map(Passage::file);
        let mut lines = files.iter().flat_map(Passage::code_lines);
        lines.all(|line| fact.within(line.text).is_none())
    }

    /// Whether a lost word stood for a choice: it was a value or an import, or a line is the same
    /// but for another word in its place. A call that was only rewritten may do what it did.
    fn was_chosen(&self, fact: &Fact) -> bool {
        let later = Vec::from_iter(self.now.passages.iter().flat_map(Passage::code_lines));
        let lines = self.then.lines_with(fact);
        let is_variable = self.then.has_variable(fact);
        lines.iter().any(|line| {
            let text = line.text.trim();
            let Some(range) = fact.within(text) else {
                return false;
            };
            let (before, after) = (&text[..range.start], &text[range.end..]);
            let has_another_word = |new: &Line<'_>| {
                let between = new.text.trim().strip_prefix(before);
                let between = between.and_then(|rest| rest.strip_suffix(after));
                between.is_some_and(|word| words(word).next() == Some(word))
            };
            before.ends_with(['"', '\''])
                || words(before).any(|word| IMPORTS.contains(&word))
                || !is_variable && later.iter().any(has_another_word)
        })
    }

    /// Whether a fact only went to another place of the anchor's file, such as a new helper.
    fn went_nearby(&self, fact: &Fact) -> bool {
        let count_outside = |side: &Side<'_>| {
            let Some(anchored) = side.passages.first() else {
                return 0;
            };
            let file = anchored.file();
            let outside = file
                .code_lines()
                .filter(|line| !anchored.covers(line.number));
            outside
                .filter(|line| fact.within(line.text).is_some())
                .count()
        };
        count_outside(&self.now) > count_outside(&self.then)
    }
}

/// Whether a place is in a string that reads as a sentence. Those are reworded all the time.
pub fn is_in_message(line: &str, offset: usize) -> bool {
    let mut from = 0;
    while let Some(opening) = line[from..offset].find(['"', '\'']).map(|at| from + at) {
        let content = &line[opening + 1..];
        let Some(length) = content.find(&line[opening..=opening]) else {
            return false;
        };
        from = opening + length + 2;
        if from > offset {
            let is_word = |word: &&str| word.chars().all(char::is_alphabetic);
            return content[..length].split_whitespace().filter(is_word).count() >= MESSAGE_WORDS;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_a_string_of_several_words() {
        let line = r#"get("max_age") or fail("it's not set in the max_age header", max_age)"#;
        let places = line
            .match_indices("max_age")
            .map(|(at, _)| is_in_message(line, at));
        assert_eq!(Vec::from_iter(places), [false, true, false]);
    }
}
