//! `status`, `plan`, `milestone` and `task`.

use anyhow::Result;
use clap::{Args, Subcommand};
use serde::Serialize;

use super::commit::{Commit, Committed};
use super::input::Text;
use super::terminal::Ui;
use crate::model::Kind;
use crate::ops::commit::Subject;
use crate::ops::plan::{self, Done, NewTask, WhichTasks};
use crate::project::{Project, View, handoffs};
use crate::store::Stored;
use crate::ui::text::{Page, Report};

/// Show the next task and what needs attention (the default)
#[derive(Args, Default)]
pub struct Status {
    /// Show every branch with work in progress, even idle ones, and every open question
    #[arg(long)]
    all: bool,
}

/// Show the milestones as checklists
#[derive(Args)]
pub struct Plan {
    /// Include the milestones that were closed long ago
    #[arg(long)]
    all: bool,
}

/// Add, close or reopen a milestone
#[derive(Args)]
pub struct Milestone {
    #[command(subcommand)]
    action: MilestoneAction,
    /// Commit all changes in .memory/, earlier ones too, and nothing else
    #[arg(long, global = true)]
    commit: bool,
}

#[derive(Subcommand)]
enum MilestoneAction {
    /// Add a milestone
    Add {
        /// The milestone's name
        title: String,
        /// What the milestone is for
        #[arg(long, value_name = "TEXT")]
        goal: Option<String>,
        /// How to tell that it is reached
        #[arg(long, value_name = "TEXT")]
        done_when: Option<String>,
    },
    /// Close a milestone that has no open tasks
    Close {
        /// A label such as M2, or an id
        milestone: String,
    },
    /// Reopen a closed milestone
    Reopen {
        /// A label such as M2, or an id
        milestone: String,
    },
}

/// Add, start, finish and list tasks
#[derive(Args)]
pub struct Task {
    #[command(subcommand)]
    action: TaskAction,
    /// Commit all changes in .memory/, earlier ones too, and nothing else
    #[arg(long, global = true)]
    commit: bool,
}

#[derive(Args)]
struct Named {
    /// A label such as M2-T3, or an id
    task: String,
}

#[derive(Subcommand)]
enum TaskAction {
    /// Add a task to a milestone, or to none
    #[command(allow_missing_positional = true)]
    Add {
        /// A label such as M2, or an id
        milestone: Option<String>,
        /// What is to be done
        title: String,
        #[command(flatten)]
        text: Text,
        /// A task that must come first (repeatable)
        #[arg(long, value_name = "TASK")]
        after: Vec<String>,
        /// The code that it is about (repeatable)
        #[arg(long)]
        anchor: Vec<String>,
        /// Store text that looks like a credential, and mark its line as allowed
        #[arg(long)]
        allow_secret: bool,
    },
    /// Close a task, record what was decided, and name the next
    Done {
        #[command(flatten)]
        named: Named,
        /// A decision that was made on the way
        #[arg(short, long, value_name = "TEXT")]
        decision: Option<String>,
        /// The task to do next
        #[arg(short, long, value_name = "TASK")]
        next: Option<String>,
        /// Close the task as dropped instead of done, for this reason
        #[arg(long, value_name = "REASON")]
        drop: Option<String>,
        /// When it was done, if not today
        #[arg(long)]
        date: Option<String>,
    },
    /// Take a task: mark it as under way, and as yours
    Start {
        /// A label such as M2-T3, or an id; by default the next that nobody has started
        task: Option<String>,
        /// Take the task even if someone else has it, or it was closed on another branch
        #[arg(long, requires = "task")]
        force: bool,
    },
    /// Make a task open again
    Reopen(Named),
    /// Show the next task, or choose which task is next
    Next {
        /// The task to do next
        task: Option<String>,
    },
    /// Make a task wait for others
    After {
        #[command(flatten)]
        named: Named,
        /// The tasks that must come first
        #[arg(required = true)]
        others: Vec<String>,
        /// Stop waiting for those tasks
        #[arg(long)]
        remove: bool,
    },
    /// Give a new label to an entry whose label is used twice
    Relabel(Named),
    /// List the open tasks
    List {
        /// Only the tasks that you have started, here or on another branch
        #[arg(long)]
        mine: bool,
        /// Only the tasks that wait for no other, and that nobody else has started
        #[arg(long, conflicts_with = "all")]
        ready: bool,
        /// Include finished tasks
        #[arg(long)]
        all: bool,
    },
}

#[derive(Serialize)]
struct Finished {
    entry: View,
    decision: Option<View>,
    next: Option<View>,
}

#[derive(Serialize)]
struct Next {
    entry: Option<View>,
}

