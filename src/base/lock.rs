//! A lock between processes, which the system releases if its holder dies.

use std::fs::File;
use std::io;
use std::path::Path;

/// Held until it is dropped.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Waits for the lock. Windows and NFS cannot lock a folder, so there a file in it with the
    /// name `stand_in` is locked.
    pub fn acquire(folder: &Path, stand_in: &str) -> io::Result<FolderLock> {
        File::open(folder).and_then(Self::hold).or_else(|error| {
            log::debug!("cannot lock {} itself: {error}", folder.display());
            let mut options = File::options();
            options.create(true).append(true).read(true);
            Self::hold(options.open(folder.join(stand_in))?)
        })
    }

    fn hold(file: File) -> io::Result<FolderLock> {
        file.lock()?;
        Ok(FolderLock { _file: file })
    }
}
