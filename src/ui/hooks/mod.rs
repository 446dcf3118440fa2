//! What hooks call. Git's speak on stderr, and only exit 1 stops git. Agents' speak on stdout, and always exit 0.

mod agent;
mod answer;
mod git;
mod once;
mod payload;
mod prompt;

use std::ffi::OsString;
use std::io::Write;

use crate::base::error::Failure;
use crate::git::Repo;
use crate::model::secret;
use crate::ops::setup::hosts::Host;
use crate::ui::text::Page;

/// Takes its arguments raw: a usage error here would stop someone's commit.
pub fn run(args: &[OsString]) -> u8 {
    // Installed commands end in `; exit 0`, and cmd.exe passes the semicolon on as part of the word before it.
    let word = |index: usize| Some(args.get(index)?.to_str()?.trim_end_matches(';'));
    let name = word(0).unwrap_or_default();
    if let Some(host) = Host::named(name) {
        match std::panic::catch_unwind(|| agent::run(host, word(1))) {
            Ok(Ok(Some(output))) => drop(writeln!(std::io::stdout(), "{output}")),
            Ok(Err(error)) => {
                say(Page::default().line(format!("git memory: {}", Failure::of(&error).message)));
            }
            _ => {}
        }
        return 0;
    }
    let mut page = Page::default();
    let refused = git::run(name, &mut page).unwrap_or_else(|error| {
        page.line(format!(
            "git memory: the {name} hook was skipped: {}",
            Failure::of(&error).message
        ));
        false
    });
    say(&mut page);
    u8::from(refused)
}

/// How many commits without a handoff earn a reminder, unless reminders are off.
fn remind_after(repo: &Repo) -> Option<usize> {
    usize::try_from(repo.config_number("memory.remindAfter").unwrap_or(5))
        .ok()
        .filter(|&commits| commits > 0)
}

fn say(page: &mut Page) {
    // A message may name a branch, or repeat what git said.
    let _ = anstream::stderr().write_all(secret::redact(std::mem::take(page).styled()).as_bytes());
}
