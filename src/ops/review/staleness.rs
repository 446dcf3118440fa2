//! What a change did to the code under an entry. It is blamed only for what it did itself.

use anyhow::Result;
use serde::Serialize;

use crate::anchor::{State, Tracker, Verdict};
use crate::model::target::Reach;
use crate::model::{Anchor, Entry, diff};
use crate::project::View;

/// Of the files under a folder, this many get a diff.
const FILES_PER_PATH: usize = 3;

#[derive(Serialize)]
pub struct WithChanges {
    #[serde(flatten)]
    pub entry: View,
    pub changes: Vec<CodeChange>,
}

#[derive(Clone, Serialize)]
pub struct CodeChange {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Of the anchored code alone. Null for a path that is gone, and if history lacks the code as
    /// it was.
    pub diff: Option<String>,
    /// The anchor was stale before the change.
    pub was_stale: bool,
}

/// One entry and the code, on both sides of a change. Its anchors are as they were last confirmed
/// on each side.
pub struct Sides<'a> {
    pub code_before: &'a Tracker,
    pub code_after: &'a Tracker,
    /// There is none if the change added it.
    pub before: Option<&'a Entry>,
    pub after: &'a Entry,
}

impl Sides<'_> {
    /// Each anchor whose code the change altered or took away, whatever its state was and is.
    pub fn code_changes(&self) -> Vec<CodeChange> {
        let mut changes = Vec::new();
        for (position, anchor) in self.after.anchors.iter().enumerate() {
            let verdict = self.code_after.check(anchor);
            let earlier = self.earlier_form(position, anchor);
            let then = self.code_before.check(earlier.unwrap_or(anchor));
            let old_code = match earlier {
                Some(_) if self.is_altered(&then, &verdict) => self.code_before.code(&then),
                // An anchor that the change brought had no before.
                None if verdict.state.is_stale() => self.original_code(anchor, &verdict),
                _ => continue,
            };
            let new_code = self.code_after.code(&verdict).unwrap_or_default();
            changes.push(CodeChange {
                diff: old_code.map(|old_code| diff::unified(&old_code, &new_code)),
                was_stale: earlier.is_some() && then.state.is_stale(),
                verdict,
            });
        }
        changes
    }

    /// The diffs of the touched files that the entry is about as a whole. `first` is the one that
    /// the evidence points to.
    pub fn file_changes(&self, touched: &[String], first: Option<&str>) -> Result<Vec<CodeChange>> {
        let mut files = Vec::new();
        for anchor in self.after.anchors.iter().filter(|it| it.hash.is_none()) {
            let reach = Reach::of(&anchor.at);
            let mut covered = Vec::from_iter(touched.iter().filter(|file| reach.covers(file)));
            covered.sort_by_key(|file| Some(file.as_str()) != first);
            covered.retain(|file| !files.contains(file));
            files.extend(covered.into_iter().take(FILES_PER_PATH));
        }
        let mut changes = Vec::new();
        for path in files {
            let sides = (self.code_before.file(path)?, self.code_after.file(path)?);
            let [old, new] = [&sides.0, &sides.1].map(|it| it.as_ref().map(|it| it.file_text()));
            if old != new {
                changes.push(CodeChange {
                    verdict: Verdict::new(path, State::Fresh),
                    diff: Some(diff::unified(
                        old.unwrap_or_default(),
                        new.unwrap_or_default(),
                    )),
                    was_stale: false,
                });
            }
        }
        Ok(changes)
    }

    /// The anchor as the entry had it before. It may have followed its code, or have been renewed.
    fn earlier_form(&self, position: usize, anchor: &Anchor) -> Option<&Anchor> {
        let earlier = &self.before?.anchors;
        let is_same =
            |old: &&Anchor| old.at == anchor.at || old.hash.is_some() && old.hash == anchor.hash;
        let was_replaced = |old: &&Anchor| self.after.anchors.iter().all(|new| new.at != old.at);
        let same = earlier.iter().find(is_same);
        same.or_else(|| earlier.get(position).filter(was_replaced))
    }

    /// Layout and comments do not count, and neither does a move.
    fn is_altered(&self, then: &Verdict, now: &Verdict) -> bool {
        if now.state.is_stale() && !then.state.is_stale() {
            return true;
        }
        if [then, now].iter().any(|it| it.state == State::Unknown) {
            return false;
        }
        // Code that cannot be fingerprinted is a path, or is gone.
        let fingerprint = |code: &Tracker, verdict: &Verdict| {
            let place = verdict.now.as_deref().unwrap_or(&verdict.at);
            let found = (!verdict.spans.is_empty()).then(|| code.create(place));
            found?.ok()?.hash
        };
        self.code_before.code(then) != self.code_after.code(now)
            && fingerprint(self.code_before, then) != fingerprint(self.code_after, now)
    }

    /// It is only for the diff, so a failure leaves that out and the verdict as it is.
    fn original_code(&self, anchor: &Anchor, verdict: &Verdict) -> Option<String> {
        let then = self.code_before.check(anchor);
        if !then.state.is_stale() {
            return self.code_before.code(&then);
        }
        match self.code_after.story(anchor, verdict) {
            Ok(story) => story.original,
            Err(error) => {
                log::warn!("cannot tell what {} was: {error:#}", anchor.at);
                None
            }
        }
    }
}
