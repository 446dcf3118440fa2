//! What hooks call. Git's speak on stderr, and only exit 1 stops git. Agents' speak on stdout, and
//! always exit 0.

mod agent;
mod answer;
mod correction;
mod documents;
mod git;
mod payload;
mod projects;
mod prompt;
mod said;
mod session;

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic;

use crate::base::error::Failure;
use crate::git::Repo;
use crate::model::secret;
use crate::ops::setup::hosts::Host;
use crate::ui::text::Page;

const DEFAULT_REMIND_AFTER: i64 = 5;

/// Takes its arguments raw: a usage error here would stop someone's commit.
pub fn run(args: &[OsString]) -> u8 {
    let name = word(args, 0).unwrap_or_default();
    match Host::named(name) {
        Some(host) => {
            run_for_agent(host, word(args, 1));
            0
        }
        None => run_for_git(name),
    }
}

/// Installed commands end in `; exit 0`, and cmd.exe passes the semicolon on as part of the word
/// before it.
fn word(args: &[OsString], index: usize) -> Option<&str> {
    Some(args.get(index)?.to_str()?.trim_end_matches(';'))
}

/// Nothing that happens here may fail the agent's turn, not even a panic.
fn run_for_agent(host: Host, event: Option<&str>) {
    let name = host.name();
    match panic::catch_unwind(|| agent::run(host, event)) {
        Ok(Ok(None)) => log::debug!("there is nothing to tell {name}"),
        Ok(Ok(Some(answer))) => {
            if let Err(error) = writeln!(io::stdout(), "{answer}") {
                log::warn!("{name} did not take the answer: {error}");
            }
        }
        Ok(Err(error)) => {
            let failure = Failure::of(&error);
            log::warn!("the hook failed: {} ({})", failure.message, failure.remedy);
            say(Page::default().line(format!("git memory: {}", failure.message)));
        }
        Err(_) => log::warn!("the hook panicked, so {name} gets no answer"),
    }
}

fn run_for_git(name: &str) -> u8 {
    let mut page = Page::default();
    let stops_git = match git::run(name, &mut page) {
        Ok(stops_git) => stops_git,
        Err(error) => {
            let cause = Failure::of(&error).message;
            page.line(format!("git memory: the {name} hook was skipped: {cause}"));
            false
        }
    };
    say(&mut page);
    u8::from(stops_git)
}

/// How many commits without a handoff earn a reminder, unless reminders are off.
fn remind_after(repo: &Repo) -> Option<usize> {
    let setting = repo.config_number("memory.remindAfter");
    match usize::try_from(setting.unwrap_or(DEFAULT_REMIND_AFTER)) {
        Ok(0) | Err(_) => None,
        Ok(commits) => Some(commits),
    }
}

/// Prints a page on stderr, and empties it.
fn say(page: &mut Page) {
    // A message may name a branch, or repeat what git said.
    let text = secret::redact(std::mem::take(page).styled());
    // If stderr cannot be written, there is nowhere to say so.
    let _ = anstream::stderr().write_all(text.as_bytes());
}
