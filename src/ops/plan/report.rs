//! `status`, `plan` and `task list`.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use crate::anchor::State;
use crate::model::task::Task;
use crate::project::elsewhere::Workload;
use crate::project::handoffs;
use crate::project::handoffs::questions::{Asked, Questions};
use crate::project::inbox::none_waiting;
use crate::project::plan::{MilestoneView, Plan, TaskView};
use crate::project::{CommitView, Project, View};
use crate::store::{FOLDER, Stored};

/// How many closed milestones `plan` still shows in full.
const RECENTLY_CLOSED: usize = 2;
const LISTED_BRANCHES: usize = 5;

#[derive(Serialize)]
pub struct Tasks {
    pub entries: Vec<TaskView>,
}

#[derive(Default, Serialize)]
pub struct Checklists {
    pub milestones: Vec<MilestoneView>,
    /// The labels of the closed milestones that are left out.
    pub folded: Vec<String>,
    /// Those of no milestone.
    pub tasks: Vec<TaskView>,
}

#[derive(Serialize)]
pub struct Overview {
    pub milestone: Option<MilestoneView>,
    pub next: Option<TaskView>,
    pub under_way: Vec<TaskView>,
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
    #[serde(skip)]
    pub handoff: HandoffState,
    pub stale: usize,
    /// How many entries are not stale, but have an anchor whose code moved.
    #[serde(skip)]
    pub moved: usize,
    /// How many of the rest have an anchor that cannot be checked.
    #[serde(skip)]
    pub unchecked: usize,
    /// How many wait in the inbox.
    #[serde(skip_serializing_if = "none_waiting")]
    pub drafts: Option<usize>,
    pub elsewhere: Workload,
    /// Anyone's that are open, the newest first.
    pub questions: Vec<Asked>,
    /// Whether a cycle keeps tasks from ever becoming ready.
    #[serde(skip)]
    pub has_deadlock: bool,
    /// Whether every branch and question was asked for.
    #[serde(skip)]
    pub is_whole: bool,
}

#[derive(Clone, Copy)]
pub enum HandoffState {
    /// A handoff that was written now would cover this many more commits.
    Due(usize),
    /// This many commits have no handoff, but they are a colleague's or another branch's.
    MissingForOthers(usize),
    NoneYet,
    UpToDate,
}

#[derive(Clone, Copy)]
pub enum WhichTasks {
    /// The open ones that nothing blocks, and nobody else has.
    Ready,
    Open,
    All,
}

pub fn next(project: &Project) -> Result<Option<View>> {
    let plan = Plan::across_branches(project)?;
    plan.warn_of_unseen_work(project);
    let next = plan.next(&project.repo.user_name());
    Ok(next.map(|task| project.full_view(task)))
}

/// With `only_mine`, those that I have started, here or on another branch.
pub fn tasks(project: &Project, which: WhichTasks, only_mine: bool) -> Result<Tasks> {
    let plan = Plan::across_branches(project)?;
    plan.warn_of_unseen_work(project);
    let me = project.repo.user_name();
    let is_mine = |task: &&Stored| {
        Task::of(&task.entry).owner() == Some(&me) && !plan.is_taken(task, &me)
            || plan.claim(task).is_some_and(|claim| claim.by == me)
    };
    let wanted = plan.tasks.iter().filter(|task| match which {
        WhichTasks::Ready => plan.is_ready(task, &me),
        WhichTasks::Open => task.entry.status.in_force(),
        WhichTasks::All => true,
    });
    let wanted = wanted.filter(|task| !only_mine || is_mine(task));
    Ok(Tasks {
        entries: wanted.map(|task| plan.task(project, task)).collect(),
    })
}

