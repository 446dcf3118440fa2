//! The handoffs that could cover recent commits, retired ones too, newest first.

use std::cmp::Reverse;

use anyhow::Result;

use crate::git::Oid;
use crate::index::Filter;
use crate::model::Kind;
use crate::project::Project;
use crate::store::{FOLDER, Scope, Store, Stored};

/// How far back anyone's handoffs are consulted, and how far beyond that one's own.
const RECENT: usize = 100;

/// As the work tree has them.
pub fn recorded(project: &Project, scopes: &[Scope]) -> Result<Vec<Stored>> {
    let rows = project.index().list(&Filter {
        all: true,
        scopes: scopes.to_vec(),
        ..Filter::kind(Kind::Handoff)
    })?;
    let me = Some(project.repo.user_name());
    let branch = project.branch();
    let (recent, older) = rows.split_at(rows.len().min(RECENT));
    let own = older
        .iter()
        .filter(|row| row.author == me && row.branch == branch);
    Ok(project.load_all(recent.iter().chain(own.take(RECENT))))
}

/// As a commit holds them. One that cannot be read covers nothing, and the user is told of it.
pub fn committed(project: &Project, commit: Oid) -> Result<Vec<Stored>> {
    let files = project
        .repo
        .files(commit, &format!("{FOLDER}/{}", Kind::Handoff))?;
    let store = Store::of_files(&project.repo, files);
    // Their names begin with the date.
    let names: Vec<String> = store.names().into_iter().rev().take(RECENT * 2).collect();
    let mut handoffs = project.load_named(&store, &names);
    handoffs.sort_by_key(|handoff| Reverse(handoff.entry.dated()));
    Ok(handoffs)
}
