//! What a command learns from its surroundings. `ui` fills this in from the environment and passes
//! it down, so that no other layer depends on the process that it runs in.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use chrono::{DateTime, Utc};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub now: DateTime<Utc>,
    pub home: Option<PathBuf>,
    /// Our own folder among the user's data, where the brain and the model are kept by default.
    pub data_folder: Option<PathBuf>,
    /// Our own folder among the user's caches, for a repository whose git folder is read-only.
    pub cache_folder: Option<PathBuf>,
    /// The brain that the environment names.
    pub brain: Option<PathBuf>,
    /// The brain that the environment names for BMAD+.
    pub bmad_brain: Option<PathBuf>,
    /// Claude Code's own folder, and its name for the project, if the environment names them.
    pub claude_folder: Option<PathBuf>,
    pub claude_project: Option<OsString>,
    /// Codex's own folder, and the home that Gemini CLI uses, if the environment names them.
    pub codex_folder: Option<PathBuf>,
    pub gemini_home: Option<PathBuf>,
    /// The model's folder that the environment names.
    pub model: Option<PathBuf>,
    /// The address that the model is downloaded from.
    pub model_hub: String,
    pub proxy: Option<Variable>,
    /// Where hooks look for programs.
    pub path: Vec<PathBuf>,
    /// Those that are set of the variables with which hook managers turn hooks off.
    pub hook_switches: BTreeMap<&'static str, String>,
}

/// A variable of the environment, with its name for messages.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: &'static str,
    pub value: OsString,
}

impl Settings {
    /// Where Claude Code keeps its settings, notes and transcripts.
    pub fn claude_home(&self) -> Option<PathBuf> {
        let in_home = || Some(self.home.as_ref()?.join(".claude"));
        self.claude_folder.clone().or_else(in_home)
    }
}
