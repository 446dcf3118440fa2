//! Reading and replacing files that may not be what they seem, in a process that may be killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// Holds a file outside the store while it is written.
const SCRATCH: &str = ".git-memory-scratch";

/// At most `limit` bytes of a regular file. A link is not followed, since a clone can carry one that leads anywhere,
/// and a pipe or a device is not opened, since reading it may never end. Those count as no file.
pub fn read_plain(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let size = match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => metadata.len().min(limit),
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Err(error);
        }
        _ => return Ok(None),
    };
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// Another tool's small settings file in a folder. It may be a link, as long as that stays inside the folder.
pub fn read_settings(folder: &Path, name: &str) -> io::Result<Option<Vec<u8>>> {
    match folder.join(name).canonicalize() {
        Ok(real) if real.starts_with(folder.canonicalize()?) => read_plain(&real, 1 << 20),
        _ => Ok(None),
    }
}

/// Replaces a file so that a reader, or a crash, sees the old content or the new and nothing between.
pub fn write_atomically(target: &Path, bytes: &[u8]) -> io::Result<()> {
    write_beside(target, bytes, |_| Ok(()))
}

/// As `write_atomically`, for a script. There is no moment at which it is in place and cannot run.
pub fn write_executable(target: &Path, bytes: &[u8]) -> io::Result<()> {
    write_beside(target, bytes, make_executable)
}

fn write_beside(
    target: &Path,
    bytes: &[u8],
    prepare: fn(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let scratch = scratch_folder(target.with_file_name(SCRATCH))?;
    let written = write_through(&scratch, target, bytes, prepare);
    // This also clears what a killed run left. If it fails, git still ignores the folder.
    let _ = fs::remove_dir_all(scratch);
    written
}

/// Writes the bytes in a scratch folder, lets `prepare` adjust that file, and moves it over the target.
pub fn write_through(
    scratch: &Path,
    target: &Path,
    bytes: &[u8],
    prepare: fn(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = tempfile::Builder::new().make_in(scratch, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Ok(old) = target.symlink_metadata()
        && old.is_file()
    {
        file.as_file().set_permissions(old.permissions())?;
    }
    prepare(file.path())?;
    file.as_file().sync_data()?;
    file.persist(target)
        .map(drop)
        .map_err(|failed| failed.error)
}

/// Creates a folder that ignores itself, so that git never shows what a killed writer left in it.
pub fn scratch_folder(folder: PathBuf) -> io::Result<PathBuf> {
    if folder.is_symlink() {
        return Err(io::Error::other(format!(
            "{} is a symbolic link",
            folder.display()
        )));
    }
    let ignore = folder.join(".gitignore");
    fs::create_dir_all(&folder)?;
    if !ignore.symlink_metadata().is_ok_and(|file| file.len() > 0) {
        fs::write(ignore, "*\n")?;
    }
    Ok(folder)
}

#[cfg(unix)]
pub fn make_executable(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    fs::set_permissions(file, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(unix)]
pub fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata()
        .is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub fn is_executable(file: &Path) -> bool {
    file.is_file()
}
