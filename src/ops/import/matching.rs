//! Finds the entry that each item became before, or else gives it an id that is free.
//!
//! An id comes from the item's key. But two sources may give the same key, and then the later one's
//! id is numbered. And an entry keeps its id when its file is renamed, though the key changes.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::identity::id_of;
use super::item::Item;
use super::likeness::Words;
use super::places::Places;
use crate::model::mark;
use crate::model::{Entry, EntryId, record, stays_inside};
use crate::project::Project;

/// So many numbered ids are tried even if they are free, since their entries may have been deleted.
const ALWAYS_TRIED: usize = 8;

/// How surely an entry came from an item.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Sure,
    Likely,
    Possible,
}

struct Matcher<'a> {
    project: &'a Project,
    entries: &'a [Entry],
    by_id: HashMap<&'a EntryId, &'a Entry>,
    /// Without the entries that are known to be from outside the repository.
    by_source: HashMap<&'a str, Vec<&'a Entry>>,
    places: Places,
    /// The ids that items have so far.
    taken: HashSet<EntryId>,
}

/// Sets the items' ids. `entries` are all in the project's and the local store. Returns the places to
/// keep once the items are imported.
pub fn choose_ids(project: &Project, entries: &[Entry], items: &mut [Item]) -> Result<Places> {
    let mut matcher = Matcher::new(project, entries);
    // A record may stand twice in its source, and then its first copy chooses for all.
    let mut firsts = HashMap::new();
    let (mut choosing, mut copies) = (Vec::new(), Vec::new());
    for item in items.iter_mut().filter(|item| item.exported.is_none()) {
        let path = item.is_keyed_by_file().then(|| item.path.clone());
        let first = *firsts
            .entry((item.key.clone(), path))
            .or_insert(choosing.len());
        if first == choosing.len() {
            choosing.push(item);
        } else {
            copies.push((first, item));
        }
    }

    for fit in [Fit::Sure, Fit::Likely, Fit::Possible] {
        for item in choosing.iter_mut().filter(|it| it.chosen_id.is_none()) {
            if let Some(entry) = matcher.earlier(item, fit)? {
                matcher.give(entry, item);
            }
        }
    }
    matcher.follow_moves(&mut choosing)?;
    let mut places = Places::default();
    for item in &mut choosing {
        if item.chosen_id.is_none() {
            item.chosen_id = matcher.take_free_id(&item.key);
        }
        // A copy does not take the place of its original.
        if let Some(id) = item.chosen_id.as_ref().filter(|_| item.is_outside) {
            let is_new = !matcher.by_id.contains_key(id);
            if is_new || matcher.places.of(id).is_none_or(|place| !place.exists()) {
                places.set(id, &item.file_on_disk);
            }
        }
    }
    for (first, copy) in copies {
        copy.chosen_id.clone_from(&choosing[first].chosen_id);
    }
    Ok(places)
}

/// The ids that an item with this key may have. Like keys, they must never change.
fn ids_for(key: &str) -> impl Iterator<Item = EntryId> {
    let numbered = (2..usize::MAX).map(move |number| id_of(&format!("{key}\0{number}")));
    [id_of(key)].into_iter().chain(numbered)
}

