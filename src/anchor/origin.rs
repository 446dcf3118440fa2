//! Finds the last commit in which fingerprinted content stood in its own file.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::history::{History, MAX_VERSIONS};
use super::place::Located;
use super::versions::{Versions, locate_at};
use crate::git::Oid;
use crate::model::target::Target;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Origin {
    pub commit: Oid,
    /// The commit that took the content away, unless only the work tree did.
    pub next: Option<Oid>,
    /// How many changes of the file lie between, not counting the one that came right after it.
    later_changes: usize,
}

/// What a commit must have in the content's place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Held {
    Unchanged,
    EvenIfEdited,
}

/// The tip, or else the parent of the newest change of the file before which the content stood
/// there. `None` if the content was never committed, or was squashed away, or lies beyond a shallow
/// clone's history.
///
/// The answer is kept under the newest change of the file, and so outlives every commit that leaves
/// the file alone. After one that does not, the search ends at the change where it last began.
pub fn last_held(
    history: &History,
    tip: Oid,
    target: &Target,
    print: &Fingerprint,
    held: Held,
) -> Result<Option<Origin>> {
    let holds = |located: Option<Located>| {
        located.is_some_and(|located| located.is_unchanged() || held == Held::EvenIfEdited)
    };
    if holds(locate_at(history, tip, target, print)?) {
        return Ok(Some(Origin {
            commit: tip,
            next: None,
            later_changes: 0,
        }));
    }
    let paths = [target.path.as_str()];
    let Some(newest) = history.last_change(tip, &paths)? else {
        return Ok(None);
    };
    let key = |change: Oid| {
        history.key((
            "origin",
            held,
            change,
            target.to_string(),
            print.to_string(),
        ))
    };

    history.memo.get_or(key(newest), || {
        let mut changes = history.changes(newest, &paths);
        let versions = Versions::new(history, target, print);
        let mut later_changes = 0;
        while let Some(change) = changes.next_change()? {
            if changes.is_straight()
                && let Some(known) = history.memo.get::<Option<Origin>>(key(change.commit))
            {
                return Ok(known.and_then(|origin| origin.after(later_changes)));
            }
            if let Some(parent) = change.parent
                && holds(versions.at(parent)?)
            {
                return Ok(Some(Origin {
                    commit: parent,
                    next: Some(change.commit),
                    later_changes,
                }));
            }
            later_changes += 1;
        }
        Ok(None)
    })
}

impl Origin {
    /// `None` if a search from the start would give up before it got this far.
    fn after(self, more_changes: usize) -> Option<Origin> {
        let later_changes = self.later_changes + more_changes;
        (later_changes < MAX_VERSIONS).then_some(Origin {
            later_changes,
            ..self
        })
    }
}
