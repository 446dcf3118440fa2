//! `init`: creates the store, and says which further steps are worth taking and on whose word.
//! Each step is a command of its own, which the front end runs once it is approved.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::agents::Setup;
use super::hosts::Host;
use super::pointers::pointers;
use super::survey::{PlanKind, PlanPlace, Survey, is_read_in_place};
use crate::base::error::Code;
use crate::base::remedy::Command;
use crate::base::text::is_unprintable;
use crate::git::Repo;
use crate::model::secret;
use crate::project::hooks::Hooks;
use crate::project::{Project, View};
use crate::store::{FOLDER, Scope};

#[derive(Serialize)]
pub struct Initialized {
    /// Of the project as it was before.
    pub survey: Survey,
    pub path: &'static str,
    pub created: bool,
    /// The entry for the purpose that was given.
    pub purpose: Option<View>,
    /// The same for the first milestone.
    pub milestone: Option<View>,
    /// What was written as the config's `plan`.
    pub plan: Option<String>,
    /// The folder that the man pages were written to, if they were missing or out of date.
    pub man_pages: Option<PathBuf>,
    /// In a dry run, the folders that would be tried for them.
    #[serde(skip)]
    pub folders_for_man_pages: Vec<PathBuf>,
    #[serde(skip)]
    pub is_dry_run: bool,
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
    /// All that `import` finds.
    Import {
        formats: Vec<&'static str>,
    },
    /// One format, where `import` would also copy what is read in place.
    ImportOnly {
        format: &'static str,
    },
    RecordPlan {
        path: String,
    },
    /// One that is not the first.
    AddMilestone {
        title: String,
    },
    LinkBrain {
        folder: PathBuf,
    },
    InstallHooks {
        in_shared_folder: bool,
    },
    SetUpAgents {
        pointing: Vec<String>,
    },
    /// In a project that shows no sign of using agents.
    SetUpFirstAgent,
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

impl Initialized {
    /// With nothing done yet.
    pub fn after(survey: Survey) -> Initialized {
        Initialized {
            survey,
            path: FOLDER,
            created: false,
            purpose: None,
            milestone: None,
            plan: None,
            man_pages: None,
            folders_for_man_pages: Vec::new(),
            is_dry_run: false,
            suggestions: Vec::new(),
        }
    }
}

/// Also adds what the store of an earlier version lacks. Returns whether it was missing.
pub fn create_store(project: &Project) -> Result<bool> {
    project.write(Scope::Project, |transaction| transaction.create_store())
}

/// A file, a folder or a web address that the user typed, as the config names it.
pub fn place_of_plan(project: &Project, typed: &str) -> Result<String> {
    if secret::redact(typed) != typed {
        let message = "the place of the plan holds a credential";
        return Err(Code::Secret.because(message, "leave that out, since the config is committed"));
    }
    if typed.contains(is_unprintable) || typed.contains(['\n', '\r', '\t']) {
        let message = "the place of the plan holds a line end or another control character";
        return Err(Code::Invalid.because(message, "name one file, folder or web address"));
    }
    if typed.starts_with("https://") || typed.starts_with("http://") {
        return Ok(typed.to_owned());
    }
    let path = project.path_from_root(typed)?;
    if path.is_empty() || !project.tracker().exists(&path) {
        let message = format!("there is no plan at `{typed}`");
        return Err(Code::NotFound.because(message, "name a file, a folder or a web address"));
    }
    Ok(path)
}

pub fn record_plan(project: &Project, place: &str) -> Result<()> {
    project.write(Scope::Project, |transaction| transaction.set_plan(place))
}

/// The roadmap, if the brief has no other plan to show.
pub fn unrecorded_roadmap(places: &[PlanPlace]) -> Option<&str> {
    let is_known = |it: &PlanPlace| matches!(it.kind, PlanKind::Store | PlanKind::Config);
    let roadmap = places.iter().find(|it| it.kind == PlanKind::Roadmap)?;
    (!places.iter().any(is_known)).then_some(&roadmap.path)
}

/// What to offer for the formats that `import` finds.
pub fn imports(found: &[&'static str]) -> Vec<Step> {
    let mut formats = found.to_vec();
    formats.retain(|format| !is_read_in_place(format));
    if formats.len() == found.len() && !formats.is_empty() {
        return vec![Step::Import { formats }];
    }
    let step = |format| Step::ImportOnly { format };
    formats.into_iter().map(step).collect()
}

pub fn missing_hooks(hooks: &Hooks<'_>) -> Option<Step> {
    let is_any_missing = hooks.status().hooks.iter().any(|hook| hook.via.is_none());
    is_any_missing.then(|| Step::InstallHooks {
        in_shared_folder: hooks.shared_folder().is_some(),
    })
}

pub fn uses_agents(repo: &Repo) -> bool {
    repo.root().join("AGENTS.md").exists()
        || Host::ALL.iter().any(|host| host.is_used(repo))
        || !pointers(repo, &[]).is_empty()
}

/// What `setup` would change.
pub fn missing_agent_setup(repo: &Repo) -> Result<Option<Setup>> {
    let setup = Setup::plan(repo, &[])?;
    Ok((!setup.edits.is_empty()).then_some(setup))
}

impl Step {
    pub fn approval(&self) -> Approval {
        match self {
            // Private notes may become committed ones, and a clone can carry a brain.
            Step::Import { .. } | Step::ImportOnly { .. } | Step::LinkBrain { .. } => {
                Approval::Personal
            }
            // A script that says yes to the rest must not start to use the network.
            Step::InstallModel => Approval::Personal,
            Step::InstallHooks {
                in_shared_folder: true,
            }
            | Step::SetUpFirstAgent
            | Step::AddMilestone { .. } => Approval::OwnCommand,
            Step::InstallHooks { .. } | Step::SetUpAgents { .. } | Step::RecordPlan { .. } => {
                Approval::Blanket
            }
        }
    }

    pub fn suggestion(&self) -> Suggestion {
        let (command, reason) = match self {
            Step::Import { formats } => (
                Command::memory("import"),
                format!("import what was found ({})", formats.join(", ")),
            ),
            Step::ImportOnly { format } => (
                Command::memory("import --from").value(format),
                format!("import what was found ({format})"),
            ),
            Step::RecordPlan { path } => (
                Command::memory("init --plan").value(path),
                format!("have the brief point to {path} as the plan"),
            ),
            Step::AddMilestone { title } => (
                Command::memory("milestone add").value(title),
                "add the milestone, which was left out because the project has a plan already"
                    .to_owned(),
            ),
            Step::LinkBrain { folder } => (
                Command::memory("brain link"),
                format!("recall from the brain at {}", folder.display()),
            ),
            Step::InstallHooks { .. } => (
                Command::memory("hooks install"),
                "have git check your entries and remind you of handoffs".to_owned(),
            ),
            Step::SetUpAgents { pointing } => {
                let mut reason = "let coding agents read and write the memory".to_owned();
                if !pointing.is_empty() {
                    reason += &format!(", and point {} at AGENTS.md", pointing.join(", "));
                }
                (Command::memory("setup"), reason)
            }
            Step::SetUpFirstAgent => (
                Command::memory("setup"),
                "let a coding agent read and write the memory, if you use one".to_owned(),
            ),
            Step::InstallModel => (
                Command::memory("model install"),
                "search by meaning as well as by words (a 23 MB model that runs offline)"
                    .to_owned(),
            ),
        };
        Suggestion {
            command: command.to_string(),
            reason,
        }
    }
}
