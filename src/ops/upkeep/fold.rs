//! Which entries' confirmations can be written into their own files, and then deleted.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::anchor::State;
use crate::model::{Problem, confirmation};
use crate::project::Project;
use crate::store::{Scope, Stored};

/// The entries whose confirmations can be folded.
pub fn candidates(project: &Project) -> Result<Vec<Stored>> {
    let mut entries = Vec::new();
    for store in project.stores() {
        let names = store.confirmation_names().map_err(Problem::into_error)?;
        for id in BTreeSet::from_iter(names.iter().filter_map(|it| confirmation::entry_of(it))) {
            let mut rows = project.index().with_id(id)?;
            rows.retain(|row| row.scope == store.scope());
            for stored in project.load_all(&rows) {
                if can_be_folded(project, &stored)? {
                    entries.push(stored);
                }
            }
        }
    }
    Ok(entries)
}

/// A fold reads as a confirmation of the code as it is now, so it must not clear a doubt. And until
/// its files are on the default branch, a reviewer has yet to see them.
pub fn can_be_folded(project: &Project, stored: &Stored) -> Result<bool> {
    let view = project.view(stored);
    let is_sound = view.judgement.doubt.is_none()
        && view.judgement.unchecked.is_none()
        && view.anchors.iter().all(|it| it.state == State::Fresh);
    if stored.entry.status.in_force() && !is_sound {
        return Ok(false);
    }
    let store = project.store(stored.scope)?;
    let default = project.repo.default_branch()?.map(|branch| branch.tip);
    let names = store.confirmations_of(&stored.entry.id);
    for name in names.map_err(Problem::into_error)? {
        let is_merged = match default.or(project.head()) {
            _ if stored.scope != Scope::Project => true,
            Some(tip) => project.repo.find(tip, &store.path(&name))?.is_some(),
            None => false,
        };
        if !is_merged || store.load_confirmation(&name).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}
