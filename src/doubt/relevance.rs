//! Which lines of a file or a folder an entry is about, and whether they have changed.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use similar::DiffOp;

use super::comparison::is_in_message;
use super::constants::is_value;
use super::vocabulary::MAX_LINE_BYTES;
use crate::anchor::{Line, Passage, words};
use crate::base::align;
use crate::index::terms;
use crate::model::claims::{Claim, Fact, Stance, facts};

/// A word that stands on more lines than this says little about any of them.
const RARE_LINES: usize = 4;
const FEW_FILES: usize = 5;
const MAX_LINES: usize = 12;
/// How alike two lines must be for one to be given as what the other became.
const ALIKE: f64 = 0.5;

/// A line that an entry is about.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spot {
    pub path: String,
    pub line: usize,
}

/// The lines that have what the claims cite, or that share the most of their rare words. Those of
/// the anchor's own path do not count.
pub fn spots(claims: &[&Claim], anchored: &str, files: &[Passage]) -> Vec<Spot> {
    let wanted = &words_of(claims, anchored) - &terms::vocabulary(anchored);
    let mut cited = HashSet::new();
    for claim in claims {
        cited.extend(claim.citations().map(|mention| &mention.fact));
    }

    let mut matches: Vec<(Line<'_>, Vec<String>, Vec<Fact>)> = Vec::new();
    let mut lines_with_word: HashMap<String, usize> = HashMap::new();
    let mut lines_with_fact: HashMap<Fact, usize> = HashMap::new();
    for line in files.iter().flat_map(Passage::code_lines) {
        if line.text.len() > MAX_LINE_BYTES {
            continue;
        }
        let mut words = BTreeSet::new();
        terms::each(line.text, |term, _, offset| {
            if wanted.contains(term) && !is_in_message(line.text, offset) {
                words.insert(term.to_owned());
            }
        });
        if words.is_empty() {
            continue;
        }
        let mut own: BTreeSet<Fact> = facts(line.text).into_iter().map(|it| it.0).collect();
        own.retain(|fact| cited.contains(fact) && fact.within(anchored).is_none());
        for word in &words {
            *lines_with_word.entry(word.clone()).or_default() += 1;
        }
        for fact in &own {
            *lines_with_fact.entry(fact.clone()).or_default() += 1;
        }
        matches.push((line, Vec::from_iter(words), Vec::from_iter(own)));
    }

    let mut scored = Vec::new();
    for (line, words, own) in matches {
        let rarity = |lines: usize| 1.0 / lines as f64;
        let score: f64 = words.iter().map(|word| rarity(lines_with_word[word])).sum();
        let has_citation = own.iter().any(|fact| lines_with_fact[fact] <= RARE_LINES);
        let has_rare_word = words.iter().any(|word| lines_with_word[word] <= RARE_LINES);
        // Among many files, some line has nearly any one word.
        if has_citation || has_rare_word && (words.len() > 1 || files.len() <= FEW_FILES) {
            scored.push((line, score, has_citation));
        }
    }
    let best = scored.iter().map(|it| it.1).fold(0.0, f64::max);
    scored.retain(|&(_, score, has_citation)| has_citation || score >= best * 0.75);
    scored.sort_by(|a, b| b.2.cmp(&a.2).then(b.1.total_cmp(&a.1)));
    let spots = scored.into_iter().take(MAX_LINES).map(|(line, ..)| Spot {
        path: line.passage.path.clone(),
        line: line.number,
    });
    spots.collect()
}

/// The functions of a file that the claims name. They are about the bodies of those too.
pub fn named_functions(claims: &[&Claim], file: &Passage) -> Vec<Passage> {
    let mentions = claims.iter().flat_map(|claim| claim.asserted());
    let names: HashSet<&str> = mentions
        .filter(|it| it.is_code)
        .filter_map(|it| it.fact.name())
        .collect();
    let mut named = file.definitions(|name| names.contains(name.to_lowercase().as_str()));
    named.retain(|it| it.is_code() && !it.has_members() && !is_value(it));
    // A name that several classes have does not say which is meant.
    let is_alone = |it: &&Passage| {
        named
            .iter()
            .filter(|other| other.short_name() == it.short_name())
            .count()
            == 1
    };
    named.iter().filter(is_alone).cloned().collect()
}

/// Whether a line, or the name of the definition that it is in, has a word of the claims.
pub fn shares_a_word(line: Line<'_>, claims: &[&Claim]) -> bool {
    let around = line
        .passage
        .definition_at(line.number)
        .and_then(|it| it.name);
    let mut words = terms::vocabulary(&format!("{} {}", around.unwrap_or_default(), line.text));
    words.retain(|word| word.starts_with(char::is_alphabetic));
    !words.is_disjoint(&words_of(claims, ""))
}

/// Whether a line is part of a definition that does the same in a later version of its file.
pub fn is_in_kept_definition(line: Line<'_>, later: &Passage) -> bool {
    let Some(around) = line.passage.definition_at(line.number) else {
        return false;
    };
    let successor = around
        .name
        .as_deref()
        .and_then(|name| later.definition(name));
    successor.is_some_and(|successor| around.is_kept_by(&successor))
}

/// Whether a key has changed only within a version that the claims give.
pub fn is_only_a_bump(then: &Passage, now: &Passage, claims: &[&Claim]) -> bool {
    match &edits(then, now)[..] {
        [edit] if then.is_config() && edit.removed.len() == 1 && edit.added.len() == 1 => {
            edit.keeps_a_setting(edit.removed[0], claims)
        }
        _ => false,
    }
}

/// Of the lines that a definition has lost, the one to show: it may matter, is not just the head,
/// and has the most words of the claims.
pub fn most_telling<'a>(
    then: &'a Passage,
    now: &'a Passage,
    claims: &[&Claim],
) -> Option<Line<'a>> {
    let own_words = words_of(claims, "");
    let mut ranked = Vec::new();
    for edit in edits(then, now) {
        for &line in edit.removed.iter().take(MAX_LINES) {
            let shared = terms::vocabulary(line.text)
                .intersection(&own_words)
                .count();
            let is_body = line.number != then.first_line();
            ranked.push((Reverse((edit.matters(line, claims), is_body, shared)), line));
        }
    }
    ranked
        .into_iter()
        .min_by_key(|&(rank, _)| rank)
        .map(|(_, line)| line)
}

