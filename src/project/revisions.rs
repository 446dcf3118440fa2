//! What happened to entries between two commits.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use super::Project;
use crate::git::{Change, Commit, Oid};
use crate::index::Snippet;
use crate::index::{CommitIndex, is_revert};
use crate::model::confirmation::{self, Confirmation};
use crate::model::{Entry, ProblemCode, date, diff, name};
use crate::store::{FOLDER, Store, Stored, name_in_store};

/// How many of its files a commit is shown with.
const SHOWN_FILES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Added,
    Changed,
    /// Someone said that it still holds, and its text is untouched.
    Confirmed,
    Retired,
    Restored,
    Deleted,
}

#[derive(Clone)]
pub struct Revision {
    pub action: Action,
    /// As it ended; if deleted, as it last was.
    pub entry: Stored,
    /// As it began, if it was changed and that version can be read.
    pub before: Option<Stored>,
    /// Those that the change brought for it.
    pub confirmations: Vec<Confirmation>,
}

/// A commit as commands show it.
#[derive(Clone, Debug, Serialize)]
pub struct CommitView {
    pub id: Oid,
    pub subject: String,
    pub date: String,
    pub author: String,
    /// The first few outside the store.
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// The part of its message that answers a question, or gives its reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<Snippet>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverted_by: Option<Oid>,
    /// It squashes work that a handoff covers, and may include later work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub squashed: bool,
}

/// An entry's file on one side of a change.
enum Version {
    Entry(Box<Stored>),
    /// There is no file, or one that is not an entry. That is for `check` to report.
    NoEntry,
    /// The file could not be read, and the user has been warned.
    Unknown,
}

