//! Which brain is in use. A clone can carry a folder or a link file, so only the user's own settings name it.

use std::path::PathBuf;

use serde::Serialize;

use super::slashed;
use crate::store::Store;

pub const BRAIN_SETTING: &str = "memory.brain";

#[derive(Serialize)]
pub struct Brain {
    pub path: PathBuf,
    /// `environment`, `config` or `default`.
    pub reason: &'static str,
}

impl Brain {
    pub fn locate(configured: Option<PathBuf>) -> Option<Brain> {
        let places = [
            (
                std::env::var_os("GIT_MEMORY_BRAIN").map(PathBuf::from),
                "environment",
            ),
            (configured, "config"),
            (
                dirs::data_dir().map(|data| data.join("git-memory").join("brain")),
                "default",
            ),
        ];
        let (path, reason) = places.into_iter().find_map(|(path, reason)| {
            Some((path.filter(|path| *path != PathBuf::new())?, reason))
        })?;
        let path = path
            .strip_prefix("~")
            .ok()
            .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
            .unwrap_or(path);
        Some(Brain {
            path: crate::git::real_path(&path),
            reason,
        })
    }

    pub fn store(&self) -> Store {
        Store::brain(self.path.clone(), slashed(&self.path))
    }
}
