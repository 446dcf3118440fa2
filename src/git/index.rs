//! What git's index records about one path.

use anyhow::{Context, Result};
use gix::index::entry::{Flags, Mode};

use super::{FileKind, Oid, Repo};

pub struct Tracked {
    pub id: Oid,
    pub kind: FileKind,
    /// Git does not look at the disk for it. That is how a sparse checkout leaves a file out.
    pub is_skipped: bool,
}

impl Repo {
    /// The file, link or submodule at a path from the root. A folder is none of these.
    pub fn tracked(&self, path: &str) -> Result<Option<Tracked>> {
        let index = self
            .inner
            .index_or_empty()
            .context("cannot read git's index")?;
        if let Some(entry) = index.entry_by_path(path.into()) {
            let is_skipped = entry.flags.contains(Flags::SKIP_WORKTREE);
            return Ok(Some(Tracked {
                id: Oid(entry.id),
                kind: kind_of(entry.mode),
                is_skipped,
            }));
        }
        if !index.is_sparse() {
            return Ok(None);
        }
        // A sparse index has one entry for a whole folder that is left out, and git can look inside it.
        let file = self
            .off_disk(path)?
            .into_iter()
            .find(|file| file.path == path);
        Ok(file.map(|file| Tracked {
            id: file.id,
            kind: file.kind,
            is_skipped: true,
        }))
    }
}

pub(super) fn kind_of(mode: Mode) -> FileKind {
    match mode {
        Mode::SYMLINK => FileKind::Symlink,
        Mode::COMMIT => FileKind::Submodule,
        _ => FileKind::File,
    }
}
