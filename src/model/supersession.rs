//! Which entries are superseded.
//!
//! The link stands in the newer entry, so that a branch never has to edit the older one. An entry
//! that any other links to in this way is out of force, whatever its own file says, and even if the
//! other has since been retired too.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::cycles::Cycles;
use super::{Entry, EntryId, Status};

impl Entry {
    /// The ids of the entries that this one takes out of force.
    pub fn retires(&self) -> impl Iterator<Item = &str> {
        self.links
            .iter()
            .filter(|link| link.relation.retires() && self.id != *link.target)
            .map(|link| link.target.as_str())
    }
}

impl Status {
    /// The status of an entry whose file says this one.
    pub fn in_effect(self, has_successor: bool) -> Status {
        if has_successor && self.in_force() {
            Status::Superseded
        } else {
            self
        }
    }
}

/// The links that retire entries, among entries that have all been read.
#[derive(Default)]
pub struct Supersessions<'a> {
    /// By the id of the older entry.
    successors: BTreeMap<&'a str, Vec<&'a EntryId>>,
    /// Worked out when it is first asked for.
    cycles: OnceLock<Cycles<'a>>,
}

impl<'a> Supersessions<'a> {
    pub fn among(entries: impl IntoIterator<Item = &'a Entry>) -> Supersessions<'a> {
        let mut found = Supersessions::default();
        for entry in entries {
            for older in entry.retires() {
                let successors = found.successors.entry(older).or_default();
                if successors.last() != Some(&&entry.id) {
                    successors.push(&entry.id);
                }
            }
        }
        found
    }

    /// The ids that have a successor, in order. They need not be those of entries.
    pub fn superseded(&self) -> impl Iterator<Item = &'a str> {
        self.successors.keys().copied()
    }

    pub fn successors(&self, id: &str) -> &[&'a EntryId] {
        self.successors.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn status_of(&self, entry: &Entry) -> Status {
        entry
            .status
            .in_effect(!self.successors(&entry.id).is_empty())
    }

    /// The successor through which an entry comes to supersede itself, if it does. Two branches can
    /// each add half of such a cycle, and then no entry on it is in force.
    pub fn cycle_through(&self, id: &str) -> Option<&'a EntryId> {
        let cycles = self.cycles.get_or_init(|| Cycles::among(self.links()));
        let mut successors = self.successors(id).iter().copied();
        successors.find(|newer| cycles.includes(newer, id))
    }

    /// Each from the newer entry to the older.
    fn links(&self) -> Vec<(&'a str, &'a str)> {
        let mut links = Vec::new();
        for (&older, successors) in &self.successors {
            links.extend(successors.iter().map(|&newer| (newer.as_str(), older)));
        }
        links
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Document;

    fn entry(id: &str, supersedes: &str) -> Entry {
        let text = format!("---\nid: {id}\nsupersedes: [{supersedes}]\n---\n# T\n");
        Entry::parse("a.md", &Document::read(text.as_bytes()).unwrap()).unwrap()
    }

    #[test]
    fn a_link_retires_its_target_but_never_its_own_entry() {
        let entries = [entry("a", ""), entry("b", "a, b")];
        let links = Supersessions::among(&entries);
        assert_eq!(links.status_of(&entries[0]), Status::Superseded);
        assert_eq!(links.status_of(&entries[1]), Status::Active);
        assert_eq!(Status::Archived.in_effect(true), Status::Archived);
    }

    #[test]
    fn only_the_entries_on_a_cycle_are_in_it() {
        let entries = [
            entry("a", "b"),
            entry("b", "c"),
            entry("c", "a, d"),
            entry("d", ""),
        ];
        let links = Supersessions::among(&entries);
        assert_eq!(links.cycle_through("a").unwrap(), "c");
        assert_eq!(links.cycle_through("b").unwrap(), "a");
        assert_eq!(links.cycle_through("d"), None);
    }
}
