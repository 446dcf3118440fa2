//! Who is working on what: the plan, other branches, and open questions.

use std::collections::HashSet;

use anyhow::Result;

use super::catalog::Catalog;
use super::site::{Branch, Branches, Claim, Entry, Planned, Question, TaskThere};
use crate::model::task::Task;
use crate::model::{Kind, date, secret};
use crate::project::handoffs::questions::Questions;
use crate::project::plan::Plan;
use crate::project::{PrivateFiles, Project};
use crate::store::Stored;

const LISTED_BRANCHES: usize = 30;

pub fn order(plan: &Plan, catalog: &Catalog) -> Vec<String> {
    let all = plan.milestones.iter().chain(&plan.tasks);
    all.filter_map(|it| catalog.key_of(&it.entry.id)).collect()
}

/// `entries` are in the order of the catalog.
pub fn add_plan(plan: &Plan, catalog: &Catalog, entries: &mut [Entry]) {
    for stored in plan.milestones.iter().chain(&plan.tasks) {
        let position = catalog.position_of(&stored.entry.id);
        if let Some(entry) = position.and_then(|position| entries.get_mut(position)) {
            entry.planned = Some(planned(plan, catalog, stored));
        }
    }
}

fn planned(plan: &Plan, catalog: &Catalog, stored: &Stored) -> Planned {
    let key = |other: &Stored| catalog.key_of(&other.entry.id);
    let closed = stored.entry.closed;
    let mut planned = Planned {
        closed: closed.map(date::day),
        closed_time: closed.map(|time| time.timestamp()),
        ..Planned::default()
    };
    if stored.entry.kind == Kind::Milestone {
        let progress = plan.progress_of(stored);
        (planned.done, planned.total) = (progress.done, progress.total);
        return planned;
    }
    Planned {
        milestone: plan.milestone_of(stored).and_then(key),
        owner: Task::of(&stored.entry).owner().map(secret::redact),
        blocked_by: plan.blockers(stored).into_iter().map(key).collect(),
        elsewhere: plan.claim(stored).map(|claim| Claim {
            status: claim.status,
            by: secret::redact(&claim.by),
            branch: claim.place.branch.as_deref().map(secret::redact),
        }),
        ..planned
    }
}

/// The ids of the handoffs and tasks on other branches that are not encrypted.
pub fn shared_elsewhere<'a>(project: &'a Project, private: &PrivateFiles<'_>) -> HashSet<&'a str> {
    let mut shared = HashSet::new();
    for notes in project.elsewhere().all().map(|work| &work.notes) {
        let handoffs = notes.handoffs.iter().map(|it| (&it.id, &it.path));
        let all = handoffs.chain(notes.tasks.iter().map(|it| (&it.id, &it.path)));
        shared.extend(
            all.filter(|(_, path)| !private.has(path))
                .map(|(id, _)| id.as_str()),
        );
    }
    shared
}

/// Those of the handoffs that are on the page, or among `elsewhere`.
pub fn questions(
    project: &Project,
    catalog: &Catalog,
    elsewhere: Option<&HashSet<&str>>,
) -> Result<Vec<Question>> {
    let mut questions = Vec::new();
    for asked in Questions::load(project, &[])?.open() {
        let handoff = catalog.key_of(&asked.handoff);
        if handoff.is_some() || elsewhere.is_some_and(|ids| ids.contains(asked.handoff.as_str())) {
            questions.push(Question {
                name: asked.name(),
                text: secret::redact(&asked.text),
                by: secret::redact(&asked.by),
                handoff,
                branch: asked.branch.as_deref().map(secret::redact),
            });
        }
    }
    Ok(questions)
}

pub fn branches(project: &Project, catalog: &Catalog, shared: &HashSet<&str>) -> Result<Branches> {
    let workload = project.workload(|| Ok(Vec::new()), Some(LISTED_BRANCHES))?;
    let mut listed = Vec::new();
    for work in workload.branches {
        // Without a branch it has only the path of its worktree, which means nothing to a reader.
        let Some(name) = work.place.branch else {
            continue;
        };
        let tasks = work
            .tasks
            .iter()
            .filter(|task| shared.contains(task.id.as_str()));
        let is_handoff_shared = work.handoff.is_some_and(|id| shared.contains(id.as_str()));
        let tasks = tasks.map(|task| TaskThere {
            key: catalog.key_of(&task.id),
            title: secret::redact(&task.title),
            status: task.status,
        });
        listed.push(Branch {
            name: secret::redact(&name),
            author: secret::redact(&work.author),
            commits: work.commits,
            updated: work.updated,
            subject: work.subject.as_deref().map(secret::redact),
            next_step: work
                .next_step
                .filter(|_| is_handoff_shared)
                .map(|it| secret::redact(&it)),
            tasks: tasks.collect(),
        });
    }
    Ok(Branches {
        listed,
        more: workload.more,
        unknown: workload.unknown,
    })
}
