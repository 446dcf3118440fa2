//! `consolidate`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::terminal::Ui;
use crate::base::text::count;
use crate::ops::upkeep::{self, Action, Audit, Proposal};
use crate::project::Project;
use crate::ui::text::{Page, Report};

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

impl Consolidate {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let all = Audit::of(project)?.proposals(project)?;
        if let Some(unknown) = self
            .apply
            .iter()
            .find(|id| !all.iter().any(|proposal| proposal.id == **id))
        {
            return Err(upkeep::outdated(unknown));
        }
        let is_undecided = self.apply.is_empty() && !self.yes && !self.dry_run;
        let mut result = Consolidated {
            applied: Vec::new(),
            proposals: Vec::new(),
        };
        for proposal in all {
            let is_approved = match proposal.action {
                _ if !self.apply.is_empty() => self.apply.contains(&proposal.id),
                Action::Contradiction => false,
                _ if is_undecided && ui.can_ask() => ui.confirm(&format!(
                    "{}Apply it?",
                    Page::default().proposal(&proposal).plain()
                ))?,
                _ => self.yes,
            };
            if is_approved {
                proposal.apply(project)?;
            }
            if is_approved {
                &mut result.applied
            } else {
                &mut result.proposals
            }
            .push(proposal);
        }
        let is_waiting = is_undecided
            && !ui.can_ask()
            && result
                .proposals
                .iter()
                .any(|proposal| proposal.action != Action::Contradiction);
        if is_waiting {
            ui.propose(&result, "approve one with --apply ID, or all with --yes")
        } else {
            ui.print(&result)
        }
    }
}

impl Report for Consolidated {
    fn render(&self, page: &mut Page) {
        for proposal in &self.proposals {
            page.proposal(proposal)
                .line(format!("  {}", proposal.command()));
        }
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
