//! Tasks and milestones as commands show them.

use serde::Serialize;

use super::Plan;
use crate::model::{Status, date};
use crate::project::{Project, View};
use crate::store::Stored;

#[derive(Clone, Serialize)]
pub struct Task {
    #[serde(flatten)]
    pub entry: View,
    /// The milestone's id.
    pub milestone: Option<String>,
    /// The labels of the open tasks that must come first.
    pub blocked_by: Vec<String>,
    pub closed: Option<String>,
    pub reason: Option<String>,
}

#[derive(Serialize)]
pub struct Milestone {
    #[serde(flatten)]
    pub entry: View,
    pub closed: Option<String>,
    pub done: usize,
    /// Without the dropped ones.
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Vec<Task>>,
}

impl Task {
    pub fn of(project: &Project, task: &Stored, blockers: &[&Stored]) -> Task {
        Task {
            entry: project.view(task),
            milestone: super::milestone_id(task).map(str::to_owned),
            blocked_by: blockers
                .iter()
                .map(|blocker| project.name(blocker))
                .collect(),
            closed: task.entry.closed.map(date::day),
            reason: task.entry.reason.clone(),
        }
    }

    /// Its line in a checklist, without the dash. `quote` gets what people wrote.
    pub fn checkbox(&self, quote: impl Fn(&str) -> String) -> String {
        let note = match (self.entry.status, &self.reason, &self.closed) {
            (Status::Dropped, Some(reason), _) => format!(" (dropped: {})", quote(reason)),
            (Status::Dropped, None, _) => " (dropped)".to_owned(),
            (Status::Doing, ..) => " (under way)".to_owned(),
            (Status::Done | Status::Closed, _, Some(day)) => format!(" ({day})"),
            _ if !self.blocked_by.is_empty() => {
                format!(" (after {})", quote(&self.blocked_by.join(", ")))
            }
            _ => String::new(),
        };
        format!(
            "[{}] {} {}{note}",
            if self.entry.status.in_force() {
                ' '
            } else {
                'x'
            },
            quote(self.entry.name()),
            quote(&self.entry.title)
        )
    }
}

impl Plan {
    pub fn task(&self, project: &Project, task: &Stored) -> Task {
        Task::of(project, task, &self.blockers(task))
    }

    pub fn progress(&self, project: &Project, milestone: &Stored) -> Milestone {
        let counted = || {
            self.tasks_of(milestone)
                .filter(|task| task.entry.status != Status::Dropped)
        };
        Milestone {
            entry: project.full_view(milestone),
            closed: milestone.entry.closed.map(date::day),
            done: counted()
                .filter(|task| task.entry.status == Status::Done)
                .count(),
            total: counted().count(),
            tasks: None,
        }
    }
}
