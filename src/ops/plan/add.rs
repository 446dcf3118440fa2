//! `milestone add` and `task add`.

use anyhow::Result;

use super::edit::{find_open, find_task_ids};
use super::labels::Labels;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::model::label::Series;
use crate::model::name::clean_title;
use crate::model::{Kind, Problem, markdown, task};
use crate::project::Project;
use crate::store::{Scope, Stored};

#[derive(Default)]
pub struct NewTask {
    pub milestone: Option<String>,
    pub title: String,
    pub body: String,
    pub after: Vec<String>,
    pub anchors: Vec<String>,
    pub allow_secret: bool,
}

/// An entry that lacks only its label.
struct Draft {
    stored: Stored,
    series: Series,
}

pub fn add_milestone(
    project: &Project,
    title: &str,
    goal: Option<&str>,
    done_when: Option<&str>,
) -> Result<Stored> {
    let title = clean_title(title)?;
    let mut paragraphs = Vec::new();
    // A code block or a comment that the goal leaves open must not swallow what follows.
    paragraphs.extend(goal.map(|text| markdown::closed(&format!("Goal: {text}"))));
    paragraphs.extend(done_when.map(|text| format!("Done when: {text}")));
    let body = paragraphs.join("\n\n");
    add(project, || {
        Ok(Draft {
            stored: project.draft(Scope::Project, &Kind::Milestone, &title, &body)?,
            series: Series::milestones(),
        })
    })
}

pub fn add_task(project: &Project, new: &NewTask) -> Result<Stored> {
    must_not_name_a_milestone(project, &new.title)?;
    add(project, || draft_task(project, new))
}

/// The other open tasks with this one's title.
pub fn namesakes(project: &Project, task: &Stored) -> Result<Vec<Stored>> {
    let mut rows = project.index().titled(&Kind::Task, &task.entry.title)?;
    rows.retain(|row| row.id != task.entry.id && row.status.in_force());
    Ok(project.load_all(&rows))
}

/// The entry is drafted twice. The first time is a trial, so that a refusal creates no store. The
/// second is under the lock, where a milestone that was open cannot close any more.
fn add(project: &Project, draft: impl Fn() -> Result<Draft>) -> Result<Stored> {
    project.validate(&draft()?.stored, None)?;
    let labels = Labels::lock(project)?;
    project.write(Scope::Project, |transaction| {
        let Draft { mut stored, series } = draft()?;
        labels.assign(&mut stored, &series)?;
        transaction.put(&stored)
    })
}

fn draft_task(project: &Project, new: &NewTask) -> Result<Draft> {
    let milestone = match &new.milestone {
        Some(typed) => Some(find_open(project, Kind::Milestone, typed)?.entry),
        None => None,
    };
    let after = find_task_ids(project, &new.after)?;
    let mut anchors = Vec::new();
    for typed in &new.anchors {
        anchors.push(project.anchor(typed)?);
    }
    let title = clean_title(&new.title)?;
    let mut stored = project.draft(Scope::Project, &Kind::Task, &title, &new.body)?;
    let document = &mut stored.document;
    task::set_milestone(document, milestone.as_ref()).map_err(Problem::into_error)?;
    task::add_after(document, &after).map_err(Problem::into_error)?;
    for anchor in &anchors {
        document.put_anchor(anchor).map_err(Problem::into_error)?;
    }
    if new.allow_secret {
        document.allow_secrets().map_err(Problem::into_error)?;
    }
    let series = Series::tasks(milestone.as_ref());
    Ok(Draft { stored, series })
}

/// `task add M1` reads as a task of no milestone that is called "M1".
fn must_not_name_a_milestone(project: &Project, title: &str) -> Result<()> {
    let labelled = project.index().labelled(&title.to_uppercase())?;
    if !labelled.iter().any(|row| row.kind == Kind::Milestone) {
        return Ok(());
    }
    Err(Code::Usage.because(
        format!("`{title}` is a milestone, not a title"),
        remedy![
            "put the title after it: ",
            Command::memory("task add").value(title).words("TITLE")
        ],
    ))
}
