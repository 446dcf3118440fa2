//! Whether an entry without a mark, as version 0.1 wrote them, was edited here. It was not, if it is
//! what its source said at some commit around the import.

use std::collections::hash_map::Entry as Slot;
use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::convert::Converter;
use super::file::File;
use super::identity::id_of;
use super::item::{Item, Output};
use super::sources::Sources;
use crate::git::Oid;
use crate::model::mark::{LINKS, text_lines};
use crate::model::{Entry, Status, lenient};
use crate::project::Project;
use crate::store::{Scope, Stored};

/// How many versions of a source are tried on either side of the commit that added the entry.
const VERSIONS_AROUND: usize = 10;

pub struct Past<'a> {
    project: &'a Project,
    sources: &'a Sources,
    converter: &'a Converter<'a>,
    /// The files that have moved since they were imported: the new path and the old.
    moves: Vec<(&'a str, &'a str)>,
    /// Items by their keys, for a format's name and a commit.
    items: HashMap<(&'static str, Oid), HashMap<String, Item>>,
}

impl<'a> Past<'a> {
    pub fn new(
        project: &'a Project,
        sources: &'a Sources,
        converter: &'a Converter<'a>,
        items: &'a [Item],
    ) -> Self {
        let moved = |item: &'a Item| Some((item.path.as_str(), item.former_path.as_deref()?));
        Past {
            project,
            sources,
            converter,
            moves: items.iter().filter_map(moved).collect(),
            items: HashMap::new(),
        }
    }

    /// `item` is what the source says now.
    pub fn has_written(&mut self, stored: &Stored, item: &Item) -> Result<bool> {
        let (entry, converter) = (stored.as_written(), self.converter);
        if is_import_of(&entry, item, converter) {
            return Ok(true);
        }
        for commit in self.likely_commits(stored, item)? {
            let earlier = self.item_at(commit, item)?;
            if earlier.is_some_and(|earlier| is_import_of(&entry, earlier, converter)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The commit that added the entry comes first, since one reading there serves a whole import.
    fn likely_commits(&self, stored: &Stored, item: &Item) -> Result<Vec<Oid>> {
        let repo = &self.project.repo;
        let Some(head) = self.project.head().filter(|_| !item.is_outside) else {
            return Ok(Vec::new());
        };
        let addition = match stored.scope {
            Scope::Project => repo.path_history(head, &[&stored.path], None)?.pop(),
            _ => None,
        };
        let addition = addition.unwrap_or(head);
        let path = item.former_path.as_ref().unwrap_or(&item.path);
        let before = repo.path_history(addition, &[path], Some(VERSIONS_AROUND))?;
        let mut after = repo.path_history(head, &[path], None)?;
        after.truncate(after.iter().take_while(|it| !before.contains(it)).count());
        let after = after.into_iter().rev().take(VERSIONS_AROUND);
        Ok([addition].into_iter().chain(before).chain(after).collect())
    }

    /// All files of the format are read, since one may retire or link to another.
    fn item_at(&mut self, commit: Oid, item: &Item) -> Result<Option<&Item>> {
        let repo = &self.project.repo;
        let Some(source) = self.sources.with_file(&item.path) else {
            return Ok(None);
        };
        let items = match self.items.entry((source.format.name(), commit)) {
            Slot::Occupied(slot) => slot.into_mut(),
            Slot::Vacant(slot) => {
                let mut paths = BTreeSet::from_iter(source.files.iter().map(|it| it.path.as_str()));
                for (new, old) in &self.moves {
                    if paths.contains(new) {
                        paths.insert(old);
                    }
                }
                let mut files = Vec::new();
                for path in paths {
                    if let Some(found) = repo.find(commit, path)?
                        && let Some(bytes) = repo.try_blob(found.id)?
                    {
                        // A version that cannot be read was not imported either.
                        files.extend(File::decode(path, &bytes).ok());
                    }
                }
                let mut output = Output::default();
                source.format.read(&files, &mut output);
                // Of two items with one key, the first was imported.
                let items = output.items.into_iter().rev();
                slot.insert(items.map(|item| (item.key.clone(), item)).collect())
            }
        };
        let former_key = item.former_path.as_ref().map(|path| path.to_lowercase());
        Ok(items.get(former_key.as_ref().unwrap_or(&item.key)))
    }
}

/// Today's readers find more tags and links than that version did, so only additions show an edit.
fn is_import_of(entry: &Entry, item: &Item, converter: &Converter<'_>) -> bool {
    let (title, body) = converter.text_as_released(item);
    let status = item.status.unwrap_or(Status::initial(&item.kind));
    let is_their_tag = |tag: &String| {
        let mut tags = item.tags.iter().flat_map(|tag| lenient::tags(tag));
        tags.any(|theirs| theirs.to_lowercase() == tag.to_lowercase())
    };
    let is_their_link = |id: &str| {
        let keys = item.links.iter().map(|link| &link.key);
        keys.chain(&item.released_links)
            .any(|key| id_of(key) == *id || converter.linked_id(key).is_some_and(|it| *it == *id))
    };
    entry.kind == item.kind
        && entry.title == title
        && text_lines(&without_date_row(&entry.body)) == text_lines(&without_date_row(&body))
        && (entry.status == status || Some(entry.status) == item.released_status)
        && entry.tags.iter().all(is_their_tag)
        && LINKS.iter().all(|&it| entry.linked(it).all(is_their_link))
}

/// That version took a record's date out of its table.
fn without_date_row(body: &str) -> String {
    let mut body = body.to_owned();
    if let Some(line) = lenient::labelled_line(lenient::above_first_heading(&body), "date")
        && body[line.range.clone()].starts_with('|')
    {
        body.replace_range(line.range, "");
    }
    body
}
