//! Which files differ between two commits.

use std::cmp::Ordering;

use anyhow::Result;

use super::tree::join;
use super::{FileKind, Oid, Repo};

#[derive(Clone, Debug)]
pub struct Change {
    pub path: String,
    pub old: Option<Oid>,
    pub new: Option<Oid>,
    /// On one side at least, so that an id may be of another repository's commit.
    pub is_submodule: bool,
    /// It became executable, or ceased to be.
    pub changes_mode: bool,
}

/// A name that differs between two versions of one folder.
struct Difference {
    change: Change,
    is_folder: bool,
}

impl Repo {
    /// The files that differ between two commits, in the order of their paths. Only the top-level
    /// names that `wanted` accepts are entered.
    pub fn diff(
        &self,
        old: Option<Oid>,
        new: Option<Oid>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        self.diff_up_to(usize::MAX, old, new, wanted)
    }

    /// The first `limit` files of `diff`. The folders that come after them are not read.
    pub fn diff_up_to(
        &self,
        limit: usize,
        old: Option<Oid>,
        new: Option<Oid>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        // Depth first in git's order is the order of the whole paths. The next one is at the end.
        let mut pending = self.compare_roots(old, new)?;
        pending.retain(|top| wanted(&top.change.path));
        pending.reverse();
        let mut changes = Vec::new();
        while changes.len() < limit
            && let Some(next) = pending.pop()
        {
            if next.is_folder {
                pending.extend(self.compare_folder(&next.change)?.into_iter().rev());
            } else {
                changes.push(next.change);
            }
        }
        Ok(changes)
    }

    /// The top-level names that differ between two commits, which is far cheaper than a whole diff.
    pub fn top_level_changes(&self, old: Option<Oid>, new: Oid) -> Result<Vec<String>> {
        let differences = self.compare_roots(old, Some(new))?;
        Ok(differences.into_iter().map(|top| top.change.path).collect())
    }

    fn compare_roots(&self, old: Option<Oid>, new: Option<Oid>) -> Result<Vec<Difference>> {
        let root = |commit: Option<Oid>| commit.map(|commit| self.root_tree(commit)).transpose();
        // On a walk back through history, the new side is the one that was read last.
        let new = root(new)?;
        let old = root(old)?;
        self.compare_folder(&Change {
            path: String::new(),
            old,
            new,
            is_submodule: false,
            changes_mode: false,
        })
    }

    /// Both versions are sorted, so they are read side by side, as in a merge sort. A file that
    /// became a folder sorts in two places, and so gives two differences.
    fn compare_folder(&self, folder: &Change) -> Result<Vec<Difference>> {
        let old = self.listing(folder.old)?;
        let new = self.listing(folder.new)?;
        let mut old_items = old.items.iter().peekable();
        let mut new_items = new.items.iter().peekable();
        let mut differences = Vec::new();
        loop {
            let order = match (old_items.peek(), new_items.peek()) {
                (Some(a), Some(b)) => old.order(a, new.name(b), b.kind),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let before = old_items.next_if(|_| order.is_le());
            let after = new_items.next_if(|_| order.is_ge());
            let (name, kind) = match (before, after) {
                (Some(a), Some(b))
                    if a.id == b.id && a.kind == b.kind && a.executable == b.executable =>
                {
                    continue;
                }
                (Some(item), _) => (old.name(item), item.kind),
                (None, Some(item)) => (new.name(item), item.kind),
                (None, None) => return Ok(differences),
            };
            differences.push(Difference {
                change: Change {
                    path: join(&folder.path, name),
                    old: before.map(|item| item.id),
                    new: after.map(|item| item.id),
                    is_submodule: before
                        .iter()
                        .chain(&after)
                        .any(|item| item.kind == FileKind::Submodule),
                    changes_mode: before.is_some_and(|item| item.executable)
                        != after.is_some_and(|item| item.executable),
                },
                is_folder: kind == FileKind::Folder,
            });
        }
    }
}
