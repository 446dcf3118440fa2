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
            return;
        }
        let formats: Vec<String> = self
            .formats
            .iter()
            .map(|(name, &files)| format!("{name} ({})", count(files, "file")))
            .collect();
        let mut kinds: BTreeMap<String, usize> = BTreeMap::new();
        for entry in &self.entries {
            *kinds
                .entry(format!(
                    "{}{}",
                    entry.kind,
                    if entry.store == Scope::Local {
                        ", private to this clone"
                    } else {
                        ""
                    }
                ))
                .or_default() += 1;
        }
        let verb = if self.written {
            "Imported"
        } else {
            "Would import"
        };
        page.line(format!(
            "{verb} {} from {}.",
            count(self.entries.len(), "entry"),
            formats.join(", ")
        ));
        for (kind, number) in &kinds {
            page.line(format!("{number:>6}  {kind}"));
        }
        if self.existing > 0 {
            page.line(format!(
                "{} imported before, and left alone.",
                count(self.existing, "entry")
            ));
        }
        if !self.differing.is_empty() {
            page.line(format!(
                "Edited since, here or in the source: {}.",
                some_of(&self.differing, 20)
            ));
        }
        if !self.written {
            for view in &self.entries {
                page.entry(view);
            }
        }
        for doubt in &self.doubts {
            page.put(FAINT, "note ")
                .line(format!("{}: {}", doubt.path, doubt.reason));
        }
        for skipped in &self.skipped {
            page.put(FAINT, "skipped ")
                .line(format!("{}: {}", skipped.path, skipped.reason));
        }
    }
}
