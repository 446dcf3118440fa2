//! The brain: memory across projects, in a git repository of its own. Nothing reaches it without approval.

mod projects;
mod promote;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::base::error::Code;
use crate::base::settings::Settings;
use crate::git::{self, real_path};
use crate::model::{Problem, encoding};
use crate::project::brain::{IDENTITY, Reason, identity};
use crate::project::{BRAIN_SETTING, Brain};
use crate::store::CONFIG;

pub use projects::{Card, Projects, projects, register, scan};
pub use promote::{Promotion, recurring};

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
}

pub fn status(settings: &Settings, folder: &Path) -> Result<Status> {
    let brain = current(settings)?;
    let store = brain.store();
    let detected = detect(settings, folder)
        .filter(|found| *found != brain.path && brain.reason == Reason::Default);
    Ok(Status {
        exists: store.exists(),
        foreign: store.is_foreign(),
        entries: store.names().len(),
        detected,
        brain,
    })
}

pub fn current(settings: &Settings) -> Result<Brain> {
    Brain::locate(settings, git::path_setting(BRAIN_SETTING)?).ok_or_else(|| {
        Code::NotFound.because(
            "there is no home folder to keep a brain in",
            "set GIT_MEMORY_BRAIN",
        )
    })
}

/// Other tools' brains, in the order in which they look for them.
pub fn detect(settings: &Settings, folder: &Path) -> Option<PathBuf> {
    let linked = |folder: &Path| {
        let text = [".brain-link", ".agents/memory/.brain-link"]
            .iter()
            .find_map(|name| {
                encoding::plain_text(&crate::base::files::read_settings(folder, name).ok()??).ok()
            })?;
        let json = serde_json::from_str::<serde_json::Value>(&text).unwrap_or_default();
        Some(
            folder.join(
                json["linked_brain"]
                    .as_str()
                    .or(text.lines().next())?
                    .trim(),
            ),
        )
        .filter(|target| target != folder)
    };
    let in_home = settings
        .home
        .iter()
        .flat_map(|home| [home.join(".bmad-plus/brain"), home.join(".claude/memory")]);
    let candidates = settings
        .bmad_brain
        .clone()
        .into_iter()
        .chain(folder.ancestors().map(|folder| folder.join("_brain")));
    let has_files = |place: &PathBuf| {
        place
            .read_dir()
            .is_ok_and(|mut listing| listing.next().is_some())
    };
    candidates
        .chain(folder.ancestors().filter_map(linked))
        .chain(in_home)
        .find(has_files)
        .map(|place| real_path(&place))
}

pub fn link(path: &Path, everywhere: bool) -> Result<()> {
    if !path.is_dir() {
        return Err(Code::NotFound.because(
            format!("{} is not a folder", path.display()),
            "create a brain with `git memory brain init`",
        ));
    }
    git::set_setting(
        BRAIN_SETTING,
        &real_path(path).to_string_lossy(),
        everywhere,
    )
}

/// Creates what is missing. Every brain begins with the same bytes, so two machines' merge.
pub fn init(settings: &Settings, remote: Option<&str>) -> Result<()> {
    let brain = current(settings)?;
    let store = brain.store();
    let writer = store.lock()?;
    writer.create()?;
    let files: [(&str, &[u8]); 2] = [
        (IDENTITY, include_bytes!("../../../templates/identity.yaml")),
        (".gitignore", b"/projects/*.local\n/projects/index.txt\n"),
    ];
    for (name, bytes) in files
        .into_iter()
        .filter(|(name, _)| matches!(store.read(name), Ok(None)))
    {
        writer.write_file(name, bytes)?;
    }
    // Git would look for a relative path from the brain's folder.
    let remote = remote.map(|url| {
        if Path::new(url).exists() {
            real_path(url.as_ref()).to_string_lossy().into_owned()
        } else {
            url.to_owned()
        }
    });
    git::Own::at(&brain.path)
        .init(&[CONFIG, IDENTITY, ".gitignore"], remote.as_deref())
        .context("the brain is there, but git could not be set up in it")
}

#[derive(Serialize)]
pub struct Synced {
    pub committed: bool,
    /// Null if there is none, and the changes were only committed.
    pub remote: Option<String>,
}

pub fn sync(settings: &Settings) -> Result<Synced> {
    let brain = existing(settings)?;
    let (store, own) = (brain.store(), git::Own::at(&brain.path));
    if !own.is_root()? {
        return Err(Code::Invalid.because(
            format!(
                "{} is not the root of a repository of its own",
                brain.path.display()
            ),
            "run `git memory brain init`, or sync it with git yourself",
        ));
    }
    let _lock = store.lock()?;
    identity(&store).map_err(Problem::into_error)?;
    let (entries, unreadable) = store.load_all();
    if let Some(fault) = unreadable
        .into_iter()
        .chain(entries.iter().flat_map(|stored| stored.faults()))
        .find(|fault| fault.is_error())
    {
        return Err(fault.into_error());
    }
    // Project cards are worked out from the projects, so either machine's will do.
    Ok(Synced {
        committed: own.commit_all("Update the brain")?,
        remote: own.exchange(projects::FOLDER)?,
    })
}

pub fn existing(settings: &Settings) -> Result<Brain> {
    Some(current(settings)?)
        .filter(|brain| brain.store().exists())
        .ok_or_else(|| {
            Code::NotFound.because("there is no brain yet", "run `git memory brain init`")
        })
}
