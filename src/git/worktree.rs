//! The files on the disk, as git sees them.

use std::path::PathBuf;
use std::process::Command;
use std::thread::{self, JoinHandle};

use anyhow::Result;

use super::command::{failure, fields, finish};
use super::{Oid, Repo, real_path};

pub struct Worktree {
    pub root: PathBuf,
    /// There is none before the first commit, or in a bare repository.
    pub head: Option<Oid>,
    pub branch: Option<String>,
}

/// What `git status` found.
pub(super) struct Status {
    paths: Vec<String>,
    /// The folders that it could not look into, each with the cause.
    unseen: Vec<String>,
}

/// A `git status` that runs while we do other work.
pub(super) struct StartedStatus {
    pathspec: String,
    thread: JoinHandle<Result<Status>>,
}

impl Repo {
    /// The paths that differ from `HEAD`, staged or not, and the untracked ones.
    pub fn dirty(&self, under: &str) -> Result<Vec<String>> {
        self.status(&format!(":(literal){under}"))
    }

    pub fn dirty_outside(&self, folder: &str) -> Result<Vec<String>> {
        self.status(&outside(folder))
    }

    /// Starts git on what the next `dirty_outside` will ask. Nothing may be written in between.
    pub fn start_dirty_outside(&self, folder: &str) {
        if self.started_status.borrow().is_some() {
            return;
        }
        let pathspec = outside(folder);
        let command = self.status_command(&pathspec);
        match thread::Builder::new().spawn(|| read_status(command)) {
            Ok(thread) => {
                self.started_status
                    .replace(Some(StartedStatus { pathspec, thread }));
            }
            Err(error) => log::warn!("git status will run when it is needed: {error}"),
        }
    }

    /// The folders that git could not look into when it was asked what differs, each with the
    /// cause.
    pub fn unseen_folders(&self) -> Vec<String> {
        self.unseen_folders.borrow().iter().cloned().collect()
    }

    /// Git answers this, since it alone uses the untracked cache, fsmonitor and a sparse index.
    fn status(&self, pathspec: &str) -> Result<Vec<String>> {
        let started = self
            .started_status
            .borrow_mut()
            .take_if(|started| started.pathspec == pathspec);
        let status = match started.map(|started| started.thread.join()) {
            Some(Ok(status)) => status?,
            // A thread that did not finish has left the question open.
            Some(Err(_)) | None => read_status(self.status_command(pathspec))?,
        };
        self.unseen_folders.borrow_mut().extend(status.unseen);
        Ok(status.paths)
    }

    fn status_command(&self, pathspec: &str) -> Command {
        let mut command = self.git();
        command.env("LC_ALL", "C").args([
            "--no-literal-pathspecs",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=dirty",
            "--",
            pathspec,
        ]);
        command
    }

    /// The files that git tracks or would add.
    pub fn worktree_files(&self) -> Result<Vec<String>> {
        let listed = self.run([
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
            "--deduplicate",
        ])?;
        Ok(fields(&listed))
    }

    /// Those of `worktree_files` that are text and have any of these words, in order.
    pub fn files_with_words(&self, words: &[String]) -> Result<Vec<String>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        // The user's settings may ask for colours, for paths from elsewhere, or for submodules.
        let plain = ["--no-color", "--full-name", "--no-recurse-submodules"];
        let search = [
            "--untracked",
            "-I",
            "-l",
            "-z",
            "--fixed-strings",
            "--word-regexp",
        ];
        let patterns = words.iter().flat_map(|word| ["-e", word]);
        let listed = self.ask(
            ["grep"]
                .into_iter()
                .chain(plain)
                .chain(search)
                .chain(patterns),
        )?;
        let mut files = fields(&listed.unwrap_or_default());
        files.sort();
        files.dedup();
        Ok(files)
    }

    /// The roots of this repository's other work trees.
    pub fn other_worktrees(&self) -> Result<Vec<PathBuf>> {
        let worktrees = self.other_checkouts()?.into_iter();
        Ok(worktrees.map(|worktree| worktree.root).collect())
    }

    /// The other work trees, with what each has checked out.
    pub fn other_checkouts(&self) -> Result<Vec<Worktree>> {
        // Most clones have none, and need not start git to learn that.
        if matches!(self.common_dir.join("worktrees").try_exists(), Ok(false)) {
            return Ok(Vec::new());
        }
        let listed = self.run(["worktree", "list", "--porcelain", "-z"])?;
        let mut worktrees = Vec::new();
        for record in listed.split("\0\0") {
            let field = |name| record.split('\0').find_map(|line| line.strip_prefix(name));
            worktrees.extend(field("worktree ").map(|root| Worktree {
                root: real_path(root.as_ref()),
                head: field("HEAD ").and_then(Oid::parse),
                branch: field("branch refs/heads/").map(str::to_owned),
            }));
        }
        worktrees.retain(|worktree| worktree.root != self.root);
        Ok(worktrees)
    }
}

fn outside(folder: &str) -> String {
    format!(":(exclude,literal){folder}")
}

fn read_status(mut command: Command) -> Result<Status> {
    let done = finish(&mut command, None)?;
    if !done.status.success() {
        return Err(failure(&command, &done));
    }
    // Each record is two letters, a space and the path.
    let records = String::from_utf8_lossy(&done.stdout);
    let paths = records.split('\0').filter_map(|record| record.get(3..));
    // Git goes on past a folder that it cannot read, and only warns.
    let warnings = String::from_utf8_lossy(&done.stderr);
    let unseen = warnings
        .lines()
        .filter_map(|line| line.strip_prefix("warning: could not open directory "));
    Ok(Status {
        paths: paths.map(str::to_owned).collect(),
        unseen: unseen.map(str::to_owned).collect(),
    })
}
