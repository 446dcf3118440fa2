//! How many entries each type has, and when they last changed.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use crate::model::date;
use crate::project::Project;
use crate::store::{FOLDER, Stored};

#[derive(Serialize)]
pub struct Stats {
    pub in_force: usize,
    pub retired: usize,
    pub last_change: Option<String>,
}

pub fn by_type(project: &Project, all: &[Stored]) -> Result<BTreeMap<String, Stats>> {
    let mut entries_by_type: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for Stored { entry, .. } in all {
        entries_by_type
            .entry(entry.kind.name())
            .or_default()
            .push(entry);
    }
    let mut by_type = BTreeMap::new();
    for (kind, entries) in entries_by_type {
        let in_force = entries
            .iter()
            .filter(|entry| entry.status.in_force())
            .count();
        let mut last_change = entries.iter().filter_map(|entry| entry.dated()).max();
        if let Some(head) = project.head() {
            let folder = format!("{FOLDER}/{kind}");
            for last in project.repo.path_history(head, &[folder], Some(1))? {
                last_change = last_change.max(Some(project.repo.commit(last)?.committed));
            }
        }
        let stats = Stats {
            in_force,
            retired: entries.len() - in_force,
            last_change: last_change.map(date::timestamp),
        };
        by_type.insert(kind.to_owned(), stats);
    }
    Ok(by_type)
}
