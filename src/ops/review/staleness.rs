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
    /// Of the anchored code alone. Null for a path.
    pub diff: Option<String>,
}

/// The anchors that are stale after a change and were not before. `is_new` tells those that the change itself
/// brought, which had no before.
pub fn code_changes(
    before: &Tracker,
    after: &Tracker,
    stored: &Stored,
    is_new: impl Fn(&Anchor) -> bool,
) -> Vec<CodeChange> {
    let change = |anchor: &Anchor| {
        let verdict = Some(after.check(anchor)).filter(|verdict| verdict.state.is_stale())?;
        let was = before.check(anchor);
        let old = match was.state.is_stale() {
            true if !is_new(anchor) => return None,
            true => after.story(anchor, &verdict).original,
            false => before.code(&was),
        };
        let diff = old.map(|old| diff::unified(&old, &after.code(&verdict).unwrap_or_default()));
        Some(CodeChange { verdict, diff })
    };
    stored.entry.anchors.iter().filter_map(change).collect()
}
