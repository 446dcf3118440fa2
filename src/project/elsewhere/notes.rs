//! What the tasks and handoffs of another branch say.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::git::{Change, Oid, Repo};
use crate::model::handoff::Body;
use crate::model::handoff::questions::Listed;
use crate::model::task::Task;
use crate::model::{Entry, Kind, Status, name};
use crate::store::{Store, Stored, name_in_store};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notes {
    pub handoffs: Vec<HandoffNote>,
    /// Those that were started or have ended there.
    pub tasks: Vec<TaskNote>,
    /// A file that a partial clone lacks, so that these notes are not complete.
    pub lacking: Option<Oid>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HandoffNote {
    pub id: String,
    pub path: String,
    pub author: String,
    pub branch: Option<String>,
    pub dated: Option<i64>,
    pub next_step: Option<String>,
    pub questions: Vec<Listed>,
    /// Some state of it is on the default branch.
    pub has_arrived: bool,
    is_archived: bool,
    pub retires: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TaskNote {
    pub id: String,
    pub path: String,
    pub label: Option<String>,
    pub title: String,
    pub status: Status,
    pub owner: Option<String>,
    pub takeovers: u32,
}

impl Notes {
    /// A broken file says nothing. Whoever works on that branch is told of it.
    pub fn of_changes(repo: &Rc<Repo>, changes: &[Change]) -> Notes {
        let mut notes = Notes::default();
        for change in changes {
            if !name_in_store(&change.path).is_some_and(may_be_noted) {
                continue;
            }
            let mut read = |version: Option<Oid>| {
                notes.lacking = version.filter(|&id| !repo.has(id)).or(notes.lacking);
                read_entry(repo, &change.path, version?)
            };
            let Some(new) = read(change.new) else {
                continue;
            };
            let is_same_task = new.entry.kind == Kind::Task
                && read(change.old).is_some_and(|old| is_as_far(&old.entry, &new.entry));
            if !is_same_task {
                notes.add(&new);
            }
        }
        notes
    }

    /// In place of an earlier note of the same entry.
    pub fn add(&mut self, Stored { entry, path, .. }: &Stored) {
        self.tasks.retain(|task| entry.id != *task.id);
        self.handoffs.retain(|handoff| entry.id != *handoff.id);
        if entry.kind == Kind::Task && entry.status != Status::Open {
            self.tasks.push(TaskNote {
                id: entry.id.to_string(),
                path: path.clone(),
                label: entry.label.clone(),
                title: entry.title.clone(),
                status: entry.status,
                owner: Task::of(entry).owner().map(str::to_owned),
                takeovers: Task::of(entry).takeovers(),
            });
        } else if entry.kind == Kind::Handoff {
            let body = Body::new(&entry.body);
            self.handoffs.push(HandoffNote {
                id: entry.id.to_string(),
                path: path.clone(),
                author: entry.author.clone().unwrap_or_else(|| "someone".to_owned()),
                branch: entry.branch().map(str::to_owned),
                dated: entry.dated().map(|time| time.timestamp()),
                next_step: body.next_steps().into_iter().next(),
                questions: body.questions(),
                has_arrived: false,
                is_archived: !entry.status.in_force(),
                retires: entry.retires().map(str::to_owned).collect(),
            });
        }
    }

    pub fn is_in_force(&self, handoff: &HandoffNote) -> bool {
        let mut retired = self.handoffs.iter().flat_map(|other| &other.retires);
        !handoff.is_archived && !retired.any(|id| *id == handoff.id)
    }
}

/// One version of a file in the store, if this clone has it and it can be read.
pub fn read_entry(repo: &Rc<Repo>, path: &str, id: Oid) -> Option<Stored> {
    let name = name_in_store(path).filter(|_| repo.has(id))?;
    Store::of_blob(repo, path, id).load(name).ok()?
}

/// Whether two versions of a task have the same status and owner.
pub fn is_as_far(one: &Entry, other: &Entry) -> bool {
    let (task, other_task) = (Task::of(one), Task::of(other));
    (one.status, task.owner(), task.takeovers())
        == (other.status, other_task.owner(), other_task.takeovers())
}

fn may_be_noted(name: &str) -> bool {
    let folder = name
        .split_once('/')
        .and_then(|(folder, _)| Kind::parse(folder));
    name::is_entry(name)
        && folder.is_some_and(|named| matches!(named.kind, Kind::Task | Kind::Handoff))
}
