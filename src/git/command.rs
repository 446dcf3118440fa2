//! Starting git. Every process begins in `start` and ends in `log_exit`, so the log shows them all.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Child, Command, ExitStatus, Output, Stdio};

use anyhow::{Context, Result};

use super::Repo;
use crate::base::error::Code;
use crate::base::remedy::{self, remedy};

impl Repo {
    /// Git at the root, with no reads over the network, no locks that could fail someone's commit,
    /// and paths that are only paths.
    pub(super) fn git(&self) -> Command {
        let mut command = git();
        command
            .current_dir(&self.root)
            .env("GIT_NO_LAZY_FETCH", "1")
            .args(["--no-optional-locks", "--literal-pathspecs"]);
        command
    }

    pub(super) fn run<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Result<String> {
        output(self.git().args(args))
    }

    /// As `run`, for a question to which git says no with the exit status 1.
    pub(super) fn ask<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
    ) -> Result<Option<String>> {
        answer(self.git().args(args))
    }
}

/// Git with no input, and with its output captured.
pub(super) fn git() -> Command {
    let mut command = Command::new("git");
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    // These may be relative to the folder that we were started in, and git may run in another.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        if let Some(path) = std::env::var_os(name)
            // An empty value has no absolute form, and is passed on as it is.
            && let Ok(absolute) = std::path::absolute(path)
        {
            command.env(name, absolute);
        }
    }
    command
}

pub(super) fn output(command: &mut Command) -> Result<String> {
    Ok(lossy(&output_bytes(command)?))
}

pub(super) fn output_bytes(command: &mut Command) -> Result<Vec<u8>> {
    let done = finish(command, None)?;
    if done.status.success() {
        Ok(done.stdout)
    } else {
        Err(failure(command, &done))
    }
}

/// What git printed, or `None` for the exit status 1. Git fails with other statuses.
pub(super) fn answer(command: &mut Command) -> Result<Option<String>> {
    let done = finish(command, None)?;
    answer_in(command, &done)
}

/// As `answer`, for a question to which git may also say no by failing with these English words.
pub(super) fn answer_unless(command: &mut Command, refusal: &str) -> Result<Option<String>> {
    let done = finish(command.env("LC_ALL", "C"), None)?;
    if !done.status.success() && lossy(&done.stderr).contains(refusal) {
        return Ok(None);
    }
    answer_in(command, &done)
}

pub(super) fn answer_in(command: &Command, done: &Output) -> Result<Option<String>> {
    match done.status.code() {
        Some(0) => Ok(Some(lossy(&done.stdout))),
        Some(1) => Ok(None),
        _ => Err(failure(command, done)),
    }
}

/// Runs git to its end, whatever its status.
pub(super) fn finish(command: &mut Command, input: Option<&str>) -> Result<Output> {
    if input.is_some() {
        command.stdin(Stdio::piped());
    }
    let mut child = start(command)?;
    let done = std::thread::scope(|scope| {
        if let (Some(input), Some(mut pipe)) = (input, child.stdin.take()) {
            // Git may answer while it reads, so a long input would fill both pipes. If it stops
            // reading, its status says why.
            scope.spawn(move || pipe.write_all(input.as_bytes()));
        }
        child.wait_with_output()
    });
    let done = done.context("cannot read git's output")?;
    log_exit(command, done.status);
    Ok(done)
}

pub(super) fn start(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|error| {
        let check = remedy::Command::git("--version");
        Code::Io.because(
            format!("could not start git: {error}"),
            remedy!["check that ", check, " works here"],
        )
    })
}

pub(super) fn log_exit(command: &Command, status: ExitStatus) {
    let words = command.get_args().map(OsStr::to_string_lossy);
    log::debug!("git {}: {status}", shell_words::join(words));
}

pub(super) fn failure(command: &Command, done: &Output) -> anyhow::Error {
    let mut words = command.get_args().filter_map(OsStr::to_str);
    let verb = words.find(|word| !word.starts_with('-')).unwrap_or("");
    let said = if done.stderr.is_empty() {
        &done.stdout
    } else {
        &done.stderr
    };
    Code::Git.because(
        format!("`git {verb}` failed: {}", lossy(said).trim()),
        "fix what git reports, and run it again",
    )
}

/// The fields of an answer that was asked for with `-z`.
pub(super) fn fields(listed: &str) -> Vec<String> {
    listed.split_terminator('\0').map(str::to_owned).collect()
}

pub(super) fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
