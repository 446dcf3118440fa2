//! Git LFS, whose pre-push hook uploads the objects that a push refers to.

use std::ffi::OsString;
use std::process::Stdio;

use anyhow::{Context, Result};

use super::command::{finish, git};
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

    /// What these bytes stand for, if they are a pointer and this clone has its object.
    pub(super) fn local_lfs_object(&self, pointer: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(id) = object_id(pointer) else {
            return Ok(None);
        };
        let storage = self.config("lfs.storage").unwrap_or("lfs".to_owned());
        let name = format!("objects/{}/{}/{id}", &id[..2], &id[2..4]);
        let object = self.common_dir.join(storage).join(name);
        files::read_plain(&object, MAX_OBJECT_BYTES)
            .with_context(|| format!("cannot read {}", object.display()))
    }

    /// Does what Git LFS's own hook would with git's arguments and input. Returns whether the push
    /// may go on.
    pub fn upload_lfs_objects(&self, arguments: &[OsString], refs: &str) -> Result<bool> {
        let mut command = git();
        command.args(["lfs", "pre-push"]).args(arguments);
        // Its progress and its errors are for the user.
        command.stdout(Stdio::inherit()).stderr(Stdio::inherit());
        Ok(finish(&mut command, Some(refs))?.status.success())
    }

    /// Lets Git LFS write its hooks. It overwrites none, and fails at the first that is taken.
    pub fn install_lfs_hooks(&self) -> Result<()> {
        self.run(["lfs", "update"])?;
        Ok(())
    }
}

/// The SHA-256 that a pointer names. It becomes part of a path, so nothing else will do.
fn object_id(pointer: &[u8]) -> Option<&str> {
    if StandIn::of(pointer) != Some(StandIn::LfsPointer) {
        return None;
    }
    let mut lines = str::from_utf8(pointer).ok()?.lines();
    let id = lines.find_map(|line| line.strip_prefix("oid sha256:"))?;
    let is_sha256 = id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_sha256.then_some(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pointer_with_a_whole_hash_names_an_object() {
        let pointer =
            |id: &str| format!("version https://git-lfs.github.com/spec/v1\noid sha256:{id}\n");
        let id = "a1".repeat(32);
        assert_eq!(object_id(pointer(&id).as_bytes()), Some(id.as_str()));
        assert_eq!(object_id(pointer(&"../a".repeat(16)).as_bytes()), None);
        assert_eq!(object_id(format!("oid sha256:{id}").as_bytes()), None);
    }
}
