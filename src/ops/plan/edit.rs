//! The commands that change the plan. Each returns what it wrote.

use anyhow::Result;

use super::labels::Labels;
use crate::base::error::Code;
use crate::base::text::{one_line, some_of};
use crate::model::name::clean_title;
use crate::model::{Document, Kind, Problem, Relation, Status, date, label};
use crate::ops::remember::{self, change, change_with};
use crate::project::Project;
use crate::project::plan::{Naming, Plan};
use crate::store::Stored;

#[derive(Default)]
pub struct NewTask {
    pub milestone: Option<String>,
    pub title: String,
    pub body: String,
    pub after: Vec<String>,
    pub anchors: Vec<String>,
    pub allow_secret: bool,
}

#[derive(Default)]
pub struct Done {
    pub task: String,
    pub decision: Option<String>,
    pub next: Option<String>,
    /// Why it is dropped instead.
    pub dropped: Option<String>,
    pub date: Option<String>,
}

pub fn add_milestone(
    project: &Project,
    title: &str,
    goal: Option<&str>,
    done_when: Option<&str>,
) -> Result<Stored> {
    let paragraphs = [("Goal", goal), ("Done when", done_when)]
        .into_iter()
        .filter_map(|(name, text)| Some(format!("{name}: {}", text?)));
    let new = remember::draft(
        project,
        project.shared(),
        &Kind::Milestone,
        &clean_title(title)?,
        &paragraphs.collect::<Vec<_>>().join("\n\n"),
    )?;
    write_labelled(project, &Labels::lock(project), new, "M")
}

pub fn add_task(project: &Project, task: &NewTask) -> Result<Stored> {
    if project
        .index()
        .labelled(&task.title.to_uppercase())?
        .iter()
        .any(|row| row.kind == Kind::Milestone)
    {
        let hint = format!(
            "put the title after it: git memory task add {} TITLE",
            shell_words::quote(&task.title)
        );
        return Err(Code::Usage.because(
            format!("`{}` is a milestone, not a title", task.title),
            hint,
        ));
    }
    let milestone = task
        .milestone
        .as_deref()
        .map(|typed| project.find_kind(Kind::Milestone, typed))
        .transpose()?;
    if let Some(milestone) = &milestone {
        must_be_open(milestone)?;
    }
    let after = task
        .after
        .iter()
        .map(|typed| project.find_kind(Kind::Task, typed))
        .collect::<Result<Vec<_>>>()?;
    let anchors = task
        .anchors
        .iter()
        .map(|typed| project.anchor(typed))
        .collect::<Result<Vec<_>>>()?;
    let mut new = remember::draft(
        project,
        project.shared(),
        &Kind::Task,
        &clean_title(&task.title)?,
        &task.body,
    )?;
    let fill = |document: &mut Document| -> Result<(), Problem> {
        document.set_or_remove(
            Relation::Milestone.key(),
            milestone
                .as_ref()
                .map(|milestone| milestone.entry.id.as_str()),
        )?;
        document.extend_list(
            Relation::After.key(),
            after.iter().map(|task| task.entry.id.as_str()),
        )?;
        for anchor in &anchors {
            document.put_anchor(anchor)?;
        }
        if task.allow_secret {
            document.allow_secrets()
        } else {
            Ok(())
        }
    };
    fill(&mut new.document).map_err(Problem::into_error)?;
    write_labelled(
        project,
        &Labels::lock(project),
        new,
        &prefix(milestone.as_ref(), 'T'),
    )
}

/// The other open tasks with this one's title.
pub fn namesakes(project: &Project, task: &Stored) -> Result<Vec<Stored>> {
    let rows = project.index().titled(&Kind::Task, &task.entry.title)?;
    Ok(project.load_all(
        rows.iter()
            .filter(|row| row.id != task.entry.id && row.status.in_force()),
    ))
}

