//! The plan.

use super::elsewhere::{self, WorkInWords};
use super::{FAINT, GOOD, Page, Report, STRONG, WARNING};
use crate::base::remedy::{Command, remedy};
use crate::base::text::{clip, count, some_of};
use crate::model::Status;
use crate::ops::plan::{Checklists, HandoffState, Overview, Tasks};
use crate::project::View;
use crate::project::elsewhere::Workload;
use crate::project::plan::{MilestoneView, TaskView};

/// The width of the progress bar.
const BAR: usize = 20;
/// How many lines of a milestone's text `plan` shows.
const GOAL_LINES: usize = 10;
const LISTED_QUESTIONS: usize = 3;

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
            None => self.line("No task is ready. `git memory task list` shows the open tasks."),
        }
    }
}

/// A task's line in a checklist, without the dash. `quote` gets what people wrote.
pub(super) fn checkbox(task: &TaskView, quote: impl Fn(&str) -> String) -> String {
    let entry = &task.entry;
    let mut notes = Vec::new();
    match (entry.status, &task.reason, &task.closed) {
        (Status::Dropped, Some(reason), _) => notes.push(format!("dropped: {reason}")),
        (Status::Dropped, None, _) => notes.push("dropped".to_owned()),
        (Status::Doing, ..) => notes.push(match &task.owner {
            Some(owner) => format!("under way, by {owner}"),
            None => "under way".to_owned(),
        }),
        (Status::Done | Status::Closed, _, Some(day)) => notes.push(day.clone()),
        _ if task.blocked_by.is_empty() => {}
        _ => notes.push(format!("after {}", task.blocked_by.join(", "))),
    }
    notes.extend(task.elsewhere.as_ref().map(ToString::to_string));
    let note = match notes.join("; ").as_str() {
        "" => String::new(),
        notes => format!(" ({})", quote(notes)),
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
            page.note("No tasks found. `git memory task add` adds one.");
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
            let add = Command::memory("milestone add TITLE");
            page.advise(remedy!["There is no plan yet. Begin with ", add, "."]);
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
            let owner = task.owner.as_ref().map(|owner| format!(" ({owner})"));
            row(page, "Under way").line(named(&task.entry) + &owner.unwrap_or_default());
        }
        if !self.other_milestones.is_empty() {
            row(page, "Also open").line(some_of(&self.other_milestones, 8));
        }
        row(page, "Last update").line(last_update(self));
        row(page, "Handoff").line(handoff_state(self.handoff));
        stale_entries(page, self);
        if let Some(drafts @ 1..) = self.drafts {
            row(page, "Inbox").line(format!(
                "{}; see `git memory inbox`",
                count(drafts, "draft")
            ));
        }
        work_elsewhere(page, &self.elsewhere);
        open_questions(page, self);
    }
}

fn handoff_state(state: HandoffState) -> String {
    match state {
        HandoffState::Due(commits) => format!(
            "{} with no handoff; run `git memory handoff`",
            count(commits, "commit")
        ),
        HandoffState::MissingForOthers(commits) => format!(
            "none is due from you here; `git memory brief` lists {} with no handoff",
            count(commits, "commit")
        ),
        HandoffState::NoneYet => "none yet; `git memory handoff` writes one".to_owned(),
        HandoffState::UpToDate => "up to date".to_owned(),
    }
}

/// `stale` lists an entry for any anchor that is not fresh, so each sort is counted here.
fn stale_entries(page: &mut Page, overview: &Overview) {
    match overview.stale {
        0 => row(page, "Stale").text("no entries"),
        stale => row(page, "Stale").put(WARNING, count(stale, "entry")),
    };
    if overview.moved > 0 {
        page.text(format!("; {} whose code only moved", overview.moved));
    }
    if overview.unchecked > 0 {
        page.text(format!("; {} that cannot be checked", overview.unchecked));
    }
    if overview.stale + overview.moved + overview.unchecked > 0 {
        page.text("; see `git memory stale`");
    }
    page.end();
}

fn work_elsewhere(page: &mut Page, workload: &Workload) {
    let mut name = "Elsewhere";
    for work in &workload.branches {
        let words = WorkInWords::of(work);
        row(page, std::mem::take(&mut name)).line(words.who_and_where);
        for line in words.details {
            row(page, "").line(format!("  {line}"));
        }
        if let Some(overlap) = words.overlap {
            row(page, "").put(WARNING, format!("  {overlap}")).end();
        }
    }
    if workload.more > 0 {
        let what = if name.is_empty() {
            "more branch"
        } else {
            "idle branch"
        };
        row(page, std::mem::take(&mut name)).line(unlisted(workload.more, what));
    }
    if let Some(line) = elsewhere::cut_off(workload) {
        row(page, name).line(line);
    }
}

fn open_questions(page: &mut Page, overview: &Overview) {
    let most = if overview.is_whole {
        usize::MAX
    } else {
        LISTED_QUESTIONS
    };
    let mut name = "Questions";
    for asked in overview.questions.iter().take(most) {
        row(page, std::mem::take(&mut name)).line(elsewhere::question(asked));
    }
    if overview.questions.len() > most {
        row(page, "").line(unlisted(overview.questions.len() - most, "more question"));
    }
}

fn unlisted(how_many: usize, what: &str) -> String {
    format!("{}; see `git memory status --all`", count(how_many, what))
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
    } else if overview.has_deadlock {
        row(page, "Next").line("every open task waits for another; see `git memory doctor`");
    } else if overview.open_tasks > 0 {
        row(page, "Next").line("every open task is taken or waits; see `git memory task list`");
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
