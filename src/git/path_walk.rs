//! Walking back through history along paths, for many paths at the price of one walk.
//!
//! The first walk to pass a commit reads it and notes, as hashes, which paths it touched. Every
//! later walk, for whichever path, passes that commit by looking at the note. Only where the note
//! has the path are trees read again, to be sure. It is the idea of the changed-path filters in
//! git's commit-graph, which most clones lack.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::tree::unreadable_commit;
use super::{Oid, Repo};
use crate::base::text::digest;

/// A commit that changed more files than this counts as touching every path.
const MAX_NOTED_FILES: usize = 256;

pub struct PathWalk {
    repo: Rc<Repo>,
    notes: RefCell<HashMap<Oid, Rc<Note>>>,
}

/// What one commit means to a walk along some paths.
#[derive(Clone, Copy)]
pub enum Step {
    /// The paths are as in this parent, so their history goes on there alone.
    Continue(Oid),
    /// The commit changed them: they are as in none of its parents.
    Changed,
    /// History begins here, or is cut off here, and the commit has none of them.
    Beginning,
}

struct Note {
    parents: Box<[Oid]>,
    /// The sorted hashes of the files that differ from the first parent's, and of their folders.
    touched: Option<Box<[u64]>>,
}

impl PathWalk {
    pub fn new(repo: &Rc<Repo>) -> PathWalk {
        PathWalk {
            repo: Rc::clone(repo),
            notes: RefCell::default(),
        }
    }

    /// Simplifies history as `git log -- PATHS` does: of a merge, the first parent is followed that
    /// has the paths as the merge does. A change of mode alone is no change.
    pub fn step(&self, commit: Oid, paths: &[&str]) -> Result<Step> {
        let note = self.note(commit)?;
        if let Some(&first) = note.parents.first()
            && !paths.iter().any(|path| note.may_touch(path))
        {
            return Ok(Step::Continue(first));
        }
        let own = self.ids_at(commit, paths)?;
        for &parent in &note.parents {
            if self.ids_at(parent, paths)? == own {
                return Ok(Step::Continue(parent));
            }
        }
        if note.parents.is_empty() && own.iter().all(Option::is_none) {
            Ok(Step::Beginning)
        } else {
            Ok(Step::Changed)
        }
    }

    /// A commit has none where a shallow clone is cut off.
    pub fn parents(&self, commit: Oid) -> Result<Vec<Oid>> {
        if self.repo.shallow_boundary.contains(&commit) {
            return Ok(Vec::new());
        }
        match self.repo.inner.find_commit(commit.0) {
            Ok(found) => Ok(found.parent_ids().map(|id| Oid(id.detach())).collect()),
            Err(error) => Err(unreadable_commit(commit, error)),
        }
    }

    /// How many commits the walks have read so far.
    pub fn commits_read(&self) -> usize {
        self.notes.borrow().len()
    }

    fn ids_at(&self, commit: Oid, paths: &[&str]) -> Result<Vec<Option<Oid>>> {
        let mut ids = Vec::new();
        for path in paths {
            ids.push(self.repo.find(commit, path)?.map(|file| file.id));
        }
        Ok(ids)
    }

    fn note(&self, commit: Oid) -> Result<Rc<Note>> {
        if let Some(note) = self.notes.borrow().get(&commit) {
            return Ok(Rc::clone(note));
        }
        let parents = self.parents(commit)?;
        let touched = match parents.first() {
            Some(&first) => self.touched(first, commit)?,
            None => None,
        };
        let note = Rc::new(Note {
            parents: parents.into(),
            touched,
        });
        self.notes.borrow_mut().insert(commit, Rc::clone(&note));
        Ok(note)
    }

    fn touched(&self, parent: Oid, commit: Oid) -> Result<Option<Box<[u64]>>> {
        let changes =
            self.repo
                .diff_up_to(MAX_NOTED_FILES + 1, Some(parent), Some(commit), |_| true)?;
        if changes.len() > MAX_NOTED_FILES {
            return Ok(None);
        }
        let mut hashes = Vec::new();
        for change in &changes {
            let mut path = change.path.as_str();
            while !path.is_empty() {
                hashes.push(digest(path));
                path = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            }
        }
        hashes.sort_unstable();
        hashes.dedup();
        Ok(Some(hashes.into()))
    }
}

impl Note {
    fn may_touch(&self, path: &str) -> bool {
        match &self.touched {
            Some(hashes) => path.is_empty() || hashes.binary_search(&digest(path)).is_ok(),
            None => true,
        }
    }
}
