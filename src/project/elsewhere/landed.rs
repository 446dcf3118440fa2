//! How much of a branch's work has reached the default branch in other commits than its own.
//!
//! A rebase keeps each commit's key, and a squash makes the same edits to the same files. Where a
//! squash differs from the branch as this clone last saw it, the branch's handoff still arrives with
//! it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::notes::Notes;
use super::summary::{Commits, Reading, Summary, paths_digest};
use crate::git::{Change, Commit, Oid, Repo};
use crate::project::handoffs::coverage::{commit_key, edit_key};
use crate::store::name_in_store;

/// How many of the default branch's commits are searched.
pub const SEARCHED: usize = 1000;

/// Some commits of the default branch. Each number is a position in `commits`.
pub struct Arrivals<'a> {
    repo: &'a Rc<Repo>,
    /// Newest first.
    commits: Vec<Commit>,
    by_id: HashMap<Oid, usize>,
    keys: HashSet<String>,
    /// By `paths_digest`.
    by_paths: HashMap<u64, Vec<usize>>,
    /// What they did to each file of the store.
    in_store: HashMap<String, Vec<(usize, Change)>>,
}

impl<'a> Arrivals<'a> {
    pub fn of(repo: &'a Rc<Repo>, commits: Vec<Commit>) -> Result<Arrivals<'a>> {
        let mut arrivals = Arrivals {
            repo,
            commits: Vec::new(),
            by_id: HashMap::new(),
            keys: HashSet::new(),
            by_paths: HashMap::new(),
            in_store: HashMap::new(),
        };
        for (position, commit) in commits.iter().enumerate() {
            arrivals.by_id.insert(commit.id, position);
            // The oldest commit of a shallow clone seems to add every file.
            if repo.parent(commit).is_none() {
                continue;
            }
            let changes = repo.changes(commit)?;
            arrivals.keys.insert(commit_key(commit));
            arrivals
                .by_paths
                .entry(paths_digest(&changes))
                .or_default()
                .push(position);
            for change in changes
                .into_iter()
                .filter(|it| name_in_store(&it.path).is_some())
            {
                let of_file = arrivals.in_store.entry(change.path.clone()).or_default();
                of_file.push((position, change));
            }
        }
        Ok(Arrivals {
            commits,
            ..arrivals
        })
    }

    /// Whether some of a branch's own commits are among these, so that it must be read anew.
    pub fn has_part_of(&self, summary: &Summary) -> bool {
        let mut roots = summary.commits.roots.iter();
        roots.any(|root| self.by_id.contains_key(root))
    }

    /// Brings what is known of the branch at `tip` up to date.
    pub fn judge(&self, tip: Oid, reading: &mut Reading) -> Result<()> {
        let Reading::Unmerged(summary) = reading else {
            return Ok(());
        };
        let commits = &mut summary.commits;
        if self.is_rebased(tip, commits)? || self.is_squashed(tip, commits)? {
            *reading = Reading::Merged;
            return Ok(());
        }
        for handoff in &mut summary.notes.handoffs {
            let mut changes = self.changes_of(&handoff.path, commits.base);
            let Some((arrival, _)) = changes.find(|(_, change)| change.old.is_none()) else {
                continue;
            };
            handoff.has_arrived = true;
            if arrival.committed.timestamp() > commits.updated
                && !self.is_of_earlier_state(arrival, tip, commits)?
            {
                summary.merged_later.extend(handoff.branch.clone());
            }
        }
        self.drop_old_news(tip, commits.base, &mut summary.notes)
    }

    /// Notes the commits that have landed, and tells whether that is all of them.
    fn is_rebased(&self, tip: Oid, own: &mut Commits) -> Result<bool> {
        if !own.keys.iter().any(|key| self.keys.contains(key)) {
            return Ok(false);
        }
        // A key is not enough, since a commit keeps it when it is amended.
        for (position, commit) in self.own_commits(tip, own)?.iter().enumerate() {
            if self.has_edits(&self.repo.changes(commit)?)? {
                own.landed.insert(position);
            }
        }
        Ok(own.landed.len() == own.keys.len())
    }

    fn is_squashed(&self, tip: Oid, own: &Commits) -> Result<bool> {
        Ok(
            self.by_paths.contains_key(&own.paths)
                && self.has_edits(&self.work_up_to(tip, own)?)?,
        )
    }

    /// Whether the commit that brought a branch's handoff left the branch's last commits out.
    fn is_of_earlier_state(&self, arrival: &Commit, tip: Oid, own: &Commits) -> Result<bool> {
        if own.keys.contains(&commit_key(arrival)) {
            return Ok(!own.landed.contains(&0));
        }
        let squash = self.repo.changes(arrival)?;
        for commit in self.own_commits(tip, own)? {
            if self.are_same_edits(&self.work_up_to(commit.id, own)?, &squash) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A branch that grew from a squashed one still has that one's tasks and handoff as they were.
    fn drop_old_news(&self, tip: Oid, base: Oid, notes: &mut Notes) -> Result<()> {
        let tasks = notes.tasks.iter().map(|task| &task.path);
        let mut outdated = Vec::new();
        for path in tasks.chain(notes.handoffs.iter().map(|handoff| &handoff.path)) {
            for (_, change) in self.changes_of(path, base) {
                let there = Notes::of_changes(self.repo, std::slice::from_ref(change));
                let has_ended = there.tasks.iter().any(|task| !task.status.in_force());
                if has_ended || self.repo.find(tip, path)?.map(|file| file.id) == change.new {
                    outdated.push(path.clone());
                }
            }
        }
        notes.tasks.retain(|task| !outdated.contains(&task.path));
        notes
            .handoffs
            .retain(|handoff| !outdated.contains(&handoff.path));
        Ok(())
    }

    /// What became of a file of the store after a commit.
    fn changes_of(&self, path: &str, since: Oid) -> impl Iterator<Item = (&Commit, &Change)> {
        let end = self.by_id.get(&since).copied().unwrap_or(usize::MAX);
        let changes = self.in_store.get(path).into_iter().flatten();
        let later = changes.filter(move |(position, _)| *position < end);
        later.map(|(position, change)| (&self.commits[*position], change))
    }

    fn has_edits(&self, own: &[Change]) -> Result<bool> {
        for &position in self.by_paths.get(&paths_digest(own)).into_iter().flatten() {
            let commit = &self.commits[position];
            if self.are_same_edits(own, &self.repo.changes(commit)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn are_same_edits(&self, own: &[Change], other: &[Change]) -> bool {
        let is_same = |(own, other): (&Change, &Change)| {
            own.new == other.new
                || edit_key(self.repo, own)
                    .is_some_and(|key| Some(key) == edit_key(self.repo, other))
        };
        paths_digest(own) == paths_digest(other) && own.iter().zip(other).all(is_same)
    }

    fn work_up_to(&self, commit: Oid, own: &Commits) -> Result<Vec<Change>> {
        self.repo.diff(Some(own.base), Some(commit), |_| true)
    }

    /// Those whose keys the summary has.
    fn own_commits(&self, tip: Oid, own: &Commits) -> Result<Vec<Commit>> {
        let (mut commits, mut next) = (Vec::new(), Some(tip));
        while let Some(id) = next.filter(|_| commits.len() < own.keys.len()) {
            let commit = self.repo.commit(id)?;
            next = self.repo.parent(&commit);
            commits.extend(Some(commit).filter(|commit| !commit.is_merge()));
        }
        Ok(commits)
    }
}
