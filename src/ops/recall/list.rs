//! `list`: the entries that pass a filter, newest first.

use anyhow::Result;
use serde::Serialize;

use crate::index::Filter;
use crate::project::{Project, View};
use crate::store::Stored;

const BATCH: usize = 256;

#[derive(Serialize)]
pub struct Listing {
    pub entries: Vec<View>,
}

/// How much of each entry a result holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    WithoutText,
    WithText,
}

impl Detail {
    pub(super) fn view(self, project: &Project, stored: &Stored) -> View {
        match self {
            Detail::WithoutText => project.view(stored),
            Detail::WithText => project.full_view(stored),
        }
    }
}

/// The brain's entries, and documents, are listed only if the filter names their store.
pub fn list(
    project: &Project,
    mut filter: Filter,
    limit: Option<usize>,
    detail: Detail,
) -> Result<Listing> {
    if filter.scopes.is_empty() {
        filter.scopes = Filter::own().scopes;
    }
    let mut rows = project.index().list(&filter)?;
    if let Some(limit) = limit {
        rows.truncate(limit);
    }
    // A few at a time, so that a large store is never in memory twice.
    let mut entries = Vec::new();
    for batch in rows.chunks(BATCH) {
        let loaded = project.load_all(batch);
        entries.extend(loaded.iter().map(|stored| detail.view(project, stored)));
    }
    for of_one_file in entries.chunk_by_mut(|a, b| a.path == b.path) {
        of_one_file.sort_by_key(|section| section.line);
    }
    Ok(Listing { entries })
}
