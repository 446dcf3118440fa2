//! The drafts, as a person needs to see them to decide.

use anyhow::Result;
use serde::Serialize;

use crate::model::{Problem, Relation};
use crate::project::inbox::{Damaged, Draft, DraftState, Drafts};
use crate::project::{Project, View};

#[derive(Serialize)]
pub struct Listing {
    /// Oldest first.
    pub drafts: Vec<DraftView>,
    pub damaged: Vec<DamagedView>,
    #[serde(skip)]
    pub state: DraftState,
}

#[derive(Serialize)]
pub struct DraftView {
    /// With its text. Its `store` is the one that it is meant for.
    #[serde(flatten)]
    pub entry: View,
    pub draft: DraftState,
    /// The ids of the entries that accepting it would retire.
    pub supersedes: Vec<String>,
    pub related: Vec<String>,
    /// Only drafts that are shown in full have them looked up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similar: Option<Vec<View>>,
    /// The entries behind `supersedes` and `related` that are still there, likewise.
    #[serde(skip)]
    pub linked: Vec<View>,
}

#[derive(Serialize)]
pub struct DamagedView {
    /// What to call it on the command line.
    pub id: String,
    pub path: String,
    pub problem: Problem,
}

pub fn list(project: &Project, state: DraftState) -> Result<Listing> {
    let Drafts { readable, damaged } = project.inbox().drafts(state)?;
    let view = |draft| DraftView::of(project, draft);
    Ok(Listing {
        drafts: readable.iter().map(view).collect(),
        damaged: damaged.iter().map(DamagedView::of).collect(),
        state,
    })
}

impl DraftView {
    pub fn of(project: &Project, draft: &Draft) -> DraftView {
        let ids = |relation| draft.entry().linked(relation).map(str::to_owned).collect();
        DraftView {
            entry: View {
                body: Some(draft.entry().body.clone()),
                ..draft.view(project)
            },
            draft: draft.file.state,
            supersedes: ids(Relation::Supersedes),
            related: ids(Relation::Related),
            similar: None,
            linked: Vec::new(),
        }
    }
}

impl DamagedView {
    pub fn of(damaged: &Damaged) -> DamagedView {
        DamagedView {
            id: damaged.file.id().to_owned(),
            path: damaged.file.path.clone(),
            problem: damaged.problem.clone(),
        }
    }
}
