//! `list`: the entries that pass a filter, newest first.

use anyhow::Result;
use serde::Serialize;

use crate::index::Filter;
use crate::project::{Project, View};
use crate::store::Stored;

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

/// The brain's entries are listed only if the filter names that store.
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
    // One at a time, so that a large store is never in memory twice.
    let mut entries = Vec::new();
    for row in &rows {
        if let Some(stored) = project.load(row) {
            entries.push(detail.view(project, &stored));
        }
    }
    Ok(Listing { entries })
}
