//! `init`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::terminal::Ui;
use crate::model::Kind;
use crate::ops::import::{self, Import};
use crate::ops::remember::{self, Changes};
use crate::ops::setup::hosts::Host;
use crate::ops::setup::{agents, hooks};
use crate::ops::{brain, plan};
use crate::project::Project;
use crate::store::{FOLDER, Scope};
use crate::ui::text::{Page, Report};

/// Create the store, and offer to set up the rest
#[derive(Args)]
pub struct Init {
    /// Install the hooks and set up the agents that the project uses, and ask nothing
    #[arg(short, long)]
    yes: bool,
}

#[derive(Serialize)]
struct Initialized {
    path: &'static str,
    created: bool,
    /// The commands that would do what was offered and not done.
    suggestions: Vec<Suggestion>,
}

#[derive(Serialize)]
struct Suggestion {
    command: String,
    reason: String,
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
        let created = remember::init(project)?;
        if created && ui.can_ask() && !self.yes {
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
        let suggestions = offers.declined;
        ui.print(&Initialized {
            path: FOLDER,
            created,
            suggestions,
        })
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
    /// Private notes may become committed ones, so `--yes` does not cover this.
    fn import(&mut self) -> Result<()> {
        let formats = import::detect(self.project)?.join(", ");
        if !formats.is_empty()
            && self.offer(
                "import",
                &format!("bring in what was found ({formats})"),
                !self.yes,
            )?
        {
            let mut import = Import::plan(self.project, &import::Request::default())?;
            import.apply(self.project)?;
            self.ui.aside(&Page::of(&import));
        }
        Ok(())
    }

    /// A clone can carry a brain, so `--yes` does not cover this.
    fn brain(&mut self) -> Result<()> {
        if let Some(found) = brain::status(&self.project.settings, self.project.repo.root())
            .ok()
            .and_then(|status| status.detected)
            && self.offer(
                "brain link",
                &format!("recall from the brain at {}", found.display()),
                !self.yes,
            )?
        {
            brain::link(&found, false)?;
        }
        Ok(())
    }

    fn hooks(&mut self) -> Result<()> {
        let hooks = hooks::Hooks::of(self.project)?;
        let is_own_folder = hooks.shared_folder().is_none();
        if hooks.status().hooks.iter().any(|hook| hook.via.is_none())
            && self.offer(
                "hooks install",
                "check entries and get handoff reminders",
                is_own_folder,
            )?
        {
            self.ui.aside(&Page::of(&hooks.install(false)?));
        }
        Ok(())
    }

    fn agents(&mut self) -> Result<()> {
        let repo = &self.project.repo;
        if !repo.root().join("AGENTS.md").exists()
            && !Host::ALL.iter().any(|host| host.is_used(repo))
        {
            return Ok(());
        }
        let setup = agents::Setup::plan(repo, &[], false)?;
        if !setup.edits.is_empty() && self.offer("setup", "give coding agents the memory", true)? {
            setup.apply(repo)?;
            self.ui.aside(&Page::of(&setup));
        }
        Ok(())
    }

    /// Returns whether to take the step. One that `init` may not take is only suggested.
    fn offer(&mut self, command: &str, reason: &str, may_take: bool) -> Result<bool> {
        let command = format!("git memory {command}");
        let accepted =
            may_take && (self.yes || self.ui.confirm(&format!("Run `{command}` to {reason}?"))?);
        if !accepted {
            self.declined.push(Suggestion {
                command,
                reason: reason.to_owned(),
            });
        }
        Ok(accepted)
    }
}

impl Report for Initialized {
    fn render(&self, page: &mut Page) {
        page.line(if self.created {
            format!("Created {FOLDER}/. Commit it like any other folder.")
        } else {
            format!("{FOLDER}/ is already there.")
        });
        for suggestion in &self.suggestions {
            page.note(format!("To {}: {}", suggestion.reason, suggestion.command));
        }
    }
}
