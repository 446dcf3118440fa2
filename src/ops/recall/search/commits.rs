//! The commits that `recall` shows beside the entries.

use std::collections::HashSet;

use anyhow::Result;

use crate::git::{Commit, Oid};
use crate::index::{CommitIndex, Filter, FoundCommit, Query};
use crate::project::Project;

/// With no question, the history of this many files is read, this many commits deep for
/// each that is shown.
const MAX_FILES: usize = 50;
const DEPTH_FOR_EACH: usize = 4;
const MIN_DEPTH: usize = 20;

/// Runs `work`. If it will search commits that have never been indexed, another thread starts on that.
pub fn while_indexing<T>(
    project: &Project,
    filter: &Filter,
    most: usize,
    work: impl FnOnce() -> T,
) -> T {
    match project.head() {
        Some(head) if most > 0 && !excludes_commits(filter) => {
            CommitIndex::while_building(&project.caches(), &project.repo, head, work)
        }
        _ => work(),
    }
}

/// The commits whose messages answer a question, best first.
pub fn matching(
    project: &Project,
    query: &Query,
    filter: &Filter,
    most: usize,
) -> Result<Vec<FoundCommit>> {
    let Some(head) = project.head() else {
        return Ok(Vec::new());
    };
    if most == 0 || excludes_commits(filter) {
        return Ok(Vec::new());
    }
    let repo = &project.repo;
    let mut on_paths: Option<HashSet<Oid>> = None;
    if !filter.paths.is_empty() {
        let history = repo.path_history(head, &filter.paths, None)?;
        on_paths = Some(HashSet::from_iter(history));
    }
    let accept = |commit: &Commit| {
        Ok(has_author_and_date(commit, filter)
            && on_paths.as_ref().is_none_or(|ids| ids.contains(&commit.id))
            && !project.is_memory_only(commit))
    };
    CommitIndex::new(&project.caches(), repo, head).search(query, most, accept)
}

/// The last commits that changed any of these files.
pub fn changing(
    project: &Project,
    files: &[String],
    filter: &Filter,
    most: usize,
) -> Result<Vec<FoundCommit>> {
    let Some(head) = project.head() else {
        return Ok(Vec::new());
    };
    if most == 0 || excludes_commits(filter) || files.is_empty() {
        return Ok(Vec::new());
    }
    let files = &files[..files.len().min(MAX_FILES)];
    let mut commits = Vec::new();
    // Git takes no count beyond its own integers.
    let depth = most
        .saturating_mul(DEPTH_FOR_EACH)
        .clamp(MIN_DEPTH, i32::MAX as usize);
    for id in project.repo.path_history(head, files, Some(depth))? {
        let commit = project.repo.commit(id)?;
        if !commit.is_merge() && has_author_and_date(&commit, filter) {
            commits.push(commit);
        }
    }
    let reverts = project.reverts_among(&commits)?;
    let found = commits.into_iter().take(most).map(|commit| FoundCommit {
        reverted_by: reverts.get(&commit.id).copied(),
        commit,
    });
    Ok(found.collect())
}

/// Whether a filter asks for something that no commit has. It is taken apart with no `..`, so that
/// a new field does not compile until it is answered for.
fn excludes_commits(filter: &Filter) -> bool {
    let Filter {
        kinds,
        tags,
        scopes,
        pinned,
        // Commits are chosen by these too.
        paths: _,
        since: _,
        author: _,
        // No commit is retired.
        all: _,
        documents: _,
    } = filter;
    !kinds.is_empty() || !tags.is_empty() || !scopes.is_empty() || *pinned
}

fn has_author_and_date(commit: &Commit, filter: &Filter) -> bool {
    filter.accepts_author(&commit.author)
        && filter.since.is_none_or(|since| commit.authored >= since)
}
