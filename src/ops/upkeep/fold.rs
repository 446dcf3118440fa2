//! Writes what an entry's confirmations say into its own file, so that they can be deleted.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::anchor::State;
use crate::model::{Problem, confirmation, date};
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

/// Changes the entry's document. Nothing is written.
pub fn fold_into(project: &Project, stored: &mut Stored) -> Result<(), Problem> {
    let confirmed = project
        .as_confirmed(project.tracker(), stored)
        .entry
        .clone();
    let renewed = confirmed.anchors.into_iter();
    let changed = renewed.filter(|anchor| !stored.entry.anchors.contains(anchor));
    let changed = Vec::from_iter(changed.map(|anchor| (anchor.at.clone(), anchor)));
    stored.document.replace_anchors(&changed)?;
    match confirmed.confirmed {
        Some(time) if Some(time) != stored.entry.confirmed => stored
            .document
            .set_yaml("confirmed", &date::timestamp(time)),
        _ => Ok(()),
    }
}
