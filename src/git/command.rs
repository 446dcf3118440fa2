//! Starting git, and the writes that only git should make.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use super::{Oid, Repo};
use crate::error::Code;

impl Repo {
    pub(super) fn git(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.root).stdin(Stdio::null());
        // No reads over the network, no locks that could fail someone's commit, and paths that are only paths.
        command.env("GIT_NO_LAZY_FETCH", "1").args(["--no-optional-locks", "--literal-pathspecs"]);
        self.pin_environment(&mut command);
        command
    }

    /// Git's variables may be relative to the folder that we were started in.
    fn pin_environment(&self, command: &mut Command) {
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            if let Some(path) = std::env::var_os(name).and_then(|path| std::path::absolute(path).ok()) {
                command.env(name, path);
            }
        }
    }

    pub(super) fn run<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Result<String> {
        output(self.git().args(args))
    }

    /// Commits every change under `folder`, and leaves whatever else is staged as it was.
    pub fn commit_folder(&self, folder: &str, message: &str) -> Result<Option<Oid>> {
        if self.dirty(folder)?.is_empty() {
            return Ok(None);
        }
        if self.merge_head().is_some() {
            return Err(Code::Conflict.because(
                "git cannot commit only some files during a merge",
                format!("`git add {folder}`, and finish the merge with `git commit`"),
            ));
        }
        let sparse = self.is_sparse().then_some("--sparse");
        self.run(["add", "--all"].into_iter().chain(sparse).chain(["--", folder]))?;
        // The user's hooks run under this commit, and must not inherit the settings of `git()`.
        let mut commit = Command::new("git");
        self.pin_environment(commit.current_dir(&self.root));
        output(commit.args(["commit", "--quiet", "--only", "-m", message, "--", folder]))?;
        self.reread_references();
        Ok(self.head())
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        let mut command = Command::new("git");
        self.pin_environment(command.current_dir(&self.root));
        output(command.args(["check-ignore", "--quiet", "--", path])).is_ok()
    }

    /// Sets or removes a setting of this clone.
    pub fn set_config(&self, key: &str, value: Option<&str>) -> Result<()> {
        match value {
            Some(value) => self.run(["config", "--local", "--", key, value]).map(drop),
            None if self.run(["config", "--local", "--get", key]).is_err() => Ok(()),
            None => self.run(["config", "--local", "--unset-all", key]).map(drop),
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
        self.run(["var", variable]).ok().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty())
    }
}

pub(super) fn output(command: &mut Command) -> Result<String> {
    let done = command.output().context("could not start git")?;
    if done.status.success() {
        return Ok(String::from_utf8_lossy(&done.stdout).into_owned());
    }
    let verb =
        command.get_args().filter_map(OsStr::to_str).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let said = String::from_utf8_lossy(if done.stderr.is_empty() { &done.stdout } else { &done.stderr });
    Err(Code::Git
        .because(format!("`git {verb}` failed: {}", said.trim()), "mend what git reports, and run it again"))
}

/// Git words the usual causes, such as dubious ownership, best.
pub(super) fn explain_no_repository(from: &Path, cause: &str) -> anyhow::Error {
    let asked =
        Command::new("git").current_dir(from).env("LC_ALL", "C").args(["rev-parse", "--git-dir"]).output();
    let said = asked.map(|done| String::from_utf8_lossy(&done.stderr).trim().to_owned()).unwrap_or_default();
    if said.contains("not a git repository") {
        let message = format!("{} is not in a git repository", from.display());
        return Code::NoRepository.because(message, "change to one, or create one with `git init`");
    }
    let cause = if said.is_empty() { cause } else { said.trim_start_matches("fatal: ") };
    Code::NoRepository
        .because(format!("cannot open the repository: {cause}"), "check that `git status` works here")
}
