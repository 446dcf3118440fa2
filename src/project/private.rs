//! Files that not everyone who can read the repository can read, since git ignores or encrypts them.
//! They stay out of what is made to be passed on, even if a shared entry names them.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{Project, slashed};
use crate::git::real_path;
use crate::store::{FOLDER, Scope, Stored, name_in_store};

pub struct PrivateFiles<'a> {
    project: &'a Project,
    known: RefCell<HashMap<String, bool>>,
    ignored_in_store: OnceCell<Option<HashSet<String>>>,
}

const QUESTION: &str = "which files are private";

impl PrivateFiles<'_> {
    pub fn of(project: &Project) -> PrivateFiles<'_> {
        PrivateFiles {
            project,
            known: RefCell::default(),
            ignored_in_store: OnceCell::new(),
        }
    }

    pub fn has_entry(&self, stored: &Stored) -> bool {
        match stored.scope {
            Scope::Local | Scope::Brain => true,
            Scope::Project | Scope::Document => self.has(&stored.path),
        }
    }

    /// Takes out the entries that are private although their store is shared, unless local ones were
    /// asked for. Returns how many it took.
    pub fn withhold(&self, entries: &mut Vec<Stored>, asked_for: &[Scope]) -> usize {
        self.ask_at_once(entries);
        let before = entries.len();
        if !asked_for.contains(&Scope::Local) {
            entries.retain(|stored| stored.scope == Scope::Brain || !self.has_entry(stored));
        }
        before - entries.len()
    }

    /// A store follows no link, so its thousands of files need not be looked at one by one.
    fn ask_at_once(&self, entries: &[Stored]) {
        let shared = entries.iter().filter(|it| it.scope == Scope::Project);
        let paths = Vec::from_iter(shared.map(|it| it.path.as_str()));
        // If this fails, `has` asks about each.
        let encrypted = self.project.repo.encrypted_among(&paths);
        if let Some(encrypted) = self.project.or_unknown(QUESTION, encrypted) {
            let mut known = self.known.borrow_mut();
            known.extend(
                paths
                    .iter()
                    .map(|&path| (path.to_owned(), self.is_ignored_in_store(path))),
            );
            known.extend(encrypted.into_iter().map(|path| (path, true)));
        }
    }

    fn is_ignored_in_store(&self, path: &str) -> bool {
        let list = || {
            let files = self
                .project
                .or_unknown(QUESTION, self.project.repo.ignored_files(FOLDER));
            files.map(HashSet::from_iter)
        };
        let is_listed = |files: &HashSet<String>| files.contains(path);
        self.project.at.is_none()
            && self
                .ignored_in_store
                .get_or_init(list)
                .as_ref()
                .is_none_or(is_listed)
    }

    /// Whether git ignores or encrypts it. If that cannot be told, it counts as private.
    pub fn has(&self, path: &str) -> bool {
        let mut known = self.known.borrow_mut();
        *known.entry(path.to_owned()).or_insert_with(|| {
            let answer = self.is_private(path);
            let answer = self.project.or_unknown(QUESTION, answer);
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
            Some(_) => !self.is_ignored_in_store(&real),
            None => self.project.tracker().files()?.binary_search(&real).is_ok(),
        };
        Ok(!is_shared || repo.encrypting_filter(&real)?.is_some())
    }
}
