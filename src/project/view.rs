//! An entry as every command shows it: with how far it has travelled, and what became of its code.

use serde::Serialize;

use super::Project;
use crate::anchor::{State, Verdict};
use crate::git::Oid;
use crate::model::{Status, date};
use crate::store::{Scope, Stored};

/// How far a file's present text has travelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Uncommitted,
    Branch,
    Merged,
}

#[derive(Clone, Debug, Serialize)]
pub struct View {
    pub id: String,
    pub label: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub status: Status,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub created: Option<String>,
    pub author: Option<String>,
    pub path: String,
    pub store: Scope,
    pub standing: Standing,
    pub anchors: Vec<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// The day to show beside it.
    #[serde(skip)]
    pub day: Option<String>,
}

impl Project {
    pub fn view(&self, stored: &Stored) -> View {
        let entry = &stored.entry;
        // A brain's anchors are about other projects' code.
        let anchors = entry
            .anchors
            .iter()
            .filter(|_| stored.scope != Scope::Brain);
        View {
            id: entry.id.clone(),
            label: entry.label.as_ref().map(|_| self.name(stored)),
            kind: entry.kind.clone(),
            title: entry.title.clone(),
            status: entry.status,
            tags: entry.tags.clone(),
            pinned: entry.pinned,
            created: entry.created.map(date::timestamp),
            author: entry.author.clone(),
            path: stored.path.clone(),
            store: stored.scope,
            standing: self.standing(stored),
            anchors: anchors.map(|anchor| self.tracker().check(anchor)).collect(),
            body: None,
            day: entry.dated().map(date::day),
        }
    }

    /// What a person would type to name an entry. Two clones can make one label, and its id then tells them apart.
    pub fn name(&self, stored: &Stored) -> String {
        let (entry, Some(label)) = (&stored.entry, &stored.entry.label) else {
            return stored.entry.id.clone();
        };
        let holders = if self.at.is_none() {
            self.index().labelled(label).unwrap_or_default()
        } else {
            Vec::new()
        };
        let is_shared = holders.iter().any(|other| other.id != entry.id);
        if is_shared {
            format!("{label}.{}", &entry.id[..entry.id.len().min(4)])
        } else {
            label.clone()
        }
    }

    pub fn full_view(&self, stored: &Stored) -> View {
        View {
            body: Some(stored.entry.body.clone()),
            ..self.view(stored)
        }
    }

    pub fn standing(&self, stored: &Stored) -> Standing {
        if stored.scope != Scope::Project {
            return Standing::Uncommitted;
        }
        let bytes = stored.document.to_bytes();
        let holds = |commit: Option<Oid>| self.holds(commit, &stored.path, &bytes);
        if holds(self.repo.default_branch().map(|branch| branch.tip)) {
            Standing::Merged
        } else if !holds(self.head()) {
            Standing::Uncommitted
        } else if holds(self.fork_point()) {
            Standing::Merged
        } else {
            Standing::Branch
        }
    }

    /// Makes the standing of many entries cheaper to tell. In a large store, reading its folders is most of that cost.
    pub fn prepare_standing<'a>(&self, entries: impl IntoIterator<Item = &'a Stored>) {
        if let Some(commit) = self
            .repo
            .default_branch()
            .map(|branch| branch.tip)
            .or(self.head())
        {
            let shared = entries
                .into_iter()
                .filter(|stored| stored.scope == Scope::Project);
            self.repo
                .read_ahead(commit, shared.map(|stored| stored.path.as_str()));
        }
    }

    /// Whether a commit holds an entry's present text.
    pub fn is_committed_in(&self, commit: Oid, stored: &Stored) -> bool {
        self.holds(Some(commit), &stored.path, &stored.document.to_bytes())
    }

    /// Whether a commit holds these bytes at a path. Git may store CRLF as LF, or the output of a filter.
    pub(super) fn holds(&self, commit: Option<Oid>, path: &str, bytes: &[u8]) -> bool {
        let repo = &self.repo;
        let Some(file) = commit.and_then(|commit| repo.find(commit, path).ok()?) else {
            return false;
        };
        let is_blob = |bytes: &[u8]| repo.blob_id(bytes) == Some(file.id);
        let is_blob_with_lf = || {
            str::from_utf8(bytes).is_ok_and(|text| {
                text.contains('\r') && is_blob(text.replace("\r\n", "\n").as_bytes())
            })
        };
        let is_filtered_blob = || {
            repo.is_filtered(path).unwrap_or(false)
                && repo.smudged(path, file.id).is_ok_and(|text| text == bytes)
        };
        is_blob(bytes) || is_blob_with_lf() || is_filtered_blob()
    }
}

impl View {
    /// What a person would type to name it.
    pub fn name(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.id)
    }

    pub fn is_stale(&self) -> bool {
        self.anchors.iter().any(|anchor| anchor.state.is_stale())
    }

    /// The anchors that a reader should know about, worst first.
    pub fn warnings(&self) -> Vec<&Verdict> {
        let mut warnings: Vec<_> = self
            .anchors
            .iter()
            .filter(|anchor| anchor.state >= State::Moved)
            .collect();
        warnings.sort_by_key(|anchor| std::cmp::Reverse(anchor.state));
        warnings
    }

    /// Where it lives or how far it has come, and its status unless that is the ordinary one.
    pub fn marks(&self) -> String {
        let place = match (self.store, self.standing) {
            (Scope::Project, Standing::Uncommitted) => "uncommitted",
            (Scope::Project, Standing::Branch) => "unmerged",
            (Scope::Project, Standing::Merged) => "merged",
            (scope, _) => scope.name(),
        };
        if self.status == Status::initial(&self.kind) {
            place.to_owned()
        } else {
            format!("{}, {place}", self.status.name())
        }
    }
}
