//! What one commit did to the entries about its code.

use anyhow::Result;

use crate::anchor::Verdict;
use crate::git::Commit;
use crate::index::Filter;
use crate::project::Project;
use crate::store::{FOLDER, Stored};

pub struct NewlyStale {
    pub stored: Stored,
    pub verdict: Verdict,
}

/// The entries with an anchor that is stale after a commit and was not before. A merge brings
/// changes that were named when they were made.
pub fn made_stale_by(project: &Project, commit: &Commit) -> Result<Vec<NewlyStale>> {
    let parent = match project.repo.parent(commit) {
        Some(parent) if !commit.is_merge() => parent,
        _ => return Ok(Vec::new()),
    };
    let changes = project
        .repo
        .diff(Some(parent), Some(commit.id), |top| top != FOLDER)?;
    let files: Vec<String> = changes.into_iter().map(|change| change.path).collect();
    let rows = project.index().anchored_to(&files, &Filter::own())?;
    let before = project.tracker().at(parent);
    let after = project.tracker().at(commit.id);
    let mut found = Vec::new();
    for stored in project.load_all(&rows) {
        let newly_stale = stored.entry.anchors.iter().rfind(|anchor| {
            after.check(anchor).state.is_stale() && !before.check(anchor).state.is_stale()
        });
        if let Some(anchor) = newly_stale {
            let verdict = after.check(anchor);
            found.push(NewlyStale { stored, verdict });
        }
    }
    Ok(found)
}
