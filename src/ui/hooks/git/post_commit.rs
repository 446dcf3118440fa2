//! post-commit: names what the commit put in doubt or left out, and reminds of a handoff.

use std::time::Duration;

use anyhow::Result;

use crate::anchor::Verdict;
use crate::base::text::{clip, count, some_of};
use crate::model::{date, name};
use crate::ops::handoff::{self, Request};
use crate::ops::review::{self, NewlyDoubted};
use crate::project::hooks::PROMPT_SETTING;
use crate::project::{Project, handoffs};
use crate::store::{FOLDER, Stored, name_in_store};
use crate::ui::hooks::prompt::Terminal;
use crate::ui::hooks::said::AlreadySaid;
use crate::ui::hooks::{remind_after, say};
use crate::ui::text::Page;

/// How many of the entries that a commit put in doubt are named.
const NAMED_ENTRIES: usize = 3;
/// How long someone who has just said yes may take to type the next step.
const TIME_TO_TYPE: Duration = Duration::from_secs(300);

pub fn run(project: &Project, page: &mut Page) -> Result<()> {
    let repo = &project.repo;
    let commit = match repo.head() {
        Some(head) if !repo.is_replaying() => repo.commit(head)?,
        _ => return Ok(()),
    };
    if project.is_memory_only(&commit) {
        return Ok(());
    }
    let said = AlreadySaid::new(project);
    let effects = review::effects_of(project, &commit)?;
    name_doubted(&effects.doubted, page);
    name_moved(&effects.moved, page);
    name_left_uncommitted(project, &said, page)?;
    remind_of_handoff(project, &said, page)
}

fn name_doubted(doubted: &[NewlyDoubted], page: &mut Page) {
    if doubted.is_empty() {
        return;
    }
    let entries = count(doubted.len(), "entry");
    page.line(format!(
        "git memory: this commit changed code that is described by {entries}:"
    ));
    page.newly_doubted(doubted, NAMED_ENTRIES);
    page.line(
        "  See the changes with `git memory stale -p`. If an entry still holds: git memory \
        confirm ENTRY",
    );
    page.line(
        "  If not, edit it, forget it, or replace it: git memory remember TITLE --supersedes ENTRY",
    );
}

fn name_moved(moved: &[(Stored, Verdict)], page: &mut Page) {
    if moved.is_empty() {
        return;
    }
    let entries = count(moved.len(), "entry");
    page.line(format!(
        "git memory: this commit moved code that is described by {entries}:"
    ));
    for (Stored { entry, .. }, verdict) in moved.iter().take(NAMED_ENTRIES) {
        page.line(format!(
            "  {} {} ({verdict})",
            entry.id,
            clip(&entry.title, 60)
        ));
    }
    if let more @ 1.. = moved.len().saturating_sub(NAMED_ENTRIES) {
        page.line(format!("  and {more} more"));
    }
    page.line("  To update the anchors: git memory stale --fix");
}

/// `git commit --all` misses new entries and confirmations. The same ones are named once a day.
fn name_left_uncommitted(project: &Project, said: &AlreadySaid, page: &mut Page) -> Result<()> {
    if !project.shared().exists() {
        return Ok(());
    }
    let dirty = project.repo.dirty(FOLDER)?;
    let left: Vec<&str> = dirty
        .iter()
        .filter_map(|path| name_in_store(path))
        .filter(|name| name::is_memory(name))
        .collect();
    if left.is_empty() || !said.claim(&date::day(project.now()), &left.join("\n"))? {
        return Ok(());
    }
    let are_entries = left.iter().all(|name| name::is_entry(name));
    page.line(format!(
        "git memory: {} left uncommitted: {}",
        count(left.len(), if are_entries { "entry" } else { "file" }),
        some_of(&left, 2)
    ));
    let them = if left.len() == 1 { "it" } else { "them" };
    page.line(format!(
        "  To include {them}: git add :/{FOLDER} && git commit --amend --no-edit"
    ));
    Ok(())
}

/// Each branch is reminded once a day.
fn remind_of_handoff(project: &Project, said: &AlreadySaid, page: &mut Page) -> Result<()> {
    let repo = &project.repo;
    let (Some(threshold), Some(branch)) = (remind_after(repo), repo.branch()) else {
        return Ok(());
    };
    let uncovered = handoffs::owed(project)?;
    if uncovered < threshold || !said.claim(&date::day(project.now()), &branch)? {
        return Ok(());
    }
    page.line(format!(
        "git memory: {} on {branch} with no handoff.",
        count(uncovered, "commit")
    ));
    let is_written = repo.config_flag(PROMPT_SETTING) && ask_for_handoff(project, page)?;
    if !is_written {
        page.line("  Before you push or stop: git memory handoff --commit");
    }
    Ok(())
}

/// Returns whether one was written.
fn ask_for_handoff(project: &Project, page: &mut Page) -> Result<bool> {
    let Some(terminal) = Terminal::open() else {
        return Ok(false);
    };
    say(page);
    if !terminal.confirm("Write one now?") {
        return Ok(false);
    }
    let next = terminal
        .ask("Next step (Enter for none):", TIME_TO_TYPE)
        .filter(|step| !step.is_empty());
    let written = handoff::write(
        project,
        &Request {
            next: Vec::from_iter(next),
            ..Request::default()
        },
    )?;
    if let Some(entry) = &written.entry {
        page.line(format!("Wrote {}", entry.path))
            .line("  Commit it with: git memory handoff --commit");
    }
    Ok(true)
}
