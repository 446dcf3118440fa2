//! `consolidate` and `observe`.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use super::record::Commit;
use super::ui::Ui;
use crate::project::Project;
use crate::render::{Page, Report};
use crate::text::count;
use crate::upkeep::{self, Action, Audit, Observation, Proposal};

/// Propose merging duplicates and archiving what is outdated, and apply what you approve
#[derive(Args)]
pub struct Consolidate {
    /// Apply this proposal (repeatable)
    #[arg(long, value_name = "PROPOSAL", conflicts_with = "dry_run")]
    apply: Vec<String>,
    /// Apply every proposal that can be applied
    #[arg(short, long, conflicts_with = "dry_run")]
    yes: bool,
    /// Only list the proposals
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Consolidated {
    applied: Vec<Proposal>,
    /// Those that are left.
    proposals: Vec<Proposal>,
}

/// Run a check for an entry, and keep a receipt of it
#[derive(Args)]
pub struct Observe {
    /// The entry that the check speaks for
    entry: String,
    /// The files, folders or globs that the check depends on
    #[arg(long, value_name = "PATH", required = true, num_args = 1..)]
    scope: Vec<String>,
    /// What the result shows
    #[arg(short, long, value_name = "TEXT")]
    message: String,
    /// The finished task that it belongs to
    #[arg(long)]
    task: Option<String>,
    /// A receipt that this one replaces (repeatable)
    #[arg(long, value_name = "RECEIPT")]
    supersedes: Vec<String>,
    /// A receipt that this one disputes (repeatable)
    #[arg(long, value_name = "RECEIPT")]
    contradicts: Vec<String>,
    #[command(flatten)]
    commit: Commit,
    /// The check, which is run with no shell
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Consolidate {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let all = Audit::of(project)?.proposals(project)?;
        if let Some(unknown) = self.apply.iter().find(|id| !all.iter().any(|proposal| proposal.id == **id)) {
            return Err(upkeep::outdated(unknown));
        }
        let is_undecided = self.apply.is_empty() && !self.yes && !self.dry_run;
        let mut result = Consolidated { applied: Vec::new(), proposals: Vec::new() };
        for proposal in all {
            let is_approved = match proposal.action {
                _ if !self.apply.is_empty() => self.apply.contains(&proposal.id),
                Action::Contradiction => false,
                _ if is_undecided && ui.can_ask() => {
                    ui.confirm(&format!("{}Apply it?", Page::default().proposal(&proposal).plain()))?
                }
                _ => self.yes,
            };
            is_approved.then(|| proposal.apply(project)).transpose()?;
            if is_approved { &mut result.applied } else { &mut result.proposals }.push(proposal);
        }
        let is_waiting = is_undecided
            && !ui.can_ask()
            && result.proposals.iter().any(|proposal| proposal.action != Action::Contradiction);
        if is_waiting {
            ui.propose(&result, "approve one with --apply ID, or all with --yes")
        } else {
            ui.print(&result)
        }
    }
}

impl Report for Consolidated {
    fn render(&self, page: &mut Page) {
        self.proposals.iter().fold(&mut *page, |page, proposal| {
            page.proposal(proposal).line(format!("  {}", proposal.command()))
        });
        match (self.applied.len(), self.proposals.len()) {
            (0, 0) => page.note("Nothing to propose."),
            (0, _) => page,
            (applied, _) => page.gap().line(format!(
                "Applied {}. Nothing was deleted, and `git diff` shows it all.",
                count(applied, "proposal")
            )),
        };
    }
}

impl Observe {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let Observe { entry, scope, message: text, task, supersedes, contradicts, commit, command } = self;
        let observation = Observation { entry, scope, text, task, supersedes, contradicts, command };
        let (receipt, command) = (observation.prepare(project)?, &observation.command);
        let status = Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::null())
            .stdout(std::io::stderr())
            .status();
        let status = status.with_context(|| format!("cannot start {}", command[0]))?;
        if !status.success() {
            ui.note(format!("The check failed ({status}), and the receipt says so."));
        }
        ui.fail_if(!status.success());
        commit.report(project, ui, "Observe", &[Observation::record(project, receipt, status.code())?])
    }
}
