//! Makes entries of items, from nothing but the source and the commit that is checked out.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result};

use super::identity::{id_for, name_of, scope_of};
use super::item::{Item, ItemLink, Output};
use super::origin;
use super::relink::Relinker;
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::base::text::{clip, is_hidden, one_line};
use crate::git::{Commit, FileKind, Introductions, without_address};
use crate::model::{
    Anchor, Document, EntryId, Header, Kind, Location, Problem, Relation, Status, date, mark,
    markdown, name, stays_inside,
};
use crate::project::Project;
use crate::store::{Stored, name_in_store};

const MAX_ANCHORS: usize = 10;

pub struct Converter<'a> {
    project: &'a Project,
    /// The ids of the items that may be linked to, by their keys. A project's entry never names a
    /// private one.
    public_ids: HashMap<&'a str, EntryId>,
    /// The same ids, by the slug of each name that their items have.
    ids_by_name: HashMap<String, EntryId>,
    /// The commit that added a source file, for the items that lack a date or an author.
    introductions: HashMap<&'a str, Option<Commit>>,
    relinker: Relinker<'a>,
    allow_secret: bool,
}

pub enum Converted {
    Entry(Box<Stored>),
    /// The store would not take it, for this reason.
    Refused(String),
}

impl<'a> Converter<'a> {
    pub fn new(project: &'a Project, items: &'a [Item], allow_secret: bool) -> Result<Self> {
        let mut converter = Converter {
            project,
            public_ids: HashMap::new(),
            ids_by_name: HashMap::new(),
            introductions: introductions(project, items)?,
            relinker: Relinker::new(project, items)?,
            allow_secret,
        };
        for item in items {
            if !item.is_private {
                let id = id_for(item);
                converter.public_ids.entry(&item.key).or_insert(id.clone());
                for name in &item.names {
                    converter.ids_by_name.insert(name::slug(name), id.clone());
                }
            }
        }
        Ok(converter)
    }

    /// A repository that cannot be read is an error. An entry made without it would differ from a
    /// teammate's, and a second run would not mend that.
    pub fn convert(&self, item: &Item, output: &mut Output) -> Result<Converted> {
        let anchors = self.anchors(item)?;
        let mut paragraphs = vec![self.with_our_links(&item.body)];
        paragraphs.extend(item.addendum.iter().cloned());
        let body = self.relinker.relink(item, &paragraphs.join("\n\n"), output);
        self.note_lost_links(item, output);
        Ok(match self.entry(item, &body, &anchors) {
            Ok(stored) => Converted::Entry(Box::new(stored)),
            Err(refusal) => Converted::Refused(Failure::of(&refusal).message),
        })
    }

    /// The title and the text that version 0.1 gave an item.
    pub fn text_as_released(&self, item: &Item) -> (String, String) {
        let body = self.with_our_links(&item.body);
        (visible(&one_line(&item.title)), visible(&body))
    }

    /// The id by which a link names the item with this key.
    pub fn linked_id(&self, key: &str) -> Option<&EntryId> {
        self.public_ids.get(key)
    }

    /// Only the links that decide what is in force, or what can be started.
    fn note_lost_links(&self, item: &Item, output: &mut Output) {
        for ItemLink { relation, key } in &item.links {
            let verb = match relation {
                Relation::After if item.status.is_none_or(Status::in_force) => "waits for",
                Relation::Supersedes => "supersedes",
                _ => continue,
            };
            if self.linked_id(key).is_none() {
                let (title, other) = (clip(&item.title, 60), key.rsplit(' ').next().unwrap_or(key));
                let reason = format!("\"{title}\" {verb} {other}, which is not in the source");
                output.doubt(&item.path, reason);
            }
        }
    }

    fn entry(&self, item: &Item, body: &str, anchors: &[Anchor]) -> Result<Stored> {
        let (name, document) = match &item.exported {
            Some(file) => (file.name.clone(), Document::read(file.text.as_bytes())),
            None => (name_of(item), self.document(item, body, anchors)),
        };
        let mut document = document.map_err(Problem::into_error)?;
        if self.allow_secret {
            document.allow_secrets().map_err(Problem::into_error)?;
        }
        let store = self.project.store(scope_of(item))?;
        store.check(&name, &document, None)
    }

    fn document(&self, item: &Item, body: &str, anchors: &[Anchor]) -> Result<Document, Problem> {
        let mut created = item.created;
        let mut author = item.author.as_deref();
        if let Some(Some(commit)) = self.introductions.get(item.path.as_str()) {
            created = created.or(Some(commit.authored));
            author = author.or(Some(&commit.author));
        }
        let header = Header {
            id: &id_for(item),
            status: item.status.unwrap_or(Status::initial(&item.kind)),
            created: created.unwrap_or_default(),
            author: &without_address(author.unwrap_or_default()),
        };
        let title = visible(&one_line(&item.title));
        let mut document = Document::new(&header, &title, &visible(body))?;
        // Today's date would differ from a teammate's.
        if created.is_none() {
            document.remove("created")?;
        }
        if let Some(reason) = &item.reason {
            document.set("reason", &one_line(reason))?;
        }
        if let Some(closed) = item.closed {
            document.set_yaml("closed", &date::day(closed))?;
        }
        let tags = item.tags.iter().map(|tag| tag.trim());
        document.extend_list("tags", tags.filter(|tag| !tag.is_empty()))?;
        if let Some(label) = &item.label {
            document.set("label", label)?;
        }
        self.add_links(item, &mut document)?;
        document.set("source", &item.path)?;
        origin::write(item, &mut document)?;
        for anchor in anchors {
            document.put_anchor(anchor)?;
        }
        mark::write(&name_of(item), &mut document)?;
        Ok(document)
    }

