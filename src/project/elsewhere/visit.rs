//! Reading the project as another branch has it, with no checkout.

use anyhow::Result;

use crate::base::error::Code;
use crate::base::remedy::{Command, Remedy, remedy};
use crate::base::text::{clip, near_matches};
use crate::git::Branch;
use crate::model::secret;
use crate::model::task::Place;
use crate::project::{Project, slashed};

pub struct Visit {
    pub project: Project,
    pub place: Place,
    /// The commands that put the user on that work. There are none for the branch that they are on.
    pub take_over: Option<Remedy>,
}

impl Project {
    /// `typed` is like `refunds` or like `origin/refunds`. The bare name means the one that has gone
    /// furthest. A branch that another worktree has checked out is read there, with what is not
    /// committed.
    pub fn visit(&self, typed: &str) -> Result<Visit> {
        let branches = self.repo.branches()?;
        let branch = self.furthest(typed, &branches)?;
        let is_local = |other: &&Branch| other.is_local() && other.name == branch.name;
        let local = branches.iter().find(is_local);
        let is_checked_out = self.repo.branch().as_ref() == Some(&branch.name);
        let mut worktrees = self.repo.other_checkouts()?.into_iter();
        let root = worktrees
            .find(|worktree| {
                worktree.branch.as_ref() == Some(&branch.name) && worktree.root.is_dir()
            })
            .map(|worktree| worktree.root);

        let mut steps = Vec::new();
        match (&root, local) {
            (Some(root), _) => steps.push(Command::other("cd").value(slashed(root))),
            (None, Some(_)) if is_checked_out => {}
            (None, Some(local)) => steps.push(Command::git("switch").value(&local.name)),
            (None, None) => steps.push(Command::git("switch --track").value(&branch.shown)),
        }
        if local.is_some_and(|local| local.tip != branch.tip) {
            steps.push(Command::git("merge").value(&branch.shown));
        }
        let take_over = match &steps[..] {
            [] => None,
            [only] => Some(remedy![only.clone()]),
            [first, then, ..] => Some(remedy![first.clone(), ", then ", then.clone()]),
        };

        let is_in_step = local.is_some_and(|local| local.tip == branch.tip);
        let on_disk = root
            .as_deref()
            .or(is_checked_out.then(|| self.repo.root()))
            .filter(|_| is_in_step);
        let opened = on_disk
            .map(|root| Project::open(root, self.settings.clone()))
            .transpose()?;
        // With `GIT_DIR` set, every folder opens the same worktree.
        let project = match opened.filter(|opened| opened.branch().as_ref() == Some(&branch.name)) {
            Some(opened) => opened,
            None => Project {
                at_branch: Some(branch.name.clone()),
                ..self.at_commit(branch.tip)?
            },
        };
        let place = Place {
            branch: Some(secret::redact(&branch.shown)),
            worktree: root
                .filter(|_| project.at.is_none())
                .as_deref()
                .map(slashed),
        };
        Ok(Visit {
            project,
            place,
            take_over,
        })
    }

    fn furthest<'a>(&self, typed: &str, branches: &'a [Branch]) -> Result<&'a Branch> {
        let is_meant = |branch: &&Branch| branch.name == typed || branch.shown == typed;
        let mut meant = branches.iter().filter(is_meant);
        let Some(mut furthest) = meant.next() else {
            return Err(no_such_branch(typed, branches));
        };
        for other in meant {
            if other.tip != furthest.tip && self.repo.reaches(other.tip, furthest.tip)? {
                furthest = other;
            }
        }
        Ok(furthest)
    }
}

fn no_such_branch(typed: &str, branches: &[Branch]) -> anyhow::Error {
    let message = format!("there is no branch `{}` in this clone", clip(typed, 100));
    let names = branches.iter().map(|branch| branch.name.as_str());
    let hint = match near_matches(typed, names).first() {
        Some(near) => remedy!["did you mean ", Command::memory("brief").value(near), "?"],
        None => remedy![
            Command::git("fetch"),
            " brings new branches, and ",
            Command::memory("status --all"),
            " lists those with work in progress"
        ],
    };
    Code::NotFound.because(message, hint)
}
