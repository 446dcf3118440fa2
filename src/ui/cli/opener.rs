//! Showing a file in the user's browser.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::input::shell;
use crate::git::Repo;

/// A program that still runs after this long is taken to be the browser itself.
const PATIENCE: Duration = Duration::from_secs(1);

/// Whether a browser took it.
pub fn open(repo: &Repo, file: &Path) -> bool {
    openers(repo, file).into_iter().any(|mut command| {
        let started = starts(&mut command);
        log::debug!("{command:?}: {started:?}");
        started.unwrap_or(false)
    })
}

/// In the order in which they are tried.
fn openers(repo: &Repo, file: &Path) -> Vec<Command> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let mut chosen = Vec::from_iter(repo.browser());
    // By custom it is a list, and `%s` stands for the page.
    if let Some(list) = variable("BROWSER") {
        let separator = if cfg!(windows) { ';' } else { ':' };
        for line in list.split(separator).filter(|line| !line.is_empty()) {
            let line = if line.contains("%s") {
                line.replace("%s", "\"$1\"")
            } else if Path::new(line).is_file() {
                format!("{} \"$1\"", shell_words::quote(line))
            } else {
                format!("{line} \"$1\"")
            };
            chosen.push(shell(&line));
        }
    }
    for command in &mut chosen {
        command.arg(file);
    }
    // With no desktop, the system would start a text browser that cannot show the page.
    let desktops = ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"];
    let has_desktop = cfg!(any(windows, target_os = "macos"))
        || desktops.into_iter().any(|name| variable(name).is_some());
    if chosen.is_empty() && has_desktop {
        return open::commands(file);
    }
    chosen
}

/// It gets none of our streams, or whoever reads our output would wait until the browser is closed.
fn starts(command: &mut Command) -> std::io::Result<bool> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.spawn()?;
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            return Ok(status.success());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(true)
}
