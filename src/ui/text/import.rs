//! `import`.

use std::collections::BTreeMap;

use super::{FAINT, Page, Report};
use crate::base::text::{count, some_of};
use crate::model::EntryId;
use crate::ops::import::{Earlier, Import};
use crate::store::Scope;

impl Report for Import {
    fn render(&self, page: &mut Page) {
        if self.formats.is_empty() {
            page.note("Found nothing to import. Name a folder, and its format with --from.");
        } else {
            counts(self, page);
        }
        if !self.written {
            for view in &self.entries {
                page.entry(view);
            }
        }
        earlier_entries(self, page);
        for (opening, remarks) in [("note ", &self.doubts), ("skipped ", &self.skipped)] {
            for remark in remarks {
                page.put(FAINT, opening)
                    .line(format!("{}: {}", remark.path, remark.reason));
            }
        }
    }
}

fn counts(import: &Import, page: &mut Page) {
    let mut formats = Vec::new();
    for (name, &files) in &import.formats {
        formats.push(format!("{name} ({})", count(files, "file")));
    }
    let (imported, updated, and_updated) = if import.written {
        ("Imported", "Updated", "updated")
    } else {
        ("Would import", "Would update", "update")
    };
    let done = match (import.entries.len(), import.updated.len()) {
        (new, 0) => format!("{imported} {}", count(new, "entry")),
        (0, old) => format!("{updated} {}", count(old, "entry")),
        (new, old) => format!("{imported} {} and {and_updated} {old}", count(new, "entry")),
    };
    page.line(format!("{done} from {}.", formats.join(", ")));

    let mut by_kind: BTreeMap<String, usize> = BTreeMap::new();
    for entry in &import.entries {
        let kind = match entry.store {
            Scope::Local => format!("{}, private to this clone", entry.kind),
            Scope::Project | Scope::Brain | Scope::Document => entry.kind.to_string(),
        };
        *by_kind.entry(kind).or_default() += 1;
    }
    for (kind, number) in &by_kind {
        page.line(format!("{number:>6}  {kind}"));
    }

    if import.existing > 0 {
        let existing = count(import.existing, "entry");
        page.line(format!("{existing} imported before, and left alone."));
    }
}

fn earlier_entries(import: &Import, page: &mut Page) {
    let verb = if import.written {
        "Updated"
    } else {
        "Would update"
    };
    list(&import.updated, &format!("{verb} from the source"), page);
    if !import.outdated.is_empty() {
        let ids = Vec::from_iter(import.outdated.iter().map(|entry| &entry.id));
        let ids = some_of(&ids, 20);
        page.line(format!(
            "The source has more or says otherwise, which --update brings in: {ids}."
        ));
    }
    let (marked, unmarked): (Vec<&Earlier>, _) = import.edited.iter().partition(|it| it.is_marked);
    if import.is_update {
        list(marked, "Edited here, and left alone", page);
        let heading = "Edited here, or from a version of the source that git lacks, and left alone";
        list(unmarked, heading, page);
        if !import.edited.is_empty() {
            page.note("To take the source's version, delete the entry's file and import again.");
        }
    }
    list(
        &import.gone,
        "No longer in the source, and left alone",
        page,
    );

    let mut others = Vec::from_iter(&import.differing);
    if !import.is_update {
        others.extend(import.edited.iter().map(|entry| &entry.id));
    }
    let is_listed = |id: &EntryId| {
        let edited = import.edited.iter().filter(|_| import.is_update);
        edited.chain(&import.outdated).any(|entry| entry.id == *id)
    };
    others.retain(|id| !is_listed(id));
    others.sort();
    others.dedup();
    if !others.is_empty() {
        let ids = some_of(&others, 20);
        page.line(format!(
            "Edited since, here or in the source, and left alone even by --update: {ids}."
        ));
    }
}

fn list<'a>(entries: impl IntoIterator<Item = &'a Earlier>, heading: &str, page: &mut Page) {
    for (place, entry) in entries.into_iter().enumerate() {
        if place == 0 {
            page.line(format!("{heading}:"));
        }
        page.line(format!(
            "  {}  {} ({})",
            entry.id, entry.title, entry.source
        ));
    }
}
