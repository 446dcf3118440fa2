//! The files on the disk, as git sees them.

use std::path::PathBuf;

use anyhow::Result;

use super::command::fields;
use super::{Repo, real_path};

impl Repo {
    /// The paths that differ from `HEAD`, staged or not, and the untracked ones.
    pub fn dirty(&self, under: &str) -> Result<Vec<String>> {
        self.status(&format!(":(literal){under}"))
    }

    pub fn dirty_outside(&self, folder: &str) -> Result<Vec<String>> {
        self.status(&format!(":(exclude,literal){folder}"))
    }

    /// Git answers this, since it alone uses the untracked cache, fsmonitor and a sparse index.
    fn status(&self, pathspec: &str) -> Result<Vec<String>> {
        let listed = self.run([
            "--no-literal-pathspecs",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=dirty",
            "--",
            pathspec,
        ])?;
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
