//! Which entries a change made stale. It is blamed only for what it did itself.

use serde::Serialize;

use crate::anchor::{Tracker, Verdict};
use crate::model::Anchor;
use crate::model::diff;
use crate::project::View;
use crate::store::Stored;

#[derive(Serialize)]
pub struct MadeStale {
    #[serde(flatten)]
    pub entry: View,
    pub changes: Vec<CodeChange>,
}

#[derive(Serialize)]
pub struct CodeChange {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Of the anchored code alone. Null for a path, and if history lacks the code as it was.
    pub diff: Option<String>,
}

/// The anchors that are stale after a change and were not before. `is_new` tells those that the
/// change itself brought, which had no before.
pub fn code_changes(
    before: &Tracker,
    after: &Tracker,
    stored: &Stored,
    is_new: impl Fn(&Anchor) -> bool,
) -> Vec<CodeChange> {
    let mut changes = Vec::new();
    for anchor in &stored.entry.anchors {
        let verdict = after.check(anchor);
        if !verdict.state.is_stale() {
            continue;
        }
        let earlier = before.check(anchor);
        let old_code = if !earlier.state.is_stale() {
            before.code(&earlier)
        } else if is_new(anchor) {
            original_code(after, anchor, &verdict)
        } else {
            continue;
        };
        let new_code = after.code(&verdict).unwrap_or_default();
        changes.push(CodeChange {
            diff: old_code.map(|old_code| diff::unified(&old_code, &new_code)),
            verdict,
        });
    }
    changes
}

/// It is only for the diff, so a failure leaves that out and the verdict as it is.
fn original_code(tracker: &Tracker, anchor: &Anchor, verdict: &Verdict) -> Option<String> {
    match tracker.story(anchor, verdict) {
        Ok(story) => story.original,
        Err(error) => {
            log::warn!("cannot tell what {} was: {error:#}", anchor.at);
            None
        }
    }
}
