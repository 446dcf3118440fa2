//! Git LFS, whose pre-push hook uploads the objects that a push refers to.

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use super::{Repo, StandIn};
use crate::base::files;

/// More than an entry may have, so that a longer one is still seen to be too long.
const MAX_OBJECT_BYTES: u64 = 2 << 20;

impl Repo {
    /// Whether Git LFS has worked in this clone. Our hook scripts make the same test.
    pub fn uses_lfs(&self) -> bool {
        let has_objects =
            self.common_dir.join("lfs/objects").is_dir() || self.config("lfs.storage").is_some();
        has_objects && self.has_filter("lfs")
    }

    /// What a pointer stands for, if these bytes are one and this clone has a small object for it.
    pub(super) fn local_lfs_object(&self, pointer: &[u8]) -> Option<Vec<u8>> {
        StandIn::of(pointer).filter(|kind| *kind == StandIn::LfsPointer)?;
        let id = str::from_utf8(pointer)
            .ok()?
            .lines()
            .find_map(|line| line.strip_prefix("oid sha256:"))?;
        if id.len() != 64 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let storage = self
            .common_dir
            .join(self.config("lfs.storage").unwrap_or("lfs".to_owned()));
        let object = storage
            .join("objects")
            .join(&id[..2])
            .join(&id[2..4])
            .join(id);
        files::read_plain(&object, MAX_OBJECT_BYTES).ok()?
    }

    /// Does what Git LFS's own hook would with git's arguments and input. Returns whether the push may go on.
    pub fn upload_lfs_objects(&self, arguments: &[OsString], refs: &str) -> Result<bool> {
        let mut command = Command::new("git");
        command
            .args(["lfs", "pre-push"])
            .args(arguments)
            .stdin(Stdio::piped());
        let mut child = command.spawn().context("could not start git")?;
        // If it stops reading, its status says why.
        let _ = child
            .stdin
            .take()
            .context("could not start git")?
            .write_all(refs.as_bytes());
        Ok(child.wait()?.success())
    }

    /// Lets Git LFS write its hooks. It overwrites none, and fails at the first place that is taken.
    pub fn install_lfs_hooks(&self) -> Result<()> {
        self.run(["lfs", "update"]).map(drop)
    }
}
