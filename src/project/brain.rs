//! Which brain is in use. A clone can carry a folder or a link file, so only the user's own settings name it.

use std::path::PathBuf;

use serde::Serialize;

use super::slashed;
use crate::base::settings::Settings;
use crate::model::yaml::{self, Node};
use crate::model::{Problem, encoding};
use crate::store::Store;

pub const IDENTITY: &str = "identity.yaml";
pub const BRAIN_SETTING: &str = "memory.brain";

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
    /// `configured` is what git's config names. With no home folder and no setting, there is no brain.
    pub fn locate(settings: &Settings, configured: Option<PathBuf>) -> Option<Brain> {
        let configured = configured.filter(|path| !path.as_os_str().is_empty());
        let (mut path, reason) = if let Some(path) = &settings.brain {
            (path.clone(), Reason::Environment)
        } else if let Some(path) = configured {
            (path, Reason::Config)
        } else {
            (
                settings.data_folder.as_ref()?.join("brain"),
                Reason::Default,
            )
        };
        if let (Ok(rest), Some(home)) = (path.strip_prefix("~"), &settings.home) {
            path = home.join(rest);
        }
        Some(Brain {
            path: crate::git::real_path(&path),
            reason,
        })
    }

    pub fn store(&self) -> Store {
        Store::brain(self.path.clone(), slashed(&self.path))
    }
}

/// What the user filled in, as `key: value` lines.
pub fn identity(store: &Store) -> Result<Vec<String>, Problem> {
    fn flat(node: &Node) -> String {
        let fields = node
            .fields()
            .iter()
            .filter(|field| !flat(&field.node).is_empty())
            .map(|field| format!("{} {}", field.key, flat(&field.node)));
        fields
            .chain(
                node.items()
                    .iter()
                    .filter_map(Node::text)
                    .map(str::to_owned),
            )
            .collect::<Vec<_>>()
            .join("; ")
    }
    let parsed = encoding::plain_text(&store.read(IDENTITY)?.unwrap_or_default())
        .and_then(|text| yaml::parse_foreign(&text));
    let fields = parsed.map_err(|problem| problem.at(store.path(IDENTITY)))?;
    let filled = fields
        .fields()
        .iter()
        .map(|field| (&field.key, flat(&field.node)))
        .filter(|(_, value)| !value.is_empty());
    Ok(filled
        .map(|(key, value)| format!("{key}: {value}"))
        .collect())
}
