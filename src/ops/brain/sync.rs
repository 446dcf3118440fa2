//! The brain's own repository: `brain init` and `brain sync`.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::link::{current, existing};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::settings::Settings;
use crate::git::{OtherRepo, real_path};
use crate::model::Problem;
use crate::project::brain::{cards, identity};
use crate::store::{Loaded, Store, Stored};

#[derive(Serialize)]
pub struct Synced {
    pub committed: bool,
    /// Null if there is none, and the changes were only committed.
    pub remote: Option<String>,
}

pub fn init(settings: &Settings, remote: Option<&str>) -> Result<()> {
    current(settings)?.init(remote.map(from_anywhere).as_deref())
}

/// Git would look for a remote with a relative path from the brain's folder.
fn from_anywhere(url: &str) -> String {
    let path = Path::new(url);
    if path.exists() {
        real_path(path).to_string_lossy().into_owned()
    } else {
        url.to_owned()
    }
}

pub fn sync(settings: &Settings) -> Result<Synced> {
    let brain = existing(settings)?;
    let repository = OtherRepo::at(&brain.path);
    if !repository.is_root()? {
        let path = brain.path.display();
        return Err(Code::Invalid.because(
            format!("{path} is not the root of a repository of its own"),
            remedy![
                "run ",
                Command::memory("brain init"),
                ", or sync it with git yourself"
            ],
        ));
    }
    brain.write(|files| {
        must_have_no_errors(files.store)?;
        Ok(Synced {
            committed: repository.commit_all("Update the brain")?,
            // Cards are worked out from the projects, so in a conflict either machine's will do.
            remote: repository.exchange(cards::FOLDER)?,
        })
    })
}

/// A credential is an error too, and must not leave this machine.
fn must_have_no_errors(brain: &Store) -> Result<()> {
    identity(brain).map_err(Problem::into_error)?;
    let Loaded {
        entries,
        unreadable: mut faults,
    } = brain.load_all();
    faults.extend(entries.iter().flat_map(Stored::faults));
    match faults.into_iter().find(Problem::is_error) {
        Some(error) => Err(error.into_error()),
        None => Ok(()),
    }
}
