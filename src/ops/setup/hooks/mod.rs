//! `hooks install` and `uninstall`. What is there now, `project::hooks` tells.
//!
//! Where the project commits its hooks or a manager's config, our lines go into those files, and
//! reach the whole team. A hook that git still would not bring to us gets the shim.

mod lefthook;
mod pre_commit;
mod scripts;
mod shim;

use anyhow::Result;
use serde::Serialize;

use super::edit::Edit;
use crate::base::error::Code;
use crate::base::files::make_executable;
use crate::base::remedy::{Command, remedy};
use crate::model::stays_inside;
use crate::project::hooks::lefthook::Config as LefthookConfig;
use crate::project::hooks::pre_commit::find_config as find_pre_commit_config;
use crate::project::hooks::{
    self as present, Finding, Hooks, NAMES, PROMPT_SETTING, Status, script,
};

/// How the hooks stand after a command.
#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub status: Status,
    /// The files that this command changed.
    pub changed: Vec<String>,
    /// Those of them that git tracks, and that now have a change to commit.
    #[serde(skip)]
    pub tracked: Vec<TrackedFile>,
    /// They have just been taken out, so it is no fault that they do not run.
    #[serde(skip)]
    pub uninstalled: bool,
}

/// A file of the project's own, through which a change reaches the whole team.
pub struct TrackedFile {
    pub path: String,
    /// It had uncommitted changes before ours.
    pub had_changes: bool,
}

#[derive(Default)]
pub struct Options {
    /// Let post-commit ask for the handoff. Without this the setting stays as it is.
    pub prompt: bool,
}

pub fn status(hooks: &Hooks<'_>) -> Report {
    Report {
        status: hooks.status(),
        changed: Vec::new(),
        tracked: Vec::new(),
        uninstalled: false,
    }
}

impl Report {
    pub fn needs_installing(&self) -> bool {
        self.status.hooks.iter().any(|hook| !hook.runs) || !self.status.warnings.is_empty()
    }

    pub fn is_any_installed(&self) -> bool {
        self.status.hooks.iter().any(|hook| hook.via.is_some())
    }
}

pub fn install(hooks: &Hooks<'_>, options: &Options) -> Result<Report> {
    refuse_other_worktree(hooks)?;
    let (mut changed, tracked) = apply(hooks, edits_to_install(hooks)?)?;
    for hook in NAMES {
        if let Some(created) = hooks.script_that_is_only_ours(hook)? {
            make_executable(&created)?;
        }
        // A manager wires up only the hooks that it knew of when it was last run. In husky's
        // folder a shim would not last.
        let needs_shim = hooks.via(hook)?.is_none() && !hooks.is_generated_by_husky();
        let place = hooks.place_for_shim(hook)?;
        if needs_shim || present::shim::is_outdated(&script::read(&place)?, hook) {
            log::debug!("{hook} gets the shim, at {}", place.display());
            shim::install(&place, hook)?;
            changed.push(hooks.shown(&place));
        }
    }
    let mut status = hooks.status();
    if options.prompt {
        hooks.repo.set_config(PROMPT_SETTING, Some("true"))?;
        status.prompt = true;
    }
    Ok(Report {
        status,
        changed,
        tracked,
        uninstalled: false,
    })
}

pub fn uninstall(hooks: &Hooks<'_>) -> Result<Report> {
    let uploaded_for_lfs = hooks.repo.uses_lfs() && hooks.pre_push_runs_lfs()?;
    let edits = edits_to_uninstall(hooks)?;
    let mut shims = shim::uninstall(&hooks.folder)?;
    // A manager may have pointed git elsewhere since the shims were written.
    shims.extend(shim::uninstall(&hooks.default_folder())?);
    let (mut changed, tracked) = apply(hooks, edits)?;
    changed.extend(shims.iter().map(|file| hooks.shown(file)));
    hooks.repo.set_config(PROMPT_SETTING, None)?;

    let mut status = hooks.status();
    status.prompt = false;
    if uploaded_for_lfs && !hooks.pre_push_runs_lfs()? {
        status.warnings.extend(hand_over_to_lfs(hooks)?);
    }
    Ok(Report {
        status,
        changed,
        tracked,
        uninstalled: true,
    })
}

/// An absolute `core.hooksPath` may name a folder that another worktree tracks. Its scripts are
/// edited there.
fn refuse_other_worktree(hooks: &Hooks<'_>) -> Result<()> {
    let Some(folder) = hooks.shared_folder() else {
        return Ok(());
    };
    let worktrees = hooks.repo.other_worktrees()?;
    let Some(root) = worktrees.iter().find(|root| folder.starts_with(root)) else {
        return Ok(());
    };
    let install_there = Command::git("-C")
        .value(root.display())
        .words("memory hooks install");
    Err(Code::Conflict.because(
        format!(
            "git runs hooks from {}, which belongs to another worktree",
            folder.display()
        ),
        remedy!["run ", install_there],
    ))
}

