//! Where on this machine the sources outside the repository are. Two of them may have the same
//! `source`, and an entry cannot say which it came from, since it must be the same on any machine. So
//! that is kept in git's folder. Without it, as in a teammate's clone, their text tells them apart.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::files::write_atomically;
use crate::model::EntryId;
use crate::project::Project;

/// By the entry's id.
#[derive(Default)]
pub struct Places(BTreeMap<String, PathBuf>);

impl Places {
    pub fn load(project: &Project) -> Places {
        let question = "where earlier imports came from";
        project
            .or_unknown(question, read(&file(project)))
            .unwrap_or_default()
    }

    pub fn of(&self, id: &EntryId) -> Option<&Path> {
        self.0.get(id.as_str()).map(PathBuf::as_path)
    }

    pub fn set(&mut self, id: &EntryId, place: &Path) {
        // JSON has no form for a path that is not Unicode, so such a source is told by its text.
        if place.to_str().is_some() {
            self.0.insert(id.to_string(), place.to_owned());
        }
    }

    /// Adds these to the ones that are kept. The entries are written by then, so a failure only warns.
    pub fn save(&self, project: &Project) {
        if self.0.is_empty() {
            return;
        }
        let (mut all, file) = (Places::load(project).0, file(project));
        all.extend(self.0.clone());
        let write = || anyhow::Ok(write_atomically(&file, &serde_json::to_vec(&all)?)?);
        let written = write().with_context(|| format!("cannot write {}", file.display()));
        project.or_unknown("later imports where this one came from", written);
    }
}

fn file(project: &Project) -> PathBuf {
    project.repo.common_dir().join("memory-imports.json")
}

fn read(file: &Path) -> Result<Places> {
    let cannot_read = || format!("cannot read {}", file.display());
    match std::fs::read(file) {
        Ok(bytes) => Ok(Places(
            serde_json::from_slice(&bytes).with_context(cannot_read)?,
        )),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Places::default()),
        Err(error) => Err(error).with_context(cannot_read),
    }
}
