//! The work in progress on other branches and in other worktrees, as far as this clone knows of it.
//! Nothing is fetched.
//!
//! `candidates` lists the places. `summary` reads what a branch has that the default branch lacks, and
//! `notes` is the part of that which its tasks and handoffs say. `landed` tells when a branch has been
//! squashed or rebased onto the default one, since its ref often stays. `cache` keeps all that for
//! each tip, so that hundreds of branches cost little more than listing them. `worktrees` adds what
//! is not committed yet, and `stacked` takes out what one branch only inherited from another.

mod ahead;
mod cache;
mod candidates;
mod landed;
mod notes;
mod stacked;
mod summary;
mod view;
mod visit;
mod worktrees;

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;

use super::Project;
use crate::git::Oid;
use crate::model::secret;
use crate::model::task::Place;
use cache::{Shelf, Summaries};
use candidates::{Candidate, Comparison};
use notes::{HandoffNote, Notes};
use summary::{Commits, Reading};

pub use ahead::ReadAhead;
pub use view::{WorkView, Workload};

#[derive(Default)]
pub struct Elsewhere {
    /// Worktrees first, and then the newest.
    works: Vec<Work>,
    /// What the default branch has gained since this branch left it.
    merged: Option<Work>,
    /// How many branches this clone cannot compare with the default one.
    cut_off: usize,
    summaries: Option<Summaries>,
}

/// What one branch or worktree has that the default branch lacks.
pub struct Work {
    /// Who made its last commit. In a worktree with none, that is this clone's user.
    pub author: String,
    pub notes: Notes,
    source: Candidate,
    /// There is none if all its commits are merged.
    commits: Option<Commits>,
    /// Some of those commits are this branch's too.
    shares_commits: bool,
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

    /// To free what was read of hundreds of branches takes a tenth of a brief's time, and the
    /// process is about to end.
    pub fn close_before_exit(mut self) {
        std::mem::forget(self.elsewhere.take().map(|elsewhere| elsewhere.works));
    }

    /// Whether all of this branch's own work has reached the default branch. Someone may delete it
    /// on this word, so the arrival of its handoff is not enough.
    pub fn has_landed(&self) -> Result<bool> {
        let (Some(head), Some(default)) = (self.head(), self.repo.default_branch()?) else {
            return Ok(false);
        };
        let readings =
            Summaries::new(self, Shelf::of(self), default.tip).of(&HashSet::from([head]))?;
        Ok(matches!(readings.get(&head), Some(Reading::Merged)))
    }
}

impl Elsewhere {
    /// With what has been merged, and is not here yet. That comes first.
    pub fn all(&self) -> impl Iterator<Item = &Work> {
        self.merged.iter().chain(&self.works)
    }

    /// How many branches this clone lacks part of.
    pub fn unseen(&self) -> usize {
        self.cut_off
            + self
                .all()
                .filter(|work| work.notes.lacking.is_some())
                .count()
    }

    fn read(project: &Project) -> Result<Elsewhere> {
        let repo = &project.repo;
        let Some(head) = project.head() else {
            return Ok(Elsewhere::default());
        };
        // With no default branch, the others are compared with this one.
        let default = repo.default_branch()?;
        let default_tip = default.map_or(head, |branch| branch.tip);
        let (refs, shelf) = project.take_read_ahead();
        let branches = refs.map_or_else(|| repo.branches(), |refs| Ok(repo.branches_of(refs)))?;
        let mut candidates = candidates::all(project, branches)?;
        let here = repo.graph(&[head], default_tip)?;
        let is_known = |tip: Oid| tip == default_tip || here.contains_key(&tip);
        candidates.retain(|candidate| candidate.root.is_some() || !is_known(candidate.tip));

        let summaries = Summaries::new(project, shelf, default_tip);
        let tips = candidates.iter().map(|candidate| candidate.tip);
        let mut readings = summaries.of(&HashSet::from_iter(tips.filter(|&tip| !is_known(tip))))?;
        let comparison = Comparison {
            project,
            readings: &readings,
            here: &here,
        };
        let mut found = Elsewhere::default();
        let mut on_disk = worktrees::Reader::new(project);
        for candidate in comparison.distinct(candidates)? {
            // Only worktrees can have one commit in common.
            let reading = match candidate.root {
                Some(_) => readings.get(&candidate.tip).cloned(),
                None => readings.remove(&candidate.tip),
            };
            found.cut_off += usize::from(matches!(reading, Some(Reading::CutOff)));
            let mut work = Work::of(project, candidate, reading);
            let mut roots = work.commits.iter().flat_map(|commits| &commits.roots);
            work.shares_commits = roots.any(|root| here.contains_key(root));
            if let Some(root) = &work.source.root {
                let added = on_disk.add_uncommitted(root, work.source.tip, &mut work.notes);
                project.or_unknown("what another worktree has not committed", added);
            }
            if work.source.root.is_some() || work.commits.is_some() {
                found.works.push(work);
            }
        }
        found
            .works
            .sort_by_cached_key(|work| (work.source.root.is_none(), Reverse(work.updated())));
        stacked::drop_inherited(&mut found.works, project.branch().as_deref());

        if let Some(default) = default
            && let Some(fork) = project.fork_point()?.filter(|&fork| fork != default.tip)
        {
            found.merged = Some(Work {
                author: "someone".to_owned(),
                notes: summaries.merged_since(fork)?,
                ..Work::of(project, Candidate::of(default.clone()), None)
            });
        }
        found.summaries = Some(summaries);
        Ok(found)
    }
}

impl Work {
    fn of(project: &Project, source: Candidate, reading: Option<Reading>) -> Work {
        let unmerged = reading.filter(|it| it.in_progress(source.is_local()).is_some());
        let (author, commits, notes) = match unmerged {
            Some(Reading::Unmerged(summary)) => (
                summary.commits.author.clone(),
                Some(summary.commits),
                summary.notes,
            ),
            _ => (project.repo.user_name(), None, Notes::default()),
        };
        Work {
            author,
            notes,
            source,
            commits,
            shares_commits: false,
        }
    }

    pub fn place(&self) -> Place {
        Place {
            branch: self.source.shown.as_deref().map(secret::redact),
            worktree: self.source.root.as_deref().map(super::slashed),
        }
    }

    /// The handoff that says where it stands: its own, or one from before the branch was renamed.
    fn handoff(&self) -> Option<&HandoffNote> {
        let in_force = self
            .notes
            .handoffs
            .iter()
            .filter(|note| self.notes.is_in_force(note));
        in_force.max_by_key(|note| (note.branch == self.source.name, note.dated))
    }

    fn updated(&self) -> Option<i64> {
        self.commits.as_ref().map(|commits| commits.updated)
    }
}
