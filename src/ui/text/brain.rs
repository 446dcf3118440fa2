//! The brain.

use std::collections::HashMap;

use super::{Page, Report};
use crate::base::text::count;
use crate::ops::brain::{Projects, Status, Synced};
use crate::project::brain::Reason;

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
        let mut names = HashMap::new();
        for card in &self.projects {
            page.line(card.line().trim_end());
            if let Some(earlier) = names.insert(&card.hash, &card.name) {
                page.note(format!(
                    "{earlier} and {0} are clones of one project, which is listed as {0}.",
                    card.name
                ));
            }
        }
        for folder in &self.unreadable {
            page.note(format!("Could not read {}.", folder.display()));
        }
        if self.projects.is_empty() {
            page.note("No projects. `git memory brain scan DIR` looks for them.");
        }
    }
}
