//! What git's history adds: how often each place changes, reverts, and releases.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::site::{CommitLink, HistorySummary, Release};
use super::web::Web;
use crate::git::Oid;
use crate::index::is_revert;
use crate::model::date;
use crate::project::Project;
use crate::store::FOLDER;

/// So that the cost does not grow with the length of history.
const COUNTED_COMMITS: usize = 1000;
const READ_COMMITS: usize = 10_000;
/// A commit that changes more files is a sweep, such as a reformatting, and says nothing of any.
const MAX_FILES_IN_A_COMMIT: usize = 100;

#[derive(Default)]
pub struct History {
    pub summary: Option<HistorySummary>,
    /// By the path of a file or a folder.
    pub commits: HashMap<String, usize>,
    pub reverts: Vec<CommitLink>,
    pub releases: Vec<Release>,
}

/// A page of chosen entries has no reverts, which nobody chose.
pub fn read(project: &Project, web: &Web<'_>, is_filtered: bool) -> History {
    let Some(head) = project.head() else {
        return History::default();
    };
    let counted = project.or_unknown("where the code changes", count(project, web, head));
    let mut history = counted.unwrap_or_default();
    if is_filtered {
        history.reverts.clear();
    }
    let tags = project.or_unknown("which releases there are", project.repo.tags_behind(head));
    for tag in tags.into_iter().flatten() {
        // Without a number it is a bookmark, such as `latest` or `before-merge`.
        if tag.name.contains(|c: char| c.is_ascii_digit()) {
            history.releases.push(Release {
                tag: web.tag(&tag.name),
                day: date::day(tag.time),
                time: tag.time.timestamp(),
            });
        }
    }
    history
}

fn count(project: &Project, web: &Web<'_>, head: Oid) -> Result<History> {
    let repo = &project.repo;
    let mut history = History::default();
    let mut summary = HistorySummary {
        commits: 0,
        since: None,
        is_shallow: !repo.shallow_boundary().is_empty(),
    };
    for id in repo.walk(head, &[])?.take(READ_COMMITS) {
        let commit = repo.commit(id?)?;
        if commit.is_merge() || commit.is_by_a_bot() {
            continue;
        }
        if is_revert(&commit) {
            history.reverts.push(web.commit_link(&commit));
        }
        // The first commit adds everything, and so does the oldest of a shallow clone.
        let Some(parent) = repo
            .parent(&commit)
            .filter(|_| summary.commits < COUNTED_COMMITS)
        else {
            continue;
        };
        let most = MAX_FILES_IN_A_COMMIT;
        let changes =
            repo.diff_up_to(most + 1, Some(parent), Some(commit.id), |top| top != FOLDER)?;
        if changes.is_empty() || changes.len() > most {
            continue;
        }
        summary.commits += 1;
        summary.since = Some(date::day(commit.committed));
        let places = changes.iter().flat_map(|change| with_folders(&change.path));
        for place in BTreeSet::from_iter(places) {
            *history.commits.entry(place.to_owned()).or_default() += 1;
        }
    }
    history.summary = Some(summary);
    Ok(history)
}

/// A path, and then each folder around it up to the root, which is empty.
pub fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..slash]);
    [path].into_iter().chain(folders).chain([""])
}
