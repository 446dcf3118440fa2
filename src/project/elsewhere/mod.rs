//! The work in progress on other branches and in other worktrees, as far as this clone knows of it.
//! Nothing is fetched.
//!
//! `summary` reads what a branch has that the default branch lacks, and `notes` is the part of that
//! which its tasks and handoffs say. `landed` tells when a branch has been squashed or rebased onto
//! the default one, since its ref often stays. `cache` keeps all that for each tip, so that hundreds
//! of branches cost little more than listing them. `worktrees` adds what is not committed yet.

mod cache;
mod landed;
mod notes;
mod summary;
mod view;
mod visit;
mod worktrees;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use super::Project;
use crate::git::{Branch, Oid, Worktree};
use crate::model::secret;
use crate::model::task::Place;
use cache::Summaries;
use notes::{HandoffNote, Notes};
use summary::{Reading, Summary};

pub use view::{WorkView, Workload};

#[derive(Default)]
pub struct Elsewhere {
    /// The newest first.
    works: Vec<Work>,
    /// What the default branch has gained since this branch left it.
    merged: Option<Work>,
    /// How many branches a shallow clone cannot compare with the default one.
    cut_off: usize,
    summaries: Option<Summaries>,
}

/// What one branch or worktree has that the default branch lacks.
pub struct Work {
    pub place: Place,
    /// Who made its last commit. In a worktree with none, that is this clone's user.
    pub author: String,
    pub notes: Notes,
    /// The branch's name without its remote.
    name: Option<String>,
    tip: Oid,
    root: Option<PathBuf>,
    /// There is none if all its commits are merged.
    commits: Option<summary::Commits>,
}

/// A branch or a worktree that may have work.
struct Candidate {
    name: Option<String>,
    shown: Option<String>,
    tip: Oid,
    root: Option<PathBuf>,
}

impl Project {
    /// If it cannot be read, the user is warned and there is none. A revision has none.
    pub fn elsewhere(&self) -> &Elsewhere {
        self.elsewhere.get_or_init(|| {
            if self.at.is_some() && self.at_branch.is_none() {
                return Elsewhere::default();
            }
            let read = Elsewhere::read(self);
            self.or_unknown("what is being done on other branches", read)
                .unwrap_or_default()
        })
    }
}

impl Elsewhere {
    /// With what has been merged, and is not here yet. That comes first.
    pub fn all(&self) -> impl Iterator<Item = &Work> {
        self.merged.iter().chain(&self.works)
    }

    fn read(project: &Project) -> Result<Elsewhere> {
        let repo = &project.repo;
        let Some(head) = project.head() else {
            return Ok(Elsewhere::default());
        };
        // With no default branch, the others are compared with this one.
        let default = repo.default_branch()?;
        let default_tip = default.map_or(head, |branch| branch.tip);
        let mut candidates = candidates(project, repo.branches()?, repo.other_checkouts()?);
        let here = repo.graph(&[head], default_tip)?;
        let is_known = |tip: Oid| tip == default_tip || here.contains_key(&tip);
        candidates.retain(|candidate| candidate.root.is_some() || !is_known(candidate.tip));

        let summaries = Summaries::open(project, default_tip);
        let tips = candidates.iter().map(|candidate| candidate.tip);
        let readings = summaries.of(&HashSet::from_iter(tips.filter(|&tip| !is_known(tip))))?;
        let mut found = Elsewhere::default();
        let mut on_disk = worktrees::Reader::new(project);
        for candidate in one_for_each_branch(project, candidates, &readings)? {
            let reading = readings.get(&candidate.tip);
            found.cut_off += usize::from(matches!(reading, Some(Reading::CutOff)));
            let summary = reading.and_then(|reading| reading.unmerged(candidate.name.as_deref()));
            let mut work = Work::of(project, candidate, summary);
            if let Some(root) = &work.root {
                on_disk.add_uncommitted(root, work.tip, &mut work.notes)?;
            }
            if work.root.is_some() || work.commits.is_some() {
                found.works.push(work);
            }
        }
        found
            .works
            .sort_by_key(|work| (work.root.is_none(), Reverse(work.updated())));

        if let Some(default) = default
            && let Some(fork) = project.fork_point()?.filter(|&fork| fork != default.tip)
        {
            let mut merged = Work::of(project, Candidate::of(default.clone()), None);
            merged.notes = summaries.merged_since(fork)?;
            merged.author = "someone".to_owned();
            found.merged = Some(merged);
        }
        found.summaries = Some(summaries);
        Ok(found)
    }
}

