//! Files that must stay out of a page. Whoever wrote an entry chose its anchors and pictures, and may
//! have named a file that only this clone can read.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::Result;

use crate::git::real_path;
use crate::project::{Project, slashed};
use crate::store::name_in_store;

pub struct PrivateFiles<'a> {
    project: &'a Project,
    known: RefCell<HashMap<String, bool>>,
}

impl PrivateFiles<'_> {
    pub fn of(project: &Project) -> PrivateFiles<'_> {
        PrivateFiles {
            project,
            known: RefCell::default(),
        }
    }

    /// Whether git ignores or encrypts it. If that cannot be told, it counts as private.
    pub fn has(&self, path: &str) -> bool {
        let mut known = self.known.borrow_mut();
        *known.entry(path.to_owned()).or_insert_with(|| {
            let answer = self.is_private(path);
            let answer = self.project.or_unknown("which files are private", answer);
            answer.unwrap_or(true)
        })
    }

    fn is_private(&self, path: &str) -> Result<bool> {
        let repo = &self.project.repo;
        if path.is_empty() {
            return Ok(false);
        }
        if repo.encrypting_filter(path)?.is_some() {
            return Ok(true);
        }
        // A symbolic link is as private as the file that it leads to.
        let file = real_path(&repo.root().join(path));
        if self.project.at.is_some() || !file.is_file() {
            return Ok(false);
        }
        let Ok(real) = file.strip_prefix(repo.root()).map(slashed) else {
            return Ok(true);
        };
        let is_shared = match name_in_store(&real) {
            Some(_) => repo.ignored(std::slice::from_ref(&real))?.is_empty(),
            None => self.project.tracker().files()?.binary_search(&real).is_ok(),
        };
        Ok(!is_shared || repo.encrypting_filter(&real)?.is_some())
    }
}
