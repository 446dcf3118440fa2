//! The keys that a task has.

use std::fmt;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{Document, Entry, EntryId, Problem, Relation, Status, date};

const NEXT: &str = "next";
const OWNER: &str = "owner";
const TAKEOVERS: &str = "takeovers";
const PRIORITIES: [&str; 5] = ["p0", "p1", "p2", "p3", "p4"];
const USUAL_PRIORITY: usize = 2;
const HELD_BACK: [&str; 3] = ["blocked", "deferred", "draft"];

/// An entry, read as a task.
#[derive(Clone, Copy)]
pub struct Task<'a>(&'a Entry);

/// That someone named a task as their next: `next: TASK TIME AUTHOR`.
///
/// Any task's file can hold one. `task done` writes it on the task that it closes, so that two
/// branches which name the same next task do not meet in one file.
#[derive(Debug, PartialEq, Eq)]
pub struct Naming<'a> {
    /// The id of the task that is named.
    pub task: &'a str,
    pub time: DateTime<Utc>,
    pub author: &'a str,
}

/// That a task was started or has ended on another branch, or in another worktree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    pub status: Status,
    /// Its owner there, or else whoever works there.
    pub by: String,
    /// How often it had been taken over by then.
    pub takeovers: u32,
    #[serde(flatten)]
    pub place: Place,
}

/// Where someone's work is. It has a branch, a worktree, or both.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// Such as `refunds` or `origin/refunds`.
    pub branch: Option<String>,
    pub worktree: Option<String>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.branch.as_deref().unwrap_or("a detached HEAD"))?;
        match &self.worktree {
            Some(worktree) => write!(f, " in the worktree {worktree}"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match (self.status, self.takeovers) {
            (Status::Doing, 1..) => "taken over",
            (status, _) => what_became(status),
        };
        write!(f, "{what} by {} on {}", self.by, self.place)
    }
}

/// The verb for a task that was taken up.
pub fn what_became(status: Status) -> &'static str {
    match status {
        Status::Doing => "started",
        ended => ended.name(),
    }
}

impl<'a> Task<'a> {
    pub fn of(entry: &'a Entry) -> Task<'a> {
        Task(entry)
    }

    /// The id of its milestone.
    pub fn milestone(self) -> Option<&'a str> {
        self.0.linked(Relation::Milestone).next()
    }

    /// The ids of the tasks that must come first.
    pub fn after(self) -> impl Iterator<Item = &'a str> {
        self.0.linked(Relation::After)
    }

    /// The lower, the sooner it is handed out. Its tags say: `p0` to `p4`, as in beads, with `p2` for
    /// a task that has none. One that is held back comes after them all.
    pub fn urgency(self) -> usize {
        let has = |tag: &&str| self.0.tags.iter().any(|it| it.eq_ignore_ascii_case(tag));
        let priority = PRIORITIES.iter().position(has).unwrap_or(USUAL_PRIORITY);
        priority + PRIORITIES.len() * usize::from(HELD_BACK.iter().any(has))
    }

    /// Who started it.
    pub fn owner(self) -> Option<&'a str> {
        self.while_taken(OWNER)
    }

    /// How often it was taken over. Of two branches that have it, the higher count is the later.
    pub fn takeovers(self) -> u32 {
        self.while_taken(TAKEOVERS)
            .and_then(|count| count.parse().ok())
            .unwrap_or(0)
    }

    /// One line of a key. Version 0.1 leaves these keys behind when it reopens a task.
    fn while_taken(self, key: &str) -> Option<&'a str> {
        let line = self.0.field(key)?.lines().next()?;
        (self.0.status != Status::Open).then_some(line)
    }

    /// A `next` key in any other form is someone's own note, and names nothing.
    pub fn naming(self) -> Option<Naming<'a>> {
        let mut parts = self.0.field(NEXT)?.splitn(3, ' ');
        Some(Naming {
            task: parts.next()?,
            time: date::parse(parts.next()?).ok()?,
            author: parts.next()?,
        })
    }
}

impl Naming<'_> {
    pub fn write(&self, document: &mut Document) -> Result<(), Problem> {
        document.set(NEXT, &self.to_string())
    }
}

impl fmt::Display for Naming<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = date::timestamp(self.time);
        write!(f, "{} {time} {}", self.task, self.author)
    }
}

pub fn set_owner(
    document: &mut Document,
    owner: Option<&str>,
    takeovers: u32,
) -> Result<(), Problem> {
    document.set_or_remove(OWNER, owner)?;
    match takeovers {
        0 => document.remove(TAKEOVERS),
        _ => document.set_yaml(TAKEOVERS, &takeovers.to_string()),
    }
}

/// Puts a task, or a decision that was made for one, into a milestone or into none.
pub fn set_milestone(document: &mut Document, milestone: Option<&Entry>) -> Result<(), Problem> {
    let id = milestone.map(|milestone| milestone.id.as_str());
    document.set_or_remove(Relation::Milestone.key(), id)
}

/// Makes a task wait for these too.
pub fn add_after(document: &mut Document, others: &[EntryId]) -> Result<(), Problem> {
    document.extend_list(Relation::After.key(), others.iter().map(EntryId::as_str))
}

/// Makes a task no longer wait for these. `task` is what `document` says now.
pub fn remove_after(
    document: &mut Document,
    task: Task<'_>,
    others: &[EntryId],
) -> Result<(), Problem> {
    let is_kept = |id: &&str| !others.iter().any(|other| other == *id);
    let kept: Vec<&str> = task.after().filter(is_kept).collect();
    document.set_list(Relation::After.key(), &kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(document: &Document) -> Entry {
        Entry::parse("task/a.md", document).unwrap()
    }

    #[test]
    fn a_naming_reads_back_and_a_note_is_none() {
        let mut document = Document::read(b"---\nnext: ask the team\n---\n# T\n").unwrap();
        assert_eq!(Task::of(&parse(&document)).naming(), None);
        let naming = Naming {
            task: "b",
            time: date::parse("2026-03-04T05:06:07Z").unwrap(),
            author: "Test User",
        };
        naming.write(&mut document).unwrap();
        assert_eq!(Task::of(&parse(&document)).naming(), Some(naming));
    }

    #[test]
    fn dependencies_are_added_once_and_removed() {
        let ids = |ids: [&str; 2]| ids.map(|id| EntryId::parse(id).unwrap());
        let mut document = Document::read(b"---\nafter: [a, b]\n---\n# T\n").unwrap();
        add_after(&mut document, &ids(["b", "c"])).unwrap();
        let entry = parse(&document);
        remove_after(&mut document, Task::of(&entry), &ids(["a", "x"])).unwrap();
        assert_eq!(document.source(), "---\nafter: [b, c]\n---\n# T\n");
    }
}
