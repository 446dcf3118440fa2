//! What a project already has for rules, decisions and planning, and what is out of date there. It
//! writes nothing. A part that fails is `None`, with a warning, and stops no other.

mod documents;
mod planning;

use serde::Serialize;

use crate::doubt::references::DeadReference;
use crate::project::Project;
use crate::project::about::About;

pub use documents::RecordFolder;
pub use planning::{Outdated, PlanKind, PlanPlace, has_own_plan, plan_places};

#[derive(Serialize)]
pub struct Survey {
    pub project: About,
    /// The instruction files.
    pub rules: Option<Vec<String>>,
    pub decisions: Option<Vec<RecordFolder>>,
    pub planning: Option<Vec<PlanPlace>>,
    /// The formats of other tools' memory that are only read once they are imported.
    pub importable: Option<Vec<&'static str>>,
    /// The plans that show signs of age.
    pub outdated: Option<Vec<Outdated>>,
    /// What the instruction files cite and the code has lost.
    pub references: Option<Vec<DeadReference>>,
}

/// Whether a format of `import` is of no use to import, since it is read where it lies.
pub fn is_read_in_place(format: &str) -> bool {
    format == "adr"
}

/// `formats` are those that `import` finds.
pub fn survey(project: &Project, formats: Option<Vec<&'static str>>) -> Survey {
    let mut importable = formats;
    if let Some(formats) = &mut importable {
        formats.retain(|format| !is_read_in_place(format));
    }
    let planning = project.or_unknown("where the plan is kept", plan_places(project));
    let outdated = planning.as_ref().and_then(|places| {
        let outdated = planning::outdated_plans(project, places);
        project.or_unknown("whether the plan is out of date", outdated)
    });
    Survey {
        project: project.about(),
        rules: project.or_unknown("which rules there are", documents::rules(project)),
        decisions: project.or_unknown("which decisions there are", documents::decisions(project)),
        planning,
        importable,
        outdated,
        references: project.or_unknown("which references are dead", project.dead_references()),
    }
}
