//! What an entry says that code can bear out: the names, values and paths in its sentences.

mod facts;
mod sentences;
mod stance;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

pub use facts::{Fact, facts};
pub use stance::Stance;
use stance::Stances;

use super::{Entry, RuleKind, stays_inside};

/// A long document is judged by its beginning.
const MAX_CLAIMS: usize = 200;
const MAX_SENTENCE_BYTES: usize = 2000;
const MIN_NAME_BYTES: usize = 3;
/// From two on. "One" is more often a pronoun, and every piece of code has a 0 or a 1.
const NUMBER_WORDS: [&str; 9] = [
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];

/// One sentence.
#[derive(Clone, Debug, Hash)]
pub struct Claim {
    pub sentence: String,
    pub mentions: Vec<Mention>,
    pub paths: Vec<String>,
    /// It describes an option that was turned down.
    pub is_rejected: bool,
}

#[derive(Clone, Debug, Hash)]
pub struct Mention {
    pub fact: Fact,
    /// As the sentence has it.
    pub written: String,
    /// It is in backticks, or is spelled as only code is. Other words may be just English.
    pub is_code: bool,
    pub stance: Stance,
}

impl Entry {
    /// Handoffs, outcomes and the plan tell of work, and claim nothing about the code.
    pub fn claims(&self) -> Vec<Claim> {
        if !self.kind.is_knowledge() {
            return Vec::new();
        }
        let mut claims = claims(&self.title, &self.prose());
        // An entry is not wrong because the code has at last lost what it forbids.
        let mut forbidden = HashSet::new();
        for rule in self
            .rules
            .iter()
            .filter(|rule| rule.kind == RuleKind::Forbid)
        {
            let words = rule.pattern.replace("\\b", " ").replace("\\s", " ");
            forbidden.extend(facts(&words).into_iter().map(|(fact, _)| fact));
        }
        stop_relying_on(&forbidden, Stance::Avoided, &mut claims);
        claims
    }
}

/// The names and paths that a text cites, and maybe a few more. It costs far less than its claims.
pub fn cited_names(title: &str, text: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for sentence in judged_sentences(title, text) {
        if may_cite(&sentence.text) {
            names.extend(Claim::of(sentence).cited_names().map(str::to_owned));
        }
    }
    names
}

/// A sentence of plain words and plain punctuation cites nothing.
fn may_cite(sentence: &str) -> bool {
    let is_plain = |word: &str| {
        let letters = word.trim_end_matches(['.', ',', ';', '!', '?']).as_bytes();
        let is_a_makefile = word.contains("file") && word.starts_with(char::is_uppercase);
        letters.iter().take(1).all(u8::is_ascii_alphabetic)
            && letters.iter().skip(1).all(u8::is_ascii_lowercase)
            && !is_a_makefile
    };
    !sentence.split(' ').all(is_plain)
}

fn judged_sentences(title: &str, text: &str) -> impl Iterator<Item = sentences::Sentence> {
    let all = [title, text]
        .map(sentences::sentences)
        .into_iter()
        .flatten();
    all.filter(|sentence| sentence.text.len() <= MAX_SENTENCE_BYTES)
        .take(MAX_CLAIMS)
}

pub fn claims(title: &str, text: &str) -> Vec<Claim> {
    let mut claims = Vec::from_iter(judged_sentences(title, text).map(Claim::of));

    // Once an entry has told that a thing is gone or unwanted, it may go on to say what it does.
    let (mut past, mut unwanted) = (HashSet::new(), HashSet::new());
    for mention in claims.iter().flat_map(|claim| &claim.mentions) {
        match mention.stance {
            Stance::Past => past.insert(mention.fact.clone()),
            Stance::Asserted => false,
            Stance::Denied | Stance::Avoided => unwanted.insert(mention.fact.clone()),
        };
    }
    stop_relying_on(&past, Stance::Past, &mut claims);
    stop_relying_on(&unwanted, Stance::Avoided, &mut claims);
    claims
}

fn stop_relying_on(facts: &HashSet<Fact>, stance: Stance, claims: &mut [Claim]) {
    for mention in claims.iter_mut().flat_map(|claim| &mut claim.mentions) {
        if mention.stance == Stance::Asserted && facts.contains(&mention.fact) {
            mention.stance = stance;
        }
    }
}

