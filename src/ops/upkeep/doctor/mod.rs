//! `doctor`: a health report that changes nothing. Every finding names the command that mends it.

mod after_merge;
mod alike;
mod outdated;
mod setup;
mod stats;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::audit::Audit;
use super::check::check;
use crate::base::remedy::{Command, remedy};
use crate::index::Filter;
use crate::model::Problem;
use crate::project::Project;
use crate::project::plan::Plan;

#[derive(Serialize)]
pub struct Health {
    pub problems: Vec<Problem>,
    /// By type.
    pub stats: BTreeMap<String, stats::Stats>,
}

pub fn doctor(project: &Project) -> Result<Health> {
    let mut problems = Vec::from_iter(check(project)?.problems.into_iter().map(with_command));
    let audit = Audit::of(project)?;
    let plan = Plan::load(project)?;
    let all = project.load_all(&project.index().list(&Filter {
        all: true,
        ..Filter::own()
    })?);
    problems.extend(outdated::stale(project, &all));
    problems.extend(outdated::dead_references(project));
    problems.extend(outdated::unreviewed(project, &all)?);
    problems.extend(alike::copies_and_contradictions(project, &audit)?);
    problems.extend(alike::recurring_lessons(project, &audit));
    problems.extend(after_merge::two_successors(&all));
    problems.extend(after_merge::shared_labels(project, &all));
    problems.extend(after_merge::tasks_of_closed_milestones(&plan));
    problems.extend(after_merge::task_cycles(&plan));
    problems.extend(setup::hooks(project)?);
    problems.extend(setup::agent_texts(project));
    problems.extend(setup::prettier(project)?);
    problems.extend(setup::ignored_store(project)?);
    let stats = stats::by_type(project, &all)?;
    Ok(Health { problems, stats })
}

/// A fault that is mended by hand still gets a command, with which to see that it is gone.
fn with_command(mut problem: Problem) -> Problem {
    if !problem.remedy.has_command() {
        let check = Command::memory("check");
        problem.remedy = remedy!["open the file, ", problem.remedy, ", and run ", check];
    }
    problem
}
