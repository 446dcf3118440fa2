//! Reading and replacing files that may not be what they seem, in a process that may be killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// Holds a file outside the store while it is written.
const SCRATCH: &str = ".git-memory-scratch";
const MAX_SETTINGS_BYTES: u64 = 1 << 20;

/// At most `limit` bytes of a regular file. A link is not followed, since a clone can carry one
/// that leads anywhere, and a pipe or a device is not opened, since reading it may never end. Those
/// count as no file.
pub fn read_plain(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let size = match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => metadata.len().min(limit),
        Ok(_) => return Ok(None),
        Err(error) if is_absent(&error) => return Ok(None),
        Err(error) => return Err(error),
    };
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// Another tool's small settings file in a folder. It may be a link to a file inside the folder.
/// Any other link counts as no file.
pub fn read_settings(folder: &Path, name: &str) -> io::Result<Option<Vec<u8>>> {
    let path = folder.join(name);
    let real = match path.canonicalize() {
        Ok(real) => real,
        Err(error) if is_absent(&error) || path.is_symlink() => return Ok(None),
        Err(error) => return Err(error),
    };
    if !real.starts_with(folder.canonicalize()?) {
        return Ok(None);
    }
    read_plain(&real, MAX_SETTINGS_BYTES)
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Replaces a file so that a reader, or a crash, sees the old content or the new, and no mixture.
pub fn write_atomically(target: &Path, bytes: &[u8]) -> io::Result<()> {
    write_beside(target, bytes, |_| Ok(()))
}

/// As `write_atomically`, for a script. At no moment is it in place and unable to run.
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

/// Writes a file in a scratch folder, lets `prepare` adjust it, and moves it over the target.
pub fn write_through(
    scratch: &Path,
    target: &Path,
    bytes: &[u8],
    prepare: fn(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = tempfile::Builder::new().make_in(scratch, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    match target.symlink_metadata() {
        Ok(old) if old.is_file() => file.as_file().set_permissions(old.permissions())?,
        // The old file may be private, and the new one must not be less so.
        Err(error) if !is_absent(&error) => return Err(error),
        _ => {}
    }
    prepare(file.path())?;
    file.as_file().sync_data()?;
    file.persist(target)?;
    Ok(())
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
    // A killed writer may have left it empty. If it cannot be looked at, writing it says why.
    if !ignore.symlink_metadata().is_ok_and(|file| file.len() > 0) {
        fs::write(ignore, "*\n")?;
    }
    Ok(folder)
}

/// Whoever may read the file may then run it.
#[cfg(unix)]
pub fn make_executable(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    fs::set_permissions(file, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

/// A file that cannot be looked at cannot be run either.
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

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn settings_are_read_through_a_link_only_inside_their_folder() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("project");
        fs::create_dir(&folder).unwrap();
        fs::write(top.path().join("outside"), "theirs").unwrap();
        fs::write(folder.join("real"), "ours").unwrap();
        for (name, target) in [("in", "real"), ("out", "../outside"), ("loop", "loop")] {
            symlink(target, folder.join(name)).unwrap();
        }
        assert_eq!(read_settings(&folder, "in").unwrap().unwrap(), b"ours");
        for name in ["out", "loop", "missing", "real/below"] {
            assert_eq!(read_settings(&folder, name).unwrap(), None, "{name}");
        }
        assert_eq!(read_plain(&folder.join("in"), 10).unwrap(), None);
    }

    #[test]
    fn a_replaced_file_keeps_its_permissions_and_leaves_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("hook");
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        write_executable(&file, b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[cfg(unix)]
pub fn make_private(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    fs::set_permissions(file, fs::Permissions::from_mode(0o600))
}

/// Here a file has the rights of its folder.
#[cfg(not(unix))]
pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}