/// The decision is written first, and found again by its link. So a run that was killed can simply be repeated.
pub fn finish(project: &Project, done: &Done) -> Result<(Stored, Option<Stored>)> {
    let labels = Labels::lock(project);
    let task = project.find_kind(Kind::Task, &done.task)?;
    let plan = Plan::load(project)?;
    let status = if done.dropped.is_some() {
        Status::Dropped
    } else {
        Status::Done
    };
    if task.entry.status != status {
        must_be_open(&task)?;
    }
    let next = done
        .next
        .as_deref()
        .map(|typed| project.find_kind(Kind::Task, typed))
        .transpose()?;
    if let Some(next) = &next {
        must_be_open(next)?;
    }
    if next
        .as_ref()
        .is_some_and(|next| next.entry.id == task.entry.id)
    {
        return Err(Code::Invalid.because(
            "a task cannot follow itself",
            "name another with -n, or leave that out",
        ));
    }
    let typed_day = done.date.as_deref().map(|text| {
        date::parse_since(text, project.now())
            .map_err(|error| Code::Usage.because(error.describe(text), date::HINT))
    });
    let day = typed_day
        .transpose()?
        .or(task.entry.closed.filter(|_| !task.entry.status.in_force()))
        .unwrap_or(project.now());
    let close = |document: &mut Document| -> Result<(), Problem> {
        document.set("status", status.name())?;
        document.set_or_remove(
            "reason",
            done.dropped
                .as_deref()
                .map(one_line)
                .as_deref()
                .filter(|reason| !reason.is_empty()),
        )?;
        document.set_yaml("closed", &date::day(day))?;
        if let Some(next) = &next {
            document.set(Naming::KEY, &Naming::text(project, &plan, next))?;
        }
        Ok(())
    };
    let mut preview = task.document.clone();
    close(&mut preview).map_err(Problem::into_error)?;
    project.shared().check(&task.name, &preview, Some(&task))?;
    let decision = done
        .decision
        .as_deref()
        .map(|text| decide(project, &labels, &task, plan.milestone_of(&task), text))
        .transpose()?;
    let closed = change(project, &task, close)?;
    project.index().expire();
    Ok((closed, decision))
}

fn decide(
    project: &Project,
    labels: &Labels<'_>,
    task: &Stored,
    milestone: Option<&Stored>,
    text: &str,
) -> Result<Stored> {
    let (title, body) = text.trim().split_once('\n').unwrap_or((text, ""));
    let title = clean_title(title)?;
    let linked = project.index().linking_to(&[task.entry.id.to_string()])?;
    if let Some(recorded) = linked
        .iter()
        .find(|row| row.kind == Kind::Decision && row.title == title)
        .and_then(|row| project.load(row))
    {
        return Ok(recorded);
    }
    let mut new = remember::draft(project, project.shared(), &Kind::Decision, &title, body)?;
    for (relation, target) in [
        (Relation::Milestone, milestone),
        (Relation::Task, Some(task)),
    ] {
        new.document
            .set_or_remove(
                relation.key(),
                target.map(|target| target.entry.id.as_str()),
            )
            .map_err(Problem::into_error)?;
    }
    write_labelled(project, labels, new, &prefix(milestone, 'D'))
}

pub fn start(project: &Project, typed: &str) -> Result<Stored> {
    let task = project.find_kind(Kind::Task, typed)?;
    must_be_open(&task)?;
    change(project, &task, |document| {
        document.set("status", Status::Doing.name())
    })
}

pub fn name_next(project: &Project, typed: &str) -> Result<Stored> {
    let task = project.find_kind(Kind::Task, typed)?;
    must_be_open(&task)?;
    let naming = Naming::text(project, &Plan::load(project)?, &task);
    change(project, &task, |document| {
        document.set(Naming::KEY, &naming)
    })
}

pub fn reopen(project: &Project, kind: Kind, typed: &str) -> Result<Stored> {
    let stored = project.find_kind(kind, typed)?;
    if let Some(milestone) = Plan::load(project)?.milestone_of(&stored) {
        must_be_open(milestone)?;
    }
    change(project, &stored, |document| {
        document.set("status", Status::Open.name())?;
        ["reason", "closed"]
            .into_iter()
            .try_for_each(|key| document.remove(key))
    })
}

