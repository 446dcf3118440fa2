//! `init`, `hooks` and `setup`.

use anyhow::Result;
use clap::{Args, Subcommand};
use serde::Serialize;

use super::ui::Ui;
use crate::entry::kind;
use crate::install::agents::{self, Host};
use crate::install::hooks;
use crate::project::Project;
use crate::record::{self, Changes};
use crate::render::{Page, Report};
use crate::store::{FOLDER, Scope};

/// Create the store, and offer to set up the rest
#[derive(Args)]
pub struct Init {
    /// Install the hooks and set up the agents that the project uses, and ask nothing
    #[arg(short, long)]
    yes: bool,
}

/// Git hooks that check entries and remind of handoffs
#[derive(Subcommand)]
pub enum Hooks {
    /// Install pre-commit, post-commit and pre-push, beside whatever is there
    Install {
        /// Let post-commit ask for the handoff on the terminal
        #[arg(long)]
        prompt: bool,
        /// Approve writing to a hooks folder that other repositories share
        #[arg(short, long)]
        yes: bool,
    },
    /// Remove them, and restore what was there
    Uninstall {
        /// Approve writing to a hooks folder that other repositories share
        #[arg(short, long)]
        yes: bool,
    },
    /// Show whether each would really run
    Status,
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

impl Init {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let created = record::init(project)?;
        if created && ui.can_ask() && !self.yes {
            let purpose = ui.ask("What is this project for? (Enter to skip)")?;
            let changes = Changes {
                title: Some(purpose.clone()),
                kind: Some(kind::CONTEXT.into()),
                pinned: Some(true),
                ..Changes::default()
            };
            (!purpose.is_empty()).then(|| record::remember(project, Scope::Project, &changes)).transpose()?;
        }
        if created && ui.can_ask() && !self.yes && project.config().plan.is_none() {
            let title = ui.ask("What is the first milestone? (Enter to skip)")?;
            (!title.is_empty())
                .then(|| crate::plan::add_milestone(project, &title, None, None))
                .transpose()?;
        }
        let mut suggestions = Vec::new();
        let mut offer =
            |command: &str, reason: &str, is_safe: bool| -> Result<bool> {
                let accepted = is_safe
                    && (self.yes || ui.confirm(&format!("Run `git memory {command}` to {reason}?"))?);
                suggestions.extend((!accepted).then(|| Suggestion {
                    command: format!("git memory {command}"),
                    reason: reason.to_owned(),
                }));
                Ok(accepted)
            };
        // What was private may become committed, and a clone can carry a brain, so --yes covers neither.
        let formats = crate::import::detect(project)?;
        if !formats.is_empty()
            && offer("import", &format!("bring in what was found ({})", formats.join(", ")), !self.yes)?
        {
            let mut import = crate::import::Import::plan(project, None, None, false)?;
            import.apply(project)?;
            ui.aside(&Page::of(&import));
        }
        if let Some(found) = crate::brain::status(project.repo.root()).ok().and_then(|status| status.detected)
            && offer("brain link", &format!("recall from the brain at {}", found.display()), !self.yes)?
        {
            crate::brain::link(&found, false)?;
        }
        let hooks = hooks::Hooks::of(&project.repo)?;
        let lacks_hooks = hooks.status().hooks.iter().any(|hook| !hook.runs);
        if lacks_hooks
            && offer(
                "hooks install",
                "check entries and get handoff reminders",
                hooks.shared_folder().is_none(),
            )?
        {
            ui.aside(&Page::of(&hooks.install(false)?));
        }
        let is_used = project.repo.root().join("AGENTS.md").exists()
            || Host::ALL.iter().any(|host| host.is_used(&project.repo));
        let setup = is_used
            .then(|| agents::Setup::plan(&project.repo, &[], false))
            .transpose()?
            .filter(|setup| !setup.edits.is_empty());
        if let Some(setup) = setup
            && offer("setup", "give coding agents the memory", true)?
        {
            setup.apply(&project.repo)?;
            ui.aside(&Page::of(&setup));
        }
        ui.print(&Initialized { path: FOLDER, created, suggestions })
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

impl Hooks {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let hooks = hooks::Hooks::of(&project.repo)?;
        let status = hooks.status();
        let approve = |yes: bool, would_change: bool| match hooks.shared_folder().filter(|_| would_change) {
            Some(folder) => {
                let text = format!(
                    "Git runs hooks from {}, which other repositories may share. This changes them all.",
                    folder.display()
                );
                ui.approve(yes, Page::default().line(text), "Go on?")
            }
            None => Ok(()),
        };
        let report = match self {
            Hooks::Install { prompt, yes } => approve(yes, status.hooks.iter().any(|hook| !hook.runs))
                .and_then(|()| hooks.install(prompt))?,
            Hooks::Uninstall { yes } => {
                approve(yes, status.hooks.iter().any(|hook| hook.runs)).and_then(|()| hooks.uninstall())?
            }
            Hooks::Status => status,
        };
        ui.print(&report)
    }
}

/// Give coding agents the memory: instructions, MCP, hooks, a skill and a subagent
#[derive(Args)]
pub struct Setup {
    /// With none, those whose files the project has
    #[arg(value_name = "HOST", value_parser = Host::ALL.map(Host::name))]
    hosts: Vec<String>,
    /// Take out what setup wrote, and nothing else
    #[arg(long)]
    remove: bool,
    /// Approve the changes without being asked
    #[arg(short, long)]
    yes: bool,
}

impl Setup {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let hosts: Vec<Host> = self.hosts.iter().filter_map(|name| Host::named(name)).collect();
        let (setup, mut proposal) =
            (agents::Setup::plan(&project.repo, &hosts, self.remove)?, Page::default());
        setup.edits.iter().fold(&mut proposal, |page, edit| page.heading(&edit.path).patch(&edit.diff));
        ui.approve(self.yes || setup.edits.is_empty(), &proposal, "Make these changes?")?;
        setup.apply(&project.repo)?;
        ui.print(&setup)
    }
}
