//! The project's plan. Its rules are in `model::plan`.

mod view;

use anyhow::Result;

use crate::index::Filter;
use crate::model::task::Claim;
use crate::model::{self, Entry, Kind};
use crate::project::Project;
use crate::store::{Scope, Stored};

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
                let claim = Claim {
                    status: task.status,
                    by: task.owner.as_ref().unwrap_or(&work.author).clone(),
                    place: work.place.clone(),
                };
                plan.add_claim(&task.id, claim);
            }
        }
        Ok(plan)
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
