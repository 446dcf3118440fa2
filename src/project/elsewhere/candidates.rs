//! The branches and worktrees that may have work, with one for each piece of it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::summary::{Commits, Reading};
use crate::git::{Branch, Node, Oid, Worktree};
use crate::project::Project;
use crate::project::handoffs::coverage::{MAX_KEYS, commit_key};
use crate::store::name_in_store;

#[derive(Clone)]
pub struct Candidate {
    /// The branch's name without its remote, and with it.
    pub name: Option<String>,
    pub shown: Option<String>,
    pub tip: Oid,
    /// The worktree that has it checked out.
    pub root: Option<PathBuf>,
}

impl Candidate {
    pub fn of(branch: Branch) -> Candidate {
        Candidate {
            name: Some(branch.name),
            shown: Some(branch.shown),
            tip: branch.tip,
            root: None,
        }
    }

    pub fn is_local(&self) -> bool {
        self.name == self.shown
    }
}

/// Worktrees come first, and then the local branches. A worktree stands for the branch that it has
/// checked out. Its files are compared with the commit that git listed with it, so a commit made
/// meanwhile hides nothing.
pub fn all(project: &Project, mut branches: Vec<Branch>) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for Worktree { root, head, branch } in project.repo.other_checkouts()? {
        // Git goes on listing a worktree that was deleted.
        if let Some(tip) = head
            && root.is_dir()
        {
            branches.retain(|other| !other.is_local() || Some(&other.name) != branch.as_ref());
            candidates.push(Candidate {
                name: branch.clone(),
                shown: branch,
                tip,
                root: Some(root),
            });
        }
    }
    let own = project.branch();
    branches.retain(|branch| !branch.is_local() || Some(&branch.name) != own.as_ref());
    candidates.extend(branches.into_iter().map(Candidate::of));
    Ok(candidates)
}

pub struct Comparison<'a> {
    pub project: &'a Project,
    pub readings: &'a HashMap<Oid, Reading>,
    /// The commits of this branch that the default branch lacks.
    pub here: &'a HashMap<Oid, Node>,
}

/// Commits that may be a later form of some others.
struct Rewrite<'a> {
    base: Oid,
    tip: Oid,
    keys: &'a [String],
    author: &'a str,
}

impl Comparison<'_> {
    /// Two names for one commit are one piece of work. So are a local branch and a remote one of the
    /// same name, unless each has something that the other lacks.
    pub fn distinct(&self, candidates: Vec<Candidate>) -> Result<Vec<Candidate>> {
        let own = self.project.branch();
        let mut kept: Vec<Candidate> = Vec::new();
        let mut local_by_name = HashMap::new();
        let mut tips = HashSet::new();
        for candidate in candidates {
            if !tips.insert(candidate.tip) && candidate.root.is_none() {
                continue;
            }
            if candidate.is_local() {
                local_by_name.insert(candidate.name.clone(), kept.len());
            } else if candidate.name == own {
                if !self.is_news_here(&candidate)? {
                    continue;
                }
            } else if let Some(local) = local_by_name.get(&candidate.name).map(|&at| &mut kept[at])
            {
                if self.speaks_for(local, &candidate)? {
                    continue;
                }
                if local.root.is_none() && self.speaks_for(&candidate, local)? {
                    *local = candidate;
                    continue;
                }
            }
            kept.push(candidate);
        }
        Ok(kept)
    }

    fn commits(&self, candidate: &Candidate) -> Option<&Commits> {
        let reading = self.readings.get(&candidate.tip)?;
        Some(&reading.in_progress(candidate.is_local())?.commits)
    }

    /// Whether one has all the work of the other.
    fn speaks_for(&self, one: &Candidate, other: &Candidate) -> Result<bool> {
        let is_rewrite = match (self.commits(one), self.commits(other)) {
            (None, None) => return Ok(true),
            (Some(new), Some(old)) if new.updated >= old.updated => {
                let Commits {
                    base, keys, author, ..
                } = new;
                self.is_rewritten_as(
                    other.tip,
                    old,
                    &Rewrite {
                        base: *base,
                        tip: one.tip,
                        keys,
                        author,
                    },
                )?
            }
            _ => false,
        };
        Ok(is_rewrite || self.project.repo.reaches(one.tip, other.tip)?)
    }

    /// A rebase keeps the commits' keys. Rewording and squashing do not, but they keep the author,
    /// the files that are changed, and what the store says.
    fn is_rewritten_as(&self, tip: Oid, old: &Commits, new: &Rewrite<'_>) -> Result<bool> {
        if old.keys.iter().all(|key| new.keys.contains(key)) {
            return Ok(true);
        }
        if old.author != new.author || old.has_other_authors {
            return Ok(false);
        }
        let changes = |base, tip| self.project.repo.diff(Some(base), Some(tip), |_| true);
        let now: HashMap<_, _> = changes(new.base, new.tip)?
            .into_iter()
            .map(|it| (it.path, it.new))
            .collect();
        Ok(changes(old.base, tip)?.iter().all(|then| {
            now.get(&then.path)
                .is_some_and(|&id| id == then.new || name_in_store(&then.path).is_none())
        }))
    }

    /// Whether this branch's own remote has gone further, and is not just behind a rewrite here.
    fn is_news_here(&self, remote: &Candidate) -> Result<bool> {
        let repo = &self.project.repo;
        let (Some(head), Some(theirs)) = (self.project.head(), self.commits(remote)) else {
            return Ok(false);
        };
        if repo.reaches(remote.tip, head)? {
            return Ok(true);
        }
        let mut keys = Vec::new();
        for &id in self.here.keys().take(MAX_KEYS) {
            keys.push(commit_key(&repo.commit(id)?));
        }
        let mine = Rewrite {
            base: self.project.fork_point()?.unwrap_or(head),
            tip: head,
            keys: &keys,
            author: &repo.user_name(),
        };
        Ok(!self.is_rewritten_as(remote.tip, theirs, &mine)?)
    }
}