/// Makes a task wait for others, or with `remove` no longer.
pub fn set_after(
    project: &Project,
    typed: &str,
    others: &[String],
    remove: bool,
) -> Result<Stored> {
    let writer = project.shared().lock()?;
    let task = project.find_kind(Kind::Task, typed)?;
    let plan = Plan::load(project)?;
    let others = others
        .iter()
        .map(|typed| project.find_kind(Kind::Task, typed))
        .collect::<Result<Vec<_>>>()?;
    if let Some(other) = others.iter().find(|other| {
        !remove && (other.entry.id == task.entry.id || plan.comes_after(other, &task.entry.id))
    }) {
        let message = format!(
            "that would make a cycle: {} cannot start before {}",
            project.name(other),
            project.name(&task)
        );
        return Err(Code::Invalid.because(
            message,
            "first take the other dependency out, with --remove",
        ));
    }
    change_with(
        project,
        &writer,
        &task.name,
        |Stored {
             document, entry, ..
         }| {
            let kept: Vec<&str> = entry
                .linked(Relation::After)
                .filter(|id| !others.iter().any(|other| other.entry.id == **id))
                .collect();
            let added = others.iter().map(|other| other.entry.id.as_str());
            if remove {
                document.set_list(Relation::After.key(), &kept)
            } else {
                document.extend_list(Relation::After.key(), added)
            }
            .map_err(Problem::into_error)
        },
    )
}

pub fn close_milestone(project: &Project, typed: &str) -> Result<Stored> {
    let milestone = project.find_kind(Kind::Milestone, typed)?;
    let plan = Plan::load(project)?;
    let open: Vec<String> = plan
        .tasks_of(&milestone)
        .filter(|task| task.entry.status.in_force())
        .map(|task| project.name(task))
        .collect();
    if !open.is_empty() {
        let message = format!(
            "{} still has open tasks: {}",
            project.name(&milestone),
            some_of(&open, 10)
        );
        return Err(Code::Conflict.because(
            message,
            "close each with `git memory task done TASK`, or drop it with --drop REASON",
        ));
    }
    change(project, &milestone, |document| {
        document.set("status", Status::Closed.name())?;
        if milestone.entry.status.in_force() {
            document.set_yaml("closed", &date::day(project.now()))
        } else {
            Ok(())
        }
    })
}

/// Gives one of two entries that share a label the next free one.
pub fn relabel(project: &Project, typed: &str) -> Result<Stored> {
    let labels = Labels::lock(project);
    let stored = project.find(typed)?;
    let shared = stored
        .entry
        .label
        .as_deref()
        .filter(|label| *label != project.name(&stored))
        .and_then(label::split);
    let (prefix, _) = shared.ok_or_else(|| {
        Code::Invalid.because(
            "only a label that two entries share can change",
            "`git memory doctor` lists those",
        )
    })?;
    let label = labels.next(prefix)?;
    let relabelled = change(project, &stored, |document| document.set("label", &label))?;
    project.index().expire();
    Ok(relabelled)
}

fn write_labelled(
    project: &Project,
    labels: &Labels<'_>,
    mut new: Stored,
    prefix: &str,
) -> Result<Stored> {
    project.shared().check(&new.name, &new.document, None)?;
    let writer = project.shared().lock()?;
    project.index().expire();
    new.document
        .set("label", &labels.next(prefix)?)
        .map_err(Problem::into_error)?;
    writer.write(&new.name, &new.document)
}

fn prefix(milestone: Option<&Stored>, letter: char) -> String {
    milestone
        .and_then(|milestone| milestone.entry.label.as_ref())
        .map_or_else(|| letter.to_string(), |label| format!("{label}-{letter}"))
}

fn must_be_open(stored: &Stored) -> Result<()> {
    let entry = &stored.entry;
    let message = format!(
        "{} is {}",
        entry.label.as_deref().unwrap_or(&entry.id),
        entry.status.name()
    );
    if entry.status.in_force() {
        Ok(())
    } else {
        Err(Code::Conflict.because(
            message,
            format!("run `git memory {} reopen {}` first", entry.kind, entry.id),
        ))
    }
}
