//! `inbox`.

use anyhow::Result;
use clap::Args;

use super::terminal::Ui;
use crate::ops::remember::inbox;
use crate::project::Project;
use crate::project::inbox::DraftState;

/// Go through the drafts that wait for approval
#[derive(Args)]
pub struct Inbox {}

impl Inbox {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        ui.page(&inbox::list(project, DraftState::Waiting)?)
    }
}
