//! `reindex`: rebuilds the caches, and gives every entry its vector.

use anyhow::Result;
use serde::Serialize;

use crate::index::{CommitIndex, Filter};
use crate::project::Project;

#[derive(Serialize)]
pub struct Reindexed {
    pub entries: usize,
    pub commits: i64,
    /// How many entries got a vector. Null with no model.
    pub embedded: Option<usize>,
}

/// `go_on` is told how many entries have been embedded and how many there are, and may stop that.
pub fn reindex(project: &Project, go_on: impl Fn(u64, u64) -> bool) -> Result<Reindexed> {
    project.index().clear();
    let everything = Filter {
        all: true,
        ..Filter::default()
    };
    let entries = project.index().list(&everything)?.len();
    let commits = match project.head() {
        Some(head) => CommitIndex::new(&project.caches(), &project.repo, head).rebuild()?,
        None => 0,
    };
    let embedded = match project.meaning()? {
        Some(meaning) => Some(meaning.complete(go_on)?),
        None => None,
    };
    Ok(Reindexed {
        entries,
        commits,
        embedded,
    })
}
