//! Puts our script in a hook's place, with that hook moved aside, and puts the hook back.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::error::Code;
use crate::base::files::{self, make_executable, write_executable};
use crate::project::hooks::shim::{earlier_folder, is_outdated, is_shim};
use crate::project::hooks::{NAMES, script};

const SCRIPT: &str = include_str!("../../../../hooks/shim.sh");
/// How the shim of every version ends.
const LAST_LINE: &str = "\nexit \"$status\"";
/// A hook's own name, and what lefthook and pre-commit add to it when they take its place.
const ENDINGS: [&str; 3] = ["", ".old", ".legacy"];

/// Puts the shim at `file`. If this is killed at any point, the hook that was there still runs.
pub fn install(file: &Path, hook: &str) -> Result<()> {
    let present = script::read(file)?;
    let cannot_write = || format!("cannot write {}", file.display());
    if !is_shim(&present) {
        if is_taken(file)? {
            copy_aside(file, hook).with_context(cannot_write)?;
        }
    } else if !is_outdated(&present, hook) {
        return make_executable(file).with_context(cannot_write);
    }
    write_executable(file, SCRIPT.replace("@HOOK@", hook).as_bytes()).with_context(cannot_write)
}

/// Gives the hook at `file` its second place, from which the shim runs it.
fn copy_aside(file: &Path, hook: &str) -> Result<()> {
    let folder = earlier_folder(file.parent().unwrap_or(file));
    fs::create_dir_all(&folder)?;
    let earlier = folder.join(hook);
    if is_taken(&earlier)? {
        if is_copy(&earlier, file) {
            // An install that was cut short got this far.
            fs::remove_file(&earlier)?;
        } else {
            // Another tool overwrote our shim, so the hook that it ran has stopped running. That
            // hook is kept all the same.
            fs::rename(&earlier, free_name_for(&earlier)?)?;
        }
    }
    // A hard link keeps a symbolic link what it is. Some disks have neither kind.
    if fs::hard_link(file, &earlier).is_err() {
        fs::copy(file, &earlier)?;
    }
    Ok(())
}

fn free_name_for(file: &Path) -> Result<PathBuf> {
    let mut number = 1;
    loop {
        let name = file.with_added_extension(format!("replaced-{number}"));
        if !is_taken(&name)? {
            return Ok(name);
        }
        number += 1;
    }
}

/// Whether anything has this name, even a link that leads nowhere.
fn is_taken(place: &Path) -> Result<bool> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match place.symlink_metadata() {
        Ok(_) => Ok(true),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", place.display())),
    }
}

/// Whether two hooks are the same link or the same bytes. One that cannot be read is a copy of
/// nothing, and so is kept.
fn is_copy(one: &Path, other: &Path) -> bool {
    if let (Ok(one), Ok(other)) = (one.read_link(), other.read_link()) {
        return one == other;
    }
    match [one, other].map(|file| files::read_plain(file, u64::MAX)) {
        [Ok(Some(one)), Ok(Some(other))] => one == other,
        _ => false,
    }
}

struct InstalledShim {
    file: PathBuf,
    /// The hook that goes back into its place.
    earlier: Option<PathBuf>,
}

/// Returns the files that it changed.
pub fn uninstall(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut changed = Vec::new();
    for InstalledShim { file, earlier } in removable_shims(folder)? {
        let restored = match earlier {
            Some(earlier) => fs::rename(earlier, &file),
            None => fs::remove_file(&file),
        };
        restored.with_context(|| format!("cannot restore {}", file.display()))?;
        changed.push(file);
    }
    remove_earlier_folder(folder)
        .with_context(|| format!("cannot clear {}", earlier_folder(folder).display()))?;
    Ok(changed)
}

/// Fails if removing any of them would lose someone's lines.
fn removable_shims(folder: &Path) -> Result<Vec<InstalledShim>> {
    let aside = earlier_folder(folder);
    let mut shims = Vec::new();
    for hook in NAMES {
        let mut is_first = true;
        for ending in ENDINGS {
            let file = folder.join(format!("{hook}{ending}"));
            let text = script::read(&file)?;
            if !is_shim(&text) {
                continue;
            }
            if !text.trim_end().ends_with(LAST_LINE) {
                let aside = aside.display();
                return Err(Code::Conflict.because(
                    format!("someone added lines to {}", file.display()),
                    format!("move them to a hook of the same name in {aside}, and run this again"),
                ));
            }
            let earlier = aside.join(hook);
            let earlier = (is_first && is_taken(&earlier)?).then_some(earlier);
            shims.push(InstalledShim { file, earlier });
            is_first = false;
        }
    }
    Ok(shims)
}

/// The shim puts links to the other hooks beside the one that it runs, so that a script which
/// includes them still works. Those links go, and the folder too unless it holds something else.
fn remove_earlier_folder(folder: &Path) -> io::Result<()> {
    let aside = earlier_folder(folder);
    if !aside.is_dir() {
        return Ok(());
    }
    let way_back = Path::new("..").join(folder.file_name().unwrap_or_default());
    let mut is_empty = true;
    for item in aside.read_dir()? {
        let item = item?;
        let path = item.path();
        if path.is_symlink() && path.read_link()? == way_back.join(item.file_name()) {
            fs::remove_file(path)?;
        } else {
            is_empty = false;
        }
    }
    if is_empty && !aside.is_symlink() {
        fs::remove_dir(aside)?;
    }
    Ok(())
}
