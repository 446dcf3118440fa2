//! The work in flight: what differs from where this branch left the default one.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::Project;
use crate::base::files;
use crate::git::{FileKind, Oid};
use crate::store::FOLDER;

/// A larger file is not read only to learn whether it was edited.
const MAX_COMPARED_BYTES: u64 = 1 << 20;

impl Project {
    /// Where this branch left the default one.
    pub fn fork_point(&self) -> Result<Option<Oid>> {
        if let Some(known) = self.fork_point.get() {
            return Ok(*known);
        }
        let found = match (self.head(), self.repo.default_branch()?) {
            (Some(head), Some(default)) if head == default.tip => Some(head),
            (Some(head), Some(default)) => self.repo.merge_base(head, default.tip)?,
            _ => None,
        };
        Ok(*self.fork_point.get_or_init(|| found))
    }

    /// Whether a branch is the default one. Without a default branch, every branch stands alone
    /// like one.
    pub fn is_default(&self, branch: Option<&str>) -> Result<bool> {
        let default = self.repo.default_branch()?;
        Ok(default.is_none_or(|default| Some(default.name.as_str()) == branch))
    }

    /// The uncommitted files outside the store.
    pub fn uncommitted(&self) -> Result<Vec<String>> {
        Ok(self.tracker().uncommitted()?.to_vec())
    }

    /// The files that this branch changed, and the uncommitted ones.
    pub fn in_flight(&self, uncommitted: &[String]) -> Result<Vec<String>> {
        let committed = self
            .repo
            .diff(self.fork_point()?.or(self.head()), self.head(), |top| {
                top != FOLDER
            })?;
        let all: BTreeSet<String> = committed
            .into_iter()
            .map(|change| change.path)
            .chain(uncommitted.iter().cloned())
            .collect();
        Ok(all.into_iter().collect())
    }

    /// Whether one path is in flight, without looking at any other. Of a folder only commits are
    /// seen.
    pub fn is_in_flight(&self, path: &str) -> Result<bool> {
        let held_by = |commit: Option<Oid>| match commit {
            Some(commit) => self.repo.find(commit, path),
            None => Ok(None),
        };
        let is_committed = held_by(self.fork_point()?.or(self.head()))? != held_by(self.head())?;
        Ok(is_committed || self.is_edited(path)?)
    }

    /// Whether a file in the work tree differs from the last commit's.
    pub fn is_edited(&self, path: &str) -> Result<bool> {
        Ok(self.at.is_none() && self.is_edited_in(self.repo.root(), self.head(), path)?)
    }

    /// As `is_edited`, in the work tree at `root`, which has `head` checked out.
    pub(super) fn is_edited_in(&self, root: &Path, head: Option<Oid>, path: &str) -> Result<bool> {
        if let Some(head) = head
            && self
                .repo
                .find(head, path)?
                .is_some_and(|file| file.kind != FileKind::File)
        {
            return Ok(false);
        }
        let on_disk = files::read_plain(&root.join(path), MAX_COMPARED_BYTES + 1)
            .with_context(|| format!("cannot read {path}"))?;
        match on_disk {
            Some(bytes) if bytes.len() as u64 <= MAX_COMPARED_BYTES => {
                Ok(!self.holds(head, path, &bytes)?)
            }
            _ => Ok(false),
        }
    }
}
