//! `log`: the journal, read from git.

use anyhow::Result;
use serde::Serialize;

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::git::{Commit, Oid};
use crate::model::{EntryId, Kind, Problem, Status, date};
use crate::project::{Action, Project, Revision};
use crate::store::{FOLDER, Scope, Stored};

pub struct JournalRequest {
    /// Only this entry's events.
    pub entry: Option<Stored>,
    /// The most commits to read.
    pub limit: Option<usize>,
    pub with_diffs: bool,
}

#[derive(Default, Serialize)]
pub struct Journal {
    pub events: Vec<Event>,
    /// A shallow clone has lost the beginning.
    pub truncated: bool,
}

/// What one commit did to one entry.
#[derive(Serialize)]
pub struct Event {
    pub commit: Oid,
    pub subject: String,
    pub date: String,
    /// The day to show beside it.
    #[serde(skip)]
    pub day: String,
    pub author: String,
    pub action: Action,
    pub id: EntryId,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub title: String,
    pub status: Status,
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

/// The events of the commits that touched the store, or one entry, newest first.
pub fn journal(project: &Project, request: &JournalRequest) -> Result<Journal> {
    let path = match &request.entry {
        None => FOLDER,
        Some(stored) if stored.scope == Scope::Project => &stored.path,
        Some(stored) => {
            return Err(Code::Invalid.because(
                format!(
                    "a {} entry is not committed to this repository, so it has no history",
                    stored.scope.name()
                ),
                remedy!["use ", Command::memory("show")],
            ));
        }
    };
    let mut journal = Journal::default();
    let Some(head) = project.head() else {
        return Ok(journal);
    };

    let repo = &project.repo;
    let boundary = repo.shallow_boundary();
    let is_wanted = |changed: &str| request.entry.is_none() || changed == path;
    let mut paths = vec![path.to_owned()];
    if let Some(stored) = &request.entry {
        let names = project.shared().confirmations_of(&stored.entry.id);
        let names = names.map_err(Problem::into_error)?;
        paths.extend(names.iter().map(|name| project.shared().path(name)));
    }
    for id in repo.path_history(head, &paths, request.limit)? {
        // Where a shallow clone is cut off, one commit seems to have added everything.
        if boundary.contains(&id) {
            journal.truncated = true;
            continue;
        }
        let commit = repo.commit(id)?;
        if commit.is_merge() {
            continue;
        }
        for revision in project.revisions(repo.parent(&commit), id, is_wanted)? {
            let diff = request.with_diffs.then(|| revision.patch());
            journal.events.push(event(&commit, revision, diff));
        }
    }
    Ok(journal)
}

fn event(commit: &Commit, revision: Revision, diff: Option<String>) -> Event {
    let Stored { entry, path, .. } = revision.entry;
    Event {
        commit: commit.id,
        subject: commit.subject(),
        date: date::timestamp(commit.authored),
        day: date::day(commit.authored),
        author: commit.author.clone(),
        action: revision.action,
        id: entry.id,
        kind: entry.kind,
        title: entry.title,
        status: entry.status,
        path,
        diff,
    }
}
