//! `hooks install` and `uninstall`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::block::HASH;
use super::edit::Edit;
use super::hook_status::{Finding, Report};
use super::scripts::{self, runs_lfs};
use super::shim::{self, is_shim, text_of};
use super::{lefthook, pre_commit};
use crate::base::error::Code;
use crate::base::files::make_executable;
use crate::base::settings::Settings;
use crate::git::{Repo, real_path};
use crate::model::encoding::unix_lines;
use crate::project::{Project, slashed};

pub const NAMES: [&str; 3] = ["pre-commit", "post-commit", "pre-push"];
pub const PROMPT_SETTING: &str = "memory.prompt";

/// Where git runs hooks from, and who looks after that folder.
pub struct Hooks<'a> {
    pub(super) repo: &'a Repo,
    pub(super) settings: &'a Settings,
    pub(super) folder: PathBuf,
}

impl<'a> Hooks<'a> {
    pub fn of(project: &'a Project) -> Result<Hooks<'a>> {
        Ok(Hooks {
            repo: &project.repo,
            settings: &project.settings,
            folder: real_path(&project.repo.hooks_dir()?),
        })
    }

    /// The folder, if other repositories may run their hooks from it too.
    pub fn shared_folder(&self) -> Option<&Path> {
        Some(self.folder.as_path()).filter(|folder| {
            !folder.starts_with(self.repo.common_dir()) && !folder.starts_with(self.repo.root())
        })
    }

    pub fn install(&self, prompt: bool) -> Result<Report> {
        let repo = self.repo;
        self.refuse_other_worktree()?;
        let edits = self.edits_to_install()?;
        for edit in &edits {
            edit.apply(repo)?;
        }
        let mut changed: Vec<String> = edits.into_iter().map(|edit| edit.path).collect();
        for hook in NAMES {
            if let Some(script) = self
                .script(hook)
                .filter(|script| scripts::is_only_ours(&text_of(script)))
            {
                make_executable(&script)?;
            }
            // A manager wires up only the hooks that it knew of when it was last run.
            let place = self.place_for_shim(hook);
            if self.via(hook).is_none() && !self.is_generated() || shim::is_outdated(&place, hook) {
                shim::install(&place, hook)?;
                changed.push(self.shown(&place));
            }
        }
        if prompt {
            repo.set_config(PROMPT_SETTING, Some("true"))?;
        }
        Ok(Report {
            changed,
            prompt: prompt || repo.config_flag(PROMPT_SETTING),
            ..self.status()
        })
    }

    /// An absolute `core.hooksPath` may name a folder that another worktree tracks. Its scripts are edited there.
    fn refuse_other_worktree(&self) -> Result<()> {
        let Some(folder) = self.shared_folder() else {
            return Ok(());
        };
        match self
            .repo
            .other_worktrees()?
            .into_iter()
            .find(|root| folder.starts_with(root))
        {
            Some(root) => Err(Code::Conflict.because(
                format!(
                    "git runs hooks from {}, which belongs to another worktree",
                    folder.display()
                ),
                format!(
                    "run `git -C {} memory hooks install`",
                    shell_words::quote(&root.to_string_lossy())
                ),
            )),
            None => Ok(()),
        }
    }

    /// The changes to the project's own files. All are worked out before any is made.
    fn edits_to_install(&self) -> Result<Vec<Edit>> {
        let repo = self.repo;
        let mut edits = Vec::new();
        let is_husky = self.husky().is_some_and(|folder| folder != self.folder);
        for hook in NAMES {
            if let Some(script) = self.script(hook) {
                edits.extend(Edit::adding(repo, &script, |text| {
                    scripts::add(text, hook, is_husky)
                })?);
            }
        }
        if let Some(config) = lefthook::Config::find(repo.root()) {
            // Lefthook takes the place of each hook in its config, and does not run what was there.
            let is_safe =
                |text: &str, hook: &str| text.contains(hook) || !self.has_users_hook(hook);
            edits.extend(Edit::adding(repo, &config.file, |text| {
                config.add(
                    text,
                    &Vec::from_iter(NAMES.into_iter().filter(|hook| is_safe(text, hook))),
                )
            })?);
        }
        if let Some(config) = self.pre_commit_config() {
            edits.extend(Edit::adding(repo, &config, pre_commit::add)?);
        }
        Ok(edits)
    }

    pub fn uninstall(&self) -> Result<Report> {
        let (repo, mut edits) = (self.repo, Vec::new());
        let uploaded_for_lfs = repo.uses_lfs() && self.pre_push_runs_lfs();
        for hook in NAMES {
            if let Some(script) = self.script(hook) {
                edits.extend(Edit::removing(repo, &script, |text| {
                    scripts::remove(text, hook)
                })?);
            }
        }
        if let Some(config) = self.pre_commit_config() {
            edits.extend(Edit::removing(repo, &config, pre_commit::remove)?);
        }
        if let Some(config) = lefthook::Config::find(repo.root()) {
            edits.extend(Edit::removing(repo, &config.file, |text| {
                config.remove(text)
            })?);
        }
        // A manager may have pointed git elsewhere since the shims were written.
        let mut shims = shim::uninstall(&self.folder)?;
        shims.extend(shim::uninstall(&repo.common_dir().join("hooks"))?);
        for edit in &edits {
            edit.apply(repo)?;
        }
        repo.set_config(PROMPT_SETTING, None)?;
        let changed = edits
            .into_iter()
            .map(|edit| edit.path)
            .chain(shims.iter().map(|file| self.shown(file)))
            .collect();
        let mut report = Report {
            changed,
            prompt: false,
            uninstalled: true,
            ..self.status()
        };
        if uploaded_for_lfs && !self.pre_push_runs_lfs() && repo.install_lfs_hooks().is_err() {
            let place = self
                .script("pre-push")
                .unwrap_or_else(|| self.place_for_shim("pre-push"));
            report.warnings.push(Finding::new(
                "our hook uploaded Git LFS's objects, and now nothing does",
                format!(
                    "before you push, add `git lfs pre-push \"$@\"` to {}",
                    self.shown(&place)
                ),
            ));
        }
        Ok(report)
    }

    /// Whether a push gets to Git LFS, as far as the text of the hooks shows.
    fn pre_push_runs_lfs(&self) -> bool {
        let hook = "pre-push";
        let shim = self.place_for_shim(hook);
        let earlier = is_shim(&shim).then(|| shim::earlier_folder(&self.folder).join(hook));
        let script = self.script(hook).filter(|_| self.is_generated());
        [Some(shim), earlier, script]
            .into_iter()
            .flatten()
            .any(|file| runs_lfs(&text_of(&file), hook))
    }

    /// Whether a pre-push file of version 0.1 stands where Git LFS's should, and does not do its work.
    pub fn keeps_lfs_out(&self) -> bool {
        let hook = "pre-push";
        let is_ours = is_shim(&self.place_for_shim(hook))
            || self
                .script(hook)
                .is_some_and(|script| scripts::is_only_ours(&text_of(&script)));
        is_ours && !self.pre_push_runs_lfs()
    }

    /// Moving the pre-commit framework's own script aside would make it call itself once it is installed again.
    pub(super) fn place_for_shim(&self, hook: &str) -> PathBuf {
        let file = self.folder.join(hook);
        if pre_commit::is_framework(&text_of(&file)) {
            shim::legacy_name(&file)
        } else {
            file
        }
    }

    /// Whether git runs a hook of this name that is neither ours nor lefthook's.
    fn has_users_hook(&self, hook: &str) -> bool {
        let file = self.folder.join(hook);
        let file = if is_shim(&file) {
            shim::earlier_folder(&self.folder).join(hook)
        } else {
            file
        };
        file.exists() && !lefthook::is_lefthooks(&text_of(&file))
    }

    /// Husky rewrites the folder that git runs hooks from whenever it is installed.
    pub(super) fn is_generated(&self) -> bool {
        self.folder.ends_with("_") && self.folder.starts_with(self.repo.root())
    }

    fn husky(&self) -> Option<PathBuf> {
        let generated = self
            .folder
            .parent()
            .filter(|_| self.is_generated())
            .map(Path::to_owned);
        generated.or_else(|| Some(self.repo.root().join(".husky")).filter(|folder| folder.is_dir()))
    }

    /// The shell script in the work tree that gets our block, if the project keeps its hooks there.
    pub(super) fn script(&self, hook: &str) -> Option<PathBuf> {
        let is_tracked =
            self.shared_folder().is_none() && !self.folder.starts_with(self.repo.common_dir());
        let file = self
            .husky()
            .or_else(|| is_tracked.then(|| self.folder.clone()))?
            .join(hook);
        Some(file).filter(|file| {
            !file.is_symlink()
                && !is_shim(file)
                && (self.is_generated() || scripts::is_shell_script(&text_of(file)))
        })
    }

    pub(super) fn pre_commit_config(&self) -> Option<PathBuf> {
        Some(self.repo.root().join(pre_commit::CONFIG)).filter(|file| file.is_file())
    }

    pub(super) fn shown(&self, file: &Path) -> String {
        slashed(file.strip_prefix(self.repo.root()).unwrap_or(file))
    }
}

/// The pre-commit framework refuses a commit that leaves out a change to its config. If that change is only our
/// block, this names the config, so that it can go with the commit.
pub fn config_that_blocks_commits(repo: &Repo) -> Result<Option<&'static str>> {
    let text = text_of(&repo.root().join(pre_commit::CONFIG));
    let Some(head) = repo.head().filter(|_| !text.is_empty()) else {
        return Ok(None);
    };
    let Some(committed) = repo
        .find(head, pre_commit::CONFIG)?
        .and_then(|file| repo.blob(file.id))
    else {
        return Ok(None);
    };
    let (now, then) = (
        unix_lines(&text),
        unix_lines(&String::from_utf8_lossy(&committed)),
    );
    let users_part = |text: &str| {
        HASH.remove(text)
            .ok()
            .map(|rest| rest.trim_end().to_owned())
    };
    let only_ours_changed =
        now != then && users_part(&now).is_some_and(|rest| Some(rest) == users_part(&then));
    let is_blocking = only_ours_changed
        && pre_commit::is_framework(&text_of(&repo.hooks_dir()?.join("pre-commit")));
    Ok(is_blocking.then_some(pre_commit::CONFIG))
}
