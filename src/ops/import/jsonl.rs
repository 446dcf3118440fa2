//! JSON Lines, in and out. An exported line carries its whole file, so a round trip loses nothing.

use anyhow::Result;
use serde::Serialize;

use super::source::File;
use super::{Harvest, Item, note};
use crate::index::Filter;
use crate::model::{Kind, NamedKind, ProblemCode, date, name, stays_inside};
use crate::project::{Project, View};
use crate::store::Scope;

#[derive(Serialize)]
pub struct Exported {
    #[serde(flatten)]
    pub entry: View,
    /// From the store's root.
    pub name: String,
    pub text: String,
    /// For a type of the project's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub type_description: Option<String>,
}

/// Retired entries too, oldest first.
pub fn export(project: &Project, with_local: bool) -> Result<Vec<Exported>> {
    let scopes = [Scope::Project]
        .into_iter()
        .chain(with_local.then_some(Scope::Local))
        .collect();
    let entries = project.load_all(
        project
            .index()
            .list(&Filter {
                all: true,
                scopes,
                ..Filter::default()
            })?
            .iter()
            .rev(),
    );
    let custom = |kind: &Kind| {
        project
            .config()
            .types
            .iter()
            .find(|custom| custom.kind == *kind)
            .map(|custom| custom.description.clone())
    };
    // An export passes for a backup, so it says where it is not whole.
    for fault in entries
        .iter()
        .flat_map(|stored| stored.faults())
        .filter(|fault| fault.code == ProblemCode::Secret)
    {
        project.report(crate::model::Problem {
            message: format!("{}, which is not exported", fault.message),
            ..fault
        });
    }
    let exported = entries.into_iter().map(|stored| Exported {
        entry: project.full_view(&stored),
        text: stored.document.shown(),
        type_description: custom(&stored.entry.kind),
        name: stored.name,
    });
    Ok(exported.collect())
}

pub(super) fn read(files: &[File], harvest: &mut Harvest) {
    for file in files {
        for (place, record) in file.records(harvest) {
            let text = |key: &str| record[key].as_str().map(str::to_owned);
            let named = match text("type") {
                Some(name) => Kind::parse(&name),
                None => Some(Kind::Context.into()),
            };
            let whole = text("name")
                .filter(|name| name::is_entry(name) && stays_inside(name))
                .zip(text("text"));
            let body = text("body")
                .or(text("text"))
                .or(text("content"))
                .unwrap_or_default();
            let title = text("title").unwrap_or_else(|| note::titled(&body).0);
            let Some(NamedKind { kind, tag }) = named.filter(|_| !title.trim().is_empty()) else {
                harvest.skip(place, "the record has no title or text, or no usable type");
                continue;
            };
            let tags = record["tags"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|tag| tag.as_str())
                .chain(
                    record["tags"]
                        .as_str()
                        .into_iter()
                        .flat_map(|tags| tags.split(',')),
                );
            harvest
                .types
                .extend(text("type_description").map(|description| (kind.clone(), description)));
            let created = text("created").and_then(|time| {
                date::parse(&time)
                    .map_err(|error| harvest.doubt(&place, error.describe(&time)))
                    .ok()
            });
            harvest.items.push(Item {
                key: format!(
                    "jsonl {}",
                    text("id").unwrap_or_else(|| format!("{kind} {title} {body}"))
                ),
                path: file.path.clone(),
                status: text("status").and_then(|status| note::status(&status, &kind)),
                author: text("author"),
                tags: tags.chain(tag).map(str::to_owned).collect(),
                is_private: record["store"] == "local",
                kind,
                title,
                body,
                created,
                whole,
                ..Item::default()
            });
        }
    }
}