fn words_of(claims: &[&Claim], apart_from: &str) -> BTreeSet<String> {
    let mentions = claims.iter().flat_map(|claim| &claim.mentions);
    let present = mentions.filter(|mention| {
        mention.stance != Stance::Past && mention.fact.within(apart_from).is_none()
    });
    present
        .flat_map(|mention| terms::vocabulary(&mention.written))
        .collect()
}

/// A stretch of lines that differs in more than its layout.
pub struct Edit<'a> {
    pub removed: Vec<Line<'a>>,
    pub added: Vec<Line<'a>>,
}

/// Lines that only moved are left out.
pub fn edits<'a>(then: &'a Passage, now: &'a Passage) -> Vec<Edit<'a>> {
    let [old, new] = [then, now].map(|passage| Vec::from_iter(passage.code_lines()));
    let [old_keys, new_keys] =
        [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(|line| squeezed(line.text))));
    let [old_keys, new_keys] =
        [&old_keys, &new_keys].map(|keys| Vec::from_iter(keys.iter().map(String::as_str)));
    let mut surplus: HashMap<&str, isize> = HashMap::new();
    for (keys, step) in [(&old_keys, -1), (&new_keys, 1)] {
        for key in keys {
            *surplus.entry(key).or_default() += step;
        }
    }
    let mut edits = Vec::new();
    let operations = align::by_unique_lines(&old_keys, &new_keys);
    for operation in operations {
        let (before, after) = (operation.old_range(), operation.new_range());
        if matches!(operation, DiffOp::Equal { .. })
            || old_keys[before.clone()].concat() == new_keys[after.clone()].concat()
        {
            continue;
        }
        let removed = before.filter(|&at| surplus[old_keys[at]] < 0);
        let added = after.filter(|&at| surplus[new_keys[at]] > 0);
        edits.push(Edit {
            removed: removed.map(|at| old[at]).collect(),
            added: added.map(|at| new[at]).collect(),
        });
    }
    edits
}

