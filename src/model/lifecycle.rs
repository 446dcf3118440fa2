//! How an entry's status changes. Every command that changes one comes through [`StatusChange::apply`],
//! so `forget`, `edit --status`, `task done` and `consolidate` cannot disagree about what is allowed.

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::{Document, Entry, EntryId, Kind, Problem, Status, date};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::{one_line, some_of};

#[derive(Clone, Debug)]
pub struct StatusChange {
    pub to: Status,
    /// Why the entry is retired. With none, a reason that it already has for this status stays.
    pub reason: Option<String>,
    /// When a task or a milestone ended, if that was not today.
    pub closed: Option<DateTime<Utc>>,
}

/// What the rules need to know of other entries.
#[derive(Default)]
pub struct Neighbours {
    /// For a milestone, the names of its tasks that are still open.
    pub open_tasks: Vec<String>,
    /// For a task, its milestone.
    pub milestone: Option<Entry>,
    /// The entries whose links take this one out of force.
    pub successors: Vec<EntryId>,
}

impl StatusChange {
    pub fn to(status: Status) -> StatusChange {
        StatusChange {
            to: status,
            reason: None,
            closed: None,
        }
    }

    pub fn because(self, reason: Option<&str>) -> StatusChange {
        let reason = reason.map(one_line).filter(|reason| !reason.is_empty());
        StatusChange { reason, ..self }
    }

    /// Writes the new status and the keys that go with it, if the rules allow it. `entry` is what
    /// `document` says now.
    pub fn apply(
        &self,
        entry: &Entry,
        document: &mut Document,
        neighbours: &Neighbours,
        today: DateTime<Utc>,
    ) -> Result<()> {
        self.check(entry, neighbours)?;
        self.write(entry, document, today)
            .map_err(Problem::into_error)
    }

    fn check(&self, entry: &Entry, neighbours: &Neighbours) -> Result<()> {
        if !Status::all_for(&entry.kind).contains(&self.to) {
            return Err(Status::unknown(self.to.name(), &entry.kind));
        }
        if self.to.in_force() && !neighbours.successors.is_empty() {
            let successors = some_of(&neighbours.successors, 5);
            return Err(Code::Conflict.because(
                format!(
                    "{} is superseded by {successors}, whatever its own status says",
                    entry.id
                ),
                remedy![
                    "to take that link out, run ",
                    Command::memory("restore").value(&entry.id)
                ],
            ));
        }
        match entry.kind {
            Kind::Milestone if !self.to.in_force() => must_have_no_open_tasks(entry, neighbours),
            Kind::Task if self.to == Status::Open => match &neighbours.milestone {
                Some(milestone) => must_be_open(milestone),
                None => Ok(()),
            },
            // How a task ended is history, which only reopening it rewrites.
            Kind::Task if self.to != entry.status => must_be_open(entry),
            _ => Ok(()),
        }
    }

    fn write(
        &self,
        entry: &Entry,
        document: &mut Document,
        today: DateTime<Utc>,
    ) -> Result<(), Problem> {
        let is_new_status = self.to != entry.status;
        let is_implied = entry.field("status").is_none() && !is_new_status;
        if !is_implied {
            document.set("status", self.to.name())?;
        }
        if self.to.in_force() {
            if !entry.status.in_force() {
                document.remove("reason")?;
                document.remove("closed")?;
            }
            return Ok(());
        }
        if let Some(reason) = &self.reason {
            document.set("reason", reason)?;
        }
        let closed = self.closed.or(is_new_status.then_some(today));
        match closed {
            Some(day) if entry.kind.is_plan() => document.set_yaml("closed", &date::day(day)),
            _ => Ok(()),
        }
    }
}

/// For a task or a milestone that is about to be worked on.
pub fn must_be_open(entry: &Entry) -> Result<()> {
    if entry.status.in_force() {
        return Ok(());
    }
    let reopen = match entry.kind {
        Kind::Milestone => Command::memory("milestone reopen"),
        _ => Command::memory("task reopen"),
    };
    Err(Code::Conflict.because(
        format!("{} is {}", entry.label_or_id(), entry.status.name()),
        remedy!["run ", reopen.value(&entry.id), " first"],
    ))
}

fn must_have_no_open_tasks(milestone: &Entry, neighbours: &Neighbours) -> Result<()> {
    if neighbours.open_tasks.is_empty() {
        return Ok(());
    }
    let tasks = some_of(&neighbours.open_tasks, 10);
    Err(Code::Conflict.because(
        format!("{} still has open tasks: {tasks}", milestone.label_or_id()),
        remedy![
            "close each with ",
            Command::memory("task done").words("TASK"),
            ", or drop it with --drop REASON"
        ],
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The front matter after the change, or the message of its refusal.
    fn changed(front: &str, change: StatusChange, neighbours: Neighbours) -> String {
        let mut document = Document::read(format!("---\n{front}\n---\n# T\n").as_bytes()).unwrap();
        let entry = Entry::parse("a.md", &document).unwrap();
        let today = date::parse("2026-03-04").unwrap();
        match change.apply(&entry, &mut document, &neighbours, today) {
            Ok(()) => document
                .source()
                .split("---")
                .nth(1)
                .unwrap()
                .trim()
                .to_owned(),
            Err(error) => error.to_string(),
        }
    }

    fn alone(front: &str, to: Status) -> String {
        changed(front, StatusChange::to(to), Neighbours::default())
    }

    #[test]
    fn a_task_ends_on_a_day_and_a_repeat_keeps_it() {
        let done = "status: done\nclosed: 2026-03-04\ntype: task";
        assert_eq!(alone("status: open\ntype: task", Status::Done), done);
        let earlier = "status: done\nclosed: 2025-01-01\ntype: task";
        assert_eq!(alone(earlier, Status::Done), earlier);
    }

    #[test]
    fn a_finished_task_changes_only_by_reopening() {
        let done = "status: done\nclosed: 2025-01-01\ntype: task\nlabel: T1";
        assert_eq!(alone(done, Status::Dropped), "T1 is done");
        assert_eq!(alone(done, Status::Doing), "T1 is done");
        assert_eq!(
            alone(done, Status::Open),
            "status: open\ntype: task\nlabel: T1"
        );
    }

    #[test]
    fn a_milestone_waits_for_its_tasks() {
        let neighbours = Neighbours {
            open_tasks: vec!["M1-T2".to_owned()],
            ..Neighbours::default()
        };
        let refusal = changed(
            "type: milestone\nlabel: M1",
            StatusChange::to(Status::Closed),
            neighbours,
        );
        assert_eq!(refusal, "M1 still has open tasks: M1-T2");
    }

    #[test]
    fn a_reason_goes_with_the_retirement() {
        let archive = StatusChange::to(Status::Archived).because(Some("no longer\ntrue"));
        let archived = changed("status: active", archive, Neighbours::default());
        assert_eq!(archived, "status: archived\nreason: no longer true");
        assert_eq!(alone(&archived, Status::Active), "status: active");
    }

    #[test]
    fn a_type_has_only_its_own_statuses() {
        assert_eq!(
            alone("type: lesson", Status::Done),
            "`done` is not a status of a lesson"
        );
    }
}
