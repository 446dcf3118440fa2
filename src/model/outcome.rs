//! Outcomes: that a check was run for an entry, and whether that still speaks for it.

use std::collections::HashSet;

use serde::Serialize;

use super::yaml::Node;
use super::{Document, Entry, Problem, Relation};
use crate::base::text::{one_line, short_hash};

const CONTRADICTS: &str = "contradicts";
const TEXT_HASH: &str = "text_hash";
const SCOPE: &str = "scope";
const SCOPE_HASH: &str = "scope_hash";
const EXIT: &str = "exit";

/// What an entry of the type `outcome` records. One that was written by hand may lack any part
/// but its subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The id of the entry that was checked.
    pub subject: String,
    /// Of what the subject said then.
    pub text_hash: Option<String>,
    /// The files, folders and globs that the check depends on.
    pub scope: Vec<String>,
    /// Of the files in the scope, as the check saw them.
    pub scope_hash: Option<String>,
    /// The ids of the outcomes that it disputes.
    pub contradicts: Vec<String>,
    pub exit: Option<Exit>,
}

/// How a check's command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    /// By a signal.
    Killed,
}

/// Why an outcome does not speak for its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ineligible {
    Superseded,
    Contradicted,
    /// The entry's text or the code in its scope has changed.
    Stale,
    Failed,
    /// The code in its scope cannot be read here.
    Unknown,
}

/// How things stand today, for one outcome.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub is_in_force: bool,
    pub is_disputed: bool,
    /// `None` if the subject is gone.
    pub text_hash: Option<&'a str>,
    /// `None` if the files cannot be read.
    pub scope_hash: Option<&'a str>,
}

impl Outcome {
    pub fn read(entry: &Entry) -> Option<Outcome> {
        Some(Outcome {
            subject: entry.linked(Relation::Related).next()?.to_owned(),
            text_hash: entry.field(TEXT_HASH).map(str::to_owned),
            scope: list(entry, SCOPE).into_iter().map(str::to_owned).collect(),
            scope_hash: entry.field(SCOPE_HASH).map(str::to_owned),
            contradicts: contradicted_by(entry),
            exit: entry.field(EXIT).and_then(Exit::parse),
        })
    }

    pub fn write(&self, document: &mut Document) -> Result<(), Problem> {
        let Outcome {
            subject,
            text_hash,
            scope,
            scope_hash,
            contradicts,
            exit,
        } = self;
        document.set_list(Relation::Related.key(), &[subject])?;
        document.set_list(CONTRADICTS, contradicts)?;
        document.set_or_remove(TEXT_HASH, text_hash.as_deref())?;
        document.set_list(SCOPE, scope)?;
        document.set_or_remove(SCOPE_HASH, scope_hash.as_deref())?;
        match exit {
            Some(Exit::Status(status)) => document.set_yaml(EXIT, &status.to_string()),
            Some(Exit::Killed) => document.set_yaml(EXIT, "killed"),
            None => document.remove(EXIT),
        }
    }

    /// The first reason why it does not count, if there is one.
    pub fn why_ineligible(&self, now: Circumstances<'_>) -> Option<Ineligible> {
        let has_same_text = now.text_hash.is_some() && now.text_hash == self.text_hash.as_deref();
        let has_other_code =
            now.scope_hash.is_some() && now.scope_hash != self.scope_hash.as_deref();
        if !now.is_in_force {
            Some(Ineligible::Superseded)
        } else if now.is_disputed {
            Some(Ineligible::Contradicted)
        } else if !has_same_text || has_other_code {
            Some(Ineligible::Stale)
        } else if now.scope_hash.is_none() {
            Some(Ineligible::Unknown)
        } else if self.exit != Some(Exit::Status(0)) {
            Some(Ineligible::Failed)
        } else {
            None
        }
    }
}

impl Exit {
    fn parse(text: &str) -> Option<Exit> {
        match text {
            "killed" => Some(Exit::Killed),
            status => status.parse().ok().map(Exit::Status),
        }
    }
}

impl Ineligible {
    pub fn name(self) -> &'static str {
        match self {
            Ineligible::Superseded => "superseded",
            Ineligible::Contradicted => "contradicted",
            Ineligible::Stale => "stale",
            Ineligible::Failed => "failed",
            Ineligible::Unknown => "unknown",
        }
    }
}

/// The outcomes of one entry that tell something about it as it is today.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub eligible: usize,
    pub failed: usize,
}

impl Tally {
    /// The share of passes, had there also been one pass and one failure.
    pub fn score(self) -> f64 {
        (self.eligible + 1) as f64 / (self.eligible + self.failed + 2) as f64
    }

