//! `consolidate`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::commit::{Commit, Committed};
use super::terminal::Ui;
use crate::base::text::count;
use crate::ops::commit::Subject;
use crate::ops::upkeep::{self, Proposal};
use crate::project::Project;
use crate::ui::text::{Page, Report};

/// Merge duplicates and archive outdated entries, if you approve
#[derive(Args)]
pub struct Consolidate {
    /// Apply this proposal (repeatable)
    #[arg(long, value_name = "PROPOSAL", conflicts_with = "dry_run")]
    apply: Vec<String>,
    /// Apply every proposal that can be applied
    #[arg(short, long, conflicts_with = "dry_run")]
    yes: bool,
    /// Only list the proposals
    #[arg(long, conflicts_with = "commit")]
    dry_run: bool,
    #[command(flatten)]
    commit: Commit,
}

#[derive(Default, Serialize)]
struct Consolidated {
    applied: Vec<Proposal>,
    /// Those that are left.
    proposals: Vec<Proposal>,
}

impl Consolidate {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let all = upkeep::proposals(project)?;
        for id in &self.apply {
            if !all.iter().any(|proposal| proposal.id == *id) {
                return Err(upkeep::outdated(id));
            }
        }
        let is_undecided = self.apply.is_empty() && !self.yes && !self.dry_run;
        if is_undecided && ui.can_ask() {
            let result = ask_one_by_one(project, ui, all)?;
            return self.finish(project, ui, result);
        }
        let (applied, proposals): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|proposal| self.approves(proposal));
        upkeep::apply(project, &applied)?;
        let result = Consolidated { applied, proposals };
        if is_undecided && result.proposals.iter().any(can_be_applied) {
            ui.propose(&result, "approve one with --apply ID, or all with --yes")
        } else {
            self.finish(project, ui, result)
        }
    }

    fn finish(&self, project: &Project, ui: &mut Ui, mut result: Consolidated) -> Result<()> {
        let views = Vec::from_iter(result.applied.iter_mut().flat_map(|it| &mut it.entries));
        let subject = match views.len() {
            0 => Subject::update(),
            entries => Subject::new(format!("Consolidate {}", count(entries, "entry"))),
        };
        let commit = self.commit.run(project, ui, &subject, views)?;
        ui.print(&Committed::new(result, commit))
    }

    fn approves(&self, proposal: &Proposal) -> bool {
        if self.apply.is_empty() {
            self.yes && can_be_applied(proposal)
        } else {
            self.apply.contains(&proposal.id)
        }
    }
}

fn can_be_applied(proposal: &Proposal) -> bool {
    proposal.action.can_be_applied()
}

/// Each is applied as soon as it is approved, so that leaving early loses no answer.
fn ask_one_by_one(project: &Project, ui: &Ui, all: Vec<Proposal>) -> Result<Consolidated> {
    let mut result = Consolidated::default();
    for proposal in all {
        let shown = Page::default().proposal(&proposal).plain();
        if can_be_applied(&proposal) && ui.confirm(&format!("{shown}Apply it?"))? {
            upkeep::apply(project, std::slice::from_ref(&proposal))?;
            result.applied.push(proposal);
        } else {
            result.proposals.push(proposal);
        }
    }
    Ok(result)
}

impl Report for Consolidated {
    fn render(&self, page: &mut Page) {
        if !self.applied.is_empty() {
            let applied = count(self.applied.len(), "proposal");
            page.heading(format!("Applied {applied}, and deleted no entry"));
            for proposal in &self.applied {
                page.applied_proposal(proposal);
            }
            if !self.proposals.is_empty() {
                page.heading("Not applied");
            }
        } else if self.proposals.is_empty() {
            page.note("Nothing to merge or archive.");
        }
        for proposal in &self.proposals {
            page.proposal(proposal);
            page.line(format!("  {}", proposal.settled_by()));
        }
    }
}
