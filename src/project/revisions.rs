//! What happened to entries between two commits.

use anyhow::Result;
use serde::Serialize;

use super::Project;
use crate::git::{Commit, File, FileKind, Oid};
use crate::model::{date, name};
use crate::store::{FOLDER, Store, Stored, name_in_store};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Added,
    Changed,
    /// Its anchors were renewed, and its text is untouched.
    Confirmed,
    Retired,
    Restored,
    Deleted,
}

pub struct Revision {
    pub action: Action,
    /// As it ended; if deleted, as it last was.
    pub entry: Stored,
    /// As it began, if it was changed.
    pub before: Option<Stored>,
}

/// A commit as commands show it.
#[derive(Clone, Debug, Serialize)]
pub struct CommitView {
    pub id: Oid,
    pub subject: String,
    pub date: String,
    pub author: String,
    /// At most 50, outside the store.
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// It squashes work that a handoff covers, and may include later work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub squashed: bool,
}

impl Project {
    /// A file that cannot be read on either side is left to `check`.
    pub fn revisions(
        &self,
        old: Option<Oid>,
        new: Oid,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Revision>> {
        let mut changes = self.repo.diff(old, Some(new), |top| top == FOLDER)?;
        changes.retain(|change| {
            name_in_store(&change.path).is_some_and(name::is_entry) && wanted(&change.path)
        });
        let load = |path: &str, id: Option<Oid>| {
            let store = Store::of_files(
                &self.repo,
                vec![File {
                    path: path.to_owned(),
                    id: id?,
                    kind: FileKind::File,
                }],
            );
            store.load(name_in_store(path)?).ok()?
        };
        let (mut gone, mut pairs) = (Vec::new(), Vec::new());
        for change in &changes {
            match (
                load(&change.path, change.old),
                load(&change.path, change.new),
            ) {
                (before, Some(after)) => pairs.push((before, after)),
                (Some(before), None) if change.new.is_none() => gone.push(before),
                _ => {}
            }
        }
        let mut revisions = Vec::new();
        for (before, entry) in pairs {
            // A file that was moved by hand keeps its id.
            let before = before.or_else(|| {
                Some(
                    gone.remove(
                        gone.iter()
                            .position(|old: &Stored| old.entry.id == entry.entry.id)?,
                    ),
                )
            });
            revisions.push(Revision {
                action: before
                    .as_ref()
                    .map_or(Action::Added, |before| action(before, &entry)),
                entry,
                before,
            });
        }
        revisions.extend(gone.into_iter().map(|entry| Revision {
            action: Action::Deleted,
            entry,
            before: None,
        }));
        Ok(revisions)
    }

    pub fn commit_view(&self, commit: &Commit) -> CommitView {
        let parent = self.repo.parent(commit);
        // Where a shallow clone is cut off, what a commit changed cannot be told.
        let is_known = parent.is_some() || commit.parents.is_empty();
        let changes = self
            .repo
            .diff(parent, Some(commit.id), |top| is_known && top != FOLDER)
            .unwrap_or_default();
        CommitView {
            id: commit.id,
            subject: commit.subject(),
            date: date::timestamp(commit.authored),
            author: commit.author.clone(),
            files: changes
                .into_iter()
                .take(50)
                .map(|change| change.path)
                .collect(),
            body: None,
            squashed: false,
        }
    }

    pub fn is_memory_only(&self, commit: &Commit) -> bool {
        self.repo
            .top_level_changes(self.repo.parent(commit), commit.id)
            .is_ok_and(|top| top == [FOLDER])
    }
}

fn action(before: &Stored, after: &Stored) -> Action {
    let (old, new) = (&before.entry, &after.entry);
    let others = |stored: &Stored| {
        let fields = stored.entry.fields.fields().iter();
        fields
            .filter(|field| !["anchors", "confirmed"].contains(&field.key.to_lowercase().as_str()))
            .cloned()
            .collect::<Vec<_>>()
    };
    let old_fields = others(before);
    let new_fields = others(after);
    let says_the_same = (&old.title, &old.body, old.anchors.len())
        == (&new.title, &new.body, new.anchors.len())
        && old_fields.len() == new_fields.len()
        && old_fields
            .iter()
            .zip(&new_fields)
            .all(|(a, b)| a.node.means(&b.node));
    let is_renewed = old
        .anchors
        .iter()
        .zip(&new.anchors)
        .any(|(old, new)| old.hash != new.hash);
    match (old.status.in_force(), new.status.in_force()) {
        (true, false) => Action::Retired,
        (false, true) => Action::Restored,
        _ if says_the_same && (is_renewed || old.field("confirmed") != new.field("confirmed")) => {
            Action::Confirmed
        }
        _ => Action::Changed,
    }
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Action::Added => "added",
            Action::Changed => "changed",
            Action::Confirmed => "confirmed",
            Action::Retired => "retired",
            Action::Restored => "restored",
            Action::Deleted => "deleted",
        }
    }
}

impl Revision {
    /// The file's change as a unified diff.
    pub fn patch(&self) -> String {
        let (old, new) = match self.action {
            Action::Deleted => (self.entry.document.source(), ""),
            _ => (
                self.before
                    .as_ref()
                    .map_or("", |before| before.document.source()),
                self.entry.document.source(),
            ),
        };
        crate::model::diff::unified(old, new)
    }
}

impl CommitView {
    pub fn day(&self) -> &str {
        self.date.split('T').next().unwrap_or_default()
    }
}
