//! The commands that install things.

use super::{BAD, GOOD, Page, Report};
use crate::index::meaning::install as model;
use crate::ops::setup::agents::Setup;
use crate::ops::setup::hook_status;
use crate::ops::setup::hosts::Host;

impl Report for hook_status::Report {
    fn render(&self, page: &mut Page) {
        for hook in &self.hooks {
            page.text(format!("{:<13}", hook.name));
            match (&hook.obstacle, hook.via) {
                (Some(_), _) if self.uninstalled => page.text("not installed"),
                (Some(obstacle), _) => page.put(BAD, &obstacle.reason),
                (None, None | Some("shim" | "script")) => page.put(GOOD, "runs"),
                (None, Some(manager)) => page.put(GOOD, "runs").text(format!(" through {manager}")),
            };
            if let Some(earlier) = hook.earlier.as_ref().filter(|_| hook.runs) {
                page.text(format!(", after {earlier}"));
            }
            page.line(if self.prompt && hook.runs && hook.name == "post-commit" {
                ", and asks for a handoff"
            } else {
                ""
            });
        }
        if !self.changed.is_empty() {
            page.note(format!("Changed {}.", self.changed.join(", ")));
        }
        let mut hints: Vec<&str> = self
            .hooks
            .iter()
            .flat_map(|hook| &hook.obstacle)
            .map(|found| &*found.hint)
            .collect();
        hints.dedup();
        for hint in hints.iter().filter(|_| !self.uninstalled) {
            page.note(format!("To turn them on, {hint}."));
        }
        for warning in &self.warnings {
            page.note(format!("warning: {} ({})", warning.reason, warning.hint));
        }
        if !self.on_path {
            page.note("git-memory is not on PATH, so the hooks will do nothing.");
        }
    }
}

impl Report for model::Status {
    fn render(&self, page: &mut Page) {
        let Some(path) = &self.path else {
            page.line(
                "No model, so recall searches by words. `git memory model install` adds search by meaning.",
            );
            return;
        };
        let source = if self.from_environment {
            ", named by GIT_MEMORY_MODEL"
        } else {
            ""
        };
        page.line(format!(
            "{} ({} MB{source})",
            path.display(),
            self.bytes.div_ceil(1_000_000)
        ));
        page.note(
            "Recall searches by meaning too. In a project with many entries, run `git memory reindex` once.",
        );
    }
}

impl Report for Setup {
    fn render(&self, page: &mut Page) {
        for edit in &self.edits {
            page.line(format!("{} {}", edit.verb(), edit.path));
        }
        for path in &self.kept {
            page.note(if self.removed {
                format!("Kept your changes to what setup wrote in {path}. Delete what you no longer want.")
            } else {
                format!("Kept your changes to what setup wrote in {path}. To renew that, delete it and run setup again.")
            });
        }
        if self.edits.is_empty() {
            page.note("Nothing to change.");
        } else if !self.removed {
            if !self.ignored.is_empty() {
                page.note(format!(
                    "Git ignores {}, so teammates will not get that. To share it, run `git add --force {}` at the \
                     repository's root.",
                    self.ignored.join(", "),
                    shell_words::join(&self.ignored)
                ));
            }
            if self.ignored.len() < self.edits.len() {
                let which = if self.ignored.is_empty() {
                    "these"
                } else {
                    "the other"
                };
                let how = if self.is_sparse {
                    ", adding them with `git add --sparse`"
                } else {
                    ""
                };
                page.note(format!("Commit {which} files{how}."));
            }
            page.note("A host may ask you to trust the project's hooks and MCP server.");
        }
        if self.hosts.is_empty() {
            page.note(format!(
                "No agent's own files were found. To set one up, name it: {}.",
                Host::ALL.map(Host::name).join(", ")
            ));
        }
    }
}
