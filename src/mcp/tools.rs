//! The tools. Each opens the project afresh, so it sees edits and branch switches at once. None runs a command,
//! commits, deletes, or takes the name of a file to read.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::entry::kind;
use crate::error::Code;
use crate::project::Project;
use crate::record::{self, Changes};
use crate::render::context::quoted;
use crate::render::{Page, Report};
use crate::search::Filter;
use crate::store::{Scope, Stored};
use crate::{handoff, plan, recall};

/// Under what hosts take before they warn or cut.
const MAX_BYTES: usize = 30_000;
/// Hosts give up on a call after about a minute.
const SYNC_TIME: Duration = Duration::from_secs(20);

/// templates/agents/mcp-tools.json describes these.
#[derive(Deserialize)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case", deny_unknown_fields)]
enum Call {
    Brief {},
    Recall {
        query: Option<String>,
        r#type: Option<String>,
        path: Option<String>,
        limit: Option<usize>,
        all: Option<bool>,
    },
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
    Task {
        action: Action,
        task: Option<String>,
        text: Option<String>,
        milestone: Option<String>,
        after: Option<Vec<String>>,
    },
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

pub fn call(tool: &str, mut arguments: Map<String, Value>) -> Result<String> {
    // Models fill in what they do not need with nulls and empty strings.
    arguments.retain(|_, value| !value.is_null() && *value != "");
    let call =
        serde_json::from_value(json!({"tool": tool.trim_start_matches("memory_"), "arguments": arguments}));
    let call: Call =
        call.map_err(|error| Code::Usage.because(error.to_string(), "see the tool's input schema"))?;
    let project = Project::open(&std::env::current_dir()?)?;
    let mut page = Page::default();
    call.run(&project, &mut page)?;
    let problems: String =
        project.problems().iter().take(10).map(|problem| format!("warning: {problem}\n")).collect();
    Ok(quoted(&format!("{}{}\n{problems}", page.plain(), page.notes().join("\n")), MAX_BYTES))
}

impl Call {
    fn run(self, project: &Project, page: &mut Page) -> Result<()> {
        let written = |page: &mut Page, stored: Stored| {
            page.entry(&project.view(&stored));
        };
        match self {
            Call::Brief {} => recall::brief(project, recall::DEFAULT_BUDGET)?.render(page),
            Call::Recall { query, r#type, path, limit, all } => {
                let paths = Vec::from_iter(path.map(|path| project.place_from_root(&path)).transpose()?);
                let mut filter = Filter { paths, all: all.unwrap_or(false), ..Filter::default() };
                r#type.iter().try_for_each(|typed| project.filter_by_kind(&mut filter, typed))?;
                let request = recall::Request {
                    query: query.unwrap_or_default(),
                    filter,
                    limit: limit.unwrap_or(8).clamp(1, 50),
                    commits: true,
                    ..Default::default()
                };
                recall::recall(project, &request)?.render(page);
            }
            Call::Why { place } => recall::why(project, &place)?.render(page),
            Call::Show { entry } => recall::show(project, &project.find(&entry)?)?.render(page),
            Call::Remember(Remember {
                title,
                text: body,
                r#type: kind,
                rejected,
                anchors,
                tags,
                supersedes,
                entry,
                append,
                local,
            }) => {
                let changes = Changes {
                    title,
                    body,
                    kind,
                    rejected,
                    anchors,
                    tags,
                    supersedes,
                    append,
                    ..Changes::default()
                };
                match entry {
                    Some(entry) => written(page, record::edit(project, &project.find(&entry)?, &changes)?),
                    None => record::remember(
                        project,
                        if local { Scope::Local } else { Scope::Project },
                        &changes,
                    )?
                    .render(page),
                }
            }
            Call::Forget { entry, reason } => {
                written(page, record::forget(project, &project.find(&entry)?, reason.as_deref())?)
            }
            Call::Handoff(Handoff { summary, next, questions, answered, tested, topic }) => {
                handoff::write(
                    project,
                    &handoff::Request {
                        summary,
                        next,
                        questions,
                        answered,
                        tested,
                        topic,
                        ..Default::default()
                    },
                )?
                .render(page);
            }
            Call::Task { action, task, text, milestone, after } => {
                let needed = |value: &Option<String>, name| {
                    value
                        .clone()
                        .ok_or_else(|| Code::Usage.because(format!("this action needs `{name}`"), "add it"))
                };
                let named = || needed(&task, "task");
                let finish = |done: plan::Done| {
                    plan::finish(project, &plan::Done { task: named()?, ..done }).map(|(task, _)| task)
                };
                let changed = match action {
                    Action::List => return plan::checklists(project, false).map(|plan| plan.render(page)),
                    Action::Next => task.as_deref().map(|task| plan::name_next(project, task)).transpose()?,
                    Action::Add => Some(plan::add_task(
                        project,
                        &plan::NewTask {
                            milestone,
                            title: needed(&text, "text")?,
                            after: after.unwrap_or_default(),
                            ..Default::default()
                        },
                    )?),
                    Action::Start => Some(plan::start(project, &named()?)?),
                    Action::Done => Some(finish(plan::Done { decision: text, ..Default::default() })?),
                    Action::Drop => Some(finish(plan::Done {
                        dropped: Some(needed(&text, "text")?),
                        ..Default::default()
                    })?),
                    Action::Reopen => Some(plan::reopen(project, kind::TASK, &named()?)?),
                };
                changed.into_iter().for_each(|stored| written(page, stored));
                project.index().expire();
                page.next_task(plan::next(project)?.as_ref());
            }
            Call::ListTypes {} => recall::types(project)?.render(page),
            Call::Sync {} => {
                let deadline = Instant::now() + SYNC_TIME;
                recall::reindex(project, |_, _| Instant::now() < deadline)?.render(page);
            }
        }
        Ok(())
    }
}
