//! The work in flight: what differs from where this branch left the default one.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Project;
use crate::git::{FileKind, Oid};
use crate::store::FOLDER;

/// A larger file is not read only to learn whether it was edited.
const MAX_COMPARED_BYTES: u64 = 1 << 20;

impl Project {
    pub fn fork_point(&self) -> Option<Oid> {
        *self.fork_point.get_or_init(|| {
            let head = self.head()?;
            let default = self.repo.default_branch()?.tip;
            if head == default {
                Some(head)
            } else {
                self.repo.merge_base(head, default)
            }
        })
    }

    /// Whether a branch is the default one. Without a default branch, every branch stands alone like one.
    pub fn is_default(&self, branch: Option<&str>) -> bool {
        self.repo
            .default_branch()
            .is_none_or(|default| Some(default.name.as_str()) == branch)
    }

    /// The uncommitted files outside the store.
    pub fn uncommitted(&self) -> Result<Vec<String>> {
        let dirty = if self.at.is_some() {
            Vec::new()
        } else {
            self.repo.dirty_outside(FOLDER)?
        };
        Ok(BTreeSet::from_iter(dirty).into_iter().collect())
    }

    /// The files that this branch changed, and the uncommitted ones.
    pub fn in_flight(&self, uncommitted: &[String]) -> Result<Vec<String>> {
        let committed = self
            .repo
            .diff(self.fork_point().or(self.head()), self.head(), |top| {
                top != FOLDER
            })?;
        let all: BTreeSet<String> = committed
            .into_iter()
            .map(|change| change.path)
            .chain(uncommitted.iter().cloned())
            .collect();
        Ok(all.into_iter().collect())
    }

    /// Whether one path is in flight, without looking at any other. Of a folder only commits are seen.
    pub fn is_in_flight(&self, path: &str) -> bool {
        let find = |commit: Option<Oid>| self.repo.find(commit?, path).ok()?;
        let before = find(self.fork_point().or(self.head()));
        let committed = find(self.head());
        let edited = || {
            let file = self.repo.root().join(path);
            file.symlink_metadata()
                .ok()
                .filter(|found| found.is_file() && found.len() <= MAX_COMPARED_BYTES)?;
            Some(!self.holds(self.head(), path, &std::fs::read(file).ok()?))
        };
        before != committed
            || self.at.is_none()
                && committed.is_none_or(|file| file.kind == FileKind::File)
                && edited() == Some(true)
    }
}
