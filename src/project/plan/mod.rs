//! The project's plan. Its rules are in `model::plan`.

mod view;

use anyhow::Result;

use crate::index::Filter;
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
