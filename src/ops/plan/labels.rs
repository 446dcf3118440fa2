//! Labels such as `M2-T3`. A new one is higher than any that this clone can see, or has given out.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;

use anyhow::Result;

use crate::base::files::write_atomically;
use crate::git::FileKind;
use crate::index::Filter;
use crate::model::{label, name};
use crate::project::Project;
use crate::store::{FOLDER, Scope, Store, name_in_store};

/// The highest numbers given out. It covers entries that were stashed, deleted, or on a branch that is gone.
const ISSUED: &str = "memory-labels.json";

/// Holds the lock that all worktrees of a clone share. Keep it until the labelled entry is written.
pub struct Labels<'a> {
    project: &'a Project,
    _lock: Option<File>,
}

impl<'a> Labels<'a> {
    pub fn lock(project: &'a Project) -> Labels<'a> {
        let folder = project.repo.common_dir();
        let locked = |file: File| file.lock().map(|()| file);
        let lock = File::open(folder)
            .and_then(locked)
            .or_else(|_| File::create(folder.join("memory-labels.mutex")).and_then(locked));
        Labels {
            project,
            _lock: lock.ok(),
        }
    }

    pub fn next(&self, prefix: &str) -> Result<String> {
        let file = self.project.repo.common_dir().join(ISSUED);
        let mut issued: BTreeMap<String, u32> = std::fs::read(&file)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        let visible = self.visible()?;
        let taken = visible
            .iter()
            .filter_map(|label| label::split(label))
            .filter(|label| label.0 == prefix)
            .map(|label| label.1);
        let number = taken
            .chain(issued.get(prefix).copied().map(u64::from))
            .max()
            .unwrap_or(0)
            + 1;
        issued.insert(prefix.to_owned(), number.try_into().unwrap_or(u32::MAX));
        // Where git's folder is read-only, what can be seen must do.
        let _ = write_atomically(&file, &serde_json::to_vec(&issued)?);
        Ok(format!("{prefix}{number}"))
    }

    /// A label never changes, so elsewhere only the files that this work tree lacks are read.
    fn visible(&self) -> Result<Vec<String>> {
        let repo = &self.project.repo;
        let rows = self.project.index().list(&Filter {
            all: true,
            scopes: vec![Scope::Project],
            ..Filter::default()
        })?;
        let mut known: HashSet<String> = rows.iter().map(|row| row.name.clone()).collect();
        let mut labels: Vec<String> = rows.into_iter().filter_map(|row| row.label).collect();
        let mut stores: Vec<Store> = repo
            .other_worktrees()?
            .into_iter()
            .map(|root| Store::in_folder(Scope::Project, root.join(FOLDER), String::new()))
            .collect();
        let mut folders = HashSet::new();
        for tip in repo.branch_tips()? {
            if repo
                .find(tip, FOLDER)
                .ok()
                .flatten()
                .is_some_and(|folder| folders.insert(folder.id))
            {
                let changes = repo
                    .diff(repo.head(), Some(tip), |top| top == FOLDER)
                    .unwrap_or_default()
                    .into_iter();
                let entries = changes
                    .filter(|change| name_in_store(&change.path).is_some_and(name::is_entry));
                stores.push(Store::of_files(
                    repo,
                    entries
                        .filter_map(|change| {
                            Some(crate::git::File {
                                id: change.new?,
                                path: change.path,
                                kind: FileKind::File,
                            })
                        })
                        .collect(),
                ));
            }
        }
        for store in stores {
            let names: Vec<String> = store
                .names()
                .into_iter()
                .filter(|name| known.insert(name.clone()))
                .collect();
            labels.extend(
                store
                    .load_each(&names, |loaded| loaded.ok()??.entry.label)
                    .into_iter()
                    .flatten(),
            );
        }
        Ok(labels)
    }
}
