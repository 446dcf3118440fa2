//! How much of a branch's work has reached the default branch in other commits than its own.
//!
//! A rebase keeps each commit's key, and a squash makes the same edits to the same files. Where what
//! was merged differs from the branch as this clone last saw it, the branch's handoff still arrives
//! with it. That is weaker evidence, and [`Arrival`] says how weak.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::notes::{Notes, read_entry};
use super::summary::{Arrival, Commits, Reading, Summary, paths_digest};
use crate::git::{Change, Commit, Oid, Repo};
use crate::model::handoff::Handoff;
use crate::project::handoffs::coverage::{commit_key, edit_key};
use crate::store::{FOLDER, name_in_store};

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
        let mut arrived = Vec::new();
        for handoff in &mut summary.notes.handoffs {
            let changes = Vec::from_iter(self.changes_of(&handoff.path, commits.base));
            handoff.has_arrived |= !changes.is_empty();
            arrived.extend(changes);
        }
        self.drop_old_news(tip, commits.base, &mut summary.notes)?;
        arrived.retain(|(commit, _)| commit.committed.timestamp() >= commits.updated);
        if arrived.is_empty() {
            return Ok(());
        }
        if summary.notes.tasks.is_empty() && self.is_covered_by(&arrived, tip, commits)? {
            summary.arrival = Arrival::Covered;
        } else if self.is_outrun_by(&arrived, tip, commits)? {
            summary.arrival = Arrival::Outrun;
        }
        Ok(())
    }

    /// Notes the commits that have landed, and tells whether that is all of them.
    fn is_rebased(&self, tip: Oid, own: &mut Commits) -> Result<bool> {
        if !own.keys.iter().any(|key| self.keys.contains(key)) {
            return Ok(false);
        }
        // A key is not enough, since a commit keeps it when it is amended.
        let commits = self.own_commits(tip, own)?;
        for commit in &commits {
            if self.has_edits(&self.repo.changes(commit)?, own.base)? {
                own.landed.insert(commit.id);
            }
        }
        Ok(own.count <= SEARCHED && own.landed.len() == commits.len())
    }

    fn is_squashed(&self, tip: Oid, own: &Commits) -> Result<bool> {
        Ok(self.by_paths.contains_key(&own.paths)
            && self.has_edits(&self.work_up_to(tip, own)?, own.base)?)
    }

    /// Whether the handoffs that arrived name every commit of the branch that changes code.
    fn is_covered_by(
        &self,
        arrived: &[(&Commit, &Change)],
        tip: Oid,
        own: &Commits,
    ) -> Result<bool> {
        let mut covered = HashSet::new();
        for (_, change) in arrived {
            let stored = change
                .new
                .and_then(|id| read_entry(self.repo, &change.path, id));
            covered.extend(
                stored
                    .into_iter()
                    .flat_map(|it| Handoff::of(&it.entry).coverage.commits),
            );
        }
        for commit in self.own_commits(tip, own)? {
            let changed = self
                .repo
                .top_level_changes(self.repo.parent(&commit), commit.id)?;
            if changed != [FOLDER] && !covered.contains(&commit_key(&commit)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a squash that brought the branch's handoff looks like a later state of it. It changes
    /// all the same files, is no earlier state, and is not that of a branch stacked on this one.
    fn is_outrun_by(
        &self,
        arrived: &[(&Commit, &Change)],
        tip: Oid,
        own: &Commits,
    ) -> Result<bool> {
        let Some((squash, _)) = arrived.iter().find(|(_, change)| change.old.is_none()) else {
            return Ok(false);
        };
        let squash = self.repo.changes(squash)?;
        let handoffs = Notes::of_changes(self.repo, &squash).handoffs;
        let paths: HashSet<&String> = squash.iter().map(|change| &change.path).collect();
        if handoffs
            .windows(2)
            .any(|pair| pair[0].branch != pair[1].branch)
            || !self
                .work_up_to(tip, own)?
                .iter()
                .all(|it| paths.contains(&it.path))
        {
            return Ok(false);
        }
        for commit in self.own_commits(tip, own)? {
            if self.are_same_edits(&self.work_up_to(commit.id, own)?, &squash) {
                return Ok(false);
            }
        }
        Ok(true)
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
        let end = self.position_of(since);
        let changes = self.in_store.get(path).into_iter().flatten();
        let later = changes.filter(move |(position, _)| *position < end);
        later.map(|(position, change)| (&self.commits[*position], change))
    }

    /// A commit that is not among these is older than all of them.
    fn position_of(&self, commit: Oid) -> usize {
        self.by_id.get(&commit).copied().unwrap_or(usize::MAX)
    }

    /// Whether a commit after `since` makes the same edits.
    fn has_edits(&self, own: &[Change], since: Oid) -> Result<bool> {
        let alike = self.by_paths.get(&paths_digest(own)).into_iter().flatten();
        for &position in alike.filter(|&&position| position < self.position_of(since)) {
            if self.are_same_edits(own, &self.repo.changes(&self.commits[position])?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn are_same_edits(&self, own: &[Change], other: &[Change]) -> bool {
        let has_same_key = |own, other| {
            edit_key(self.repo, own).is_some_and(|key| Some(key) == edit_key(self.repo, other))
        };
        paths_digest(own) == paths_digest(other)
            && own.iter().zip(other).all(|(own, other)| {
                own.changes_mode == other.changes_mode
                    && (own.new == other.new || has_same_key(own, other))
            })
    }

    fn work_up_to(&self, commit: Oid, own: &Commits) -> Result<Vec<Change>> {
        self.repo.diff(Some(own.base), Some(commit), |_| true)
    }

    /// Without merges, and with what those brought in.
    fn own_commits(&self, tip: Oid, own: &Commits) -> Result<Vec<Commit>> {
        let mut commits = self.repo.commits(tip, &[own.base], SEARCHED)?;
        commits.retain(|commit| !commit.is_merge());
        Ok(commits)
    }
}
