//! The tasks and handoffs that other worktrees have not committed yet.
//!
//! A `git status` in each would cost too much, so only the files that matter here are compared: the
//! tasks that are open, and the handoffs that are new or belong to that branch.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

use super::notes::{Notes, is_as_far};
use crate::git::Oid;
use crate::index::Filter;
use crate::model::{Kind, name};
use crate::project::{Project, slashed};
use crate::store::{FOLDER, Scope, Store, name_in_store};

pub struct Reader<'a> {
    project: &'a Project,
    /// The names of their files, once a worktree has needed them.
    open_tasks: Option<Vec<String>>,
}

impl<'a> Reader<'a> {
    pub fn new(project: &'a Project) -> Reader<'a> {
        Reader {
            project,
            open_tasks: None,
        }
    }

    /// `notes` has what is committed there. A file that is broken there says nothing.
    pub fn add_uncommitted(&mut self, root: &Path, head: Oid, notes: &mut Notes) -> Result<()> {
        let project = self.project;
        let folder = root.join(FOLDER);
        let mut names = self.open_tasks()?.to_vec();
        names.extend(new_handoffs(project, &folder, head)?);
        let known = notes
            .handoffs
            .iter()
            .filter_map(|handoff| name_in_store(&handoff.path));
        names.extend(known.map(str::to_owned));

        let store = Store::in_folder(Scope::Project, folder.clone(), slashed(&folder));
        for name in names {
            let path = format!("{FOLDER}/{name}");
            if !project.is_edited_in(root, Some(head), &path)? {
                continue;
            }
            let Ok(Some(stored)) = store.load(&name) else {
                continue;
            };
            let committed = Vec::from_iter(project.repo.find(head, &path)?);
            let is_same_task = stored.entry.kind == Kind::Task
                && matches!(Store::of_files(&project.repo, committed).load(&name),
                    Ok(Some(old)) if is_as_far(&old.entry, &stored.entry));
            if !is_same_task {
                notes.add(&stored);
            }
        }
        Ok(())
    }

    fn open_tasks(&mut self) -> Result<&[String]> {
        if self.open_tasks.is_none() {
            let rows = self.project.index().list(&Filter {
                scopes: vec![Scope::Project],
                ..Filter::kind(Kind::Task)
            })?;
            self.open_tasks = Some(rows.into_iter().map(|row| row.name).collect());
        }
        Ok(self.open_tasks.as_deref().unwrap_or_default())
    }
}

/// The names of the handoffs in a store's folder that a commit lacks.
fn new_handoffs(project: &Project, store: &Path, head: Oid) -> Result<Vec<String>> {
    let folder = store.join(Kind::Handoff.name());
    let listing = match folder.read_dir() {
        Ok(listing) => listing,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) => return Err(error).context(format!("cannot read {}", folder.display())),
    };
    let mut names = Vec::new();
    for item in listing {
        let name = format!("{}/{}", Kind::Handoff, item?.file_name().to_string_lossy());
        if name::is_entry(&name)
            && project
                .repo
                .find(head, &format!("{FOLDER}/{name}"))?
                .is_none()
        {
            names.push(name);
        }
    }
    Ok(names)
}
