//! Git in a folder that is not the project's, and settings where there may be no repository.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::command::output;
use crate::base::error::Code;
use crate::base::text::some_of;

/// A repository apart from the one that git's environment names.
pub struct Own<'a>(&'a Path);

impl<'a> Own<'a> {
    pub fn at(folder: &'a Path) -> Own<'a> {
        Own(folder)
    }

    fn run(&self, args: &[&str]) -> Result<String> {
        Ok(output(self.git().args(args))?.trim_end().to_owned())
    }

    fn git(&self) -> Command {
        let mut command = Command::new("git");
        for name in [
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_COMMON_DIR",
        ] {
            command.env_remove(name);
        }
        command.current_dir(self.0).stdin(Stdio::null());
        command
    }

    pub fn is_root(&self) -> bool {
        self.run(&["rev-parse", "--show-prefix"])
            .is_ok_and(|prefix| prefix.is_empty())
    }

    /// The first commit holds `first_files`, and is the same on every machine, so that their histories are related.
    /// A folder that another repository tracks stays part of that one.
    pub fn init(&self, first_files: &[&str], remote: Option<&str>) -> Result<()> {
        if self
            .run(&["ls-files"])
            .map_or(true, |tracked| tracked.is_empty())
            && !self.is_root()
        {
            self.run(&["init", "--quiet", "--initial-branch=main"])?;
            self.run(&[&["add", "--"], first_files].concat())?;
            let facts = [
                ("NAME", "git-memory"),
                ("EMAIL", "git-memory@invalid"),
                ("DATE", "2026-01-01T00:00:00Z"),
            ];
            let identity = ["AUTHOR", "COMMITTER"]
                .into_iter()
                .flat_map(|role| facts.map(|(name, value)| (format!("GIT_{role}_{name}"), value)));
            let commit = output(self.git().envs(identity).args([
                "commit-tree",
                "--no-gpg-sign",
                "-m",
                "Begin a brain",
                &self.run(&["write-tree"])?,
            ]))?;
            self.run(&["update-ref", "HEAD", commit.trim()])?;
        }
        if let Some(url) = remote.filter(|_| self.is_root()) {
            self.run(&["remote", "add", "--", "origin", url])
                .or_else(|_| self.run(&["remote", "set-url", "--", "origin", url]))?;
        }
        Ok(())
    }

    /// The first root commit, and the time of the last commit.
    pub fn span(&self) -> Option<(String, DateTime<Utc>)> {
        let root = self
            .run(&["rev-list", "--first-parent", "--max-parents=0", "HEAD"])
            .ok()?;
        let last = self
            .run(&["rev-list", "--timestamp", "--max-count=1", "HEAD"])
            .ok()?;
        Some((
            root,
            DateTime::from_timestamp(last.split(' ').next()?.parse().ok()?, 0)?,
        ))
    }

    /// Returns whether there was anything to commit.
    pub fn commit_all(&self, message: &str) -> Result<bool> {
        self.run(&["add", "--all"])?;
        let is_due = !self.run(&["status", "--porcelain"])?.is_empty()
            || self.run(&["rev-parse", "--verify", "MERGE_HEAD"]).is_ok();
        if is_due {
            self.run(&["commit", "--quiet", "-m", message])?;
        }
        Ok(is_due)
    }

    /// Merges the remote's branch and pushes ours, and returns the remote's name. Under `ours_win` a conflict is
    /// settled for our side; any other is undone.
    pub fn exchange(&self, ours_win: &str) -> Result<Option<String>> {
        let remotes = self.run(&["remote"])?;
        let branch = self.run(&["symbolic-ref", "--short", "HEAD"])?;
        let Some(remote) = remotes.lines().min_by_key(|name| *name != "origin") else {
            return Ok(None);
        };
        let unreachable = |error: anyhow::Error| {
            Code::Network.because(
                error.to_string(),
                "everything is committed here; sync again when the remote can be reached",
            )
        };
        self.run(&["fetch", "--quiet", "--", remote])
            .map_err(unreachable)?;
        let theirs = format!("{remote}/{branch}");
        if self.run(&["rev-parse", "--verify", &theirs]).is_ok()
            && let Err(error) = self.run(&[
                "merge",
                "--quiet",
                "--no-edit",
                "--ff",
                "--allow-unrelated-histories",
                &theirs,
            ])
        {
            let unmerged = self.run(&["diff", "--name-only", "-z", "--diff-filter=U"])?;
            let open: Vec<&str> = unmerged
                .split_terminator('\0')
                .filter(|path| !path.starts_with(&format!("{ours_win}/")))
                .collect();
            if unmerged.is_empty() {
                return Err(error);
            } else if !open.is_empty() || self.run(&["checkout", "--ours", "--", ours_win]).is_err()
            {
                self.run(&["merge", "--abort"])?;
                let hint = format!(
                    "both versions are safe. Run `git -C {} merge {} --allow-unrelated-histories`, mend the files, and sync again",
                    shell_words::quote(&self.0.to_string_lossy()),
                    shell_words::quote(&theirs)
                );
                return Err(Code::Conflict
                    .because(format!("both sides changed {}", some_of(&open, 5)), hint));
            }
            self.commit_all(&format!("Merge {theirs}"))?;
        }
        self.run(&["push", "--quiet", "--set-upstream", "--", remote, &branch])
            .map_err(unreachable)?;
        Ok(Some(remote.to_owned()))
    }
}

pub fn path_setting(key: &str) -> Option<PathBuf> {
    output(Command::new("git").args(["config", "--type=path", "--get", key]))
        .ok()
        .map(|path| path.trim_end_matches('\n').into())
}

/// In this clone's config, or the user's if asked or outside a repository.
pub fn set_setting(key: &str, value: &str, everywhere: bool) -> Result<()> {
    let is_local =
        !everywhere && output(Command::new("git").args(["rev-parse", "--git-dir"])).is_ok();
    output(Command::new("git").args([
        "config",
        if is_local { "--local" } else { "--global" },
        "--",
        key,
        value,
    ]))
    .map(drop)
}
