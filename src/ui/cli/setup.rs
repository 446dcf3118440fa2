//! `hooks` and `setup`.

use anyhow::Result;
use clap::{Args, Subcommand};

use super::terminal::Ui;
use crate::ops::setup::agents;
use crate::ops::setup::hooks;
use crate::ops::setup::hosts::Host;
use crate::project::Project;
use crate::ui::text::Page;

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

impl Hooks {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let hooks = hooks::Hooks::of(project)?;
        let status = hooks.status();
        let approve = |yes: bool, would_change: bool| match hooks
            .shared_folder()
            .filter(|_| would_change)
        {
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
            Hooks::Install { prompt, yes } => approve(
                yes,
                status.hooks.iter().any(|hook| !hook.runs) || !status.warnings.is_empty(),
            )
            .and_then(|()| hooks.install(prompt))?,
            Hooks::Uninstall { yes } => {
                approve(yes, status.hooks.iter().any(|hook| hook.via.is_some()))
                    .and_then(|()| hooks.uninstall())?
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
        let hosts: Vec<Host> = self
            .hosts
            .iter()
            .filter_map(|name| Host::named(name))
            .collect();
        let setup = agents::Setup::plan(&project.repo, &hosts, self.remove)?;
        let mut proposal = Page::default();
        for edit in &setup.edits {
            proposal.heading(&edit.path).patch(&edit.diff);
        }
        ui.approve(
            self.yes || setup.edits.is_empty(),
            &proposal,
            "Make these changes?",
        )?;
        setup.apply(&project.repo)?;
        ui.print(&setup)
    }
}
