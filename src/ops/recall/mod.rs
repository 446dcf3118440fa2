//! Reading memory: `brief`, `recall`, `show`, `list`, `types` and `log`.

mod brief;
mod budget;
mod journal;
mod meaning;
mod search;
mod show;
mod why;

use anyhow::Result;
use serde::Serialize;

use crate::index::meaning::install;
use crate::index::{CommitIndex, Filter};
use crate::model::Kind;
use crate::project::{Project, View};

pub use brief::{Brief, DEFAULT_BUDGET, brief};
pub use journal::{Journal, journal};
pub use search::{Mode, Recalled, Request, recall};
pub use show::{Shown, show};
pub use why::{Because, Why, about_files, why};

#[derive(Serialize)]
pub struct Listing {
    pub entries: Vec<View>,
}

pub fn list(
    project: &Project,
    filter: &Filter,
    limit: Option<usize>,
    full: bool,
) -> Result<Listing> {
    let scopes = if filter.scopes.is_empty() {
        Filter::own().scopes
    } else {
        filter.scopes.clone()
    };
    let rows = project.index().list(&Filter {
        scopes,
        ..filter.clone()
    })?;
    let stored = rows
        .iter()
        .take(limit.unwrap_or(usize::MAX))
        .filter_map(|row| project.load(row));
    Ok(Listing {
        entries: stored
            .map(|stored| {
                if full {
                    project.full_view(&stored)
                } else {
                    project.view(&stored)
                }
            })
            .collect(),
    })
}

#[derive(Serialize)]
pub struct Types {
    pub types: Vec<Type>,
}

#[derive(Serialize)]
pub struct Type {
    pub name: Kind,
    pub description: String,
    pub custom: bool,
    /// Project and local entries in force.
    pub count: usize,
}

pub fn types(project: &Project) -> Result<Types> {
    let rows = project.index().list(&Filter::own())?;
    let built_in = Kind::BUILT_IN;
    let configured = &project.config().types;
    let mut types: Vec<Type> = Vec::new();
    for kind in built_in
        .iter()
        .chain(configured.iter().map(|custom| &custom.kind))
    {
        if types.iter().any(|listed| listed.name == *kind) {
            continue;
        }
        let custom = configured.iter().find(|custom| custom.kind == *kind);
        let description = kind
            .description()
            .or(custom.map(|custom| custom.description.as_str()));
        types.push(Type {
            name: kind.clone(),
            description: description.unwrap_or_default().to_owned(),
            custom: kind.is_custom(),
            count: rows.iter().filter(|row| row.kind == *kind).count(),
        });
    }
    Ok(Types { types })
}

#[derive(Serialize)]
pub struct Reindexed {
    pub entries: usize,
    pub commits: i64,
    /// How many entries got a vector. Null with no model.
    pub embedded: Option<usize>,
}

pub fn reindex(project: &Project, go_on: impl Fn(u64, u64) -> bool) -> Result<Reindexed> {
    project.index().clear();
    let entries = project
        .index()
        .list(&Filter {
            all: true,
            ..Filter::default()
        })?
        .len();
    let commits = project
        .head()
        .map(|head| CommitIndex::new(&project.caches(), &project.repo, head).rebuild());
    let embedded = install::current(&project.settings)?
        .map(|files| meaning::Meaning::open(project, &files)?.complete(go_on));
    Ok(Reindexed {
        entries,
        commits: commits.transpose()?.unwrap_or(0),
        embedded: embedded.transpose()?,
    })
}
