//! The plan as the brief has it: what is next, who has what, and what waits.

use anyhow::Result;

use crate::model::Status;
use crate::model::task::{Claim, Task};
use crate::project::plan::Plan;
use crate::project::{Project, View};
use crate::store::Stored;

/// How many of each sort a brief of the usual length can use.
const LISTED_TASKS: usize = 6;

pub struct PlanSummary {
    pub milestone: Option<Milestone>,
    pub next: Option<View>,
    /// The open tasks that someone has started or finished, on any branch.
    pub taken: Vec<NamedTask>,
    pub blocked: Vec<BlockedTask>,
    /// How many more of those two sorts there are.
    pub more: usize,
    pub open_tasks: usize,
    /// Where the config says that the plan is kept, if that is not in the store.
    pub kept_in: Option<String>,
}

pub struct Milestone {
    pub name: String,
    pub title: String,
    pub goal: String,
    pub done: usize,
    pub total: usize,
}

pub struct NamedTask {
    pub name: String,
    pub title: String,
    pub is_under_way: bool,
    pub owner: Option<String>,
    pub elsewhere: Option<Claim>,
}

pub struct BlockedTask {
    pub task: NamedTask,
    pub waits_for: Vec<NamedTask>,
}

/// The next task is that of the person named `me`.
pub fn summarize_plan(project: &Project, me: &str, scale: usize) -> Result<PlanSummary> {
    let plan = Plan::across_branches(project)?;
    let milestone = plan.current(me).map(|stored| {
        let progress = plan.progress(project, stored);
        Milestone {
            name: project.name(stored),
            title: stored.entry.title.clone(),
            goal: stored.entry.prose(),
            done: progress.done,
            total: progress.total,
        }
    });
    let named = |task: &Stored| NamedTask {
        name: project.name(task),
        title: task.entry.title.clone(),
        is_under_way: task.entry.status == Status::Doing,
        owner: Task::of(&task.entry).owner().map(str::to_owned),
        elsewhere: plan.claim(task).cloned(),
    };
    let with_blockers = |task: &Stored| BlockedTask {
        task: named(task),
        waits_for: plan.blockers(task).into_iter().map(named).collect(),
    };

    let open = plan
        .tasks
        .iter()
        .filter(|task| task.entry.status.in_force());
    let (taken, mut blocked): (Vec<&Stored>, Vec<&Stored>) =
        open.partition(|task| task.entry.status == Status::Doing || plan.claim(task).is_some());
    blocked.retain(|task| !plan.blockers(task).is_empty());
    let most = LISTED_TASKS * scale;
    Ok(PlanSummary {
        milestone,
        next: plan.next(me).map(|task| project.view(task)),
        more: taken.len().saturating_sub(most) + blocked.len().saturating_sub(most),
        taken: taken.into_iter().take(most).map(named).collect(),
        blocked: blocked.into_iter().take(most).map(with_blockers).collect(),
        open_tasks: plan.open_tasks(),
        kept_in: project.config().plan.clone(),
    })
}
