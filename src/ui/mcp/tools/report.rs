//! The one tool for looking after the memory. It only reads: the remedies are other tools' work, or
//! a person's.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::error::Code;
use crate::ops::remember::inbox;
use crate::ops::upkeep::{self, StaleRequest};
use crate::project::Project;
use crate::project::inbox::DraftState;
use crate::ui::mcp::outcome::Outcome;
use crate::ui::mcp::tool::{Call, Effect};
use crate::ui::text::{Page, Report as _};

/// What needs attention: stale entries, the health check, proposals to consolidate or promote, or
/// the drafts in the inbox.
#[derive(Deserialize, JsonSchema)]
pub struct Report {
    report: Which,
    /// One stale entry with its diff, or one draft
    entry: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Which {
    Stale,
    Health,
    Proposals,
    Inbox,
}

impl Call for Report {
    const NAME: &str = "memory_report";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        if self.entry.is_some() && !matches!(self.report, Which::Stale | Which::Inbox) {
            let message = "only the reports `stale` and `inbox` take `entry`";
            return Err(Code::Usage.because(message, "leave it out"));
        }
        match self.report {
            Which::Stale => {
                let request = StaleRequest {
                    patch: self.entry.is_some(),
                    ..StaleRequest::naming(project, self.entry.as_slice())?
                };
                upkeep::stale(project, request)?.render(page);
            }
            Which::Health => upkeep::doctor(project)?.render(page),
            Which::Proposals => return proposals(project, page),
            Which::Inbox => return drafts(project, self.entry.as_deref(), page),
        }
        Ok(Outcome::Read)
    }
}

fn proposals(project: &Project, page: &mut Page) -> Result<Outcome> {
    let proposals = upkeep::proposals(project)?;
    if proposals.is_empty() {
        page.note("Nothing to merge or archive.");
        return Ok(Outcome::Read);
    }
    for proposal in &proposals {
        // It stays a command for the shell even where a tool could do it.
        let command = proposal.settled_by();
        page.proposal(proposal);
        page.line(format!("  A person who agrees runs: {command}"));
    }
    Ok(Outcome::Proposed)
}

fn drafts(project: &Project, name: Option<&str>, page: &mut Page) -> Result<Outcome> {
    let state = DraftState::Waiting;
    let listing = match name {
        Some(name) => {
            let file = project.inbox().find(state, name)?;
            inbox::in_full(project, state, &project.inbox().load_all(vec![file]))?
        }
        None => inbox::list(project, state)?,
    };
    listing.render(page);
    Ok(if listing.drafts.is_empty() {
        Outcome::Read
    } else {
        Outcome::Waiting
    })
}