impl Work {
    fn of(project: &Project, candidate: Candidate, summary: Option<&Summary>) -> Work {
        let commits = summary.map(|summary| summary.commits.clone());
        Work {
            place: Place {
                branch: candidate.shown.map(|shown| secret::redact(&shown)),
                worktree: candidate.root.as_deref().map(super::slashed),
            },
            author: match &commits {
                Some(commits) => commits.author.clone(),
                None => project.repo.user_name(),
            },
            notes: summary
                .map(|summary| summary.notes.clone())
                .unwrap_or_default(),
            name: candidate.name,
            tip: candidate.tip,
            root: candidate.root,
            commits,
        }
    }

    /// The handoff that says where it stands: its own, or that of the branch which it was made from.
    fn handoff(&self) -> Option<&HandoffNote> {
        let in_force = self
            .notes
            .handoffs
            .iter()
            .filter(|note| self.notes.is_in_force(note));
        in_force.max_by_key(|note| (note.branch == self.name, note.dated))
    }

    fn updated(&self) -> Option<i64> {
        self.commits.as_ref().map(|commits| commits.updated)
    }
}

impl Candidate {
    fn of(branch: Branch) -> Candidate {
        Candidate {
            name: Some(branch.name),
            shown: Some(branch.shown),
            tip: branch.tip,
            root: None,
        }
    }
}

/// A worktree stands for the local branch that it has checked out. Its files are compared with the
/// commit that git listed with it, so a commit made meanwhile hides nothing.
fn candidates(
    project: &Project,
    mut branches: Vec<Branch>,
    worktrees: Vec<Worktree>,
) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for Worktree { root, head, branch } in worktrees {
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
    candidates
}

/// A local branch and its remote-tracking one are one piece of work, and the newer speaks for both.
/// So are two names for one commit. This branch's own remote counts only if it has gone further.
fn one_for_each_branch(
    project: &Project,
    candidates: Vec<Candidate>,
    readings: &HashMap<Oid, Reading>,
) -> Result<Vec<Candidate>> {
    let updated = |candidate: &Candidate| readings.get(&candidate.tip).and_then(Reading::updated);
    let own = project.branch();
    let mut kept: Vec<Candidate> = Vec::new();
    let mut local_by_name = BTreeMap::new();
    let mut tips = HashSet::new();
    // Worktrees come first, and then the local branches.
    for candidate in candidates {
        let is_new_tip = tips.insert(candidate.tip);
        if candidate.name == candidate.shown {
            if is_new_tip || candidate.root.is_some() {
                local_by_name.insert(candidate.name.clone(), kept.len());
                kept.push(candidate);
            }
        } else if !is_new_tip {
            continue;
        } else if candidate.name == own {
            if let Some(head) = project.head()
                && project.repo.reaches(candidate.tip, head)?
            {
                kept.push(candidate);
            }
        } else if let Some(local) = local_by_name.get(&candidate.name).map(|&at| &mut kept[at]) {
            let is_newer = match updated(&candidate).cmp(&updated(local)) {
                std::cmp::Ordering::Equal => project.repo.reaches(candidate.tip, local.tip)?,
                order => order.is_gt(),
            };
            match (is_newer, &local.root) {
                (true, None) => *local = candidate,
                (true, Some(_)) => kept.push(candidate),
                (false, _) => {}
            }
        } else {
            kept.push(candidate);
        }
    }
    Ok(kept)
}
