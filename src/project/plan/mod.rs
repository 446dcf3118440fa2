//! The project's plan. Its rules are in `model::plan`.

mod view;

use anyhow::Result;

use crate::base::remedy::{Command, remedy};
use crate::base::text::count;
use crate::index::Filter;
use crate::model::task::Claim;
use crate::model::{self, Entry, Kind, Problem, ProblemCode};
use crate::project::{Project, Standing};
use crate::store::{FOLDER, Scope, Stored};

pub use view::{MilestoneView, TaskView};

pub type Plan = model::plan::Plan<Stored>;

impl AsRef<Entry> for Stored {
    fn as_ref(&self) -> &Entry {
        &self.entry
    }
}

impl Plan {
    /// With what has become of its open tasks on other branches.
    pub fn across_branches(project: &Project) -> Result<Plan> {
        let mut plan = Plan::load(project)?;
        if plan.open_tasks() == 0 {
            return Ok(plan);
        }
        for work in project.elsewhere().all() {
            for task in &work.notes.tasks {
                plan.add_claim(&task.id, || Claim {
                    status: task.status,
                    by: task.owner.as_ref().unwrap_or(&work.author).clone(),
                    takeovers: task.takeovers,
                    place: work.place(),
                });
            }
        }
        let started_here = plan
            .under_way()
            .filter(|task| project.standing(task) != Standing::Merged);
        plan.started_here = started_here.map(|task| task.entry.id.clone()).collect();
        Ok(plan)
    }

    /// For a command that calls a task free, though this clone may lack the branch that has it.
    pub fn warn_of_unseen_work(&self, project: &Project) {
        if self.open_tasks() > 0
            && let unseen @ 1.. = project.elsewhere().unseen()
        {
            let branches = count(unseen, "branch");
            let message = format!(
                "cannot tell which tasks are taken on {branches}, since this clone has only part of the history"
            );
            let fetch = if project.repo.is_partial() {
                "fetch --refetch --no-filter"
            } else {
                "fetch --unshallow"
            };
            let remedy = remedy![Command::git(fetch), " brings the rest"];
            project
                .report(Problem::warning(ProblemCode::CannotTell, 1, message, remedy).at(FOLDER));
        }
    }

    /// As this branch alone has it.
    pub fn load(project: &Project) -> Result<Plan> {
        let milestones = load_all(project, Kind::Milestone)?;
        Ok(Plan::new(milestones, load_all(project, Kind::Task)?))
    }
}

fn load_all(project: &Project, kind: Kind) -> Result<Vec<Stored>> {
    let filter = Filter {
        all: true,
        scopes: vec![Scope::Project],
        ..Filter::kind(kind)
    };
    Ok(project.load_all(&project.index().list(&filter)?))
}
