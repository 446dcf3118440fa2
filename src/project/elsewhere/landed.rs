//! Whether a branch's work has reached the default branch in other commits than its own.
//!
//! A rebase keeps each commit's key, and a squash makes the same edits to the same files. Where a
//! squash differs from the branch as this clone last saw it, the branch's handoff still arrives with
//! it.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::summary::{Reading, Summary, paths_digest};
use crate::git::{Change, Commit, Oid, Repo};
use crate::project::handoffs::coverage::{commit_key, edit_key};
use crate::store::name_in_store;

/// How many of the default branch's commits are searched.
pub const SEARCHED: usize = 1000;

/// Some commits of the default branch.
#[derive(Default)]
pub struct Arrivals {
    ids: HashSet<Oid>,
    keys: HashSet<String>,
    /// By `paths_digest`.
    by_paths: HashMap<u64, Vec<Commit>>,
    /// When each file of the store was last changed.
    store_files: HashMap<String, i64>,
}

impl Arrivals {
    pub fn of(repo: &Repo, commits: Vec<Commit>) -> Result<Arrivals> {
        let mut arrivals = Arrivals::default();
        for commit in commits {
            arrivals.ids.insert(commit.id);
            // The oldest commit of a shallow clone seems to add every file.
            if repo.parent(&commit).is_none() {
                continue;
            }
            arrivals.keys.insert(commit_key(&commit));
            let changes = repo.changes(&commit)?;
            for change in changes
                .iter()
                .filter(|change| name_in_store(&change.path).is_some())
            {
                let changed = arrivals.store_files.entry(change.path.clone()).or_default();
                *changed = commit.committed.timestamp().max(*changed);
            }
            arrivals
                .by_paths
                .entry(paths_digest(&changes))
                .or_default()
                .push(commit);
        }
        Ok(arrivals)
    }

    /// Whether some of a branch's own commits are among these, so that it must be read anew.
    pub fn has_part_of(&self, summary: &Summary) -> bool {
        summary
            .commits
            .roots
            .iter()
            .any(|root| self.ids.contains(root))
    }

    /// Brings what is known of the branch at `tip` up to date.
    pub fn judge(&self, repo: &Repo, tip: Oid, reading: &mut Reading) -> Result<()> {
        let Reading::Unmerged(summary) = reading else {
            return Ok(());
        };
        for handoff in &summary.notes.handoffs {
            if self.store_files.get(&handoff.path) > Some(&summary.commits.updated) {
                summary.merged_later.extend(handoff.branch.clone());
            }
        }
        if self.keys.contains(&summary.commits.last_key) || self.has_squash(repo, tip, summary)? {
            *reading = Reading::Merged;
        }
        Ok(())
    }

    fn has_squash(&self, repo: &Repo, tip: Oid, summary: &Summary) -> Result<bool> {
        let Some(candidates) = self.by_paths.get(&summary.commits.paths) else {
            return Ok(false);
        };
        let own = repo.diff(Some(summary.commits.base), Some(tip), |_| true)?;
        let is_same = |(own, other): (&Change, &Change)| {
            own.new == other.new
                || edit_key(repo, own).is_some_and(|key| Some(key) == edit_key(repo, other))
        };
        for commit in candidates {
            if own.iter().zip(&repo.changes(commit)?).all(is_same) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
