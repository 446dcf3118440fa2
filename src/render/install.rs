//! The commands that install things.

use super::{BAD, GOOD, Page, Report};
use crate::install::hooks;

impl Report for hooks::Report {
    fn render(&self, page: &mut Page) {
        for hook in &self.hooks {
            page.text(format!("{:<13}", hook.name));
            match (hook.via, &hook.earlier) {
                (None, _) => page.put(BAD, "not installed"),
                (Some(_), Some(earlier)) => page.put(GOOD, "runs").text(format!(", after {earlier}")),
                (Some("shim" | "script"), None) => page.put(GOOD, "runs"),
                (Some(manager), None) => page.put(GOOD, "runs").text(format!(" through {manager}")),
            };
            page.line(if self.prompt && hook.runs && hook.name == "post-commit" {
                ", and asks for a handoff"
            } else {
                ""
            });
        }
        if !self.changed.is_empty() {
            page.note(format!("Changed {}.", self.changed.join(", ")));
        }
        if !self.on_path {
            page.note("git-memory is not on PATH, so the hooks will do nothing.");
        }
    }
}
