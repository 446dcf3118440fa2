//! The one way to change drafts: `inbox.write(|drafts| …)`.
//!
//! Whoever needs a store's lock too takes the inbox's first, so that no two processes wait for each
//! other.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Draft, DraftFile, DraftState, Inbox};
use crate::base::error::Code;
use crate::base::files::write_atomically;
use crate::base::lock::FolderLock;
use crate::store::Stored;

/// The inbox, while its lock is held.
pub struct InboxWriter<'a> {
    inbox: &'a Inbox<'a>,
    _lock: FolderLock,
}

impl Inbox<'_> {
    pub fn write<T>(&self, work: impl FnOnce(&InboxWriter<'_>) -> Result<T>) -> Result<T> {
        let lock = fs::create_dir_all(&self.root)
            .and_then(|()| FolderLock::acquire(&self.root, ".lock"))
            .map_err(|error| cannot_lock(&self.root, &error))?;
        // Another process may have accepted a draft while this one waited.
        self.project.refresh();
        work(&InboxWriter {
            inbox: self,
            _lock: lock,
        })
    }
}

impl InboxWriter<'_> {
    /// Writes a waiting draft, unless it has a fault or a credential.
    pub fn put(&self, stored: &Stored) -> Result<Draft> {
        let inbox = self.inbox;
        let file = inbox.file(DraftState::Waiting, stored.scope, &stored.name);
        let tray = inbox.tray(file.state, file.scope);
        let checked = tray.check(&file.name, &stored.document, None)?;
        let target = inbox.on_disk(&file);
        create_parent(&target)
            .and_then(|()| write_atomically(&target, &checked.document.to_bytes()))
            .with_context(|| format!("cannot write {}", file.path))?;
        Ok(inbox.draft_of(checked, file))
    }

    /// Fails unless a draft's file is still as the user saw it.
    pub fn must_hold(&self, file: &DraftFile, seen: &[u8]) -> Result<()> {
        if self.inbox.bytes(file)? == seen {
            return Ok(());
        }
        Err(Code::Conflict.because(
            format!("the draft {} has changed in the meantime", file.id()),
            "look at it again",
        ))
    }

    /// The file is not read, so a damaged one can be moved too.
    pub fn move_to(&self, state: DraftState, file: &DraftFile) -> Result<DraftFile> {
        let moved = self.inbox.file(state, file.scope, &file.name);
        let (source, target) = (self.inbox.on_disk(file), self.inbox.on_disk(&moved));
        if target.exists() && source.exists() {
            return Err(Code::Conflict.because(
                format!("{} is there already", moved.path),
                "delete the one of the two files that you do not want",
            ));
        }
        match create_parent(&target).and_then(|()| fs::rename(source, target)) {
            Ok(()) => Ok(moved),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(file.is_gone()),
            Err(error) => Err(error).with_context(|| format!("cannot move {}", file.path)),
        }
    }

    pub fn remove(&self, file: &DraftFile) -> Result<()> {
        fs::remove_file(self.inbox.on_disk(file))
            .with_context(|| format!("cannot delete {}", file.path))
    }
}

/// Some agents' shells, such as Codex's, may not write in git's folder.
fn cannot_lock(inbox: &Path, error: &io::Error) -> anyhow::Error {
    Code::Io.because(
        format!("cannot lock {}: {error}", inbox.display()),
        "drafts are kept in git's folder, so that must be writable; from a sandbox, use the MCP tool \
         memory_remember with `draft`, or run this outside it",
    )
}

fn create_parent(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}