    /// Whether a pattern has earned the status `validated`.
    pub fn is_proof(self) -> bool {
        self.eligible >= 3 && self.score() >= 0.7
    }
}

/// Of what an entry says, so that a tag or a rewrap changes nothing.
pub fn text_hash(entry: &Entry) -> String {
    short_hash(format!("{}\0{}", entry.title, one_line(&entry.body)), 16)
}

/// The ids on both sides of each dispute. A dispute ends when either side is retired.
pub fn disputed<'a>(outcomes: impl IntoIterator<Item = &'a Entry>) -> HashSet<&'a str> {
    let mut live = Vec::from_iter(outcomes);
    live.retain(|outcome| outcome.status.in_force());
    let live_ids: HashSet<&str> = live.iter().map(|outcome| outcome.id.as_str()).collect();
    let mut disputed = HashSet::new();
    for outcome in live {
        for other in contradicted_by(outcome) {
            if let Some(&other) = live_ids.get(other.as_str()) {
                disputed.extend([outcome.id.as_str(), other]);
            }
        }
    }
    disputed
}

fn contradicted_by(outcome: &Entry) -> Vec<String> {
    let ids = list(outcome, CONTRADICTS);
    ids.into_iter().map(str::to_lowercase).collect()
}

fn list<'a>(entry: &'a Entry, key: &str) -> Vec<&'a str> {
    entry.fields.get(key).map(Node::texts).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNCHANGED: Circumstances = Circumstances {
        is_in_force: true,
        is_disputed: false,
        text_hash: Some("text"),
        scope_hash: Some("0123"),
    };

    fn outcome(exit: Option<Exit>) -> Outcome {
        Outcome {
            subject: "a".to_owned(),
            text_hash: Some("text".to_owned()),
            scope: vec!["src/".to_owned(), "a, b.rs".to_owned()],
            scope_hash: Some("0123".to_owned()),
            contradicts: vec!["b".to_owned()],
            exit,
        }
    }

    fn entry(text: &str) -> Entry {
        Entry::parse("outcome/a.md", &Document::read(text.as_bytes()).unwrap()).unwrap()
    }

    #[test]
    fn an_outcome_reads_back() {
        for exit in [None, Some(Exit::Killed), Some(Exit::Status(-1))] {
            let mut document = Document::read(b"---\nid: r\n---\n# T\n").unwrap();
            outcome(exit).write(&mut document).unwrap();
            let read = Outcome::read(&entry(document.source()));
            assert_eq!(read, Some(outcome(exit)));
        }
    }

    #[test]
    fn only_a_pass_counts() {
        let passed = outcome(Some(Exit::Status(0)));
        assert_eq!(passed.why_ineligible(UNCHANGED), None);
        for exit in [None, Some(Exit::Killed), Some(Exit::Status(1))] {
            let reason = outcome(exit).why_ineligible(UNCHANGED);
            assert_eq!(reason, Some(Ineligible::Failed));
        }
    }

    #[test]
    fn a_failure_of_other_text_or_code_is_not_held_against_the_entry() {
        let failed = outcome(Some(Exit::Status(1)));
        let mut now = UNCHANGED;
        now.scope_hash = None;
        assert_eq!(failed.why_ineligible(now), Some(Ineligible::Unknown));
        now.scope_hash = Some("other");
        assert_eq!(failed.why_ineligible(now), Some(Ineligible::Stale));
        now = UNCHANGED;
        now.text_hash = None;
        assert_eq!(failed.why_ineligible(now), Some(Ineligible::Stale));
        now.is_disputed = true;
        assert_eq!(failed.why_ineligible(now), Some(Ineligible::Contradicted));
        now.is_in_force = false;
        assert_eq!(failed.why_ineligible(now), Some(Ineligible::Superseded));
    }

    #[test]
    fn a_dispute_needs_both_sides_in_force() {
        let outcomes = [
            "id: a",
            "id: b\ncontradicts: [A]",
            "id: c\nstatus: superseded\ncontradicts: [d]",
            "id: d\ncontradicts: [c, unknown]",
        ]
        .map(|keys| entry(&format!("---\n{keys}\n---\n")));
        assert_eq!(disputed(&outcomes), HashSet::from(["a", "b"]));
    }

    #[test]
    fn three_passes_prove_a_pattern_unless_one_failed() {
        let is_proof = |eligible, failed| Tally { eligible, failed }.is_proof();
        assert!(is_proof(3, 0) && is_proof(4, 1));
        assert!(!is_proof(2, 0) && !is_proof(3, 1));
    }
}
