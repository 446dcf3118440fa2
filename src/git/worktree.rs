//! The files on the disk, as git sees them.

use std::path::PathBuf;

use anyhow::Result;

use super::command::{failure, fields, finish};
use super::{Repo, real_path};

impl Repo {
    /// The paths that differ from `HEAD`, staged or not, and the untracked ones.
    pub fn dirty(&self, under: &str) -> Result<Vec<String>> {
        self.status(&format!(":(literal){under}"))
    }

    pub fn dirty_outside(&self, folder: &str) -> Result<Vec<String>> {
        self.status(&format!(":(exclude,literal){folder}"))
    }

    /// The folders that git could not look into when it was asked what differs, each with the cause.
    pub fn unseen_folders(&self) -> Vec<String> {
        self.unseen_folders.borrow().iter().cloned().collect()
    }

    /// Git answers this, since it alone uses the untracked cache, fsmonitor and a sparse index.
    fn status(&self, pathspec: &str) -> Result<Vec<String>> {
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
        let done = finish(&mut command, None)?;
        if !done.status.success() {
            return Err(failure(&command, &done));
        }
        // Git goes on past a folder that it cannot read, and only warns.
        for line in String::from_utf8_lossy(&done.stderr).lines() {
            if let Some(unseen) = line.strip_prefix("warning: could not open directory ") {
                self.unseen_folders.borrow_mut().insert(unseen.to_owned());
            }
        }
        let listed = String::from_utf8_lossy(&done.stdout);
        // Each record is two letters, a space and the path.
        let paths = listed.split('\0').filter_map(|record| record.get(3..));
        Ok(paths.map(str::to_owned).collect())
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

    /// The roots of this repository's other work trees.
    pub fn other_worktrees(&self) -> Result<Vec<PathBuf>> {
        let listed = self.run(["worktree", "list", "--porcelain", "-z"])?;
        let mut roots = Vec::new();
        for line in listed.split('\0') {
            if let Some(root) = line.strip_prefix("worktree ") {
                roots.push(real_path(root.as_ref()));
            }
        }
        roots.retain(|root| *root != self.root);
        Ok(roots)
    }
}
