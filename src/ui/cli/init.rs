//! `init`.

use anyhow::Result;
use clap::Args;

use super::terminal::Ui;
use crate::index::meaning::install;
use crate::model::Kind;
use crate::ops::import::{self, Import};
use crate::ops::remember::{self, Changes};
use crate::ops::setup::hooks;
use crate::ops::setup::init::{self, Approval, Step, Suggestion};
use crate::ops::{brain, plan};
use crate::project::Project;
use crate::project::hooks::Hooks;
use crate::store::Scope;
use crate::ui::text::Page;

/// Create the store, and offer to set up the rest
#[derive(Args)]
pub struct Init {
    /// Install the hooks and set up the agents that the project uses, and ask nothing
    #[arg(short, long)]
    yes: bool,
}

/// The further steps: each is taken, or left as a suggestion.
struct Offers<'a> {
    project: &'a Project,
    ui: &'a Ui,
    yes: bool,
    declined: Vec<Suggestion>,
}

impl Init {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let mut initialized = init::create_store(project)?;
        if initialized.created && ui.can_ask() && !self.yes {
            ask_for_first_entries(project, ui)?;
        }
        let mut offers = Offers {
            project,
            ui,
            yes: self.yes,
            declined: Vec::new(),
        };
        offers.import()?;
        offers.brain()?;
        offers.hooks()?;
        offers.agents()?;
        offers.model()?;
        initialized.suggestions = offers.declined;
        ui.print(&initialized)
    }
}

fn ask_for_first_entries(project: &Project, ui: &Ui) -> Result<()> {
    let purpose = ui.ask("What is this project for? (Enter to skip)")?;
    if !purpose.is_empty() {
        let changes = Changes {
            title: Some(purpose),
            kind: Some(Kind::Context.to_string()),
            pinned: Some(true),
            ..Changes::default()
        };
        remember::remember(project, Scope::Project, &changes)?;
    }
    if project.config().plan.is_none() {
        let title = ui.ask("What is the first milestone? (Enter to skip)")?;
        if !title.is_empty() {
            plan::add_milestone(project, &title, None, None)?;
        }
    }
    Ok(())
}

impl Offers<'_> {
    fn import(&mut self) -> Result<()> {
        let formats = import::detect(self.project)?;
        if !formats.is_empty() && self.offer(&Step::Import { formats })? {
            let mut import = Import::plan(self.project, &import::Request::default())?;
            import.apply(self.project)?;
            self.ui.aside(&Page::of(&import));
        }
        Ok(())
    }

    fn brain(&mut self) -> Result<()> {
        let project = self.project;
        let status = brain::status(&project.settings, project.repo.root());
        if let Some(status) = project.or_unknown("whether there is a brain to link", status)
            && let Some(folder) = status.detected
        {
            let step = Step::LinkBrain {
                folder: folder.clone(),
            };
            if self.offer(&step)? {
                brain::link(&folder, false)?;
            }
        }
        Ok(())
    }

    fn hooks(&mut self) -> Result<()> {
        let present = Hooks::of(self.project)?;
        if let Some(step) = init::missing_hooks(&present)
            && self.offer(&step)?
        {
            let report = hooks::install(&present, &hooks::Options::default())?;
            self.ui.aside(&Page::of(&report));
        }
        Ok(())
    }

    fn agents(&mut self) -> Result<()> {
        if let Some(setup) = init::missing_agent_setup(&self.project.repo)?
            && self.offer(&Step::SetUpAgents)?
        {
            setup.apply(&self.project.repo)?;
            self.ui.aside(&Page::of(&setup));
        }
        Ok(())
    }

    /// All else is set up by now, so a download that fails does not make `init` fail.
    fn model(&mut self) -> Result<()> {
        let (settings, step) = (&self.project.settings, Step::InstallModel);
        let current =
            (self.project).or_unknown("whether there is a model", install::current(settings));
        if !matches!(current, Some(None)) || !self.offer(&step)? {
            return Ok(());
        }
        let progress = self.ui.progress("Downloading", "{bytes}/{total_bytes}");
        match install::install(settings, None, progress) {
            Ok(status) => self.ui.aside(&Page::of(&status)),
            Err(error) => {
                self.ui.show_failure(&error);
                self.declined.push(step.suggestion());
            }
        }
        Ok(())
    }

    /// Returns whether to take the step. With `--yes` nothing is asked.
    fn offer(&mut self, step: &Step) -> Result<bool> {
        let suggestion = step.suggestion();
        let is_accepted = match step.approval() {
            Approval::OwnCommand => false,
            Approval::Personal if self.yes => false,
            Approval::Blanket if self.yes => true,
            Approval::Personal | Approval::Blanket => {
                let Suggestion { command, reason } = &suggestion;
                self.ui.confirm(&format!("Run `{command}` to {reason}?"))?
            }
        };
        if !is_accepted {
            self.declined.push(suggestion);
        }
        Ok(is_accepted)
    }
}