impl<'a> Edit<'a> {
    pub fn removed_at(&self, number: usize) -> Option<Line<'a>> {
        self.removed
            .iter()
            .copied()
            .find(|line| line.number == number)
    }

    /// Whether the edit of a removed line could bear on the claims. It does if it replaces a word,
    /// changes a value or an operator, or takes away one of their words. One more argument, or
    /// another spelling of the same words, does not.
    pub fn matters(&self, old: Line<'_>, claims: &[&Claim]) -> bool {
        let Some(new) = self.successor(old) else {
            return true;
        };
        let facts_of = |line: &Line<'_>| facts(line.text).into_iter().map(|(fact, _)| fact);
        let [before, after] = [&self.removed, &self.added]
            .map(|lines| HashSet::<Fact>::from_iter(lines.iter().flat_map(facts_of)));
        let is_new = |fact: Fact| !before.contains(&fact);
        let own_words = words_of(claims, "");
        let is_missed = |fact: Fact| match &fact {
            _ if after.contains(&fact) => false,
            Fact::Name(name) => {
                facts_of(&new).any(is_new) || !terms::vocabulary(name).is_disjoint(&own_words)
            }
            Fact::Number(_) => true,
            Fact::Setting { value, .. } => !after.contains(&Fact::Name(value.clone())),
        };
        let were_lines_joined_or_split = self.removed.len() != self.added.len();
        let has_other_operators = if were_lines_joined_or_split {
            let of = |lines: &[Line<'a>]| {
                BTreeSet::from_iter(lines.iter().flat_map(|it| operators(it.text)))
            };
            of(&self.removed) != of(&self.added)
        } else {
            operators(old.text) != operators(new.text)
        };
        has_other_operators || facts_of(&old).any(is_missed)
    }

    /// "We are on vitest 3" is as true of 3.2 as it was of 3.1.
    pub fn keeps_a_setting(&self, old: Line<'_>, claims: &[&Claim]) -> bool {
        let Some(new) = self.successor(old) else {
            return false;
        };
        let mut mentions = claims.iter().flat_map(|claim| claim.asserted());
        mentions
            .any(|it| matches!(it.fact, Fact::Setting { .. }) && it.fact.within(new.text).is_some())
    }

    /// The added line that a removed one most likely became.
    pub fn successor(&self, old: Line<'_>) -> Option<Line<'a>> {
        let likeness = |new: &Line<'_>| strsim::sorensen_dice(old.text, new.text);
        let alike = self.added.iter().filter(|new| likeness(new) >= ALIKE);
        alike
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            .copied()
    }
}

fn operators(line: &str) -> Vec<&str> {
    let is_sign = |c: char| "<>!=+-*/%&|^~".contains(c);
    let signs = line
        .split(|c| !is_sign(c))
        .filter(|signs| !["", "=", "=>", "->"].contains(signs));
    let logic = words(line).filter(|word| ["and", "or", "not", "if", "unless"].contains(word));
    // Linters ask for `===`, which is the same test made strict.
    signs
        .map(|signs| &signs[..signs.len().min(2)])
        .chain(logic)
        .collect()
}

/// Without what formatters change.
fn squeezed(line: &str) -> String {
    line.replace(|c: char| c.is_whitespace() || "\"'(),;".contains(c), "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::claims::claims;

    #[test]
    fn an_entry_is_about_the_lines_with_its_rare_words() {
        let file = Passage::for_test("Makefile", "test:\n\tpytest\nlint:\n\truff check\n");
        let claims = claims("We lint with ruff", "");
        let spots = spots(&Vec::from_iter(&claims), "Makefile", &[file]);
        assert_eq!(Vec::from_iter(spots.iter().map(|spot| spot.line)), [3, 4]);
    }

    #[test]
    fn layout_comments_and_moves_are_no_edits() {
        let then = Passage::for_test("a.py", "f('a', b)\nx = 1\ny = 2\nz = 3\n");
        let now = Passage::for_test("a.py", "f(\n  \"a\",\n  b,\n)\nx = 1 # c\nz = 4\ny = 2\n");
        let edits = edits(&then, &now);
        let removed = edits.iter().flat_map(|edit| &edit.removed);
        assert_eq!(Vec::from_iter(removed.map(|line| line.text)), ["z = 3"]);
    }
}
