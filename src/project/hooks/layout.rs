//! Where git runs hooks from, who looks after that folder, and where our part of a hook belongs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::script::{self, calls_us, runs_lfs};
use super::{lefthook, pre_commit, shim};
use crate::base::files::is_executable;
use crate::base::settings::Settings;
use crate::git::{Repo, real_path};
use crate::project::{Project, slashed};

const PRE_PUSH: &str = "pre-push";

pub struct Hooks<'a> {
    pub repo: &'a Repo,
    pub(super) settings: &'a Settings,
    /// Where git runs them from, with links resolved.
    pub folder: PathBuf,
}

/// How git's call of a hook reaches us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    /// Our own script stands in the hook's place.
    Shim,
    /// The hook is someone's script, with our line in it.
    Script,
    Husky,
    Lefthook,
    PreCommit,
}

impl Via {
    pub fn name(self) -> &'static str {
        match self {
            Via::Shim => "shim",
            Via::Script => "script",
            Via::Husky => "husky",
            Via::Lefthook => "lefthook",
            Via::PreCommit => "pre-commit",
        }
    }
}

impl Serialize for Via {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'a> Hooks<'a> {
    pub fn of(project: &'a Project) -> Result<Hooks<'a>> {
        Ok(Hooks {
            repo: &project.repo,
            settings: &project.settings,
            folder: real_path(&project.repo.hooks_dir()?),
        })
    }

    /// Where git would run hooks from without `core.hooksPath`.
    pub fn default_folder(&self) -> PathBuf {
        self.repo.common_dir().join("hooks")
    }

    /// The folder, if other repositories may run their hooks from it too.
    pub fn shared_folder(&self) -> Option<&Path> {
        let is_own = self.folder.starts_with(self.repo.common_dir())
            || self.folder.starts_with(self.repo.root());
        (!is_own).then_some(&self.folder)
    }

    /// Whether the folder is `.husky/_`, which husky rewrites whenever it is installed. Each file
    /// there runs the script of its name one folder up.
    pub fn is_generated_by_husky(&self) -> bool {
        self.folder.ends_with("_") && self.folder.starts_with(self.repo.root())
    }

    /// The folder with husky's scripts, even if husky is not set up in this clone.
    pub fn husky_folder(&self) -> Option<PathBuf> {
        if self.is_generated_by_husky() {
            return self.folder.parent().map(Path::to_owned);
        }
        let usual = self.repo.root().join(".husky");
        usual.is_dir().then_some(usual)
    }

    /// The shell script that gets our block, if the project keeps its hooks in the work tree. It
    /// need not exist yet.
    pub fn committed_script(&self, hook: &str) -> Result<Option<PathBuf>> {
        let is_in_work_tree = self.folder.starts_with(self.repo.root())
            && !self.folder.starts_with(self.repo.common_dir());
        let file = match self.husky_folder() {
            Some(folder) => folder.join(hook),
            None if is_in_work_tree => self.folder.join(hook),
            None => return Ok(None),
        };
        // Other hooks may be links to the same script.
        if file.is_symlink() {
            return Ok(None);
        }
        let text = script::read(&file)?;
        // Husky gives every script to the shell, whatever its first line says.
        let is_for_shell = self.is_generated_by_husky() || script::is_for_shell(&text);
        Ok((is_for_shell && !shim::is_shim(&text)).then_some(file))
    }

    /// Moving the pre-commit framework's own script aside would make it call itself once it is
    /// installed again, so there the shim becomes its legacy hook.
    pub fn place_for_shim(&self, hook: &str) -> Result<PathBuf> {
        let file = self.folder.join(hook);
        if pre_commit::wrote(&script::read(&file)?) {
            Ok(pre_commit::legacy_name(&file))
        } else {
            Ok(file)
        }
    }

    /// Where the shim looks for the hook that was there before it.
    pub fn earlier_hook(&self, hook: &str) -> PathBuf {
        shim::earlier_folder(&self.folder).join(hook)
    }

    /// `None` if git's call of the hook would not reach us.
    pub fn via(&self, hook: &str) -> Result<Option<Via>> {
        let file = self.folder.join(hook);
        if !is_executable(&file) {
            return Ok(None);
        }
        let text = script::read(&file)?;
        let via = if shim::is_shim(&text) {
            Some(Via::Shim)
        } else if self.is_generated_by_husky() {
            let husky_script = script::read(&self.folder.with_file_name(hook))?;
            (script::is_huskys(&text) && calls_us(&husky_script, hook)).then_some(Via::Husky)
        } else if calls_us(&text, hook) {
            Some(Via::Script)
        } else if lefthook::wrote(&text) {
            self.lefthook_calls_us(hook)?.then_some(Via::Lefthook)
        } else if pre_commit::wrote(&text) {
            self.pre_commit_calls_us(hook)?.then_some(Via::PreCommit)
        } else {
            None
        };
        Ok(via)
    }

    fn lefthook_calls_us(&self, hook: &str) -> Result<bool> {
        match lefthook::Config::find(self.repo.root()) {
            Some(config) => Ok(calls_us(&script::read(&config.file)?, hook)),
            None => Ok(false),
        }
    }

    fn pre_commit_calls_us(&self, hook: &str) -> Result<bool> {
        let config = script::read(&self.repo.root().join(pre_commit::CONFIG))?;
        let legacy = pre_commit::legacy_name(&self.folder.join(hook));
        Ok(calls_us(&config, hook) || (is_executable(&legacy) && shim::is_at(&legacy)?))
    }

    /// Whether a push gets to Git LFS, as far as the text of the hooks shows.
    pub fn pre_push_runs_lfs(&self) -> Result<bool> {
        let first = script::read(&self.place_for_shim(PRE_PUSH)?)?;
        if runs_lfs(&first, PRE_PUSH) {
            return Ok(true);
        }
        let mut called = Vec::new();
        if shim::is_shim(&first) {
            called.push(self.earlier_hook(PRE_PUSH));
        }
        if self.is_generated_by_husky() {
            called.extend(self.committed_script(PRE_PUSH)?);
        }
        for file in called {
            if runs_lfs(&script::read(&file)?, PRE_PUSH) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a pre-push file of version 0.1 stands where Git LFS's should, and does not do its
    /// work. In doubt the answer is yes: a second upload is harmless, and a missing one is not.
    pub fn keeps_lfs_out(&self) -> bool {
        self.is_known_to_keep_lfs_out().unwrap_or_else(|error| {
            log::warn!("cannot tell whether pre-push runs Git LFS: {error:#}");
            true
        })
    }

    pub(super) fn is_known_to_keep_lfs_out(&self) -> Result<bool> {
        let is_ours = shim::is_at(&self.place_for_shim(PRE_PUSH)?)?
            || self.script_that_is_only_ours(PRE_PUSH)?.is_some();
        Ok(is_ours && !self.pre_push_runs_lfs()?)
    }

    /// The committed script, if we created it and nobody has added to it.
    pub fn script_that_is_only_ours(&self, hook: &str) -> Result<Option<PathBuf>> {
        match self.committed_script(hook)? {
            Some(file) if script::is_only_ours(&script::read(&file)?) => Ok(Some(file)),
            _ => Ok(None),
        }
    }

    /// From the repository's root, where it is inside.
    pub fn shown(&self, file: &Path) -> String {
        slashed(file.strip_prefix(self.repo.root()).unwrap_or(file))
    }
}
