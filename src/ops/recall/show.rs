//! `show`: one entry, with its links in both directions.

use anyhow::Result;
use serde::Serialize;

use crate::index::Row;
use crate::model::{Kind, Relation, Status};
use crate::project::{CommitView, Project, View, handoffs};
use crate::store::{Scope, Stored};

#[derive(Serialize)]
pub struct Shown {
    pub entry: View,
    /// Why it was retired.
    pub reason: Option<String>,
    pub links: Vec<Linked>,
    pub backlinks: Vec<Linked>,
    /// The commit that added it.
    pub introduced: Option<CommitView>,
}

#[derive(Serialize)]
pub struct Linked {
    pub relation: &'static str,
    /// As it was written, if it names no entry. The title is then null.
    pub id: String,
    pub title: Option<String>,
    pub status: Option<Status>,
}

pub fn show(project: &Project, stored: &Stored) -> Result<Shown> {
    let (entry, index) = (&stored.entry, project.index());
    let linked = |relation: Relation, row: &Row| Linked {
        relation: relation.key(),
        id: row.id.to_string(),
        title: Some(row.title.clone()),
        status: Some(row.status),
    };
    let mut links: Vec<Linked> = Vec::new();
    for link in entry.links.iter().take(200) {
        let rows = if link.relation == Relation::Mention {
            index.named(&link.target)?
        } else {
            index.with_id(&link.target)?
        };
        let dangling = || Linked {
            relation: link.relation.key(),
            id: link.target.clone(),
            title: None,
            status: None,
        };
        let found = rows
            .first()
            .map_or_else(dangling, |row| linked(link.relation, row));
        if !links
            .iter()
            .any(|known| (known.relation, &known.id) == (found.relation, &found.id))
        {
            links.push(found);
        }
    }
    let (names, mut backlinks) = (stored.names(), Vec::new());
    for row in index
        .linking_to(&names)?
        .iter()
        .filter(|row| row.id != entry.id)
    {
        let link = project.load(row).and_then(|other| {
            other
                .entry
                .links
                .into_iter()
                .find(|link| names.contains(&link.target))
        });
        backlinks.extend(link.map(|link| linked(link.relation, row)));
    }
    let head = project.head().filter(|_| stored.scope == Scope::Project);
    let introduced = head
        .map(|head| project.repo.introduction(head, &stored.path))
        .transpose()?
        .flatten();
    let mut view = project.full_view(stored);
    if entry.kind == Kind::Handoff {
        view.body = Some(
            handoffs::refreshed(project, stored)
                .text()
                .trim_end()
                .to_owned(),
        );
    }
    let reason = entry.reason.clone();
    Ok(Shown {
        entry: view,
        reason,
        links,
        backlinks,
        introduced: introduced.map(|commit| project.commit_view(&commit)),
    })
}
