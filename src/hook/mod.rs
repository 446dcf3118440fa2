//! What the git hooks call. They speak on stderr, and only exit 1 stops git.

mod git;
mod once;
mod prompt;

use std::ffi::OsString;
use std::io::Write;

use crate::error::Failure;
use crate::render::Page;

/// Takes its arguments raw: a usage error here would stop someone's commit.
pub fn run(args: &[OsString]) -> u8 {
    let name = args.first().and_then(|name| name.to_str()).unwrap_or_default();
    let mut page = Page::default();
    let refused = git::run(name, &mut page).unwrap_or_else(|error| {
        page.line(format!("git memory: the {name} hook was skipped: {}", Failure::of(&error).message));
        false
    });
    say(&mut page);
    u8::from(refused)
}

fn say(page: &mut Page) {
    let _ = anstream::stderr().write_all(std::mem::take(page).styled().as_bytes());
}
