//! `task start`.

use anyhow::Result;

use super::edit::with_locked;
use super::labels::Labels;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::model::lifecycle::{StatusChange, must_be_open};
use crate::model::task::{self, Task};
use crate::model::{Kind, Problem, Status};
use crate::project::Project;
use crate::project::plan::Plan;
use crate::store::Stored;

/// With no task named, it starts the next that nobody has. `force` takes over one that somebody has.
pub fn start(project: &Project, typed: Option<&str>, force: bool) -> Result<Stored> {
    // No other worktree may start a task between our look at it and our write.
    let _lock = Labels::lock(project)?;
    let plan = Plan::across_branches(project)?;
    plan.warn_of_unseen_work(project);
    let me = project.repo.user_name();
    let typed = match typed {
        Some(typed) => typed,
        None => {
            &plan
                .next_to_start(&me)
                .ok_or_else(|| nothing_to_start(&plan))?
                .path
        }
    };
    must_be_on_this_branch(project, &plan, typed)?;
    with_locked(project, Kind::Task, typed, |transaction, task| {
        must_be_open(&task.entry)?;
        if !force {
            must_be_free(project, &plan, &task, &me)?;
        }
        let (own, claim) = (Task::of(&task.entry), plan.claim(&task));
        let mut holders = claim
            .map(|claim| claim.by.as_str())
            .into_iter()
            .chain(own.owner());
        let mut takeovers = own.takeovers();
        if force && holders.any(|holder| holder != me) {
            takeovers = takeovers
                .max(claim.map_or(0, |claim| claim.takeovers))
                .saturating_add(1);
        }
        transaction.change(&task, |current| {
            project.apply_status(current, &StatusChange::to(Status::Doing))?;
            let owner = Some(me.as_str()).filter(|name| !name.is_empty());
            task::set_owner(&mut current.document, owner, takeovers).map_err(Problem::into_error)
        })
    })
}

/// Who else has a task, in words that follow "it was".
pub(super) fn how_taken(plan: &Plan, task: &Stored, me: &str) -> Option<String> {
    if !plan.is_taken(task, me) {
        return None;
    }
    match plan.claim(task) {
        // Nobody is at work on a branch of my own that no worktree has checked out.
        Some(claim)
            if claim.by == me && claim.status.in_force() && claim.place.worktree.is_none() =>
        {
            None
        }
        Some(claim) => Some(claim.to_string()),
        None => Some(format!("started by {}", Task::of(&task.entry).owner()?)),
    }
}

/// Other commands name the tasks that colleagues have added and started, and that are not merged.
fn must_be_on_this_branch(project: &Project, plan: &Plan, typed: &str) -> Result<()> {
    let is_named = |label: &Option<String>| {
        label
            .as_ref()
            .is_some_and(|it| it.eq_ignore_ascii_case(typed))
    };
    if plan.tasks.iter().any(|task| is_named(&task.entry.label)) {
        return Ok(());
    }
    let mut works = project.elsewhere().all();
    match works.find(|work| work.notes.tasks.iter().any(|task| is_named(&task.label))) {
        Some(work) => Err(Code::NotFound.because(
            format!(
                "{typed} is not on this branch, but only on {}",
                work.place()
            ),
            "work on it there, or merge that branch first",
        )),
        None => Ok(()),
    }
}

fn must_be_free(project: &Project, plan: &Plan, task: &Stored, me: &str) -> Result<()> {
    let Some(state) = how_taken(plan, task, me) else {
        return Ok(());
    };
    let name = project.name(task);
    Err(Code::Conflict.because(
        format!("{name} was {state}"),
        remedy![
            Command::memory("task start"),
            " takes one that is free, and ",
            Command::memory("task start --force").value(&name),
            " takes this one over"
        ],
    ))
}

fn nothing_to_start(plan: &Plan) -> anyhow::Error {
    if plan.open_tasks() == 0 {
        let add = Command::memory("task add").words("TITLE");
        return Code::NotFound.because("there is no open task", remedy![add, " adds one"]);
    }
    Code::NotFound.because(
        "every open task is taken, or waits for another",
        remedy![Command::memory("task list"), " says who has which"],
    )
}
