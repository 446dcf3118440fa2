//! Tasks and milestones as commands show them.

use serde::Serialize;

use super::Plan;
use crate::model::date;
use crate::model::plan::Progress;
use crate::model::task::{Claim, Task};
use crate::project::{Project, View};
use crate::store::Stored;

#[derive(Clone, Serialize)]
pub struct TaskView {
    #[serde(flatten)]
    pub entry: View,
    /// The milestone's id.
    pub milestone: Option<String>,
    /// The labels of the open tasks that must come first.
    pub blocked_by: Vec<String>,
    pub closed: Option<String>,
    pub reason: Option<String>,
    /// Who started it.
    pub owner: Option<String>,
    /// What became of it on another branch, if it is open here.
    pub elsewhere: Option<Claim>,
}

#[derive(Serialize)]
pub struct MilestoneView {
    #[serde(flatten)]
    pub entry: View,
    pub closed: Option<String>,
    pub done: usize,
    /// Without the dropped ones.
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Vec<TaskView>>,
}

impl TaskView {
    /// A task on its own, with nothing that blocks it.
    pub fn of(project: &Project, task: &Stored) -> TaskView {
        TaskView {
            entry: project.view(task),
            milestone: Task::of(&task.entry).milestone().map(str::to_owned),
            blocked_by: Vec::new(),
            closed: task.entry.closed.map(date::day),
            reason: task.entry.reason.clone(),
            owner: Task::of(&task.entry).owner().map(str::to_owned),
            elsewhere: None,
        }
    }
}

impl Plan {
    pub fn task(&self, project: &Project, task: &Stored) -> TaskView {
        let blockers = self.blockers(task).into_iter();
        TaskView {
            blocked_by: blockers.map(|blocker| project.name(blocker)).collect(),
            elsewhere: self.claim(task).cloned(),
            ..TaskView::of(project, task)
        }
    }

    /// A milestone without its tasks.
    pub fn progress(&self, project: &Project, milestone: &Stored) -> MilestoneView {
        let Progress { done, total } = self.progress_of(milestone);
        MilestoneView {
            entry: project.full_view(milestone),
            closed: milestone.entry.closed.map(date::day),
            done,
            total,
            tasks: None,
        }
    }
}
