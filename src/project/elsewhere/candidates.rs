//! The branches and worktrees that may have work, with one for each piece of it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::summary::{Commits, Reading};
use crate::git::{Branch, Node, Oid, Worktree};
use crate::project::Project;
use crate::project::handoffs::coverage::{MAX_KEYS, commit_key};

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
            if candidate.name == candidate.shown {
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
        Some(&reading.unmerged(candidate.name.as_deref())?.commits)
    }

    /// Whether one has all the work of the other.
    fn speaks_for(&self, one: &Candidate, other: &Candidate) -> Result<bool> {
        match (self.commits(one), self.commits(other)) {
            (None, None) => Ok(true),
            (Some(new), Some(old))
                if new.updated > old.updated && old.are_rewritten_as(&new.keys, &new.author) =>
            {
                Ok(true)
            }
            _ => self.project.repo.reaches(one.tip, other.tip),
        }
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
        Ok(!theirs.are_rewritten_as(&keys, &repo.user_name()))
    }
}