impl Project {
    /// What happened to the entries whose paths are `wanted`. Those that were deleted come last.
    pub fn revisions(
        &self,
        old: Option<Oid>,
        new: Oid,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Revision>> {
        let mut changes = self.repo.diff(old, Some(new), |top| top == FOLDER)?;
        let confirmations = self.added_confirmations(&changes);
        changes.retain(|change| {
            name_in_store(&change.path).is_some_and(name::is_entry) && wanted(&change.path)
        });
        let (kept, removed): (Vec<Change>, Vec<Change>) =
            changes.into_iter().partition(|change| change.new.is_some());

        let mut deleted = Vec::new();
        for change in removed {
            if let Version::Entry(stored) = self.version(&change.path, change.old) {
                deleted.push(*stored);
            }
        }
        let mut revisions = Vec::new();
        for change in kept {
            let Version::Entry(after) = self.version(&change.path, change.new) else {
                continue;
            };
            revisions.push(match self.version(&change.path, change.old) {
                Version::Entry(before) => Revision::between(Some(*before), *after),
                Version::NoEntry => {
                    // A file that was moved by hand keeps its id.
                    let id = &after.entry.id;
                    let moved = deleted.iter().position(|old| old.entry.id == *id);
                    Revision::between(moved.map(|index| deleted.remove(index)), *after)
                }
                Version::Unknown => Revision {
                    action: Action::Changed,
                    entry: *after,
                    before: None,
                    confirmations: Vec::new(),
                },
            });
        }
        for confirmation in confirmations {
            if wanted(&self.shared().path(&confirmation.file)) {
                self.attach(confirmation, new, &mut revisions)?;
            }
        }
        revisions.extend(deleted.into_iter().map(|entry| Revision {
            action: Action::Deleted,
            entry,
            before: None,
            confirmations: Vec::new(),
        }));
        Ok(revisions)
    }

    /// Oldest first. One that cannot be read is for `check` to report.
    fn added_confirmations(&self, changes: &[Change]) -> Vec<Confirmation> {
        let mut added = Vec::new();
        for change in changes {
            if let (Some(id), Some(name)) = (change.new, name_in_store(&change.path))
                && confirmation::entry_of(name).is_some()
                && let Ok(Some(found)) =
                    Store::of_blob(&self.repo, &change.path, id).load_confirmation(name)
                && found.keeps.is_empty()
            {
                added.push(found);
            }
        }
        added.sort_by_key(|each| each.date);
        added
    }

    /// Gives a confirmation to its entry's revision. If the entry's own file is as it was, that is
    /// a new one.
    fn attach(&self, added: Confirmation, commit: Oid, all: &mut Vec<Revision>) -> Result<()> {
        let id = confirmation::entry_of(&added.name).unwrap_or_default();
        if let Some(revision) = all.iter_mut().find(|it| it.entry.entry.id == *id) {
            let is_same = |before: &Stored| says_the_same(&before.entry, &revision.entry.entry);
            if revision.action == Action::Changed && revision.before.as_ref().is_some_and(is_same) {
                revision.action = Action::Confirmed;
            }
            revision.confirmations.push(added);
            return Ok(());
        }
        let path = self.shared().path(&added.file);
        let blob = self.repo.find(commit, &path)?.map(|file| file.id);
        if let Version::Entry(stored) = self.version(&path, blob)
            && stored.entry.id == *id
        {
            all.push(Revision {
                action: Action::Confirmed,
                before: Some(Stored::clone(&stored)),
                entry: *stored,
                confirmations: vec![added],
            });
        }
        Ok(())
    }

    pub fn commit_view(&self, commit: &Commit) -> CommitView {
        let files = self.or_unknown("which files a commit changed", self.shown_files(commit));
        CommitView {
            id: commit.id,
            subject: commit.subject(),
            date: date::timestamp(commit.authored),
            author: commit.author.clone(),
            files: files.unwrap_or_default(),
            body: None,
            snippet: None,
            reverted_by: None,
            squashed: false,
        }
    }

    /// For each of these commits that has been reverted, the commit that did it.
    pub fn reverted_by(&self, ids: &[Oid]) -> Result<HashMap<Oid, Oid>> {
        match self.head() {
            Some(head) => CommitIndex::new(&self.caches(), &self.repo, head).reverted_by(ids),
            None => Ok(HashMap::new()),
        }
    }

    /// The same for the history of some code. A revert changes that code too, so the index of commits
    /// need not be built unless one is among them.
    pub fn reverts_among(&self, commits: &[Commit]) -> Result<HashMap<Oid, Oid>> {
        if !commits.iter().any(is_revert) {
            return Ok(HashMap::new());
        }
        self.reverted_by(&Vec::from_iter(commits.iter().map(|commit| commit.id)))
    }

    /// Whether a commit is known to change the store and nothing else.
    pub fn is_memory_only(&self, commit: &Commit) -> bool {
        let parent = self.repo.parent(commit);
        let changed = self.repo.top_level_changes(parent, commit.id);
        self.or_unknown("which files a commit changed", changed)
            .is_some_and(|top| top == [FOLDER])
    }

    fn shown_files(&self, commit: &Commit) -> Result<Vec<String>> {
        let parent = self.repo.parent(commit);
        // Where a shallow clone is cut off, a commit would seem to add every file.
        if parent.is_none() && !commit.parents.is_empty() {
            return Ok(Vec::new());
        }
        let changes = self
            .repo
            .diff_up_to(SHOWN_FILES, parent, Some(commit.id), |top| top != FOLDER)?;
        Ok(changes.into_iter().map(|change| change.path).collect())
    }

    fn version(&self, path: &str, blob: Option<Oid>) -> Version {
        let (Some(id), Some(name)) = (blob, name_in_store(path)) else {
            return Version::NoEntry;
        };
        match Store::of_blob(&self.repo, path, id).load(name) {
            Ok(Some(stored)) => Version::Entry(Box::new(stored)),
            Err(problem) if problem.code == ProblemCode::Unreadable => {
                let question = format!("what a commit did to {path}");
                self.or_unknown::<()>(&question, Err(problem.at("").into_error()));
                Version::Unknown
            }
            Ok(None) | Err(_) => Version::NoEntry,
        }
    }
}

fn action(old: &Entry, new: &Entry) -> Action {
    let mut anchors = old.anchors.iter().zip(&new.anchors);
    let is_renewed =
        old.confirmed != new.confirmed || anchors.any(|(old, new)| old.hash != new.hash);
    match (old.status.in_force(), new.status.in_force()) {
        (true, false) => Action::Retired,
        (false, true) => Action::Restored,
        _ if is_renewed && says_the_same(old, new) => Action::Confirmed,
        _ => Action::Changed,
    }
}

/// Whether two versions differ in nothing but what `confirm` writes.
fn says_the_same(old: &Entry, new: &Entry) -> bool {
    let [old_fields, new_fields] = [old, new].map(|entry| {
        let mut fields = Vec::from_iter(entry.fields.fields());
        fields.retain(|field| !["anchors", "confirmed"].contains(&&*field.key.to_lowercase()));
        fields
    });
    let mut pairs = old_fields.iter().zip(&new_fields);
    old.title == new.title
        && old.body == new.body
        && old.anchors.len() == new.anchors.len()
        && old_fields.len() == new_fields.len()
        && pairs.all(|(old, new)| old.node.means(&new.node))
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
    fn between(before: Option<Stored>, after: Stored) -> Revision {
        Revision {
            action: match &before {
                Some(before) => action(&before.entry, &after.entry),
                None => Action::Added,
            },
            entry: after,
            before,
            confirmations: Vec::new(),
        }
    }

    /// The file's change as a unified diff, and then its new confirmations.
    pub fn patch(&self) -> String {
        let text = self.entry.document.source();
        let mut patch = match &self.before {
            Some(before) => diff::unified(before.document.source(), text),
            None if self.action == Action::Deleted => diff::unified(text, ""),
            None => diff::unified("", text),
        };
        for confirmation in &self.confirmations {
            patch += &diff::unified("", &confirmation.text());
        }
        patch
    }
}

impl CommitView {
    pub fn day(&self) -> &str {
        self.date.split('T').next().unwrap_or_default()
    }
}
