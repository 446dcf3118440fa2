//! The drafts, as a person needs to see them to decide.

use anyhow::Result;
use serde::Serialize;

use crate::base::error::{Code, Failure};
use crate::model::{Problem, Relation};
use crate::ops::remember::similar::similar;
use crate::project::inbox::{Damaged, Draft, DraftState, Drafts};
use crate::project::{Project, View};

#[derive(Serialize)]
pub struct Listing {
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
    /// It takes a search, so only a draft that is shown in full has it.
    #[serde(flatten)]
    pub surroundings: Option<Surroundings>,
}

/// The entries that bear on a draft.
#[derive(Serialize)]
pub struct Surroundings {
    pub similar: Vec<View>,
    /// Those that it links to, as far as they are here.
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

/// Oldest first.
pub fn list(project: &Project, state: DraftState) -> Result<Listing> {
    Ok(Listing::of(project, state, &project.inbox().drafts(state)?))
}

pub fn in_full(project: &Project, state: DraftState, drafts: &Drafts) -> Result<Listing> {
    let mut listing = Listing::of(project, state, drafts);
    for (view, draft) in listing.drafts.iter_mut().zip(&drafts.readable) {
        view.surroundings = Some(Surroundings::of(project, draft, view)?);
    }
    Ok(listing)
}

impl Listing {
    pub(super) fn of(project: &Project, state: DraftState, drafts: &Drafts) -> Listing {
        let view = |draft| DraftView::of(project, draft);
        Listing {
            drafts: drafts.readable.iter().map(view).collect(),
            damaged: drafts.damaged.iter().map(DamagedView::of).collect(),
            state,
        }
    }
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
            surroundings: None,
        }
    }

    pub fn in_full(project: &Project, draft: &Draft) -> Result<DraftView> {
        let mut view = DraftView::of(project, draft);
        view.surroundings = Some(Surroundings::of(project, draft, &view)?);
        Ok(view)
    }
}

impl Surroundings {
    fn of(project: &Project, draft: &Draft, view: &DraftView) -> Result<Surroundings> {
        let mut linked = Vec::new();
        for id in view.supersedes.iter().chain(&view.related) {
            match project.find_with_documents(id) {
                Ok(target) => linked.push(project.view(&target)),
                // The link is then shown as one that leads nowhere.
                Err(error) if Failure::of(&error).code == Code::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        let mut similar = similar(project, draft.entry())?;
        similar.retain(|other| !view.supersedes.iter().any(|id| other.entry.id == **id));
        Ok(Surroundings {
            similar: similar.iter().map(|other| project.view(other)).collect(),
            linked,
        })
    }
}

impl DamagedView {
    pub fn of(damaged: &Damaged) -> DamagedView {
        DamagedView {
            id: damaged.file.id(),
            path: damaged.file.path.clone(),
            problem: damaged.problem.clone(),
        }
    }
}
