//! `status`, `plan` and `task list`.

use anyhow::Result;
use serde::Serialize;

use crate::project::plan::{Milestone, Plan, Task};
use crate::project::{CommitView, Project, View};
use crate::store::{FOLDER, Stored};

/// How many closed milestones `plan` still shows in full.
const RECENTLY_CLOSED: usize = 2;

#[derive(Serialize)]
pub struct Tasks {
    pub entries: Vec<Task>,
}

#[derive(Serialize)]
pub struct Checklists {
    pub milestones: Vec<Milestone>,
    /// The labels of the closed milestones that are left out.
    pub folded: Vec<String>,
    /// Those of no milestone.
    pub tasks: Vec<Task>,
}

#[derive(Serialize)]
pub struct Overview {
    pub milestone: Option<Milestone>,
    pub next: Option<Task>,
    pub under_way: Vec<Task>,
    pub open_tasks: usize,
    /// The labels of the other open milestones.
    pub other_milestones: Vec<String>,
    /// Where the config says that the plan is kept.
    pub plan: Option<String>,
    /// The last commit that changed the store.
    pub last_update: Option<CommitView>,
    /// How many of the store's files differ from that.
    pub uncommitted: usize,
    pub commits_since_handoff: usize,
    pub stale: usize,
}

pub fn next(project: &Project) -> Result<Option<View>> {
    Ok(Plan::load(project)?
        .next(&project.repo.user_name())
        .map(|task| project.full_view(task)))
}

pub fn tasks(project: &Project, ready: bool, all: bool) -> Result<Tasks> {
    let plan = Plan::load(project)?;
    let wanted = plan.tasks.iter().filter(|task| {
        (all || task.entry.status.in_force()) && (!ready || plan.blockers(task).is_empty())
    });
    Ok(Tasks {
        entries: wanted.map(|task| plan.task(project, task)).collect(),
    })
}

pub fn checklists(project: &Project, all: bool) -> Result<Checklists> {
    let plan = Plan::load(project)?;
    // A merge can bring an open task into a closed milestone, and it must not vanish there.
    let is_over = |milestone: &&Stored| {
        !milestone.entry.status.in_force()
            && plan
                .tasks_of(milestone)
                .all(|task| !task.entry.status.in_force())
    };
    let mut folded: Vec<&Stored> = plan
        .milestones
        .iter()
        .filter(|milestone| !all && is_over(milestone))
        .collect();
    folded.sort_by_key(|milestone| milestone.entry.closed);
    folded.truncate(folded.len().saturating_sub(RECENTLY_CLOSED));
    let (folded, shown): (Vec<&Stored>, Vec<&Stored>) = plan
        .milestones
        .iter()
        .partition(|milestone| folded.iter().any(|other| other.path == milestone.path));
    let checklist = |milestone: &Stored| Milestone {
        tasks: Some(
            plan.tasks_of(milestone)
                .map(|task| plan.task(project, task))
                .collect(),
        ),
        ..plan.progress(project, milestone)
    };
    let loose = plan
        .tasks
        .iter()
        .filter(|task| plan.milestone_of(task).is_none() && (all || task.entry.status.in_force()));
    Ok(Checklists {
        milestones: shown.into_iter().map(checklist).collect(),
        folded: folded
            .into_iter()
            .map(|milestone| project.name(milestone))
            .collect(),
        tasks: loose.map(|task| plan.task(project, task)).collect(),
    })
}

/// The caller counts the commits since the last handoff, because handoffs build on the plan.
pub fn overview(project: &Project, commits_since_handoff: usize) -> Result<Overview> {
    let (plan, repo) = (Plan::load(project)?, &project.repo);
    let current = plan.current(&repo.user_name());
    let others = plan.milestones.iter().filter(|other| {
        other.entry.status.in_force() && current.is_none_or(|current| current.path != other.path)
    });
    let head = project
        .head()
        .filter(|&head| repo.find(head, FOLDER).is_ok_and(|found| found.is_some()));
    let last = head
        .map(|head| repo.path_history(head, &[FOLDER], Some(1)))
        .transpose()?
        .and_then(|mut ids| ids.pop());
    let stale = project
        .anchored_where(|verdicts| verdicts.iter().any(|verdict| verdict.state.is_stale()))?;
    Ok(Overview {
        milestone: current.map(|milestone| plan.progress(project, milestone)),
        next: plan
            .next(&repo.user_name())
            .map(|task| plan.task(project, task)),
        under_way: plan
            .under_way()
            .map(|task| plan.task(project, task))
            .collect(),
        open_tasks: plan.open_tasks(),
        other_milestones: others.map(|milestone| project.name(milestone)).collect(),
        plan: project.config().plan.clone(),
        last_update: last
            .map(|id| repo.commit(id))
            .transpose()?
            .map(|commit| project.commit_view(&commit)),
        uncommitted: repo.dirty(FOLDER)?.len(),
        commits_since_handoff,
        stale: stale.len(),
    })
}
