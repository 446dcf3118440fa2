//! How to know the script of ours that stands in git's hooks folder, and the hook that it moved
//! aside.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::script;
use crate::base::text::short_hash;

const SIGNATURE: &str = "# git-memory shim.";
/// The hashes of earlier versions' shims. One that someone has changed matches none, and is left
/// as it is.
const EARLIER_VERSIONS: [&str; 1] = ["adb26fp7zegp1aqm"];

pub fn is_at(file: &Path) -> Result<bool> {
    Ok(is_shim(&script::read(file)?))
}

pub fn is_shim(text: &str) -> bool {
    let second_line = text.lines().nth(1);
    second_line.is_some_and(|line| line.starts_with(SIGNATURE))
}

/// Whether this is the shim of an earlier version, with nothing added.
pub fn is_outdated(text: &str, hook: &str) -> bool {
    let template = text.replacen(&format!("\nhook={hook}\n"), "\nhook=@HOOK@\n", 1);
    EARLIER_VERSIONS.contains(&short_hash(template, 16).as_str())
}

/// Where the hooks go that stood in `folder` before. It is a sibling, so that a hook keeps its own
/// name and every relative path that it relies on.
pub fn earlier_folder(folder: &Path) -> PathBuf {
    folder.with_added_extension("before-git-memory")
}
