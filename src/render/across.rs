//! Imports and the brain.

use std::collections::BTreeMap;

use super::{FAINT, Page, Report};
use crate::brain::{Projects, Status, Synced};
use crate::import::Import;
use crate::store::Scope;
use crate::text::count;

impl Report for Import {
    fn render(&self, page: &mut Page) {
        if self.formats.is_empty() {
            page.note("Found nothing to import. Name a folder, and its format with --from.");
            return;
        }
        let formats: Vec<String> =
            self.formats.iter().map(|(name, &files)| format!("{name} ({})", count(files, "file"))).collect();
        let mut kinds: BTreeMap<String, usize> = BTreeMap::new();
        for entry in &self.entries {
            *kinds
                .entry(format!(
                    "{}{}",
                    entry.kind,
                    if entry.store == Scope::Local { ", private to this clone" } else { "" }
                ))
                .or_default() += 1;
        }
        let verb = if self.written { "Imported" } else { "Would import" };
        page.line(format!("{verb} {} from {}.", count(self.entries.len(), "entry"), formats.join(", ")));
        kinds.iter().fold(&mut *page, |page, (kind, number)| page.line(format!("{number:>6}  {kind}")));
        if self.existing > 0 {
            page.line(format!("{} imported before, and left alone.", count(self.existing, "entry")));
        }
        self.entries.iter().filter(|_| !self.written).fold(&mut *page, Page::entry);
        self.doubts.iter().fold(&mut *page, |page, doubt| {
            page.put(FAINT, "note ").line(format!("{}: {}", doubt.path, doubt.reason))
        });
        self.skipped.iter().fold(page, |page, skipped| {
            page.put(FAINT, "skipped ").line(format!("{}: {}", skipped.path, skipped.reason))
        });
    }
}

impl Report for Status {
    fn render(&self, page: &mut Page) {
        let reason = match self.brain.reason {
            "environment" => "named by GIT_MEMORY_BRAIN",
            "config" => "linked in git config memory.brain",
            _ => "the default place",
        };
        let state = match (self.exists, self.foreign) {
            (false, _) => "not there yet; `git memory brain init` creates it".to_owned(),
            (true, true) => format!("{}, in a layout of its own, and only read", count(self.entries, "note")),
            (true, false) => count(self.entries, "entry"),
        };
        page.line(format!("{} ({reason}): {state}", self.brain.path.display()));
        if let Some(detected) = &self.detected {
            page.note(format!(
                "Found another brain at {}. To use it: git memory brain link",
                detected.display()
            ));
        }
    }
}

impl Report for Synced {
    fn render(&self, page: &mut Page) {
        match &self.remote {
            Some(remote) => page.line(format!("The brain is in step with {remote}.")),
            None => page
                .line("The brain is committed.")
                .note("It has no remote. To add one: git memory brain init --remote URL"),
        };
    }
}

impl Report for Projects {
    fn render(&self, page: &mut Page) {
        self.projects.iter().fold(&mut *page, |page, card| page.line(card.line().trim_end()));
        self.unreadable
            .iter()
            .fold(&mut *page, |page, folder| page.note(format!("Could not read {}.", folder.display())));
        if self.projects.is_empty() {
            page.note("No projects. `git memory brain scan DIR` looks for them.");
        }
    }
}