impl Status {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        ui.print(&plan::overview(
            project,
            handoffs::owed(project)?,
            self.all,
        )?)
    }
}

impl Plan {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        ui.page(&plan::checklists(project, self.all)?)
    }
}

impl Milestone {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let commit = Commit {
            commit: self.commit,
        };
        let (verb, written) = match self.action {
            MilestoneAction::Add {
                title,
                goal,
                done_when,
            } => {
                let (goal, done_when) = (goal.as_deref(), done_when.as_deref());
                (
                    "Plan",
                    plan::add_milestone(project, &title, goal, done_when)?,
                )
            }
            MilestoneAction::Close { milestone } => {
                ("Close", plan::close_milestone(project, &milestone)?)
            }
            MilestoneAction::Reopen { milestone } => {
                let reopened = plan::reopen(project, Kind::Milestone, &milestone)?;
                ("Reopen", reopened)
            }
        };
        commit.report(project, ui, verb, &[written])
    }
}

impl Task {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let commit = Commit {
            commit: self.commit,
        };
        let (verb, written) = match self.action {
            TaskAction::Add {
                milestone,
                title,
                text,
                after,
                anchor,
                allow_secret,
            } => {
                let body = text.read()?.unwrap_or_default();
                let new = NewTask {
                    milestone,
                    title,
                    body,
                    after,
                    anchors: anchor,
                    allow_secret,
                };
                ("Plan", add_task(project, ui, &new)?)
            }
            TaskAction::Done {
                named,
                decision,
                next,
                drop,
                date,
            } => {
                let done = Done {
                    task: named.task,
                    decision,
                    next,
                    dropped: drop,
                    date,
                };
                return finish(project, ui, &commit, &done);
            }
            TaskAction::Start { task, force } => {
                ("Start", plan::start(project, task.as_deref(), force)?)
            }
            TaskAction::Reopen(named) => {
                ("Reopen", plan::reopen(project, Kind::Task, &named.task)?)
            }
            TaskAction::Next { task: Some(task) } => ("Next", plan::name_next(project, &task)?),
            TaskAction::Next { task: None } => {
                let entry = plan::next(project)?;
                return ui.print(&Next { entry });
            }
            TaskAction::After {
                named,
                others,
                remove,
            } => {
                let written = if remove {
                    plan::stop_waiting_for(project, &named.task, &others)?
                } else {
                    plan::wait_for(project, &named.task, &others)?
                };
                ("Reorder", written)
            }
            TaskAction::Relabel(named) => ("Relabel", plan::relabel(project, &named.task)?),
            TaskAction::List { mine, ready, all } => {
                let which = match (ready, all) {
                    (true, _) => WhichTasks::Ready,
                    (_, true) => WhichTasks::All,
                    _ => WhichTasks::Open,
                };
                return ui.page(&plan::tasks(project, which, mine)?);
            }
        };
        commit.report(project, ui, verb, &[written])
    }
}

fn add_task(project: &Project, ui: &Ui, new: &NewTask) -> Result<Stored> {
    let task = plan::add_task(project, new)?;
    // The task is written, so a failure here must not read as if it were not.
    let namesakes = plan::namesakes(project, &task);
    let namesakes = project.or_unknown("whether another task has this title", namesakes);
    if let Some([other, ..]) = namesakes.as_deref() {
        let (other, own) = (project.name(other), project.name(&task));
        ui.note(format!(
            "{other} has this title too. If it is a repeat: git memory forget {own}\n\
             If you meant to move it: git memory forget {other}"
        ));
    }
    Ok(task)
}

fn finish(project: &Project, ui: &mut Ui, commit: &Commit, done: &Done) -> Result<()> {
    let (task, decision) = plan::finish(project, done)?;
    let mut finished = Finished {
        entry: project.view(&task),
        decision: decision.map(|stored| project.view(&stored)),
        next: plan::next(project)?,
    };
    let subject = Subject::about("Finish", &task.entry.title);
    let written = std::iter::once(&mut finished.entry).chain(&mut finished.decision);
    let commit = commit.run(project, ui, &subject, written)?;
    ui.print(&Committed::new(finished, commit))
}

impl Report for Finished {
    fn render(&self, page: &mut Page) {
        page.entry(&self.entry);
        if let Some(decision) = &self.decision {
            page.entry(decision);
        }
        page.next_task(self.next.as_ref());
    }
}

impl Report for Next {
    fn render(&self, page: &mut Page) {
        match &self.entry {
            Some(next) => page.entry(next).body(next),
            None => page.note("No task is ready. `git memory task list` shows the open tasks."),
        };
    }
}
