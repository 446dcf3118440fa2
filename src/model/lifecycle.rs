//! How an entry's status changes. Every command that changes one comes through
//! [`StatusChange::apply`], so `forget`, `edit --status`, `task done` and `consolidate` cannot
//! disagree about what is allowed.
//!
//! - An entry that another supersedes cannot be put in force while that link stands.
//! - A milestone closes only when it has no open task, and a task opens only in an open milestone.
//! - A finished task must be reopened before it can get any other status.
//! - A repeat changes nothing but the reason or the day that it brings.

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::{Document, Entry, EntryId, Kind, Problem, Status, date, task};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::{one_line, some_of};

const STATUS: &str = "status";
const REASON: &str = "reason";
const CLOSED: &str = "closed";

#[derive(Clone, Debug)]
pub struct StatusChange {
    pub to: Status,
    /// Why the entry is retired. With none, a reason that it already has stays, unless it is
    /// left over from an earlier time that a task or a milestone ended.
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
        // A refusal to edit one key must not leave the others changed.
        let mut changed = document.clone();
        self.write(entry, &mut changed, today)
            .map_err(Problem::into_error)?;
        *document = changed;
        Ok(())
    }

    fn check(&self, entry: &Entry, neighbours: &Neighbours) -> Result<()> {
        if !Status::all_for(&entry.kind).contains(&self.to) {
            return Err(Status::unknown(self.to.name(), &entry.kind));
        }
        if self.to.in_force() {
            must_have_no_successors(entry, neighbours)?;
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
        let is_repeat = self.to == entry.status;
        // A file with no `status` key already says the first status of its type.
        if !is_repeat || entry.field(STATUS).is_some() {
            document.set(STATUS, self.to.name())?;
        }
        if entry.kind == Kind::Task && self.to == Status::Open && !is_repeat {
            task::set_owner(document, None, 0)?;
        }
        if self.to.in_force() {
            if !entry.status.in_force() {
                document.remove(REASON)?;
                document.remove(CLOSED)?;
            }
            return Ok(());
        }
        let ends_now = entry.kind.is_plan() && !is_repeat;
        match &self.reason {
            Some(reason) => document.set(REASON, reason)?,
            None if ends_now => document.remove(REASON)?,
            None => {}
        }
        match self.closed {
            Some(day) if entry.kind.is_plan() => document.set_yaml(CLOSED, &date::day(day)),
            None if ends_now => document.set_yaml(CLOSED, &date::day(today)),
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
        _ if entry.status == Status::Superseded => Command::memory("restore"),
        Kind::Milestone => Command::memory("milestone reopen"),
        _ => Command::memory("task reopen"),
    };
    Err(Code::Conflict.because(
        format!("{} is {}", entry.label_or_id(), entry.status.name()),
        remedy!["run ", reopen.value(&entry.id), " first"],
    ))
}

fn must_have_no_successors(entry: &Entry, neighbours: &Neighbours) -> Result<()> {
    if neighbours.successors.is_empty() {
        return Ok(());
    }
    let (id, successors) = (&entry.id, some_of(&neighbours.successors, 5));
    Err(Code::Conflict.because(
        format!("{id} is superseded by {successors}, whatever its own status says"),
        remedy![
            "to take that link out, run ",
            Command::memory("restore").value(id)
        ],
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
    fn a_finished_task_does_not_keep_why_it_was_once_dropped() {
        let reopened_by_hand = "status: open\nreason: too hard\nclosed: 2025-01-01\ntype: task";
        assert_eq!(
            alone(reopened_by_hand, Status::Done),
            "status: done\nclosed: 2026-03-04\ntype: task"
        );
    }

    #[test]
    fn a_task_opens_only_in_an_open_milestone() {
        let mut milestone = Entry::blank(EntryId::parse("m").unwrap(), Kind::Milestone);
        milestone.status = Status::Closed;
        let neighbours = Neighbours {
            milestone: Some(milestone),
            ..Neighbours::default()
        };
        let reopen = StatusChange::to(Status::Open);
        let refusal = changed("type: task\nstatus: done", reopen, neighbours);
        assert_eq!(refusal, "m is closed");
    }

    #[test]
    fn a_successor_keeps_an_entry_out_of_force() {
        let superseded = || Neighbours {
            successors: vec![EntryId::parse("b").unwrap()],
            ..Neighbours::default()
        };
        assert_eq!(
            changed("id: a", StatusChange::to(Status::Proposed), superseded()),
            "a is superseded by b, whatever its own status says"
        );
        let archived = changed("id: a", StatusChange::to(Status::Archived), superseded());
        assert!(archived.contains("status: archived"));
    }

    #[test]
    fn a_type_has_only_its_own_statuses() {
        assert_eq!(
            alone("type: lesson", Status::Done),
            "`done` is not a status of a lesson"
        );
    }
}
