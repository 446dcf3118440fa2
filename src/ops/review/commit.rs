//! What one commit did to the entries about its code.

use std::cmp::Reverse;

use anyhow::Result;

use crate::anchor::Verdict;
use crate::doubt::Judgement;
use crate::git::Commit;
use crate::index::Filter;
use crate::project::Project;
use crate::store::{FOLDER, Stored};

const WIDE_COMMIT: usize = 100;

pub struct NewlyDoubted {
    pub stored: Stored,
    pub judgement: Judgement,
    /// The anchor that the commit made stale, if it did that to one.
    pub verdict: Option<Verdict>,
}

/// The entries that are in more doubt after a commit than before, the most doubtful first. A merge
/// brings changes that were named when they were made.
pub fn doubted_by(project: &Project, commit: &Commit) -> Result<Vec<NewlyDoubted>> {
    let parent = match project.repo.parent(commit) {
        Some(parent) if !commit.is_merge() => parent,
        _ => return Ok(Vec::new()),
    };
    let changes = project
        .repo
        .diff(Some(parent), Some(commit.id), |top| top != FOLDER)?;
    let files: Vec<String> = changes.into_iter().map(|change| change.path).collect();
    let index = project.index();
    let mut rows = index.anchored_to(&files, &Filter::own())?;
    if index.has_citations()? {
        // To read all the files of a wide commit costs more than to weigh every entry.
        let mut citing = if files.len() > WIDE_COMMIT {
            index.with_claims()?
        } else {
            index.citing(&project.doubts().names_removed(parent, commit.id)?)?
        };
        citing.retain(|row| rows.iter().all(|known| known.id != row.id));
        rows.extend(citing);
    }

    let before = project.tracker().at(parent);
    let after = project.tracker().at(commit.id);
    let mut found = Vec::new();
    for stored in project.load_all(&rows) {
        let judgement = project.weigh(&after, &stored);
        if judgement.doubt.is_none() {
            continue;
        }
        let newly_stale = stored.entry.anchors.iter().rfind(|anchor| {
            after.check(anchor).state.is_stale() && !before.check(anchor).state.is_stale()
        });
        if newly_stale.is_some() || project.has_doubt_grown(&stored, &before, &after, &judgement) {
            found.push(NewlyDoubted {
                verdict: newly_stale.map(|anchor| after.check(anchor)),
                stored,
                judgement,
            });
        }
    }
    found.sort_by_key(|each| Reverse(each.judgement.doubt));
    Ok(found)
}
