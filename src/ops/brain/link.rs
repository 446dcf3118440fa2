//! Which brain is in use, which others there are, and choosing one.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use crate::base::error::Code;
use crate::base::files::read_settings;
use crate::base::remedy::{Command, remedy};
use crate::base::settings::Settings;
use crate::git::{self, real_path};
use crate::model::encoding;
use crate::project::brain::{Reason, Stranded, no_brain_yet, no_place_for_a_brain};
use crate::project::{BRAIN_SETTING, Brain};
use crate::store::Scan;

/// Other tools keep the path of their brain in one of these.
const LINK_FILES: [&str; 2] = [".brain-link", ".agents/memory/.brain-link"];

#[derive(Serialize)]
pub struct Status {
    #[serde(flatten)]
    pub brain: Brain,
    pub exists: bool,
    /// It has another tool's layout, and is only read.
    pub foreign: bool,
    pub entries: usize,
    /// Another brain that was found, and is not used until it is linked.
    pub detected: Option<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stranded: Vec<Stranded>,
}

pub fn status(settings: &Settings, folder: &Path) -> Result<Status> {
    let brain = current(settings)?;
    let store = brain.store();
    let Scan {
        stamps: entries,
        problems: unseen,
    } = store.scan();
    // An unreadable brain is not an empty one.
    let root = store.path("");
    if let Some(problem) = unseen.into_iter().find(|problem| problem.path == root) {
        return Err(problem.into_error());
    }
    let detected = match brain.reason {
        Reason::Default => detect(settings, folder).filter(|found| *found != brain.path),
        Reason::Environment | Reason::Config => None,
    };
    Ok(Status {
        exists: store.exists(),
        foreign: store.is_foreign(),
        entries: entries.len(),
        detected,
        stranded: brain.stranded(),
        brain,
    })
}

/// The brain that the settings name, which need not be there yet.
pub(super) fn current(settings: &Settings) -> Result<Brain> {
    Brain::locate(settings, git::path_setting(BRAIN_SETTING)?).ok_or_else(no_place_for_a_brain)
}

pub fn existing(settings: &Settings) -> Result<Brain> {
    let brain = current(settings)?;
    if !brain.store().exists() {
        return Err(no_brain_yet());
    }
    Ok(brain)
}

/// Another tool's brain, looked for in the order in which those tools look. It is only an offer,
/// so a place that cannot be read is passed over.
pub fn detect(settings: &Settings, folder: &Path) -> Option<PathBuf> {
    let mut places = Vec::from_iter(settings.bmad_brain.clone());
    places.extend(folder.ancestors().map(|above| above.join("_brain")));
    places.extend(folder.ancestors().filter_map(linked_from));
    if let Some(home) = &settings.home {
        places.extend([home.join(".bmad-plus/brain"), home.join(".claude/memory")]);
    }
    let has_files = |place: &&PathBuf| place.read_dir().is_ok_and(|mut all| all.next().is_some());
    places.iter().find(has_files).map(|place| real_path(place))
}

/// Where a folder's link file leads. This only makes a suggestion, so one that cannot be read is
/// passed over.
fn linked_from(folder: &Path) -> Option<PathBuf> {
    let text = LINK_FILES.iter().find_map(|name| {
        let bytes = read_settings(folder, name).ok()??;
        encoding::plain_text(&bytes).ok()
    })?;
    let target = folder.join(path_in_link_file(&text)?);
    (target != folder).then_some(target)
}

/// The file is JSON, or a path on a line of its own.
fn path_in_link_file(text: &str) -> Option<String> {
    let json: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    let path = json["linked_brain"].as_str().or(text.lines().next())?;
    Some(path.trim().to_owned())
}

/// Records the choice in git's config: this repository's, or with `everywhere` the user's.
pub fn link(path: &Path, everywhere: bool) -> Result<()> {
    if !path.is_dir() {
        return Err(Code::NotFound.because(
            format!("{} is not a folder", path.display()),
            remedy!["create a brain with ", Command::memory("brain init")],
        ));
    }
    let path = real_path(path);
    git::set_setting(BRAIN_SETTING, &path.to_string_lossy(), everywhere)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_file_is_json_or_a_line() {
        for text in [r#"{"linked_brain": "../b"}"#, " ../b \nmore"] {
            assert_eq!(path_in_link_file(text).as_deref(), Some("../b"));
        }
        assert_eq!(path_in_link_file(""), None);
    }
}
