//! The commands that change one task or milestone.

use anyhow::Result;

use super::labels::Labels;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::model::label::Label;
use crate::model::lifecycle::{StatusChange, must_be_open};
use crate::model::task::{self, Task};
use crate::model::{EntryId, Kind, Problem, Status};
use crate::project::plan::Plan;
use crate::project::{Project, Transaction};
use crate::store::Stored;

pub fn reopen(project: &Project, kind: Kind, typed: &str) -> Result<Stored> {
    set_status(project, kind, typed, Status::Open)
}

pub fn close_milestone(project: &Project, typed: &str) -> Result<Stored> {
    set_status(project, Kind::Milestone, typed, Status::Closed)
}

fn set_status(project: &Project, kind: Kind, typed: &str, status: Status) -> Result<Stored> {
    with_locked(project, kind, typed, |transaction, stored| {
        transaction.set_status(&stored, &StatusChange::to(status))
    })
}

pub fn name_next(project: &Project, typed: &str) -> Result<Stored> {
    with_locked(project, Kind::Task, typed, |transaction, task| {
        must_be_open(&task.entry)?;
        let me = project.repo.user_name();
        let naming = Plan::load(project)?.naming(&task, &me, project.now());
        transaction.edit(&task, |document| naming.write(document))
    })
}

/// Makes a task wait for others, unless it would then wait for itself.
pub fn wait_for(project: &Project, typed: &str, others: &[String]) -> Result<Stored> {
    with_locked(project, Kind::Task, typed, |transaction, task| {
        let plan = Plan::load(project)?;
        let mut ids = Vec::new();
        for typed in others {
            let other = project.find_kind(Kind::Task, typed)?;
            if plan.would_deadlock(&task, &other) {
                let (task, other) = (project.name(&task), project.name(&other));
                return Err(Code::Invalid.because(
                    format!("that would make a cycle: {other} cannot start before {task}"),
                    "first take the other dependency out, with --remove",
                ));
            }
            ids.push(other.entry.id);
        }
        transaction.edit(&task, |document| task::add_after(document, &ids))
    })
}

pub fn stop_waiting_for(project: &Project, typed: &str, others: &[String]) -> Result<Stored> {
    with_locked(project, Kind::Task, typed, |transaction, task| {
        let ids = find_task_ids(project, others)?;
        transaction.change(&task, |current| {
            task::remove_after(&mut current.document, Task::of(&current.entry), &ids)
                .map_err(Problem::into_error)
        })
    })
}

/// Gives one of two entries that share a label the next free one.
pub fn relabel(project: &Project, typed: &str) -> Result<Stored> {
    let labels = Labels::lock(project)?;
    project.write(project.find(typed)?.scope, |transaction| {
        let stored = project.find(typed)?;
        let Some(label) = shared_label(project, &stored)? else {
            return Err(Code::Invalid.because(
                "only a label that two entries share can change",
                remedy![Command::memory("doctor"), " lists those"],
            ));
        };
        transaction.change(&stored, |current| labels.assign(current, &label.series))
    })
}

fn shared_label(project: &Project, stored: &Stored) -> Result<Option<Label>> {
    let Some(label) = &stored.entry.label else {
        return Ok(None);
    };
    let holders = project.index().labelled(label)?;
    if holders.iter().all(|holder| holder.id == stored.entry.id) {
        return Ok(None);
    }
    Ok(Label::parse(label))
}

/// Runs `work` on an entry as it is once its store is locked. The look-up before that only tells
/// which store to lock.
pub(super) fn with_locked<T>(
    project: &Project,
    kind: Kind,
    typed: &str,
    work: impl FnOnce(&Transaction<'_>, Stored) -> Result<T>,
) -> Result<T> {
    let scope = project.find_kind(kind.clone(), typed)?.scope;
    project.write(scope, |transaction| {
        work(transaction, project.find_kind(kind, typed)?)
    })
}

pub(super) fn find_open(project: &Project, kind: Kind, typed: &str) -> Result<Stored> {
    let found = project.find_kind(kind, typed)?;
    must_be_open(&found.entry)?;
    Ok(found)
}

pub(super) fn find_task_ids(project: &Project, typed: &[String]) -> Result<Vec<EntryId>> {
    let mut ids = Vec::new();
    for typed in typed {
        ids.push(project.find_kind(Kind::Task, typed)?.entry.id);
    }
    Ok(ids)
}
