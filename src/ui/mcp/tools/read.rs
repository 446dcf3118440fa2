//! The tools that change no entry.

use std::time::{Duration, Instant};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::index::{Filter, Snippet};
use crate::ops::recall::{self, Detail};
use crate::ops::setup::hosts::Host;
use crate::project::{Project, View};
use crate::store::Scope;
use crate::ui::in_context::{InContext, Moment};
use crate::ui::mcp::outcome::Outcome;
use crate::ui::mcp::tool::{Call, Effect};
use crate::ui::mcp::wording::for_agent;
use crate::ui::text::brief::{self, DEFAULT_BUDGET};
use crate::ui::text::{Page, Report};

const MAX_LIMIT: usize = 50;
/// Hosts give up on a call after about a minute.
const SYNC_TIME: Duration = Duration::from_secs(20);

/// Where the work stands: the last handoff, commits since, the next task, and entries to keep in
/// mind. Call it first in a session, unless a brief is in context.
#[derive(Deserialize, JsonSchema)]
pub struct Brief {
    /// Another branch
    branch: Option<String>,
}

impl Call for Brief {
    const NAME: &str = "memory_brief";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        let scale = brief::scale_for(DEFAULT_BUDGET);
        let facts = match self.branch.as_deref().filter(|branch| !branch.is_empty()) {
            Some(branch) => recall::brief_of_branch(project, branch, scale)?,
            None => recall::brief(project, scale)?,
        };
        brief::word(facts, DEFAULT_BUDGET, for_agent).render(page);
        Ok(Outcome::Read)
    }
}

/// Search the project's decisions, lessons, docs and commit messages. Use it before a design choice or
/// debugging. An empty answer means that nothing is recorded.
#[derive(Deserialize, JsonSchema)]
pub struct Recall {
    /// A question or some words. Leave it out for what bears on the changed files
    #[serde(default)]
    query: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Only what is anchored to this file or folder
    path: Option<String>,
    /// 8 by default
    limit: Option<usize>,
    /// Retired entries too
    #[serde(default)]
    all: bool,
}

impl Call for Recall {
    const NAME: &str = "memory_recall";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        self.run_for(None, project, page)
    }

    fn run_for(self, host: Option<Host>, project: &Project, page: &mut Page) -> Result<Outcome> {
        let mut filter = Filter {
            kinds: Vec::new(),
            tags: Vec::new(),
            paths: Vec::new(),
            since: None,
            author: None,
            scopes: Vec::new(),
            pinned: false,
            all: self.all,
            documents: true,
        };
        if let Some(path) = &self.path {
            filter.paths.push(project.place_from_root(path)?);
        }
        if let Some(typed) = &self.kind {
            project.filter_by_kind(&mut filter, typed)?;
        }
        let request = recall::Request {
            query: self.query,
            filter,
            limit: self.limit.map(|limit| limit.clamp(1, MAX_LIMIT)),
            detail: Detail::WithoutText,
            commits: true,
            explain: false,
            evidence: false,
            mode: None,
        };
        let mut recalled = recall::recall(project, &request)?;
        let found = recalled.entries.iter_mut();
        spare_context(project, host, found.map(|it| (&it.entry, &mut it.snippet)))?;
        recalled.render(page);
        Ok(Outcome::Read)
    }
}

/// Why a piece of code is as it is: the entries anchored to it, and the commits that wrote it. Use
/// it before changing code that looks odd.
#[derive(Deserialize, JsonSchema)]
pub struct Why {
    /// Symbol, or from the root PATH, PATH:10-24 or PATH#Symbol
    place: String,
}

impl Call for Why {
    const NAME: &str = "memory_why";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        self.run_for(None, project, page)
    }

    fn run_for(self, host: Option<Host>, project: &Project, page: &mut Page) -> Result<Outcome> {
        let extent = recall::Extent {
            whole_messages: true,
            all_documents: false,
        };
        let mut why = recall::why(project, &self.place, extent)?;
        let reasons = why.entries.iter_mut();
        spare_context(
            project,
            host,
            reasons.filter_map(|it| Some((&it.entry, it.snippet.as_mut()?))),
        )?;
        why.render(page);
        Ok(Outcome::Read)
    }
}

/// A section that the host has loaded is still named, since it is the answer, but not quoted again.
fn spare_context<'a>(
    project: &Project,
    host: Option<Host>,
    snippets: impl Iterator<Item = (&'a View, &'a mut Snippet)>,
) -> Result<()> {
    let sections = Vec::from_iter(snippets.filter(|(view, _)| view.store == Scope::Document));
    let Some(host) = host.filter(|_| !sections.is_empty()) else {
        return Ok(());
    };
    let in_context = InContext::of(project, host, Moment::Always)?;
    for (view, snippet) in sections {
        let parts = project.load_all(&project.index().parts_with_id(&view.id)?);
        if parts.iter().any(|part| in_context.has(&part.entry.body)) {
            *snippet = "(Your instructions have this text already.)"
                .to_owned()
                .into();
        }
    }
    Ok(())
}

/// One entry or commit in full, with links and any doubt.
#[derive(Deserialize, JsonSchema)]
pub struct Show {
    /// An id, label or description
    entry: String,
}

impl Call for Show {
    const NAME: &str = "memory_show";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        recall::show(project, &self.entry)?.render(page);
        Ok(Outcome::Read)
    }
}

/// This project's types of entry, with their counts.
#[derive(Deserialize, JsonSchema)]
pub struct ListTypes {}

impl Call for ListTypes {
    const NAME: &str = "memory_list_types";
    const EFFECT: Effect = Effect::Reads;
    const LISTS_CWD: bool = false;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        recall::types(project)?.render(page);
        Ok(Outcome::Read)
    }
}

/// Rebuild the search caches. Rarely needed. It does not pull or push.
#[derive(Deserialize, JsonSchema)]
pub struct Sync {}

impl Call for Sync {
    const NAME: &str = "memory_sync";
    const EFFECT: Effect = Effect::RebuildsCaches;
    const LISTS_CWD: bool = false;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        let deadline = Instant::now() + SYNC_TIME;
        recall::reindex(project, |_, _| Instant::now() < deadline)?.render(page);
        Ok(Outcome::Read)
    }
}
