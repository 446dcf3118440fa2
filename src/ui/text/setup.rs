//! The commands that install things.

use super::{BAD, GOOD, Page, Report};
use crate::base::remedy::{Command, Remedy};
use crate::index::meaning::install as model;
use crate::ops::setup::agents::{Setup, Skipped};
use crate::ops::setup::hooks;
use crate::ops::setup::hosts::Host;
use crate::ops::setup::init::Initialized;
use crate::project::hooks::{HookStatus, Via};

/// The survey is shown by itself, before any question.
impl Report for Initialized {
    fn render(&self, page: &mut Page) {
        if self.is_dry_run {
            page.line("Nothing was changed.");
        } else if self.created {
            page.line(format!(
                "Created {}/. Commit it like any other folder.",
                self.path
            ));
        } else {
            page.line(format!("{}/ is already there.", self.path));
        }
        if let Some(purpose) = &self.purpose {
            page.line(format!("Purpose: {} [{}]", purpose.title, purpose.name()));
        }
        if let Some(milestone) = &self.milestone {
            page.line(format!(
                "Milestone: {} {}",
                milestone.name(),
                milestone.title
            ));
        }
        if let Some(place) = &self.plan {
            page.line(format!("The config says that the plan is kept in {place}."));
        }
        if let Some(folder) = &self.man_pages {
            page.line(format!(
                "Installed the man pages in {}, for `git memory --help`.",
                folder.display()
            ));
        }
        if !self.folders_for_man_pages.is_empty() {
            let folders = self.folders_for_man_pages.iter();
            let folders = Vec::from_iter(folders.map(|it| it.display().to_string()));
            page.line(format!(
                "`init` would install the man pages in {} without asking, if man looks there.",
                folders.join(" or ")
            ));
        }
        for suggestion in &self.suggestions {
            page.note(format!("To {}: {}", suggestion.reason, suggestion.command));
        }
    }
}

impl Report for hooks::Report {
    fn render(&self, page: &mut Page) {
        let mut remedies: Vec<(&str, &Remedy)> = Vec::new();
        for hook in &self.status.hooks {
            page.text(format!("{:<13}", hook.name));
            match &hook.obstacle {
                None => {
                    running_hook(hook, page);
                    if self.status.prompt && hook.name == "post-commit" {
                        page.text(", and asks for a handoff");
                    }
                }
                Some(_) if self.uninstalled => {
                    page.text("not installed");
                }
                Some(obstacle) => {
                    page.put(BAD, &obstacle.reason);
                    remedies.push((hook.name, &obstacle.hint));
                }
            }
            page.line("");
        }
        if !self.changed.is_empty() {
            page.note(format!("Changed {}.", self.changed.join(", ")));
        }
        tracked_files(self, page);
        for alike in remedies.chunk_by(|(_, one), (_, other)| one == other) {
            let (name, remedy) = alike[0];
            let which = if alike.len() == 1 { name } else { "them" };
            page.note(format!("To turn {which} on, {remedy}."));
        }
        for warning in &self.status.warnings {
            page.note(format!("warning: {} ({})", warning.reason, warning.hint));
        }
        if !self.status.on_path {
            page.note("git-memory is not on PATH, so the hooks will do nothing.");
        }
    }
}

fn tracked_files(report: &hooks::Report, page: &mut Page) {
    let paths = Vec::from_iter(report.tracked.iter().map(|file| file.path.as_str()));
    let them = match paths.len() {
        0 => return,
        1 => "it",
        _ => "them",
    };
    page.note(format!(
        "Git tracks {}, so committing {them} changes the hooks for the whole team.",
        paths.join(", ")
    ));
    if report.uninstalled {
        // A plain restore would also throw away what the user had changed there.
        let has_more = report.tracked.iter().any(|file| file.had_changes);
        let restore = Command::git(if has_more { "restore -p" } else { "restore" });
        let from_root = paths.iter().map(|path| format!(":/{path}"));
        let restore = from_root.fold(restore, Command::value);
        page.suggest("To keep the team's hooks", restore);
    }
}

fn running_hook(hook: &HookStatus, page: &mut Page) {
    page.put(GOOD, "runs");
    if let Some(manager @ (Via::Husky | Via::Lefthook | Via::PreCommit)) = hook.via {
        page.text(format!(" through {}", manager.name()));
    }
    if let Some(earlier) = &hook.earlier {
        page.text(format!(", after {earlier}"));
    }
}

impl Report for model::Status {
    fn render(&self, page: &mut Page) {
        let Some(path) = &self.path else {
            page.line(
                "No model, so recall searches by words. `git memory model install` adds search by \
                 meaning.",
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
            "Recall searches by meaning too. In a project with many entries, run \
             `git memory reindex` once.",
        );
    }
}

impl Report for Setup {
    fn render(&self, page: &mut Page) {
        for edit in &self.edits {
            page.line(format!("{} {}", edit.verb(), edit.path));
        }
        let advice = if self.removed {
            "Delete what you no longer want."
        } else {
            "To renew that, delete it and run setup again."
        };
        for path in &self.kept {
            page.note(format!(
                "Kept your changes to what setup wrote in {path}. {advice}"
            ));
        }
        for Skipped { path, reason } in &self.skipped {
            page.note(format!("Left {path} as it is: {reason}."));
        }
        if self.edits.is_empty() {
            page.note("Nothing to change.");
        } else if !self.removed {
            how_to_share(self, page);
            page.note("Your agent may ask you to trust the project's hooks and MCP server.");
        }
        if self.hosts.is_empty() {
            let opening = if self.pointing.is_empty() {
                "No coding agent's files were found in this project. To set up an agent"
            } else {
                "To give an agent the tools and hooks too"
            };
            page.note(format!(
                "{opening}, name it: {}.",
                Host::ALL.map(Host::name).join(", ")
            ));
        }
    }
}

fn how_to_share(setup: &Setup, page: &mut Page) {
    let mut which = "these";
    if !setup.ignored.is_empty() {
        which = "the other";
        page.note(format!(
            "Git ignores {}, so teammates will not get that. To share it, run \
             `git add --force {}` at the repository's root.",
            setup.ignored.join(", "),
            shell_words::join(&setup.ignored)
        ));
    }
    if setup.ignored.len() < setup.edits.len() {
        let how = if setup.is_sparse {
            ", adding them with `git add --sparse`"
        } else {
            ""
        };
        page.note(format!("Commit {which} files{how}."));
    }
}
