//! Checks code against the rules that entries carry. A change answers only for what it did itself.

mod forbid;
mod require;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::anchor::{Passage, Tracker, words};
use crate::base::text::clip;
use crate::model::target::{Part, Reach, fixed_part};
use crate::model::{Anchor, Entry, Rule, RuleKind, secret};

pub use forbid::MAX_BREACHES;
pub use require::{Holding, holding};

const SHOWN_LINE_BYTES: usize = 200;

/// A place where a change goes against a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Breach {
    #[serde(flatten)]
    pub rule: Rule,
    pub file: String,
    pub line: usize,
    /// The added line. A `require` rule has none.
    pub text: Option<String>,
    /// The reason that a marker in the code gives for it.
    pub excuse: Option<String>,
}

/// The code before and after a change.
pub struct Change<'a> {
    pub before: &'a Tracker,
    pub after: &'a Tracker,
    /// The files outside the store that may differ.
    pub files: &'a [String],
}

impl Change<'_> {
    /// For each entry, where the change goes against its rules.
    pub fn breaches(&self, entries: &[&Entry]) -> Result<Vec<Vec<Breach>>> {
        let touched = Vec::from_iter(entries.iter().map(|entry| self.touches(entry)));
        // Compiling is most of the cost, so it is done on all cores, and only where it is needed.
        let compile = |(entry, &is_touched): (&&Entry, &bool)| {
            let rules = entry.binding_rules().iter().filter(|_| is_touched);
            Vec::from_iter(rules.map(|rule| rule.compile().ok()))
        };
        let patterns: Vec<_> = entries.par_iter().zip(&touched).map(compile).collect();
        let mut all = Vec::new();
        for (entry, patterns) in entries.iter().zip(patterns) {
            let mut breaches = Vec::new();
            for (rule, pattern) in entry.binding_rules().iter().zip(patterns) {
                // `check` reports a pattern that cannot be used.
                let Some(pattern) = pattern else { continue };
                breaches.extend(match rule.kind {
                    RuleKind::Forbid => self.forbidden(entry, rule, &pattern)?,
                    RuleKind::Require => self.required(entry, rule, &pattern)?,
                });
            }
            all.push(breaches);
        }
        Ok(all)
    }

    /// Why each changed file of code that these entries' rules cover cannot be checked.
    pub fn unreadable(&self, entries: &[&Entry]) -> Result<Vec<String>> {
        let anchors = entries.iter().flat_map(|entry| &entry.anchors);
        let reaches = Vec::from_iter(anchors.map(|anchor| anchor.at.reach()));
        let covers_all = entries.iter().any(|entry| entry.anchors.is_empty());
        let mut reasons = Vec::new();
        for file in self.files {
            if covers_all || reaches.iter().any(|reach| reach.covers(file)) {
                reasons.extend(self.after.why_code_is_hidden(file)?);
            }
        }
        Ok(reasons)
    }

    fn touches(&self, entry: &Entry) -> bool {
        let mut anchors = entry.anchors.iter();
        entry.anchors.is_empty() || anchors.any(|anchor| self.touches_anchor(anchor))
    }

    fn touches_anchor(&self, anchor: &Anchor) -> bool {
        let reaches = |place: &str| {
            let reach = Reach::of(place);
            self.files.iter().any(|file| reach.covers(file))
        };
        // To follow every anchor would cost more than all the rest, and few can have come here.
        let target = anchor.at.target();
        let may_have_moved_here = || match &target.part {
            _ if !self.after.exists(fixed_part(&target.path)) => true,
            Part::Symbol(name) => {
                let own = words(name).last().unwrap_or_default();
                let mut files = self.files.iter().map(|file| self.after.file(file));
                files.any(|file| matches!(file, Ok(Some(file)) if file.file_text().contains(own)))
            }
            Part::Lines(..) => true,
            Part::Whole => false,
        };
        let is_here_now = || {
            self.after
                .check(anchor)
                .now
                .is_some_and(|now| reaches(&now))
        };
        reaches(&anchor.at) || may_have_moved_here() && is_here_now()
    }

    /// The changed files under an entry's anchors, or the anchored parts of them.
    fn code(&self, tracker: &Tracker, entry: &Entry) -> Result<Vec<Passage>> {
        let mut passages = Vec::new();
        let mut reaches = Vec::new();
        for anchor in entry
            .anchors
            .iter()
            .filter(|each| self.touches_anchor(each))
        {
            let verdict = tracker.check(anchor);
            if tracker.target(&anchor.at).part == Part::Whole {
                reaches.push(Reach::of(&anchor.at));
                reaches.extend(verdict.now.as_deref().map(Reach::of));
            } else {
                passages.extend(tracker.passage(&verdict)?);
            }
        }
        for file in self.files {
            if entry.anchors.is_empty() || reaches.iter().any(|reach| reach.covers(file)) {
                passages.extend(tracker.file(file)?);
            }
        }
        Ok(passages)
    }
}

fn shown_excuse(reason: &str) -> String {
    clip(&secret::redact(reason), SHOWN_LINE_BYTES).into_owned()
}
