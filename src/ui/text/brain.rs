//! The brain.

use std::collections::HashMap;
use std::path::Path;

use super::{Page, Report};
use crate::base::text::{clip, count};
use crate::ops::brain::{Status, Synced};
use crate::project::brain::cards::{Card, Projects};
use crate::project::brain::{Reason, Stranded};

const LISTED_STRANDED: usize = 10;

/// A project as one row of a table.
pub fn card_line(card: &Card) -> String {
    let (name, activity) = (&card.name, card.status.name());
    let day = card.last_change.as_deref().unwrap_or_default();
    let store = if card.has_store { "memory" } else { "-" };
    let stack = card.stack.join(", ");
    let path = card.path.as_deref().unwrap_or(Path::new("")).display();
    format!("{name:<24} {activity:<8} {day:<10} {store:<8} {stack:<20} {path}")
}

impl Page {
    /// Says how to get each of them into the brain.
    pub(super) fn stranded(&mut self, entries: &[Stranded]) -> &mut Page {
        if !entries.is_empty() {
            self.note(format!(
                "No project sees {} remembered in the brain's folder earlier. To make notes of them:",
                count(entries.len(), "entry")
            ));
        }
        for entry in entries.iter().take(LISTED_STRANDED) {
            self.note(format!("  {}", clip(&entry.title, 100)))
                .note(format!("    {}", entry.rescue));
        }
        self
    }
}

impl Report for Status {
    fn render(&self, page: &mut Page) {
        let reason = match self.brain.reason {
            Reason::Environment => "named by GIT_MEMORY_BRAIN",
            Reason::Config => "linked in git config memory.brain",
            Reason::Default => "the default place",
        };
        let state = match (self.exists, self.foreign) {
            (false, _) => "not there yet; `git memory brain init` creates it".to_owned(),
            (true, true) => format!(
                "{}, in a layout of its own, and only read",
                count(self.entries, "note")
            ),
            (true, false) => count(self.entries, "entry"),
        };
        page.line(format!("{} ({reason}): {state}", self.brain.path.display()));
        page.stranded(&self.stranded);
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
            Some(remote) => page.line(format!("The brain is in sync with {remote}.")),
            None => page
                .line("The brain is committed.")
                .note("It has no remote. To add one: git memory brain init --remote URL"),
        };
    }
}

impl Report for Projects {
    fn render(&self, page: &mut Page) {
        let mut names = HashMap::new();
        for card in &self.projects {
            page.line(card_line(card).trim_end());
            if let Some(earlier) = names.insert(&card.hash, &card.name) {
                page.note(format!(
                    "{earlier} and {0} are clones of one project, which is listed as {0}.",
                    card.name
                ));
            }
        }
        for path in &self.unreadable {
            page.note(format!("Could not read {}.", path.display()));
        }
        if self.projects.is_empty() {
            page.note("No projects. `git memory brain scan DIR` looks for them.");
        }
    }
}
