//! `import`.

use std::collections::BTreeMap;

use super::{FAINT, Page, Report};
use crate::base::text::{count, some_of};
use crate::ops::import::Import;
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
    let verb = if import.written {
        "Imported"
    } else {
        "Would import"
    };
    let entries = count(import.entries.len(), "entry");
    page.line(format!("{verb} {entries} from {}.", formats.join(", ")));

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
    if !import.differing.is_empty() {
        let ids = some_of(&import.differing, 20);
        page.line(format!("Edited since, here or in the source: {ids}."));
    }
}
