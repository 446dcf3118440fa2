//! Which brain is in use, and how its files are written. A clone can carry a folder or a link
//! file, so only the user's own settings name the brain.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;

use super::IDENTITY;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::settings::Settings;
use crate::git::{OtherRepo, Repo, real_path};
use crate::model::Problem;
use crate::project::slashed;
use crate::store::{CONFIG, Store, Writer};

pub const BRAIN_SETTING: &str = "memory.brain";
const IGNORE_FILE: &str = ".gitignore";

#[derive(Serialize)]
pub struct Brain {
    pub path: PathBuf,
    pub reason: Reason,
}

/// What named the brain's folder.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Environment,
    Config,
    Default,
}

impl Brain {
    /// `configured` is what git's config names. With no home folder and no setting, there is no
    /// brain.
    pub fn locate(settings: &Settings, configured: Option<PathBuf>) -> Option<Brain> {
        let configured = configured.filter(|path| !path.as_os_str().is_empty());
        let (mut path, reason) = if let Some(path) = &settings.brain {
            (path.clone(), Reason::Environment)
        } else if let Some(path) = configured {
            (path, Reason::Config)
        } else {
            let data = settings.data_folder.as_ref()?;
            (data.join("brain"), Reason::Default)
        };
        if let (Ok(rest), Some(home)) = (path.strip_prefix("~"), &settings.home) {
            path = home.join(rest);
        }
        Some(Brain {
            path: real_path(&path),
            reason,
        })
    }

    /// The one that a repository uses.
    pub fn of(repo: &Repo, settings: &Settings) -> Option<Brain> {
        Brain::locate(settings, repo.config(BRAIN_SETTING).map(PathBuf::from))
    }

    /// Creates what is missing. Every brain begins with the same bytes, so two machines' merge.
    pub fn init(&self, remote: Option<&str>) -> Result<()> {
        self.write(|files| self.complete(files, remote))
    }

    /// As `init`, unless there is a brain already. Returns its path if there was none.
    pub fn create_if_missing(&self) -> Result<Option<String>> {
        // Under the lock, so that a brain which another process is creating is seen whole.
        self.write(
            |files| match files.store.read(CONFIG).map_err(Problem::into_error)? {
                Some(_) => Ok(None),
                None => {
                    self.complete(files, None)?;
                    Ok(Some(files.store.path("")))
                }
            },
        )
    }

    fn complete(&self, files: &BrainFiles<'_>, remote: Option<&str>) -> Result<()> {
        files.create_store()?;
        files.put_if_missing(IDENTITY, include_bytes!("../../../templates/identity.yaml"))?;
        files.put_if_missing(IGNORE_FILE, b"/projects/*.local\n/projects/index.txt\n")?;
        OtherRepo::at(&self.path)
            .init(&[CONFIG, IDENTITY, IGNORE_FILE], remote)
            .context("the brain is there, but git could not be set up in it")
    }

    pub fn store(&self) -> Store {
        Store::brain(self.path.clone(), slashed(&self.path))
    }

    /// The one way to change the brain's files that are not entries. It holds the store's lock
    /// while `work` runs, and refuses a brain in another tool's layout. Unlike `Project::write`, it
    /// needs no repository.
    pub fn write<T>(&self, work: impl FnOnce(&BrainFiles<'_>) -> Result<T>) -> Result<T> {
        let store = self.store();
        let writer = store.writer()?;
        work(&BrainFiles {
            store: &store,
            writer,
        })
    }

    /// Fails as `write` would.
    pub fn must_be_writable(&self) -> Result<()> {
        self.write(|_| Ok(()))
    }
}

/// The brain, while its lock is held.
pub struct BrainFiles<'a> {
    pub store: &'a Store,
    writer: Writer<'a>,
}

impl BrainFiles<'_> {
    /// Makes the folder a store, unless it is one.
    pub fn create_store(&self) -> Result<()> {
        self.writer.create()?;
        Ok(())
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.writer.write_file(name, bytes)
    }

    pub fn put_if_missing(&self, name: &str, bytes: &[u8]) -> Result<()> {
        match self.store.read(name).map_err(Problem::into_error)? {
            Some(_) => Ok(()),
            None => self.put(name, bytes),
        }
    }
}

pub fn no_place_for_a_brain() -> anyhow::Error {
    Code::NotFound.because(
        "there is no home folder to keep a brain in",
        "set GIT_MEMORY_BRAIN",
    )
}

pub fn no_brain_yet() -> anyhow::Error {
    Code::NotFound.because(
        "there is no brain yet",
        remedy!["run ", Command::memory("brain init")],
    )
}