impl<'a> Matcher<'a> {
    fn new(project: &'a Project, entries: &'a [Entry]) -> Matcher<'a> {
        let mut by_source: HashMap<&str, Vec<&Entry>> = HashMap::new();
        for entry in entries {
            if let Some(source) = entry.source_here() {
                by_source.entry(source).or_default().push(entry);
            }
        }
        Matcher {
            project,
            entries,
            by_id: entries.iter().map(|entry| (&entry.id, entry)).collect(),
            by_source,
            places: Places::load(project),
            taken: HashSet::new(),
        }
    }

    fn give(&mut self, entry: &Entry, item: &mut Item) {
        self.taken.insert(entry.id.clone());
        item.chosen_id = Some(entry.id.clone());
        let former = entry
            .source()
            .filter(|it| *it != item.path && item.is_whole_file());
        item.former_path = former.map(str::to_owned);
    }

    fn take_free_id(&mut self, key: &str) -> Option<EntryId> {
        let is_free = |id: &EntryId| !self.by_id.contains_key(id) && !self.taken.contains(id);
        let id = ids_for(key).find(is_free)?;
        self.taken.insert(id.clone());
        Some(id)
    }

    /// The entry that fits an item just so well, unless another item has it.
    fn earlier(&self, item: &Item, wanted: Fit) -> Result<Option<&'a Entry>> {
        let held = ids_for(&item.key).map(|id| self.by_id.get(&id).copied());
        let held = held
            .enumerate()
            .take_while(|(tried, entry)| *tried < ALWAYS_TRIED || entry.is_some())
            .filter_map(|(_, entry)| entry);
        let moved_before = self.only_entry_of(&item.path).filter(|entry| {
            item.is_whole_file() && !item.is_outside && has_similar_type(entry, item)
        });
        for entry in held.chain(moved_before) {
            if !self.taken.contains(&entry.id) && self.fit(entry, item)? == Some(wanted) {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// The entry that an import made of a whole file in the repository. Other entries have a `source` too.
    fn only_entry_of(&self, path: &str) -> Option<&'a Entry> {
        let &[entry] = &self.by_source.get(path)?[..] else {
            return None;
        };
        (mark::of(entry).is_some() || entry.id == id_of(&path.to_lowercase())).then_some(entry)
    }

    /// `None` if the entry, which has one of the item's ids, is another source's.
    fn fit(&self, entry: &Entry, item: &Item) -> Result<Option<Fit>> {
        let Some(source) = entry.source() else {
            return Ok(Some(Fit::Sure));
        };
        if item.is_outside || entry.is_from_outside() {
            return self.fit_across_places(entry, source, item);
        }
        if source == item.path || !item.is_keyed_by_file() {
            return Ok(Some(Fit::Sure));
        }
        // Where letter case does not count, the old spelling still leads to the file.
        let is_respelled = source.to_lowercase() == item.path.to_lowercase()
            && (!self.is_in_repository(source)? || self.is_same_file(source, item));
        Ok(is_respelled.then_some(Fit::Likely))
    }

    /// Outside the repository, the same `source` need not be the same file.
    fn fit_across_places(&self, entry: &Entry, source: &str, item: &Item) -> Result<Option<Fit>> {
        // Version 0.1 did not say whether a source was outside.
        let is_from_release = mark::of(entry).is_none();
        let may_be_outside = is_from_release || entry.is_from_outside();
        let place = self.places.of(&entry.id).filter(|_| may_be_outside);
        if place == Some(&item.file_on_disk) {
            return Ok(Some(Fit::Sure));
        }
        let (ours, theirs) = (Words::of_entry(entry), Words::of_item(item));
        if ours.has_text_of(&theirs) || !item.is_keyed_by_file() && ours.has_title_of(&theirs) {
            return Ok(Some(Fit::Likely));
        }
        let is_still_elsewhere = match place {
            Some(place) => place.exists(),
            None => !entry.is_from_outside() && self.is_in_repository(source)?,
        };
        // An entry from that version gets the benefit of the doubt, since an update changes it only
        // if the source once had its very text.
        let is_possible = if is_still_elsewhere {
            is_from_release && ours.is_version_of(&theirs)
        } else {
            is_from_release || ours.is_version_of(&theirs)
        };
        Ok(is_possible.then_some(Fit::Possible))
    }

    /// An entry whose file is gone follows a new file that is plainly the same record, unless there
    /// is a choice on either side.
    fn follow_moves(&mut self, items: &mut [&mut Item]) -> Result<()> {
        let is_new = |it: &Item| it.chosen_id.is_none() && it.is_whole_file() && !it.is_outside;
        let new = items.iter().enumerate().filter(|(_, item)| is_new(item));
        let new = Vec::from_iter(new.map(|(at, item)| (at, Words::of_item(item))));
        if new.is_empty() {
            return Ok(());
        }
        let mut pairs = Vec::new();
        for entry in self
            .entries
            .iter()
            .filter(|it| !self.taken.contains(&it.id))
        {
            let Some(source) = entry.source().filter(|it| stays_inside(it)) else {
                continue;
            };
            let is_whole_file = self
                .only_entry_of(source)
                .is_some_and(|it| it.id == entry.id);
            if !is_whole_file || self.is_in_repository(source)? {
                continue;
            }
            let ours = Words::of_entry(entry);
            for (at, theirs) in &new {
                let item = &items[*at];
                let is_same = ours.has_text_of(theirs)
                    || ours.has_title_of(theirs) && record::are_named_alike(source, &item.path);
                if is_same && has_similar_type(entry, item) {
                    pairs.push((entry, *at));
                }
            }
        }
        for &(entry, at) in &pairs {
            let rivals = pairs.iter().filter(|it| it.0.id == entry.id || it.1 == at);
            if rivals.count() == 1 {
                self.give(entry, items[at]);
            }
        }
        Ok(())
    }

    /// A file that a sparse checkout leaves out is there, and so is one that cannot be looked at.
    fn is_in_repository(&self, path: &str) -> Result<bool> {
        let repo = &self.project.repo;
        Ok(stays_inside(path)
            && (repo.root().join(path).try_exists().unwrap_or(true)
                || repo.is_sparse() && repo.tracked(path)?.is_some()))
    }

    fn is_same_file(&self, path: &str, item: &Item) -> bool {
        let one = self.project.repo.root().join(path).canonicalize();
        matches!((one, item.file_on_disk.canonicalize()), (Ok(one), Ok(other)) if one == other)
    }
}

/// A note's type may change with its name or its front matter, but a task is no note.
fn has_similar_type(entry: &Entry, item: &Item) -> bool {
    entry.kind == item.kind || entry.kind.is_knowledge() && item.kind.is_knowledge()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbered_ids_are_pinned() {
        let ids = Vec::from_iter(ids_for("doc/adr/0001-use-files.md").take(2));
        assert_eq!([ids[0].as_str(), ids[1].as_str()], ["eeeqyfsv", "n9f7gas7"]);
    }
}
