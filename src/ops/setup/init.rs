//! `init`: creates the store, and says which further steps are worth taking and on whose word.
//! Each step is a command of its own, which the front end runs once it is approved.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::agents::Setup;
use super::hosts::Host;
use crate::base::remedy::Command;
use crate::git::Repo;
use crate::project::Project;
use crate::project::hooks::Hooks;
use crate::store::{FOLDER, Scope};

#[derive(Serialize)]
pub struct Initialized {
    pub path: &'static str,
    pub created: bool,
    /// The commands that would do what was offered and not done.
    pub suggestions: Vec<Suggestion>,
}

#[derive(Serialize)]
pub struct Suggestion {
    pub command: String,
    /// Follows the word "to".
    pub reason: String,
}

pub enum Step {
    Import { formats: Vec<&'static str> },
    LinkBrain { folder: PathBuf },
    InstallHooks { in_shared_folder: bool },
    SetUpAgents,
    InstallModel,
}

/// Whose word it takes for `init` to take a step.
pub enum Approval {
    /// `--yes` will do.
    Blanket,
    /// The user must be asked about this very step.
    Personal,
    /// It is only suggested, since its own command has more to ask.
    OwnCommand,
}

/// Also adds what the store of an earlier version lacks.
pub fn create_store(project: &Project) -> Result<Initialized> {
    Ok(Initialized {
        path: FOLDER,
        created: project.write(Scope::Project, |transaction| transaction.create_store())?,
        suggestions: Vec::new(),
    })
}

pub fn missing_hooks(hooks: &Hooks<'_>) -> Option<Step> {
    let is_any_missing = hooks.status().hooks.iter().any(|hook| hook.via.is_none());
    is_any_missing.then(|| Step::InstallHooks {
        in_shared_folder: hooks.shared_folder().is_some(),
    })
}

/// What `setup` would change, in a project that shows signs of using agents.
pub fn missing_agent_setup(repo: &Repo) -> Result<Option<Setup>> {
    let uses_agents =
        repo.root().join("AGENTS.md").exists() || Host::ALL.iter().any(|host| host.is_used(repo));
    if !uses_agents {
        return Ok(None);
    }
    let setup = Setup::plan(repo, &[])?;
    Ok((!setup.edits.is_empty()).then_some(setup))
}

impl Step {
    pub fn approval(&self) -> Approval {
        match self {
            // Private notes may become committed ones, and a clone can carry a brain.
            Step::Import { .. } | Step::LinkBrain { .. } => Approval::Personal,
            // A script that says yes to the rest must not start to use the network.
            Step::InstallModel => Approval::Personal,
            Step::InstallHooks {
                in_shared_folder: true,
            } => Approval::OwnCommand,
            Step::InstallHooks { .. } | Step::SetUpAgents => Approval::Blanket,
        }
    }

    pub fn suggestion(&self) -> Suggestion {
        let (command, reason) = match self {
            Step::Import { formats } => (
                "import",
                format!("bring in what was found ({})", formats.join(", ")),
            ),
            Step::LinkBrain { folder } => (
                "brain link",
                format!("recall from the brain at {}", folder.display()),
            ),
            Step::InstallHooks { .. } => (
                "hooks install",
                "check entries and get handoff reminders".to_owned(),
            ),
            Step::SetUpAgents => ("setup", "give coding agents the memory".to_owned()),
            Step::InstallModel => (
                "model install",
                "find entries that use other words than the question, and notice paraphrases \
                 (a download of 23 MB, which then runs offline)"
                    .to_owned(),
            ),
        };
        Suggestion {
            command: Command::memory(command).to_string(),
            reason,
        }
    }
}
