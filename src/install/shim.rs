//! The script that stands in git's hooks folder, and the hook that it moved aside.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::hooks::NAMES;
use crate::error::Code;
use crate::store::write_atomically;

const SCRIPT: &str = include_str!("../../hooks/shim.sh");
const SIGNATURE: &str = "# git-memory shim.";
/// What lefthook and pre-commit rename a hook to when they take its place.
const RENAMED: [&str; 3] = ["", ".old", ".legacy"];

pub fn is_shim(file: &Path) -> bool {
    text_of(file).lines().nth(1).is_some_and(|line| line.starts_with(SIGNATURE))
}

pub fn text_of(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

pub fn install(folder: &Path, hook: &str) -> Result<()> {
    let file = folder.join(hook);
    let earlier = earlier_folder(folder).join(hook);
    let write = || {
        if !is_shim(&file) {
            if file.symlink_metadata().is_ok() {
                fs::create_dir_all(earlier_folder(folder))?;
                keep_aside(&earlier)?;
                fs::rename(&file, &earlier)?;
            }
            write_atomically(&file, SCRIPT.replace("@HOOK@", hook).as_bytes())?;
        }
        make_executable(&file)
    };
    write().with_context(|| format!("cannot write {}", file.display()))
}

/// Returns the files that it changed.
pub fn uninstall(folder: &Path) -> Result<Vec<PathBuf>> {
    let places =
        NAMES.iter().flat_map(|hook| RENAMED.map(|ending| (*hook, folder.join(format!("{hook}{ending}")))));
    let shims: Vec<(&str, PathBuf)> = places.filter(|(_, file)| is_shim(file)).collect();
    if let Some((_, file)) =
        shims.iter().find(|(_, file)| !text_of(file).trim_end().ends_with("\nexit \"$status\""))
    {
        let hint = format!(
            "move them to a hook of the same name in {}, and run this again",
            earlier_folder(folder).display()
        );
        return Err(Code::Conflict.because(format!("someone added lines to {}", file.display()), hint));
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
    for item in earlier_folder(folder).read_dir().into_iter().flatten().flatten() {
        let neighbour = Path::new("..").join(folder.file_name().unwrap_or_default()).join(item.file_name());
        if item.path().read_link().is_ok_and(|target| target == neighbour) {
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

/// Another tool overwrote our shim, so the hook that it ran has stopped running. It is kept all the same.
fn keep_aside(earlier: &Path) -> std::io::Result<()> {
    let mut names = (1..).map(|number| earlier.with_added_extension(format!("replaced-{number}")));
    let free =
        names.find(|name| name.symlink_metadata().is_err()).filter(|_| earlier.symlink_metadata().is_ok());
    free.map_or(Ok(()), |free| fs::rename(earlier, free))
}

#[cfg(unix)]
pub fn make_executable(file: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    fs::set_permissions(file, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(unix)]
pub fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub fn is_executable(file: &Path) -> bool {
    file.is_file()
}
