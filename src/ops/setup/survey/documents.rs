//! The rules and decisions among the documents that are read in place.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::Serialize;

use crate::model::Status;
use crate::model::in_place::Role;
use crate::project::Project;

#[derive(Default, Serialize)]
pub struct RecordFolder {
    /// From the root, which is itself `.`.
    pub path: String,
    /// How many decision records it holds.
    pub records: usize,
    /// How many of them are only proposed.
    pub proposed: usize,
    /// How many are superseded or archived.
    pub retired: usize,
}

/// The instruction files, those nearest to the root first.
pub fn rules(project: &Project) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for file in project.document_files()? {
        if file.role == Role::Instructions {
            paths.push(file.path);
            paths.extend(file.aliases);
        }
    }
    paths.sort_by_cached_key(|path| (path.matches('/').count(), path.clone()));
    Ok(paths)
}

/// The fullest folder first.
pub fn decisions(project: &Project) -> Result<Vec<RecordFolder>> {
    let parts = project.documents()?.into_iter();
    let statuses: HashMap<String, Status> = parts.map(|it| (it.path, it.entry.status)).collect();
    let mut folders: BTreeMap<String, RecordFolder> = BTreeMap::new();
    for file in project.document_files()? {
        if file.role != Role::Record {
            continue;
        }
        let path = file.path.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let folder = folders.entry(path.to_owned()).or_default();
        folder.path = path.to_owned();
        folder.records += 1;
        match statuses.get(&file.path) {
            Some(Status::Proposed) => folder.proposed += 1,
            Some(status) if !status.in_force() => folder.retired += 1,
            // One that cannot be read has no status, and the user has been told.
            Some(_) | None => {}
        }
    }
    let mut folders = Vec::from_iter(folders.into_values());
    folders.sort_by_key(|folder| std::cmp::Reverse(folder.records));
    Ok(folders)
}
