//! Git LFS, whose pre-push hook uploads the objects that a push refers to.

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use super::Repo;

impl Repo {
    /// Whether Git LFS has worked in this clone. Our hook scripts make the same test.
    pub fn uses_lfs(&self) -> bool {
        let has_objects =
            self.common_dir.join("lfs/objects").is_dir() || self.config("lfs.storage").is_some();
        has_objects && self.has_filter("lfs")
    }

    /// Does what Git LFS's own hook would with git's arguments and input. Returns whether the push may go on.
    pub fn upload_lfs_objects(&self, arguments: &[OsString], refs: &str) -> Result<bool> {
        let mut command = Command::new("git");
        command.args(["lfs", "pre-push"]).args(arguments).stdin(Stdio::piped());
        let mut child = command.spawn().context("could not start git")?;
        // If it stops reading, its status says why.
        let _ = child.stdin.take().context("could not start git")?.write_all(refs.as_bytes());
        Ok(child.wait()?.success())
    }

    /// Lets Git LFS write its hooks. It overwrites none, and fails at the first place that is taken.
    pub fn install_lfs_hooks(&self) -> Result<()> {
        self.run(["lfs", "update"]).map(drop)
    }
}
