//! The script that stands in git's hooks folder, and the hook that it moved aside.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::hooks::NAMES;
use crate::base::error::Code;
use crate::base::files::{self, make_executable, write_executable};
use crate::base::text::short_hash;
use crate::git::real_path;

const SCRIPT: &str = include_str!("../../../hooks/shim.sh");
const SIGNATURE: &str = "# git-memory shim.";
/// The hashes of earlier versions of `SCRIPT`. A shim that someone has changed matches none, and is left as it is.
const EARLIER_SCRIPTS: [&str; 1] = ["adb26fp7zegp1aqm"];
/// What lefthook and pre-commit rename a hook to when they take its place.
const RENAMED: [&str; 3] = ["", ".old", ".legacy"];

pub fn is_shim(file: &Path) -> bool {
    text_of(file)
        .lines()
        .nth(1)
        .is_some_and(|line| line.starts_with(SIGNATURE))
}

/// The text to look for signs in. What cannot be read as a file has none.
pub fn text_of(file: &Path) -> String {
    let bytes = files::read_plain(&real_path(file), 1 << 20).ok().flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}

/// The name under which the pre-commit framework runs a hook besides its own.
pub fn legacy_name(file: &Path) -> PathBuf {
    file.with_added_extension("legacy")
}

/// Whether a file is a shim of an earlier version, with nothing added.
pub fn is_outdated(file: &Path, hook: &str) -> bool {
    let template = text_of(file).replacen(&format!("\nhook={hook}\n"), "\nhook=@HOOK@\n", 1);
    EARLIER_SCRIPTS.contains(&short_hash(template, 16).as_str())
}

/// Puts the shim at `file`. If this is killed at any point, the hook that was there still runs.
pub fn install(file: &Path, hook: &str) -> Result<()> {
    let write = || {
        if is_shim(file) && !is_outdated(file, hook) {
            return make_executable(file);
        }
        if !is_shim(file) && file.symlink_metadata().is_ok() {
            copy_aside(file, &earlier_folder(file.parent().unwrap_or(file)), hook)?;
        }
        write_executable(file, SCRIPT.replace("@HOOK@", hook).as_bytes())
    };
    write().with_context(|| format!("cannot write {}", file.display()))
}

/// Gives the hook at `file` its second place, from which the shim runs it.
fn copy_aside(file: &Path, folder: &Path, hook: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let earlier = folder.join(hook);
    if earlier.symlink_metadata().is_ok() {
        if is_copy(&earlier, file) {
            // An install that was cut short got this far.
            fs::remove_file(&earlier)?;
        } else {
            // Another tool overwrote our shim, so the hook that it ran has stopped running. It is kept all the same.
            let mut names =
                (1..).map(|number| earlier.with_added_extension(format!("replaced-{number}")));
            fs::rename(
                &earlier,
                names
                    .find(|name| name.symlink_metadata().is_err())
                    .unwrap_or_default(),
            )?;
        }
    }
    // A hard link keeps a symbolic link what it is. Some disks have neither kind.
    fs::hard_link(file, &earlier).or_else(|_| fs::copy(file, &earlier).map(drop))
}

/// Whether two hooks are the same link or the same bytes. One that cannot be read is a copy of nothing.
fn is_copy(one: &Path, other: &Path) -> bool {
    if let (Ok(one), Ok(other)) = (one.read_link(), other.read_link()) {
        return one == other;
    }
    let [one, other] = [one, other].map(|file| files::read_plain(file, u64::MAX));
    matches!((one, other), (Ok(Some(one)), Ok(Some(other))) if one == other)
}

/// Returns the files that it changed.
pub fn uninstall(folder: &Path) -> Result<Vec<PathBuf>> {
    let places = NAMES
        .iter()
        .flat_map(|hook| RENAMED.map(|ending| (*hook, folder.join(format!("{hook}{ending}")))));
    let shims: Vec<(&str, PathBuf)> = places.filter(|(_, file)| is_shim(file)).collect();
    if let Some((_, file)) = shims
        .iter()
        .find(|(_, file)| !text_of(file).trim_end().ends_with("\nexit \"$status\""))
    {
        let hint = format!(
            "move them to a hook of the same name in {}, and run this again",
            earlier_folder(folder).display()
        );
        return Err(
            Code::Conflict.because(format!("someone added lines to {}", file.display()), hint)
        );
    }
    for (hook, file) in &shims {
        let earlier = earlier_folder(folder).join(hook);
        let restore = if earlier.symlink_metadata().is_ok() {
            fs::rename(&earlier, file)
        } else {
            fs::remove_file(file)
        };
        restore.with_context(|| format!("cannot restore {}", file.display()))?;
    }
    for item in earlier_folder(folder)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
    {
        let neighbour = Path::new("..")
            .join(folder.file_name().unwrap_or_default())
            .join(item.file_name());
        if item
            .path()
            .read_link()
            .is_ok_and(|target| target == neighbour)
        {
            fs::remove_file(item.path())?;
        }
    }
    let _ = fs::remove_dir(earlier_folder(folder));
    Ok(shims.into_iter().map(|(_, file)| file).collect())
}

/// A sibling, so that a hook keeps its own name and every relative path that it relies on.
pub fn earlier_folder(folder: &Path) -> PathBuf {
    folder.with_added_extension("before-git-memory")
}
