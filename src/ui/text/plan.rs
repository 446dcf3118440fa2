//! The plan.

use super::{FAINT, GOOD, Page, Report, STRONG, WARNING};
use crate::base::remedy::Command;
use crate::base::text::{clip, count, some_of};
use crate::model::Status;
use crate::ops::plan::{Checklists, Overview, Tasks};
use crate::project::View;
use crate::project::plan::{MilestoneView, TaskView};

/// The width of the progress bar.
const BAR: usize = 20;
/// How many lines of a milestone's text `plan` shows.
const GOAL_LINES: usize = 10;

impl Page {
    pub fn checklist(&mut self, tasks: &[TaskView]) -> &mut Page {
        for task in tasks {
            self.line(format!("- {}", checkbox(task, str::to_owned)));
            self.warnings(&task.entry);
        }
        self
    }

    pub fn next_task(&mut self, next: Option<&View>) -> &mut Page {
        match next {
            Some(next) => self.line(format!("Next: {} {}", next.name(), next.title)),
            None => self.line("No task is ready."),
        }
    }
}

/// A task's line in a checklist, without the dash. `quote` gets what people wrote.
pub(super) fn checkbox(task: &TaskView, quote: impl Fn(&str) -> String) -> String {
    let entry = &task.entry;
    let note = match (entry.status, &task.reason, &task.closed) {
        (Status::Dropped, Some(reason), _) => format!(" (dropped: {})", quote(reason)),
        (Status::Dropped, None, _) => " (dropped)".to_owned(),
        (Status::Doing, ..) => " (under way)".to_owned(),
        (Status::Done | Status::Closed, _, Some(day)) => format!(" ({day})"),
        _ if task.blocked_by.is_empty() => String::new(),
        _ => format!(" (after {})", quote(&task.blocked_by.join(", "))),
    };
    let mark = if entry.status.in_force() { ' ' } else { 'x' };
    let (name, title) = (quote(entry.name()), quote(&entry.title));
    format!("[{mark}] {name} {title}{note}")
}

fn named(entry: &View) -> String {
    format!("{} {}", entry.name(), clip(&entry.title, 100))
}

impl Report for Tasks {
    fn render(&self, page: &mut Page) {
        if self.entries.is_empty() {
            page.note("No such tasks. `git memory task add` adds one.");
        }
        page.checklist(&self.entries);
    }
}

impl Report for Checklists {
    fn render(&self, page: &mut Page) {
        folded_milestones(page, &self.folded);
        for milestone in &self.milestones {
            milestone_checklist(page, milestone);
        }
        if !self.tasks.is_empty() {
            page.heading("## In no milestone").checklist(&self.tasks);
        } else if page.styled().is_empty() {
            page.note("There is no plan yet. Begin with `git memory milestone add TITLE`.");
        }
    }
}

fn folded_milestones(page: &mut Page, labels: &[String]) {
    let which = match labels {
        [] => return,
        [only] => only.clone(),
        [first, .., last] => format!("{first} to {last}"),
    };
    let how_many = count(labels.len(), "milestone");
    let line = format!("{how_many} closed earlier ({which}); --all shows every one.");
    page.put(FAINT, line).end();
}

fn milestone_checklist(page: &mut Page, milestone: &MilestoneView) {
    let state = if milestone.entry.status.in_force() {
        format!("{}/{}", milestone.done, milestone.total)
    } else if let Some(day) = &milestone.closed {
        format!("closed {day}")
    } else {
        "closed".to_owned()
    };
    page.heading(format!("## {} ({state})", named(&milestone.entry)));
    let goal = milestone.entry.body.as_deref().unwrap_or_default();
    for line in goal
        .lines()
        .filter(|line| !line.is_empty())
        .take(GOAL_LINES)
    {
        page.line(line);
    }
    page.checklist(milestone.tasks.as_deref().unwrap_or_default());
}

impl Report for Overview {
    fn render(&self, page: &mut Page) {
        if let Some(milestone) = &self.milestone {
            progress(page, milestone);
        }
        what_comes_next(page, self);
        for task in self.under_way.iter().take(5) {
            row(page, "Under way").line(named(&task.entry));
        }
        if !self.other_milestones.is_empty() {
            row(page, "Also open").line(some_of(&self.other_milestones, 8));
        }
        row(page, "Last update").line(last_update(self));
        row(page, "Handoff").line(match self.commits_since_handoff {
            0 => "none is due".to_owned(),
            commits => format!("due for {}", count(commits, "commit")),
        });
        if self.stale == 0 {
            row(page, "Stale").line("none");
        } else {
            row(page, "Stale").put(WARNING, count(self.stale, "entry"));
            page.line("; see `git memory stale`");
        }
    }
}

/// Begins a line of `status`.
fn row<'a>(page: &'a mut Page, name: &str) -> &'a mut Page {
    page.put(FAINT, format!("{name:<13}"))
}

fn progress(page: &mut Page, milestone: &MilestoneView) {
    let (done, total) = (milestone.done, milestone.total);
    let filled = (done * BAR).checked_div(total).unwrap_or(0);
    row(page, "Milestone")
        .put(STRONG, named(&milestone.entry))
        .end();
    row(page, "").text("[").put(GOOD, "#".repeat(filled));
    let (rest, tasks) = ("-".repeat(BAR - filled), count(total, "task"));
    page.line(format!("{rest}] {done} of {tasks} done"));
}

fn what_comes_next(page: &mut Page, overview: &Overview) {
    if let Some(next) = &overview.next {
        row(page, "Next").put(STRONG, named(&next.entry)).end();
    } else if overview.open_tasks > 0 {
        row(page, "Next").line("every open task waits for another; see `git memory doctor`");
    } else if let Some(milestone) = &overview.milestone {
        let name = milestone.entry.name();
        let add = Command::memory("task add").value(name).words("TITLE");
        let close = Command::memory("milestone close").value(name);
        row(page, "Next").line(format!("no open task: `{add}`, or `{close}`"));
    } else if let Some(elsewhere) = &overview.plan {
        row(page, "Plan").line(format!("kept in {}", clip(elsewhere, 200)));
    } else {
        row(page, "Plan").line("no open milestone; `git memory milestone add TITLE` begins one");
    }
}

fn last_update(overview: &Overview) -> String {
    let committed = match &overview.last_update {
        Some(commit) => format!("{}, by {}", commit.day(), commit.author),
        None => "no memory is committed yet".to_owned(),
    };
    match overview.uncommitted {
        0 => committed,
        files => format!("{committed}; {} uncommitted", count(files, "file")),
    }
}
