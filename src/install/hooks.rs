//! `hooks install`, `uninstall` and `status`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::block::HASH;
use super::edit::Edit;
use super::managers::{self, PRE_COMMIT_CONFIG};
use super::shim::{self, is_executable, is_shim, text_of};
use crate::git::{Repo, real_path};
use crate::project::slashed;

pub const NAMES: [&str; 3] = ["pre-commit", "post-commit", "pre-push"];
pub const PROMPT_SETTING: &str = "memory.prompt";

#[derive(Serialize)]
pub struct Report {
    pub hooks: Vec<Hook>,
    /// The files that this command changed.
    pub changed: Vec<String>,
    /// Whether the hooks can find `git-memory`.
    pub on_path: bool,
    pub prompt: bool,
}

#[derive(Serialize)]
pub struct Hook {
    pub name: &'static str,
    /// Whether git would reach our command.
    pub runs: bool,
    /// `shim`, `script`, `husky`, `lefthook` or `pre-commit`.
    pub via: Option<&'static str>,
    /// The hook that was there before, and still runs.
    pub earlier: Option<String>,
}

/// Where git runs hooks from, and who looks after that folder.
pub struct Hooks<'a> {
    repo: &'a Repo,
    folder: PathBuf,
}

impl<'a> Hooks<'a> {
    pub fn of(repo: &'a Repo) -> Result<Hooks<'a>> {
        Ok(Hooks { repo, folder: real_path(&repo.hooks_dir()?) })
    }

    /// The folder, if other repositories may run their hooks from it too.
    pub fn shared_folder(&self) -> Option<&Path> {
        Some(self.folder.as_path()).filter(|folder| {
            !folder.starts_with(self.repo.common_dir()) && !folder.starts_with(self.repo.root())
        })
    }

    pub fn install(&self, prompt: bool) -> Result<Report> {
        let (repo, mut edits) = (self.repo, Vec::new());
        for (hook, script) in NAMES.iter().filter_map(|hook| Some((hook, self.script(hook)?))) {
            let is_husky = self.husky().is_some_and(|folder| folder != self.folder);
            edits.extend(Edit::adding(repo, &script, |text| {
                Ok(managers::add_to_script(text, hook, is_husky))
            })?);
        }
        let new_scripts: Vec<PathBuf> =
            edits.iter().filter(|edit| edit.is_creation()).map(|edit| repo.root().join(&edit.path)).collect();
        if let Some(config) = managers::lefthook_config(repo.root()) {
            edits.extend(Edit::adding(repo, &config, |text| {
                managers::add_to_lefthook(text, ending(&config))
            })?);
        }
        if let Some(config) = self.pre_commit_config() {
            edits.extend(Edit::adding(repo, &config, managers::add_to_pre_commit)?);
        }
        for edit in &edits {
            edit.apply(repo)?;
        }
        for script in &new_scripts {
            shim::make_executable(script)?;
        }
        let mut changed: Vec<String> = edits.into_iter().map(|edit| edit.path).collect();
        // A manager wires up only the hooks that it knew of when it was last run.
        for hook in NAMES.into_iter().filter(|hook| self.via(hook).is_none() && !self.is_generated()) {
            shim::install(&self.folder, hook)?;
            changed.push(self.shown(&self.folder.join(hook)));
        }
        if prompt {
            repo.set_config(PROMPT_SETTING, Some("true"))?;
        }
        Ok(Report { changed, prompt: prompt || repo.config_flag(PROMPT_SETTING), ..self.status() })
    }

    pub fn uninstall(&self) -> Result<Report> {
        let (repo, mut edits) = (self.repo, Vec::new());
        for file in NAMES.iter().filter_map(|hook| self.script(hook)).chain(self.pre_commit_config()) {
            edits.extend(Edit::removing(repo, &file, |text| HASH.remove(text))?);
        }
        if let Some(config) = managers::lefthook_config(repo.root()) {
            edits.extend(Edit::removing(repo, &config, |text| {
                managers::remove_from_lefthook(text, ending(&config))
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
        Ok(Report { changed, prompt: false, ..self.status() })
    }

    pub fn status(&self) -> Report {
        let hook = |name: &'static str| {
            let earlier = Some(shim::earlier_folder(&self.folder).join(name))
                .filter(|file| file.is_symlink() || is_executable(file));
            let via = self.via(name);
            Hook {
                name,
                runs: via.is_some(),
                via,
                earlier: earlier.filter(|_| via == Some("shim")).map(|file| self.shown(&file)),
            }
        };
        let binary = format!("git-memory{}", std::env::consts::EXE_SUFFIX);
        let on_path = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .any(|folder| is_executable(&folder.join(&binary)));
        Report {
            hooks: NAMES.map(hook).into(),
            changed: Vec::new(),
            on_path,
            prompt: self.repo.config_flag(PROMPT_SETTING),
        }
    }

    /// How git's call of a hook would reach us.
    fn via(&self, hook: &str) -> Option<&'static str> {
        let file = Some(self.folder.join(hook)).filter(|file| is_executable(file))?;
        let calls_us = |file: &Path| text_of(file).contains(&format!("git-memory hook {hook}"));
        let text = text_of(&file);
        if is_shim(&file) {
            Some("shim")
        } else if self.is_generated() {
            self.script(hook).filter(|script| calls_us(script)).map(|_| "husky")
        } else if calls_us(&file) {
            Some("script")
        } else if text.contains("lefthook") {
            managers::lefthook_config(self.repo.root()).filter(|config| calls_us(config)).map(|_| "lefthook")
        } else {
            let is_reached = self.pre_commit_config().is_some_and(|config| calls_us(&config))
                || is_shim(&file.with_added_extension("legacy"));
            (text.contains("pre-commit.com") && is_reached).then_some("pre-commit")
        }
    }

    /// Husky rewrites the folder that git runs hooks from whenever it is installed.
    fn is_generated(&self) -> bool {
        self.folder.ends_with("_") && self.folder.starts_with(self.repo.root())
    }

    fn husky(&self) -> Option<PathBuf> {
        let generated = self.folder.parent().filter(|_| self.is_generated()).map(Path::to_owned);
        generated.or_else(|| Some(self.repo.root().join(".husky")).filter(|folder| folder.is_dir()))
    }

    /// The shell script in the work tree that gets our block, if the project keeps its hooks there.
    fn script(&self, hook: &str) -> Option<PathBuf> {
        let is_tracked = self.shared_folder().is_none() && !self.folder.starts_with(self.repo.common_dir());
        let file = self.husky().or_else(|| is_tracked.then(|| self.folder.clone()))?.join(hook);
        Some(file).filter(|file| {
            !file.is_symlink()
                && !is_shim(file)
                && (self.is_generated() || managers::is_shell_script(&text_of(file)))
        })
    }

    fn pre_commit_config(&self) -> Option<PathBuf> {
        Some(self.repo.root().join(PRE_COMMIT_CONFIG)).filter(|file| file.is_file())
    }

    fn shown(&self, file: &Path) -> String {
        slashed(file.strip_prefix(self.repo.root()).unwrap_or(file))
    }
}

fn ending(file: &Path) -> &str {
    file.extension().and_then(|ending| ending.to_str()).unwrap_or_default()
}
