//! Brings what a source says now into an entry that was imported before.

use anyhow::Result;

use super::convert::paths_in;
use super::item::Item;
use super::origin;
use crate::model::mark::{self, LINKS};
use crate::model::{Document, Entry, Problem, Relation, date};
use crate::project::Project;
use crate::store::Stored;

pub struct Update {
    pub before: Stored,
    pub after: Stored,
}

/// The document of `before`, with all that `item` says. `fresh` is what a first import would write of
/// it. `None` if it says nothing new.
pub fn updated(before: &Stored, fresh: &Stored, item: &Item) -> Result<Option<Document>, Problem> {
    let (old, new) = (before.as_written(), fresh.as_written());
    // A date or an author that comes from history is no news.
    let wanted = Entry {
        created: item.created.and(new.created).or(old.created),
        author: item
            .author
            .as_ref()
            .and(new.author.clone())
            .or(old.author.clone()),
        ..new
    };
    let is_anchored = |glob: &String| old.anchors.iter().any(|it| it.at.as_str() == glob);
    let is_asked_for = |at: &&String| wanted.anchors.iter().any(|it| it.at.as_str() == *at);
    if mark::digest(&wanted) == mark::digest(&old)
        && old.source() == wanted.source()
        && (item.is_outside || !old.is_from_outside())
        && item.globs.iter().filter(is_asked_for).all(is_anchored)
    {
        return Ok(None);
    }

    let mut document = before.document.clone();
    if wanted.kind != old.kind {
        document.set_kind(&old, &wanted.kind)?;
    }
    if wanted.title != old.title {
        document.set_title(&wanted.title)?;
    }
    document.set_body(&wanted.title, &fresh.document.body())?;
    write_keys(&wanted, &old, &mut document)?;
    origin::write(item, &mut document)?;
    write_anchors(&wanted, &old, item, &mut document)?;
    mark::write(&before.name, &mut document)?;
    Ok(Some(document))
}

fn write_keys(wanted: &Entry, old: &Entry, document: &mut Document) -> Result<(), Problem> {
    document.set("status", wanted.status.name())?;
    document.set_or_remove("reason", wanted.reason.as_deref())?;
    document.set_or_remove("author", wanted.author.as_deref())?;
    document.set_or_remove("source", wanted.source())?;
    if let Some(created) = wanted.created.filter(|_| wanted.created != old.created) {
        document.set_yaml("created", &date::timestamp(created))?;
    }
    match wanted.closed {
        Some(closed) => document.set_yaml("closed", &date::day(closed))?,
        None => document.remove("closed")?,
    }
    document.set_list("tags", &wanted.tags)?;
    document.extend_list(Relation::Related.key(), wanted.linked(Relation::Related))?;
    for relation in LINKS {
        let ids = Vec::from_iter(wanted.linked(relation));
        match relation {
            Relation::Milestone | Relation::Task => {
                document.set_or_remove(relation.key(), ids.first().copied())?;
            }
            _ => document.set_list(relation.key(), &ids)?,
        }
    }
    Ok(())
}

/// Anchors follow the paths that the text names. Those that were added or taken out here stay so.
fn write_anchors(
    wanted: &Entry,
    old: &Entry,
    item: &Item,
    document: &mut Document,
) -> Result<(), Problem> {
    let names = |title: &str, body: &str, at: &str| {
        let mut paths = paths_in(title).chain(paths_in(body));
        paths.any(|path| path == at.trim_end_matches('/'))
    };
    for anchor in &old.anchors {
        let at = anchor.at.as_str();
        let is_wanted = wanted.anchors.iter().any(|it| it.at == anchor.at);
        let is_no_longer_named =
            names(&old.title, &old.body, at) && !names(&item.title, &item.body, at);
        if anchor.hash.is_none() && !is_wanted && is_no_longer_named {
            document.remove_anchor(at)?;
        }
    }
    for anchor in &wanted.anchors {
        let is_there = old.anchors.iter().any(|it| it.at == anchor.at);
        let is_glob = item.globs.iter().any(|glob| glob == anchor.at.as_str());
        if !is_there && (is_glob || !names(&old.title, &old.body, anchor.at.as_str())) {
            document.put_anchor(anchor)?;
        }
    }
    Ok(())
}

impl Update {
    /// The error is why the store would not take the new document.
    pub fn new(project: &Project, before: Stored, document: Document) -> Result<Update> {
        let draft = Stored {
            document,
            ..before.clone()
        };
        let after = project.validate(&draft, Some(&before))?;
        Ok(Update { before, after })
    }
}