impl Claim {
    fn of(sentence: sentences::Sentence) -> Claim {
        let text = &sentence.text;
        let stances = Stances::of(text);
        let stance_at = |offset: usize| match stances.at(offset) {
            _ if sentence.is_option => Stance::Denied,
            stance => stance,
        };
        let mut mentions: Vec<Mention> = Vec::new();
        for (fact, range) in facts(text) {
            // A version is meant as exactly as it is written, and a compound as a whole.
            let mut written = text[range.clone()].to_owned();
            written.retain(|c| c != '`');
            let is_looser = mentions.last().is_some_and(|last| {
                last.written == written && last.fact.name().is_some() == fact.name().is_some()
            });
            if let Some(fact) = telling(fact).filter(|_| !is_looser) {
                mentions.push(Mention {
                    fact,
                    written,
                    is_code: is_code(text, &range),
                    stance: stance_at(range.start),
                });
            }
        }
        let asserted = paths(text).filter(|&(at, _)| stance_at(at) == Stance::Asserted);
        Claim {
            mentions,
            paths: asserted.map(|(_, path)| path.to_owned()).collect(),
            is_rejected: sentence.is_option,
            sentence: sentence.text,
        }
    }

    pub fn asserted(&self) -> impl Iterator<Item = &Mention> {
        let mentions = self.mentions.iter();
        mentions.filter(|mention| mention.stance == Stance::Asserted)
    }

    /// The same, without its names and numbers.
    pub fn settings_alone(&self) -> Claim {
        let mut claim = self.clone();
        claim
            .mentions
            .retain(|mention| matches!(mention.fact, Fact::Setting { .. }));
        claim
    }

    pub fn cites_anything(&self) -> bool {
        self.cited_names().next().is_some()
    }

    /// The names in its citations, and its paths.
    fn cited_names(&self) -> impl Iterator<Item = &str> {
        let names = self.citations().filter_map(|mention| mention.fact.name());
        names.chain(self.paths.iter().map(String::as_str))
    }

    /// What it says of the code in so many words, and so can be sought without an anchor.
    pub fn citations(&self) -> impl Iterator<Item = &Mention> {
        self.asserted().filter(|mention| match mention.fact {
            Fact::Name(_) => mention.is_code,
            Fact::Setting { .. } => true,
            Fact::Number(_) => false,
        })
    }
}

/// `None` for what nearly all code has.
fn telling(fact: Fact) -> Option<Fact> {
    match &fact {
        Fact::Name(name) => match NUMBER_WORDS.iter().position(|word| word == name) {
            Some(position) => Some(Fact::Number((position + 2).to_string())),
            None => (name.len() >= MIN_NAME_BYTES).then_some(fact),
        },
        Fact::Number(digits) if digits == "0" || digits == "1" => None,
        _ => Some(fact),
    }
}

fn is_code(sentence: &str, range: &Range<usize>) -> bool {
    let (before, word) = (&sentence[..range.start], &sentence[range.clone()]);
    let mut pairs = word.chars().zip(word.chars().skip(1));
    before.matches('`').count() % 2 == 1
        || word.contains(['_', '='])
        || pairs.any(|(one, next)| one.is_lowercase() && next.is_uppercase())
        || before.ends_with(" --")
        || sentence[range.end..].starts_with("()")
}

/// The words that may be paths, each with its offset. Only the repository can tell which are.
fn paths(sentence: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    let is_border = |c: char| c.is_ascii() && " `\"'(),;:#".contains(c);
    sentence.split(is_border).filter_map(move |word| {
        let at = offset;
        offset += word.len() + 1;
        let path = word.trim_start_matches("./").trim_end_matches(['.', '/']);
        let has_ending = path.rsplit_once('.').is_some_and(|(_, ending)| {
            ending.len() > 1 && ending.starts_with(|c: char| c.is_ascii_lowercase())
        });
        let is_like_a_makefile = path.ends_with("file") && path.starts_with(char::is_uppercase);
        let is_path = word.contains('/') || has_ending || is_like_a_makefile;
        (is_path && stays_inside(path)).then_some((at, path))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cited(title: &str, text: &str) -> Vec<String> {
        let mut cited = Vec::new();
        for claim in claims(title, text) {
            cited.extend(claim.citations().map(|mention| mention.written.clone()));
            cited.extend(claim.paths);
        }
        cited
    }

    #[test]
    fn code_is_known_by_backticks_or_by_its_spelling() {
        let text = "Call `append`, then flush() or max_size. See src/a.py. Plain words are not.";
        assert_eq!(
            cited("We are on vitest 3.1", text),
            ["vitest 3.1", "append", "flush", "max_size", "src/a.py"]
        );
    }

    proptest::proptest! {
        #[test]
        fn the_quick_list_has_every_cited_name(text in "(ab|Ab|cde|Makefile|3|[ ._`/=:()-]){0,10}") {
            let listed = cited_names("", &text);
            for claim in claims("", &text) {
                proptest::prop_assert!(claim.cited_names().all(|name| listed.contains(name)));
            }
        }
    }

    #[test]
    fn what_was_removed_or_rejected_is_not_cited() {
        let text = "`XmlWriter` is slow, so use `JsonWriter`.\n\n## Rejected\n\n- `yaml_dump`";
        assert_eq!(cited("Drop `XmlWriter` and lib/x.py", text), ["JsonWriter"]);
    }
}
