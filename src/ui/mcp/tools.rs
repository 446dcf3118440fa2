//! The tools. Each opens the project afresh, so it sees edits and branch switches at once. None runs a command,
//! commits, deletes, or takes the name of a file to read.

use std::time::{Duration, Instant};

use anyhow::Result;
use rmcp::model::Tool;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::arguments::{self, Arguments};
use super::worktree::Worktree;
use crate::base::error::Code;
use crate::base::text::printable;
use crate::index::Filter;
use crate::model::Kind;
use crate::ops::remember::{self, Changes};
use crate::ops::{handoff, plan, recall};
use crate::project::Project;
use crate::store::Scope;
use crate::ui::text::context::quoted;
use crate::ui::text::{Page, Report};

/// Under what hosts take before they warn or cut.
const MAX_BYTES: usize = 30_000;
/// Hosts give up on a call after about a minute.
const SYNC_TIME: Duration = Duration::from_secs(20);

/// templates/agents/mcp-tools.json describes these.
#[derive(Deserialize)]
#[serde(
    tag = "tool",
    content = "arguments",
    rename_all = "snake_case",
    deny_unknown_fields
)]
enum Call {
    Brief {},
    Recall(Recall),
    Why {
        place: String,
    },
    Show {
        entry: String,
    },
    Remember(Remember),
    Forget {
        entry: String,
        reason: Option<String>,
    },
    Handoff(Handoff),
    Task(Task),
    ListTypes {},
    Sync {},
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Remember {
    title: Option<String>,
    text: Option<String>,
    r#type: Option<String>,
    rejected: Vec<String>,
    anchors: Vec<String>,
    tags: Vec<String>,
    supersedes: Vec<String>,
    entry: Option<String>,
    append: Option<String>,
    local: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Handoff {
    summary: Option<String>,
    next: Vec<String>,
    questions: Vec<String>,
    answered: Vec<String>,
    tested: Vec<String>,
    topic: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Recall {
    query: String,
    r#type: Option<String>,
    path: Option<String>,
    limit: Option<usize>,
    all: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Task {
    action: Action,
    task: Option<String>,
    text: Option<String>,
    milestone: Option<String>,
    #[serde(default)]
    after: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    Next,
    Add,
    Start,
    Done,
    Drop,
    Reopen,
}

pub fn call(tool: &Tool, given: Map<String, Value>) -> Result<String> {
    let Arguments {
        mut values,
        ignored,
    } = arguments::fit(tool, given)?;
    let worktree = Worktree::of_call(&mut values)?;
    let call = json!({"tool": tool.name.trim_start_matches("memory_"), "arguments": values});
    let call: Call = serde_json::from_value(call)
        .map_err(|error| Code::Usage.because(error.to_string(), "see the tool's input schema"))?;
    let note = worktree.note(call.writes());

    let project = &worktree.project;
    let mut page = Page::default();
    call.run(project, &mut page)?;
    for name in ignored {
        page.note(format!(
            "warning: {} has no argument `{name}`, so it was ignored",
            tool.name
        ));
    }
    let problems: String = project
        .problems()
        .iter()
        .take(10)
        .map(|problem| format!("warning: {problem}\n"))
        .collect();
    let answer = quoted(
        &format!("{}{}\n{problems}", page.plain(), page.notes().join("\n")),
        MAX_BYTES,
    );
    // The note is the server's own word, so it stands outside the quoted data.
    Ok(match note {
        Some(note) => format!("{}\n{answer}", printable(&note)),
        None => answer,
    })
}

impl Call {
    fn writes(&self) -> bool {
        match self {
            Call::Remember(_) | Call::Forget { .. } | Call::Handoff(_) => true,
            Call::Task(Task {
                action: Action::List,
                ..
            }) => false,
            Call::Task(Task {
                action: Action::Next,
                task,
                ..
            }) => task.is_some(),
            Call::Task(_) => true,
            _ => false,
        }
    }

    fn run(self, project: &Project, page: &mut Page) -> Result<()> {
        match self {
            Call::Brief {} => recall::brief(project, recall::DEFAULT_BUDGET)?.render(page),
            Call::Recall(call) => recall::recall(project, &call.request(project)?)?.render(page),
            Call::Why { place } => recall::why(project, &place)?.render(page),
            Call::Show { entry } => recall::show(project, &project.find(&entry)?)?.render(page),
            Call::Remember(call) => call.run(project, page)?,
            Call::Forget { entry, reason } => {
                let archived =
                    remember::forget(project, &project.find(&entry)?, reason.as_deref())?;
                page.entry(&project.view(&archived));
            }
            Call::Handoff(call) => handoff::write(project, &call.request())?.render(page),
            Call::Task(call) => call.run(project, page)?,
            Call::ListTypes {} => recall::types(project)?.render(page),
            Call::Sync {} => {
                let deadline = Instant::now() + SYNC_TIME;
                recall::reindex(project, |_, _| Instant::now() < deadline)?.render(page);
            }
        }
        Ok(())
    }
}

impl Recall {
    fn request(self, project: &Project) -> Result<recall::Request> {
        let mut filter = Filter {
            all: self.all,
            ..Filter::default()
        };
        if let Some(path) = &self.path {
            filter.paths.push(project.place_from_root(path)?);
        }
        if let Some(typed) = &self.r#type {
            project.filter_by_kind(&mut filter, typed)?;
        }
        let limit = self.limit.unwrap_or(8).clamp(1, 50);
        Ok(recall::Request {
            query: self.query,
            filter,
            limit,
            commits: true,
            ..Default::default()
        })
    }
}

impl Remember {
    fn run(self, project: &Project, page: &mut Page) -> Result<()> {
        let changes = Changes {
            title: self.title,
            body: self.text,
            kind: self.r#type,
            rejected: self.rejected,
            anchors: self.anchors,
            tags: self.tags,
            supersedes: self.supersedes,
            append: self.append,
            ..Changes::default()
        };
        if let Some(entry) = &self.entry {
            page.entry(&project.view(&remember::edit(project, &project.find(entry)?, &changes)?));
        } else {
            let scope = if self.local {
                Scope::Local
            } else {
                Scope::Project
            };
            remember::remember(project, scope, &changes)?.render(page);
        }
        Ok(())
    }
}

impl Handoff {
    fn request(self) -> handoff::Request {
        let Handoff {
            summary,
            next,
            questions,
            answered,
            tested,
            topic,
        } = self;
        handoff::Request {
            summary,
            next,
            questions,
            answered,
            tested,
            topic,
            ..Default::default()
        }
    }
}

impl Task {
    /// The arguments that were given, and that this action has no use for.
    fn unused(&self) -> Vec<&'static str> {
        let adds = matches!(self.action, Action::Add);
        let takes_text = adds || matches!(self.action, Action::Done | Action::Drop);
        let mut unused = Vec::new();
        if self.task.is_some() && (adds || matches!(self.action, Action::List)) {
            unused.push("task");
        }
        if self.text.is_some() && !takes_text {
            unused.push("text");
        }
        if self.milestone.is_some() && !adds {
            unused.push("milestone");
        }
        if !self.after.is_empty() && !adds {
            unused.push("after");
        }
        unused
    }

    fn run(self, project: &Project, page: &mut Page) -> Result<()> {
        for name in self.unused() {
            page.note(format!(
                "warning: this action does not use `{name}`, so it was ignored"
            ));
        }
        let Task {
            action,
            task,
            text,
            milestone,
            after,
        } = self;
        let needed = |value: &Option<String>, name| {
            value
                .clone()
                .ok_or_else(|| Code::Usage.because(format!("this action needs `{name}`"), "add it"))
        };
        let named = || needed(&task, "task");
        let finish = |decision, dropped| {
            let done = plan::Done {
                task: named()?,
                decision,
                dropped,
                ..Default::default()
            };
            plan::finish(project, &done).map(|(task, _)| task)
        };
        let changed = match action {
            Action::List => return plan::checklists(project, false).map(|plan| plan.render(page)),
            Action::Next => task
                .as_deref()
                .map(|task| plan::name_next(project, task))
                .transpose()?,
            Action::Add => {
                let title = needed(&text, "text")?;
                Some(plan::add_task(
                    project,
                    &plan::NewTask {
                        milestone,
                        title,
                        after,
                        ..Default::default()
                    },
                )?)
            }
            Action::Start => Some(plan::start(project, &named()?)?),
            Action::Done => Some(finish(text, None)?),
            Action::Drop => Some(finish(None, Some(needed(&text, "text")?))?),
            Action::Reopen => Some(plan::reopen(project, Kind::Task, &named()?)?),
        };
        if let Some(stored) = changed {
            page.entry(&project.view(&stored));
        }
        project.index().expire();
        page.next_task(plan::next(project)?.as_ref());
        Ok(())
    }
}
