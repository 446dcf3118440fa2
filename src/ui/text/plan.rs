//! The plan.

use super::{FAINT, GOOD, Page, Report, STRONG, WARNING};
use crate::base::text::{clip, count, some_of};
use crate::ops::plan::{Checklists, Overview, Tasks};
use crate::project::View;
use crate::project::plan::{Milestone, Task};

const BAR: usize = 20;

impl Page {
    pub fn checklist(&mut self, tasks: &[Task]) -> &mut Page {
        for task in tasks {
            self.line(format!("- {}", task.checkbox(str::to_owned)))
                .warnings(&task.entry);
        }
        self
    }

    pub fn next_task(&mut self, next: Option<&View>) -> &mut Page {
        self.line(next.map_or_else(
            || "No task is ready.".to_owned(),
            |next| format!("Next: {} {}", next.name(), next.title),
        ))
    }

    fn fact(&mut self, name: &str) -> &mut Page {
        self.put(FAINT, format!("{name:<13}"))
    }
}

fn named(milestone: &Milestone) -> String {
    format!(
        "{} {}",
        milestone.entry.name(),
        clip(&milestone.entry.title, 100)
    )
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
        if let (Some(first), Some(last)) = (self.folded.first(), self.folded.last()) {
            let which = if first == last {
                first.clone()
            } else {
                format!("{first} to {last}")
            };
            page.put(
                FAINT,
                format!(
                    "{} closed earlier ({which}); --all shows every one.",
                    count(self.folded.len(), "milestone")
                ),
            )
            .end();
        }
        for milestone in &self.milestones {
            let state = match &milestone.closed {
                _ if milestone.entry.status.in_force() => {
                    format!("{}/{}", milestone.done, milestone.total)
                }
                day => format!("closed {}", day.as_deref().unwrap_or_default()),
            };
            page.heading(format!("## {} ({})", named(milestone), state.trim_end()));
            for line in milestone
                .entry
                .body
                .iter()
                .flat_map(|body| body.lines())
                .filter(|line| !line.is_empty())
                .take(10)
            {
                page.line(line);
            }
            page.checklist(milestone.tasks.as_deref().unwrap_or_default());
        }
        if !self.tasks.is_empty() {
            page.heading("## In no milestone").checklist(&self.tasks);
        } else if page.styled().is_empty() {
            page.note("There is no plan yet. Begin with `git memory milestone add TITLE`.");
        }
    }
}

impl Report for Overview {
    fn render(&self, page: &mut Page) {
        let task = |task: &Task| format!("{} {}", task.entry.name(), clip(&task.entry.title, 100));
        if let Some(milestone) = &self.milestone {
            let filled = (milestone.done * BAR)
                .checked_div(milestone.total)
                .unwrap_or(0);
            page.fact("Milestone")
                .put(STRONG, named(milestone))
                .end()
                .fact("")
                .text("[")
                .put(GOOD, "#".repeat(filled));
            page.line(format!(
                "{}] {} of {} done",
                "-".repeat(BAR - filled),
                milestone.done,
                count(milestone.total, "task")
            ));
        }
        match (&self.next, &self.plan, &self.milestone) {
            (Some(next), ..) => page.fact("Next").put(STRONG, task(next)).end(),
            _ if self.open_tasks > 0 => {
                page.fact("Next").line("every open task waits for another; see `git memory doctor`")
            }
            (_, _, Some(milestone)) => page.fact("Next").line(format!(
                "no open task: `git memory task add {0} TITLE`, or `git memory milestone close {0}`",
                shell_words::quote(milestone.entry.name())
            )),
            (_, Some(plan), _) => page.fact("Plan").line(format!("kept in {}", clip(plan, 200))),
            _ => page.fact("Plan").line("no open milestone; `git memory milestone add TITLE` begins one"),
        };
        for under_way in self.under_way.iter().take(5) {
            page.fact("Under way").line(task(under_way));
        }
        if !self.other_milestones.is_empty() {
            page.fact("Also open")
                .line(some_of(&self.other_milestones, 8));
        }
        let last = self.last_update.as_ref().map_or_else(
            || "no memory is committed yet".to_owned(),
            |commit| format!("{}, by {}", commit.day(), commit.author),
        );
        let since = if self.uncommitted > 0 {
            format!("; {} uncommitted", count(self.uncommitted, "file"))
        } else {
            String::new()
        };
        page.fact("Last update").line(last + &since);
        page.fact("Handoff").line(match self.commits_since_handoff {
            0 => "none is due".to_owned(),
            commits => format!("due for {}", count(commits, "commit")),
        });
        match self.stale {
            0 => page.fact("Stale").line("none"),
            stale => page
                .fact("Stale")
                .put(WARNING, count(stale, "entry"))
                .line("; see `git memory stale`"),
        };
    }
}
