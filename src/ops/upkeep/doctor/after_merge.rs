//! What two branches can each do rightly, and leave wrong together.

use std::collections::{BTreeMap, HashMap};

use crate::base::remedy::{Command, remedy};
use crate::model::plan::Deadlock;
use crate::model::{Problem, ProblemCode, Relation, Supersessions};
use crate::ops::upkeep::proposal::supersede;
use crate::project::Project;
use crate::project::plan::Plan;
use crate::store::Stored;

pub fn two_successors(all: &[Stored]) -> Vec<Problem> {
    let supersessions = Supersessions::among(all.iter().map(|stored| &stored.entry));
    let by_id: HashMap<_, _> = all
        .iter()
        .map(|stored| (&stored.entry.id, stored))
        .collect();
    let mut problems = Vec::new();
    for older in supersessions.superseded() {
        // Two handoffs may well follow the same one, each on its own branch.
        let is_rival = |Stored { entry, .. }: &&Stored| {
            entry.status.in_force() && entry.linked(Relation::Supersedes).any(|id| id == older)
        };
        let successors = supersessions.successors(older).iter();
        let mut rivals = successors.map(|id| by_id[id]).filter(is_rival);
        let (Some(newer), Some(other)) = (rivals.next(), rivals.next()) else {
            continue;
        };
        let message = format!("both this and {} supersede {older}", other.entry.id);
        let remedy = remedy![
            "if this one is right, run ",
            supersede(&newer.entry.id, &other.entry.id)
        ];
        let problem = Problem::warning(ProblemCode::TwoSuccessors, 1, message, remedy);
        problems.push(problem.at(&newer.path));
    }
    problems
}

pub fn shared_labels(project: &Project, all: &[Stored]) -> Vec<Problem> {
    let mut by_label: BTreeMap<&str, Vec<&Stored>> = BTreeMap::new();
    for stored in all {
        if let Some(label) = &stored.entry.label {
            by_label.entry(label).or_default().push(stored);
        }
    }
    let mut problems = Vec::new();
    for (label, holders) in by_label {
        let [newer, other, ..] = holders[..] else {
            continue;
        };
        let message = format!("{} is {label} too", other.entry.id);
        let remedy = remedy![
            format!("name it as {}, or run ", project.name(newer)),
            Command::memory("task relabel").value(&newer.entry.id)
        ];
        let problem = Problem::warning(ProblemCode::SharedLabel, 1, message, remedy);
        problems.push(problem.at(&newer.path));
    }
    problems
}

pub fn tasks_of_closed_milestones(plan: &Plan) -> Vec<Problem> {
    let mut problems = Vec::new();
    for task in &plan.tasks {
        if task.entry.status.in_force()
            && let Some(milestone) = plan.milestone_of(task)
            && !milestone.entry.status.in_force()
        {
            let message = "this task is open, and its milestone is closed";
            let reopen = Command::memory("milestone reopen").value(&milestone.entry.id);
            let remedy = remedy!["run ", reopen];
            let problem = Problem::warning(ProblemCode::ClosedMilestone, 1, message, remedy);
            problems.push(problem.at(&task.path));
        }
    }
    problems
}

pub fn task_cycles(plan: &Plan) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Deadlock { task, waits_for } in plan.deadlocks() {
        let message = "this task waits for itself, through others";
        let remove = Command::memory("task after")
            .value(&task.entry.id)
            .value(&waits_for.entry.id)
            .words("--remove");
        let problem = Problem::warning(ProblemCode::Cycle, 1, message, remedy!["run ", remove]);
        problems.push(problem.at(&task.path));
    }
    problems
}
