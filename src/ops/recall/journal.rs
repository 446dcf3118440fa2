//! `log`: the journal, read from git.

use anyhow::Result;
use serde::Serialize;

use crate::base::error::Code;
use crate::git::Oid;
use crate::model::{EntryId, Kind, Status, date};
use crate::project::{Action, Project};
use crate::store::{FOLDER, Scope, Stored};

#[derive(Serialize)]
pub struct Journal {
    pub events: Vec<Event>,
    /// A shallow clone has lost the beginning.
    pub truncated: bool,
}

#[derive(Serialize)]
pub struct Event {
    pub commit: Oid,
    pub subject: String,
    pub date: String,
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

/// The events of the last `limit` commits that touched the store, or one entry.
pub fn journal(
    project: &Project,
    entry: Option<&Stored>,
    limit: Option<usize>,
    patch: bool,
) -> Result<Journal> {
    if let Some(entry) = entry.filter(|entry| entry.scope != Scope::Project) {
        return Err(Code::Invalid.because(
            format!("a {} entry has no history here", entry.scope.name()),
            "use `git memory show`",
        ));
    }
    let repo = &project.repo;
    let path = entry.map_or(FOLDER, |entry| &entry.path);
    let boundary = repo.shallow_boundary();
    let mut journal = Journal {
        events: Vec::new(),
        truncated: false,
    };
    for id in project
        .head()
        .map(|head| repo.path_history(head, &[path], limit))
        .transpose()?
        .unwrap_or_default()
    {
        let commit = repo.commit(id)?;
        journal.truncated |= boundary.contains(&id);
        if commit.is_merge() || boundary.contains(&id) {
            continue;
        }
        for revision in project.revisions(repo.parent(&commit), id, |changed| {
            entry.is_none() || changed == path
        })? {
            let diff = patch.then(|| revision.patch());
            let Stored { entry, path, .. } = revision.entry;
            journal.events.push(Event {
                commit: id,
                subject: commit.subject(),
                date: date::timestamp(commit.authored),
                author: commit.author.clone(),
                action: revision.action,
                id: entry.id,
                kind: entry.kind,
                title: entry.title,
                status: entry.status,
                path,
                diff,
            });
        }
    }
    Ok(journal)
}
