//! Starting git, and the writes that only git should make.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use anyhow::Result;

use super::{Oid, Repo};
use crate::base::error::Code;
use crate::base::remedy::{self, remedy};

impl Repo {
    pub(super) fn git(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.root).stdin(Stdio::null());
        // No reads over the network, no locks that could fail someone's commit, and paths that are only paths.
        command
            .env("GIT_NO_LAZY_FETCH", "1")
            .args(["--no-optional-locks", "--literal-pathspecs"]);
        pin_environment(&mut command);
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

    /// Stages these files, even if a rule of `.gitignore` matches them or a folder above them.
    pub fn stage(&self, files: &[String]) -> Result<()> {
        // A command line has a limit, and git compares each path with each file.
        for some in files.chunks(200) {
            let mut command = self.git();
            command
                .args(["add", "--force"])
                .args(self.is_sparse().then_some("--sparse"));
            output(command.arg("--").args(some))?;
        }
        Ok(())
    }

    /// The operation that waits for a commit of its own, and whose state any other commit would use up.
    pub fn unfinished_operation(&self) -> Result<Option<&'static str>> {
        // With reftable the two picks are no files, so git is asked.
        Ok(if self.merge_head().is_some() {
            Some("merge")
        } else if self.verify("CHERRY_PICK_HEAD")?.is_some() {
            Some("cherry-pick")
        } else if self.verify("REVERT_HEAD")?.is_some() {
            Some("revert")
        } else {
            self.git_dir.join("SQUASH_MSG").exists().then_some("squash")
        })
    }

    /// Makes the index hold what `HEAD` does under a folder.
    pub fn unstage(&self, folder: &str) -> Result<()> {
        self.run(["reset", "--quiet", "--", folder]).map(drop)
    }

    /// Commits these paths, and leaves whatever else is staged as it was.
    pub fn commit_only(&self, paths: &[String], message: &str) -> Result<Option<Oid>> {
        // The user's hooks run under this commit, and must not inherit the settings of `git()`.
        let mut commit = Command::new("git");
        pin_environment(commit.current_dir(&self.root));
        output(
            commit
                .args(["commit", "--quiet", "--only", "-m", message, "--"])
                .args(paths),
        )?;
        self.reread_references()?;
        Ok(self.head())
    }

    /// Sets or removes a setting of this clone.
    pub fn set_config(&self, key: &str, value: Option<&str>) -> Result<()> {
        match value {
            Some(value) => self.run(["config", "--local", "--", key, value]).map(drop),
            None if self.run(["config", "--local", "--get", key]).is_err() => Ok(()),
            None => self
                .run(["config", "--local", "--unset-all", key])
                .map(drop),
        }
    }

    /// Where git looks for hooks, which gix does not know.
    pub fn hooks_dir(&self) -> Result<PathBuf> {
        Ok(self
            .run(["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?
            .trim_end_matches('\n')
            .into())
    }

    /// The user's choice of a program, such as `GIT_EDITOR`, as a line for the shell.
    pub fn program(&self, variable: &str) -> Option<String> {
        self.run(["var", variable])
            .ok()
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
    }
}

/// Git's variables may be relative to the folder that we were started in.
pub(super) fn pin_environment(command: &mut Command) {
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        if let Some(path) = std::env::var_os(name).and_then(|path| std::path::absolute(path).ok()) {
            command.env(name, path);
        }
    }
}

pub(super) fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_bytes(command)?).into_owned())
}

pub(super) fn output_bytes(command: &mut Command) -> Result<Vec<u8>> {
    let done = finish(command)?;
    if done.status.success() {
        Ok(done.stdout)
    } else {
        Err(failure(command, &done))
    }
}

/// What git printed, or `None` for the exit status 1. Git fails with other statuses.
pub(super) fn answer(command: &mut Command) -> Result<Option<String>> {
    let done = finish(command)?;
    match done.status.code() {
        Some(0) => Ok(Some(String::from_utf8_lossy(&done.stdout).into_owned())),
        Some(1) => Ok(None),
        _ => Err(failure(command, &done)),
    }
}

fn finish(command: &mut Command) -> Result<Output> {
    let done = command.output().map_err(|error| {
        Code::Io.because(
            format!("could not start git: {error}"),
            remedy![
                "check that ",
                remedy::Command::git("--version"),
                " works here"
            ],
        )
    })?;
    let words = command.get_args().map(OsStr::to_string_lossy);
    log::debug!("git {}: {}", shell_words::join(words), done.status);
    Ok(done)
}

pub(super) fn failure(command: &Command, done: &Output) -> anyhow::Error {
    let verb = command
        .get_args()
        .filter_map(OsStr::to_str)
        .find(|arg| !arg.starts_with('-'))
        .unwrap_or_default();
    let said = String::from_utf8_lossy(if done.stderr.is_empty() {
        &done.stdout
    } else {
        &done.stderr
    });
    Code::Git.because(
        format!("`git {verb}` failed: {}", said.trim()),
        "mend what git reports, and run it again",
    )
}
