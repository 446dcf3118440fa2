//! What all tools share: how one is listed, and how a call gets from its arguments to its answer.

use anyhow::Result;
use rmcp::model::ToolAnnotations;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::arguments;
use super::outcome::Outcome;
use super::schema::Schema;
use super::wording::{self, for_agent};
use super::worktree::{CWD, Worktree};
use crate::base::error::Code;
use crate::base::text::printable;
use crate::ops::setup::hosts::Host;
use crate::project::Project;
use crate::ui::text::Page;
use crate::ui::text::context::quoted;

/// Under what hosts take before they warn or cut.
const MAX_BYTES: usize = 30_000;

/// The arguments of one tool. Its schema and its description are derived from the type.
pub trait Call: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const EFFECT: Effect;
    /// Every tool takes `cwd`. To save context, one that hardly needs it does not list it.
    const LISTS_CWD: bool = true;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome>;

    /// For a tool whose answer depends on what the host has loaded by itself.
    fn run_for(self, _host: Option<Host>, project: &Project, page: &mut Page) -> Result<Outcome> {
        self.run(project, page)
    }
}

/// The most that a tool may do. By this, hosts decide whether to ask the user first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    RebuildsCaches,
    /// It writes, and all that was written before is kept.
    Adds,
    /// It may replace a text, or retire an entry.
    Replaces,
}

type Values = Map<String, Value>;

pub struct Tool {
    /// What `tools/list` says of it.
    pub listing: rmcp::model::Tool,
    run: fn(Values, Option<Host>, &Project, &mut Page) -> Result<Outcome>,
}

impl Tool {
    pub fn of<C: Call>() -> Tool {
        let mut schema = Schema::of::<C>();
        if C::LISTS_CWD {
            schema.add_text(CWD, "Your worktree, if you moved");
        }
        let mut hints = ToolAnnotations::new()
            .read_only(C::EFFECT == Effect::Reads)
            .open_world(false);
        // The protocol gives this hint a meaning only for a tool that writes.
        if C::EFFECT != Effect::Reads {
            hints = hints.destructive(C::EFFECT == Effect::Replaces);
        }
        let listing = rmcp::model::Tool::new(C::NAME, schema.description.clone(), schema.json());
        Tool {
            listing: listing.annotate(hints),
            run: run::<C>,
        }
    }

    pub fn name(&self) -> &str {
        &self.listing.name
    }

    /// Each call opens the project afresh, so it sees edits and branch switches at once.
    pub fn call(&self, given: Values, host: Option<Host>) -> Result<String> {
        let mut arguments = arguments::fit(&self.listing, given)?;
        let worktree = Worktree::of_call(&mut arguments.values)?;
        let project = &worktree.project;
        project.keep_out_of_the_brain();
        log::debug!("{} in {}", self.name(), project.repo.root().display());

        let mut page = Page::worded(for_agent);
        let outcome = (self.run)(arguments.values, host, project, &mut page)?;
        for name in arguments.ignored {
            let tool = self.name();
            page.note(format!(
                "warning: {tool} has no argument `{name}`, so it was ignored"
            ));
        }
        let text = format!(
            "{}{}\n{}",
            page.plain(),
            page.notes().join("\n"),
            wording::warnings(&project.problems())
        );
        let answer = quoted(&text, MAX_BYTES);

        let which_worktree = if outcome.is_write() {
            worktree.note_after_write()
        } else {
            worktree.note()
        };
        // These are the server's own words, so they stand outside the quoted data.
        let mut said = String::new();
        for note in which_worktree.into_iter().chain(outcome.note()) {
            said += &format!("{}\n", printable(&note));
        }
        Ok(said + &answer)
    }
}

fn run<C: Call>(
    values: Values,
    host: Option<Host>,
    project: &Project,
    page: &mut Page,
) -> Result<Outcome> {
    let call: C = serde_json::from_value(values.into())
        .map_err(|error| Code::Usage.because(error.to_string(), "see the tool's input schema"))?;
    call.run_for(host, project, page)
}