/// The changes to the project's own files. All are worked out before any is made.
fn edits_to_install(hooks: &Hooks<'_>) -> Result<Vec<Edit>> {
    let repo = hooks.repo;
    let runner = match hooks.husky_folder() {
        Some(folder) if folder != hooks.folder => scripts::Runner::Husky,
        _ => scripts::Runner::Git,
    };
    let mut edits = Vec::new();
    for hook in NAMES {
        if let Some(file) = hooks.committed_script(hook)? {
            edits.extend(Edit::adding(repo, &file, |text| {
                scripts::add(text, hook, runner)
            })?);
        }
    }
    if let Some(config) = LefthookConfig::find(repo.root()) {
        let add = |text: &str| lefthook::add(&config, text, &safe_for_lefthook(hooks, text)?);
        edits.extend(Edit::adding(repo, &config.file, add)?);
    }
    if let Some(config) = find_pre_commit_config(repo.root()) {
        edits.extend(Edit::adding(repo, &config, pre_commit::add)?);
    }
    Ok(edits)
}

fn edits_to_uninstall(hooks: &Hooks<'_>) -> Result<Vec<Edit>> {
    let repo = hooks.repo;
    let mut edits = Vec::new();
    for hook in NAMES {
        if let Some(file) = hooks.committed_script(hook)? {
            edits.extend(Edit::removing(repo, &file, |text| {
                scripts::remove(text, hook)
            })?);
        }
    }
    if let Some(config) = find_pre_commit_config(repo.root()) {
        edits.extend(Edit::removing(repo, &config, pre_commit::remove)?);
    }
    if let Some(config) = LefthookConfig::find(repo.root()) {
        let remove = |text: &str| lefthook::remove(&config, text);
        edits.extend(Edit::removing(repo, &config.file, remove)?);
    }
    Ok(edits)
}

/// Returns the files that it changed, and the tracked ones among them.
fn apply(hooks: &Hooks<'_>, edits: Vec<Edit>) -> Result<(Vec<String>, Vec<TrackedFile>)> {
    let repo = hooks.repo;
    let is_dirty = |path: &str| repo.dirty(path).map(|paths| !paths.is_empty());
    let (mut changed, mut tracked) = (Vec::new(), Vec::new());
    for edit in edits {
        let path = edit.path.clone();
        let is_tracked = stays_inside(&path) && repo.tracked(&path)?.is_some();
        let had_changes = is_tracked && is_dirty(&path)?;
        edit.apply(repo)?;
        // Taking out lines that were never committed leaves nothing to commit.
        if is_tracked && is_dirty(&path)? {
            tracked.push(TrackedFile { path, had_changes });
        }
        changed.push(edit.path);
    }
    Ok((changed, tracked))
}

/// Lefthook takes the place of each hook in its config, and does not run what was there. So a hook
/// of the user's own keeps us from being the first to name it in the config.
fn safe_for_lefthook(hooks: &Hooks<'_>, config: &str) -> Result<Vec<&'static str>> {
    let mut safe = Vec::new();
    for hook in NAMES {
        if config.contains(hook) || !has_users_own(hooks, hook)? {
            safe.push(hook);
        }
    }
    Ok(safe)
}

/// Whether git runs a hook of this name that is neither ours nor lefthook's.
fn has_users_own(hooks: &Hooks<'_>, hook: &str) -> Result<bool> {
    let mut file = hooks.folder.join(hook);
    if present::shim::is_at(&file)? {
        file = hooks.earlier_hook(hook);
    }
    Ok(file.exists() && !present::lefthook::wrote(&script::read(&file)?))
}

/// Lets Git LFS install its own hook. If it cannot, returns the warning.
fn hand_over_to_lfs(hooks: &Hooks<'_>) -> Result<Option<Finding>> {
    let Err(error) = hooks.repo.install_lfs_hooks() else {
        return Ok(None);
    };
    log::warn!("Git LFS has not installed its hooks: {error:#}");
    let place = match hooks.committed_script("pre-push")? {
        Some(file) => file,
        None => hooks.place_for_shim("pre-push")?,
    };
    Ok(Some(Finding::new(
        "our hook uploaded Git LFS's objects, and now nothing does",
        remedy![
            "before you push, add ",
            Command::git("lfs pre-push \"$@\""),
            format!(" to {}", hooks.shown(&place))
        ],
    )))
}