/// Without `all`, long-closed milestones are only named, and finished tasks of no milestone are
/// left out.
pub fn checklists(project: &Project, all: bool) -> Result<Checklists> {
    let plan = Plan::across_branches(project)?;
    let folded = if all {
        HashSet::new()
    } else {
        long_closed(&plan)
    };
    let mut checklists = Checklists::default();
    for milestone in &plan.milestones {
        if folded.contains(milestone.path.as_str()) {
            checklists.folded.push(project.name(milestone));
            continue;
        }
        let tasks = plan.tasks_of(milestone);
        checklists.milestones.push(MilestoneView {
            tasks: Some(tasks.map(|task| plan.task(project, task)).collect()),
            ..plan.progress(project, milestone)
        });
    }
    for task in &plan.tasks {
        if plan.milestone_of(task).is_none() && (all || task.entry.status.in_force()) {
            checklists.tasks.push(plan.task(project, task));
        }
    }
    Ok(checklists)
}

/// The paths of the milestones that are over, apart from those that closed last.
fn long_closed(plan: &Plan) -> HashSet<&str> {
    let mut over: Vec<&Stored> = plan.milestones.iter().collect();
    over.retain(|milestone| plan.is_over(milestone));
    over.sort_by_key(|milestone| milestone.entry.closed);
    over.truncate(over.len().saturating_sub(RECENTLY_CLOSED));
    over.iter()
        .map(|milestone| milestone.path.as_str())
        .collect()
}

/// The caller counts the commits since the last handoff, because handoffs build on the plan. With
/// `all`, every branch is listed.
pub fn overview(project: &Project, commits_since_handoff: usize, all: bool) -> Result<Overview> {
    let plan = Plan::across_branches(project)?;
    let me = project.repo.user_name();
    let current = plan.current(&me);
    let mut other_milestones = Vec::new();
    for milestone in &plan.milestones {
        let is_current = current.is_some_and(|current| current.path == milestone.path);
        if milestone.entry.status.in_force() && !is_current {
            other_milestones.push(project.name(milestone));
        }
    }
    let (mut moved, mut unchecked) = (0, 0);
    let stale = project.anchored_where(|verdicts| {
        let worst = verdicts.iter().map(|verdict| verdict.state).max();
        moved += usize::from(worst == Some(State::Moved));
        unchecked += usize::from(worst == Some(State::Unknown));
        worst.is_some_and(State::is_stale)
    })?;
    let view = |task| plan.task(project, task);
    Ok(Overview {
        milestone: current.map(|milestone| plan.progress(project, milestone)),
        next: plan.next(&me).map(view),
        under_way: plan.under_way().map(view).collect(),
        open_tasks: plan.open_tasks(),
        other_milestones,
        plan: project.config().plan.clone(),
        last_update: last_update(project)?,
        uncommitted: project.repo.dirty(FOLDER)?.len(),
        commits_since_handoff,
        handoff: handoff_state(project, commits_since_handoff)?,
        stale: stale.len(),
        moved,
        unchecked,
        drafts: project.inbox().count_if_known(),
        elsewhere: project.workload(
            || project.in_flight(&project.uncommitted()?),
            (!all).then_some(LISTED_BRANCHES),
        )?,
        questions: Questions::load(project, &[])?.open().cloned().collect(),
        has_deadlock: !plan.deadlocks().is_empty(),
        is_whole: all,
    })
}

/// It asks what the brief asks, so that the two agree.
fn handoff_state(project: &Project, owed: usize) -> Result<HandoffState> {
    if owed > 0 {
        return Ok(HandoffState::Due(owed));
    }
    let chosen = handoffs::choose(project)?;
    let resumed = chosen.as_ref().map(|chosen| &chosen.handoff);
    let uncovered = handoffs::since(project, resumed)?.len();
    Ok(
        if uncovered > 0 && !handoffs::is_branch_finished(project, resumed)? {
            HandoffState::MissingForOthers(uncovered)
        } else if resumed.is_none() {
            HandoffState::NoneYet
        } else {
            HandoffState::UpToDate
        },
    )
}

fn last_update(project: &Project) -> Result<Option<CommitView>> {
    let repo = &project.repo;
    let Some(head) = project.head() else {
        return Ok(None);
    };
    // With no store, the search would go through the whole history.
    if repo.find(head, FOLDER)?.is_none() {
        return Ok(None);
    }
    match repo.path_history(head, &[FOLDER], Some(1))?.pop() {
        Some(last) => Ok(Some(project.commit_view(&repo.commit(last)?))),
        None => Ok(None),
    }
}
