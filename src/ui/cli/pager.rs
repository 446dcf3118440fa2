//! The pager that git would use.

use std::io::{self, Write};
use std::process::Stdio;

use super::input::shell;
use crate::git::Repo;

/// The shell's exit status for a program that is not installed.
const NOT_INSTALLED: i32 = 127;

/// Returns whether the text was shown. If not, the caller prints it.
pub fn show(repo: &Repo, text: &str) -> bool {
    if text.is_empty() || repo.config("pager.memory").as_deref() == Some("false") {
        return false;
    }
    let pager = match repo.program("GIT_PAGER") {
        Ok(Some(pager)) if pager != "cat" => pager,
        Ok(_) => return false,
        Err(error) => {
            log::warn!("cannot tell which pager to use: {error:#}");
            return false;
        }
    };
    match run(&pager, text) {
        Ok(()) => true,
        Err(error) => {
            log::warn!("cannot run the pager {pager}: {error}");
            false
        }
    }
}

fn run(pager: &str, text: &str) -> io::Result<()> {
    // As under git: quit if it fits the screen, show colours, and do not clear the screen.
    let less_options = std::env::var_os("LESS").unwrap_or("FRX".into());
    let mut child = shell(pager)
        .env("LESS", less_options)
        .stdin(Stdio::piped())
        .spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // The user may quit before the pager has read it all.
        let _ = input.write_all(text.as_bytes());
    }
    if child.wait()?.code() == Some(NOT_INSTALLED) {
        return Err(io::ErrorKind::NotFound.into());
    }
    Ok(())
}
