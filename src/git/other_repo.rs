//! Git in a folder that is not the project's: the brain, or a project that the brain lists.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::command::{answer, fields, git, output};
use super::damaged;
use super::open::is_in_repository;
use crate::base::error::Code;
use crate::base::remedy::{self, remedy};
use crate::base::text::some_of;

/// With these, the first commit of every brain has the same id.
const FIRST_COMMIT_IDENTITY: [(&str, &str); 6] = [
    ("GIT_AUTHOR_NAME", "git-memory"),
    ("GIT_AUTHOR_EMAIL", "git-memory@invalid"),
    ("GIT_AUTHOR_DATE", "2026-01-01T00:00:00Z"),
    ("GIT_COMMITTER_NAME", "git-memory"),
    ("GIT_COMMITTER_EMAIL", "git-memory@invalid"),
    ("GIT_COMMITTER_DATE", "2026-01-01T00:00:00Z"),
];

/// A repository apart from the one that git's environment names.
pub struct OtherRepo<'a> {
    folder: &'a Path,
}

/// The two ends of a branch's history.
pub struct Span {
    /// Its id, which is the same in every clone.
    pub first_commit: String,
    pub last_committed: DateTime<Utc>,
}

impl<'a> OtherRepo<'a> {
    pub fn at(folder: &'a Path) -> OtherRepo<'a> {
        OtherRepo { folder }
    }

    /// Whether the folder is the top of a repository, and not outside one or further down.
    pub fn is_root(&self) -> Result<bool> {
        Ok(is_in_repository(self.git())? && self.run(&["rev-parse", "--show-prefix"])?.is_empty())
    }

    /// Makes the folder a repository whose first commit holds `first_files`. That commit is the
    /// same on every machine, so their histories are related. A folder that another repository
    /// tracks stays part of that one.
    pub fn init(&self, first_files: &[&str], remote: Option<&str>) -> Result<()> {
        if !self.is_root()? {
            if is_in_repository(self.git())? && !self.run(&["ls-files"])?.is_empty() {
                return Ok(());
            }
            self.run(&["init", "--quiet", "--initial-branch=main"])?;
            self.make_first_commit(first_files)?;
        }
        if let Some(url) = remote {
            let has_origin = self.run(&["remote"])?.lines().any(|name| name == "origin");
            let verb = if has_origin { "set-url" } else { "add" };
            self.run(&["remote", verb, "--", "origin", url])?;
        }
        Ok(())
    }

    fn make_first_commit(&self, files: &[&str]) -> Result<()> {
        output(self.git().args(["add", "--"]).args(files))?;
        let tree = self.run(&["write-tree"])?;
        let arguments = ["commit-tree", "--no-gpg-sign", "-m", "Begin a brain", &tree];
        let commit = output(self.git().envs(FIRST_COMMIT_IDENTITY).args(arguments))?;
        self.run(&["update-ref", "HEAD", commit.trim()])?;
        Ok(())
    }

    /// `None` outside a repository, and before its first commit.
    pub fn span(&self) -> Result<Option<Span>> {
        if !is_in_repository(self.git())? || !self.has_revision("HEAD")? {
            return Ok(None);
        }
        let first_commit = self.run(&["rev-list", "--first-parent", "--max-parents=0", "HEAD"])?;
        let last = self.run(&["rev-list", "--timestamp", "--max-count=1", "HEAD"])?;
        let seconds = last.split(' ').next().and_then(|word| word.parse().ok());
        let last_committed = seconds
            .and_then(|seconds| DateTime::from_timestamp(seconds, 0))
            .ok_or_else(|| damaged("cannot read the date of the last commit", last))?;
        Ok(Some(Span {
            first_commit,
            last_committed,
        }))
    }

    /// Returns whether there was anything to commit.
    pub fn commit_all(&self, message: &str) -> Result<bool> {
        self.run(&["add", "--all"])?;
        let has_changes = !self.run(&["status", "--porcelain"])?.is_empty();
        if !has_changes && !self.has_revision("MERGE_HEAD")? {
            return Ok(false);
        }
        self.run(&["commit", "--quiet", "-m", message])?;
        Ok(true)
    }

    /// Merges the remote's branch and pushes ours. Returns the remote's name, if there is one.
    /// A conflict in the folder `ours_win` is settled for our side, and any other is undone.
    pub fn exchange(&self, ours_win: &str) -> Result<Option<String>> {
        let remotes = self.run(&["remote"])?;
        let branch = self.run(&["symbolic-ref", "--short", "HEAD"])?;
        let Some(remote) = remotes.lines().min_by_key(|name| *name != "origin") else {
            return Ok(None);
        };
        self.run_on_network(&["fetch", "--quiet", "--", remote])?;
        let theirs = format!("{remote}/{branch}");
        if self.has_revision(&theirs)? {
            self.merge(&theirs, ours_win)?;
        }
        self.run_on_network(&["push", "--quiet", "--set-upstream", "--", remote, &branch])?;
        Ok(Some(remote.to_owned()))
    }

    fn merge(&self, theirs: &str, ours_win: &str) -> Result<()> {
        let unrelated = "--allow-unrelated-histories";
        let Err(error) = self.run(&["merge", "--quiet", "--no-edit", "--ff", unrelated, theirs])
        else {
            return Ok(());
        };
        let mut conflicts = fields(&self.run(&["diff", "--name-only", "-z", "--diff-filter=U"])?);
        if conflicts.is_empty() {
            return Err(error);
        }
        let is_ours = |path: &String| Path::new(path).starts_with(ours_win);
        if conflicts.iter().all(is_ours) {
            match self.run(&["checkout", "--ours", "--", ours_win]) {
                Ok(_) => return self.commit_all(&format!("Merge {theirs}")).map(drop),
                // Our side may have deleted a file, and then has no version of it.
                Err(error) => log::warn!("cannot settle the conflicts: {error:#}"),
            }
        } else {
            conflicts.retain(|path| !is_ours(path));
        }
        self.run(&["merge", "--abort"])?;
        let by_hand = remedy::Command::git("-C")
            .value(self.folder.display())
            .words("merge")
            .value(theirs)
            .words(unrelated);
        Err(Code::Conflict.because(
            format!("both sides changed {}", some_of(&conflicts, 5)),
            remedy![
                "both versions are safe. Run ",
                by_hand,
                ", fix the files, and sync again"
            ],
        ))
    }

    fn has_revision(&self, name: &str) -> Result<bool> {
        let found = answer(self.git().args(["rev-parse", "--verify", "--quiet", name]))?;
        Ok(found.is_some())
    }

    fn run_on_network(&self, args: &[&str]) -> Result<String> {
        self.run(args).map_err(|error| {
            Code::Network.because(
                error.to_string(),
                "everything is committed here; sync again when the remote can be reached",
            )
        })
    }

    fn run(&self, args: &[&str]) -> Result<String> {
        Ok(output(self.git().args(args))?.trim_end().to_owned())
    }

    fn git(&self) -> Command {
        let mut command = git();
        for name in [
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_COMMON_DIR",
        ] {
            command.env_remove(name);
        }
        command.current_dir(self.folder);
        command
    }
}
