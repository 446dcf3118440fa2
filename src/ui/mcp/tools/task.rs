//! The one tool for the plan.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::error::Code;
use crate::model::Kind;
use crate::ops::plan;
use crate::project::Project;
use crate::store::Stored;
use crate::ui::mcp::outcome::Outcome;
use crate::ui::mcp::tool::{Call, Effect};
use crate::ui::text::{Page, Report};

/// Read or change the plan. Close each task as soon as it is done.
#[derive(Deserialize, JsonSchema)]
pub struct Task {
    action: Action,
    /// A label such as M2-T3. With `next`, it names the next task. `start` with none takes a free one
    task: Option<String>,
    /// add, add_milestone: the title. done: a decision made on the way. drop: the reason
    text: Option<String>,
    /// A label such as M2
    milestone: Option<String>,
    /// add: tasks that must come first
    #[serde(default)]
    after: Vec<String>,
    goal: Option<String>,
    done_when: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    List,
    Next,
    Add,
    Start,
    Done,
    Drop,
    Reopen,
    AddMilestone,
    CloseMilestone,
    ReopenMilestone,
}

impl Action {
    /// The arguments that it has a use for.
    fn takes(self) -> &'static [&'static str] {
        match self {
            Action::List => &[],
            Action::Next | Action::Start | Action::Reopen => &["task"],
            Action::Add => &["text", "milestone", "after"],
            Action::Done | Action::Drop => &["task", "text"],
            Action::AddMilestone => &["text", "goal", "done_when"],
            Action::CloseMilestone | Action::ReopenMilestone => &["milestone"],
        }
    }
}

impl Call for Task {
    const NAME: &str = "memory_task";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, project: &Project, page: &mut Page) -> Result<Outcome> {
        self.warn_of_unused(page);
        let changed = match self.action {
            Action::List => {
                plan::checklists(project, false)?.render(page);
                return Ok(Outcome::Read);
            }
            Action::Next => match &self.task {
                Some(task) => Some(plan::name_next(project, task)?),
                None => None,
            },
            Action::Add => Some(self.add(project)?),
            Action::Start => Some(plan::start(project, self.task.as_deref(), false)?),
            Action::Done | Action::Drop => Some(self.finish(project)?),
            Action::Reopen => Some(plan::reopen(project, Kind::Task, self.task()?)?),
            Action::AddMilestone => Some(self.add_milestone(project)?),
            Action::CloseMilestone => Some(plan::close_milestone(project, self.milestone()?)?),
            Action::ReopenMilestone => {
                Some(plan::reopen(project, Kind::Milestone, self.milestone()?)?)
            }
        };
        let mut outcome = Outcome::Read;
        if let Some(stored) = changed {
            let view = project.view(&stored);
            page.entry(&view);
            outcome = Outcome::of_writing(project, &view);
        }
        page.next_task(plan::next(project)?.as_ref());
        Ok(outcome)
    }
}

impl Task {
    fn warn_of_unused(&self, page: &mut Page) {
        for (name, is_given) in [
            ("task", self.task.is_some()),
            ("text", self.text.is_some()),
            ("milestone", self.milestone.is_some()),
            ("after", !self.after.is_empty()),
            ("goal", self.goal.is_some()),
            ("done_when", self.done_when.is_some()),
        ] {
            if is_given && !self.action.takes().contains(&name) {
                page.note(format!(
                    "warning: this action does not use `{name}`, so it was ignored"
                ));
            }
        }
    }

    fn add(&self, project: &Project) -> Result<Stored> {
        let new = plan::NewTask {
            milestone: self.milestone.clone(),
            title: self.text()?.to_owned(),
            body: String::new(),
            after: self.after.clone(),
            anchors: Vec::new(),
            allow_secret: false,
        };
        plan::add_task(project, &new)
    }

    fn add_milestone(&self, project: &Project) -> Result<Stored> {
        let (goal, done_when) = (self.goal.as_deref(), self.done_when.as_deref());
        plan::add_milestone(project, self.text()?, goal, done_when)
    }

    fn finish(&self, project: &Project) -> Result<Stored> {
        let (decision, dropped) = match self.action {
            Action::Drop => (None, Some(self.text()?.to_owned())),
            _ => (self.text.clone(), None),
        };
        let done = plan::Done {
            task: self.task()?.to_owned(),
            decision,
            next: None,
            dropped,
            date: None,
        };
        let (task, _decision) = plan::finish(project, &done)?;
        Ok(task)
    }

    fn task(&self) -> Result<&str> {
        self.task.as_deref().ok_or_else(|| missing("task"))
    }

    fn milestone(&self) -> Result<&str> {
        self.milestone
            .as_deref()
            .ok_or_else(|| missing("milestone"))
    }

    fn text(&self) -> Result<&str> {
        self.text.as_deref().ok_or_else(|| missing("text"))
    }
}

fn missing(argument: &str) -> anyhow::Error {
    Code::Usage.because(format!("this action needs `{argument}`"), "add it")
}
