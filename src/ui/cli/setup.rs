//! `hooks` and `setup`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clap::{Args, Subcommand};

use super::terminal::Ui;
use crate::base::error::Code;
use crate::base::feature::Feature;
use crate::base::remedy::{Command, remedy};
use crate::ops::setup::hosts::Host;
use crate::ops::setup::{agents, hooks};
use crate::project::{self, Project};
use crate::ui::text::Page;

/// Manage the git hooks that check entries and ask for handoffs
#[derive(Subcommand)]
pub enum Hooks {
    /// Add pre-commit, post-commit and pre-push hooks beside your own
    Install {
        /// Let post-commit ask for the handoff on the terminal
        #[arg(long)]
        prompt: bool,
        /// Approve writing to a hooks folder that other repositories share
        #[arg(short, long)]
        yes: bool,
    },
    /// Remove git-memory's hooks, and restore what was there before
    Uninstall {
        /// Approve writing to a hooks folder that other repositories share
        #[arg(short, long)]
        yes: bool,
    },
    /// Show whether git would run each of the hooks
    Status,
}

impl Hooks {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let present = project::hooks::Hooks::of(project)?;
        let before = hooks::status(&present);
        let report = match self {
            Hooks::Install { prompt, yes } => {
                if let Some(folder) = present.shared_folder()
                    && before.needs_installing()
                {
                    ui.approve(yes, &warning_of_shared(folder), "Go on?")?;
                }
                hooks::install(&present, &hooks::Options { prompt })?
            }
            Hooks::Uninstall { yes } => {
                if let Some(folder) = present.shared_folder()
                    && before.is_any_installed()
                {
                    ui.approve(yes, &warning_of_shared(folder), "Go on?")?;
                }
                hooks::uninstall(&present)?
            }
            Hooks::Status => before,
        };
        ui.print(&report)
    }
}

/// The command that a person meant who typed `hook` and then these arguments. Any other word may be
/// the name of a later version's hook, which must pass in silence.
pub fn meant_for_hooks(args: &[OsString]) -> Option<Command> {
    let meant = match args.first().map_or(Some("install"), |word| word.to_str())? {
        "install" => "hooks install",
        "uninstall" => "hooks uninstall",
        "status" => "hooks status",
        "help" | "--help" | "-h" => "help hooks",
        _ => return None,
    };
    Some(Command::memory(meant))
}

/// Returns the exit status.
pub fn refuse_hook(meant: Command, args: &[OsString]) -> u8 {
    let ui = Ui::new(args.iter().any(|arg| arg == "--json"));
    ui.finish(Err(Code::Usage.because(
        "`hook` is what the installed hooks call, and the command that manages them is `hooks`",
        remedy!["run ", meant],
    )))
}

fn warning_of_shared(folder: &Path) -> Page {
    let mut page = Page::default();
    page.line(format!(
        "Git runs hooks from {}, which other repositories may share. This changes them all.",
        folder.display()
    ));
    page
}

/// Set up coding agents to read and write the memory
#[derive(Args)]
pub struct Setup {
    /// The agents to set up; by default, those whose files the project has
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
        let setup = if self.remove {
            agents::Setup::plan_removal(&project.repo, &hosts)?
        } else {
            agents::Setup::plan(&project.repo, &hosts)?
        };
        if !setup.edits.is_empty() {
            let mut proposal = Page::default();
            for edit in &setup.edits {
                proposal.heading(&edit.path).patch(&edit.diff);
            }
            ui.approve(self.yes, &proposal, "Make these changes?")?;
        }
        setup.apply(&project.repo)?;
        if !self.remove && !Feature::Mcp.is_built() {
            ui.note(
                "This git-memory was built without the MCP server, so your agents will report that \
                 it does not start. The settings still serve teammates who have it.",
            );
        }
        ui.print(&setup)
    }
}