    fn add_links(&self, item: &Item, document: &mut Document) -> Result<(), Problem> {
        for ItemLink { relation, key } in &item.links {
            let Some(id) = self.linked_id(key).filter(|_| *key != item.key) else {
                continue;
            };
            match relation {
                Relation::Milestone | Relation::Task => document.set(relation.key(), id)?,
                _ => document.extend_list(relation.key(), [id.as_str()])?,
            }
        }
        Ok(())
    }

    /// The source's `[[names]]` become `[[id|names]]`.
    fn with_our_links(&self, body: &str) -> String {
        let mut outside_code = HashSet::new();
        for (target, _line) in markdown::mentions(body) {
            outside_code.insert(target);
        }
        let mut text = body.to_owned();
        for after_opening in body.split("[[").skip(1) {
            let Some((link, _)) = after_opening.split_once("]]") else {
                continue;
            };
            let target = link_target(link);
            if outside_code.contains(&target.to_lowercase())
                && let Some(id) = self.ids_by_name.get(&name::slug(target))
            {
                let ours = format!("[[{id}|{link}]]");
                text = text.replace(&format!("[[{link}]]"), &ours);
            }
        }
        text
    }

    /// The item's globs, and the committed files and folders that it lists or that its text names.
    fn anchors(&self, item: &Item) -> Result<Vec<Anchor>> {
        let globs = item.globs.iter().filter_map(|glob| Location::parse(glob));
        let globs = globs.take(crate::model::MAX_ANCHORS - MAX_ANCHORS);
        let mut anchors = Vec::from_iter(globs.map(|at| Anchor { at, hash: None }));
        let most = anchors.len() + MAX_ANCHORS;
        let Some(head) = self.project.head() else {
            return Ok(anchors);
        };
        if item.kind == Kind::Handoff || item.exported.is_some() {
            return Ok(anchors);
        }
        let mut seen = HashSet::from([item.path.as_str()]);
        let listed = item.paths.iter().map(|path| path.trim_end_matches('/'));
        let listed = listed.filter(|path| is_anchorable(path));
        for path in listed
            .chain(paths_in(&item.title))
            .chain(paths_in(&item.body))
        {
            if !seen.insert(path) {
                continue;
            }
            let at = match self.project.repo.find(head, path)? {
                Some(found) if found.kind == FileKind::Folder => format!("{path}/"),
                Some(_) => path.to_owned(),
                None => continue,
            };
            if let Some(at) = Location::parse(&at) {
                anchors.push(Anchor { at, hash: None });
            }
            if anchors.len() == most {
                break;
            }
        }
        Ok(anchors)
    }
}

/// History knows nothing of a file outside the repository, even if one inside has the same path.
fn needs_history(item: &Item) -> bool {
    let lacks_facts = item.created.is_none() || item.author.is_none();
    lacks_facts && item.exported.is_none() && !item.is_outside
}

/// A file that was never committed has `None`.
fn introductions<'a>(
    project: &Project,
    items: &'a [Item],
) -> Result<HashMap<&'a str, Option<Commit>>> {
    let (repo, mut found) = (&project.repo, HashMap::new());
    let Some(head) = project.head() else {
        return Ok(found);
    };
    let lacking = items.iter().filter(|item| needs_history(item));
    let paths = BTreeSet::from_iter(lacking.map(|item| item.path.as_str()));
    let mut history = Introductions::new(repo, paths.len());
    for path in paths {
        if !repo.shallow_boundary().is_empty() && repo.find(head, path)?.is_some() {
            return Err(Code::Git.because(
                "dates and authors come from history, which this shallow clone lacks",
                remedy!["run ", Command::git("fetch --unshallow"), " first"],
            ));
        }
        let in_doubt = || format!("cannot tell who added {path}, and when");
        found.insert(path, history.of(head, path).with_context(in_doubt)?);
    }
    Ok(found)
}

/// The `note` of `folder/note#heading|words`.
fn link_target(link: &str) -> &str {
    let path = link.split(['|', '#']).next().unwrap_or(link);
    path.rsplit('/').next().unwrap_or(path)
}

/// The words that could be paths outside the store. One with no `/` or `.` is too often just a
/// word.
pub fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"/._-@+".contains(c))
        .map(|word| word.trim_end_matches('.').trim_start_matches("./"))
        .filter(|word| word.contains(['/', '.']))
        .map(|path| path.trim_end_matches('/'))
        .filter(|path| is_anchorable(path))
}

fn is_anchorable(path: &str) -> bool {
    stays_inside(path) && !path.contains("//") && name_in_store(path).is_none()
}

/// Hidden characters are spelled out, so that they are neither lost nor hidden.
fn visible(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) {
            visible.extend(c.escape_unicode());
        } else {
            visible.push(c);
        }
    }
    visible
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ops::import::identity::id_of;

    #[test]
    fn ids_are_pinned() {
        assert_eq!(id_of("doc/adr/0001-use-files.md").as_str(), "eeeqyfsv");
    }

    #[test]
    fn paths_are_picked_out_of_prose() {
        let text =
            "See `./src/lib.rs`, docs/ and build. Not ../x.rs, https://a.b/c or .memory/a.md.";
        assert_eq!(paths_in(text).collect::<Vec<_>>(), ["src/lib.rs", "docs"]);
    }
}
