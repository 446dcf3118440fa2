//! Whether git would reach each of our hooks, and if not, why.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::layout::{Hooks, Via};
use super::script::{self, calls_us, our_command, runs_lfs};
use super::{NAMES, PROMPT_SETTING, lefthook, pre_commit, shim};
use crate::base::error::Failure;
use crate::base::files::is_executable;
use crate::base::remedy::{Command, Remedy, remedy};

#[derive(Serialize)]
pub struct Status {
    pub hooks: Vec<HookStatus>,
    /// Whether the hooks can find `git-memory`.
    pub on_path: bool,
    pub prompt: bool,
    /// What needs attention, apart from whether the hooks run.
    pub warnings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct HookStatus {
    pub name: &'static str,
    /// Whether git is known to reach our command.
    pub runs: bool,
    pub via: Option<Via>,
    /// The hook that was there before, and still runs.
    pub earlier: Option<String>,
    /// Why it does not run, or why that cannot be told.
    pub obstacle: Option<Finding>,
}

#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub reason: String,
    pub hint: Remedy,
}

impl Finding {
    pub fn new(reason: impl Into<String>, hint: impl Into<Remedy>) -> Finding {
        Finding {
            reason: reason.into(),
            hint: hint.into(),
        }
    }

    fn mended_by(reason: impl Into<String>, command: Command) -> Finding {
        Finding::new(reason, remedy!["run ", command])
    }

    fn mended_by_installing(reason: impl Into<String>) -> Finding {
        Finding::mended_by(reason, Command::memory("hooks install"))
    }

    /// `question` follows the words "cannot tell".
    fn unknown(question: &str, error: &anyhow::Error) -> Finding {
        let Failure {
            message, remedy, ..
        } = Failure::of(error);
        Finding::new(format!("cannot tell {question}: {message}"), remedy)
    }
}

/// Whether this is a folder that `npx`, `pnpm exec` or `uvx` puts on PATH for one command.
fn is_lent(folder: &Path) -> bool {
    let is_in_uv_cache = |folder: &Path| folder.ends_with("archive-v0");
    folder.ends_with("node_modules/.bin") || folder.ancestors().any(is_in_uv_cache)
}

impl Hooks<'_> {
    /// A file that cannot be read becomes a finding, so that the other hooks are still reported.
    pub fn status(&self) -> Status {
        let mut hooks = Vec::new();
        for name in NAMES {
            hooks.push(self.status_of(name).unwrap_or_else(|error| HookStatus {
                name,
                runs: false,
                via: None,
                earlier: None,
                obstacle: Some(Finding::unknown("whether it runs", &error)),
            }));
        }
        let mut warnings = self.outdated_files().unwrap_or_else(|error| {
            vec![Finding::unknown("whether our hooks are up to date", &error)]
        });
        let binary = format!("git-memory{}", std::env::consts::EXE_SUFFIX);
        let has_binary = |folder: &&PathBuf| is_executable(&folder.join(&binary));
        let folders = Vec::from_iter(self.settings.path.iter().filter(has_binary));
        if let Some(first) = folders.first()
            && folders.iter().all(|folder| is_lent(folder))
            && hooks.iter().any(|hook| self.needs_path(hook))
        {
            warnings.push(Finding::new(
                format!(
                    "git-memory is only in {}, so the hooks do nothing when git runs without that \
                     on PATH",
                    first.display()
                ),
                "install it globally, or add that folder to PATH in your shell's profile",
            ));
        }
        Status {
            hooks,
            on_path: !folders.is_empty(),
            prompt: self.repo.config_flag(PROMPT_SETTING),
            warnings,
        }
    }

    /// husky puts the project's own programs on PATH, and lefthook's `rc` script is there to do so.
    fn needs_path(&self, hook: &HookStatus) -> bool {
        match hook.via {
            None | Some(Via::Husky) => false,
            Some(Via::Lefthook) => {
                !lefthook::Config::find(self.repo.root()).is_some_and(|config| config.has_rc())
            }
            Some(_) => true,
        }
    }

    fn status_of(&self, name: &'static str) -> Result<HookStatus> {
        let via = self.via(name)?;
        let obstacle = match via {
            Some(via) => self.switched_off(via, name),
            None => Some(self.why_unreached(name)?),
        };
        let earlier = self.earlier_hook(name);
        let runs_earlier = via.is_some()
            && shim::is_at(&self.place_for_shim(name)?)?
            && (earlier.is_symlink() || is_executable(&earlier));
        Ok(HookStatus {
            name,
            runs: obstacle.is_none(),
            via,
            earlier: runs_earlier.then(|| self.shown(&earlier)),
            obstacle,
        })
    }

    /// Each manager has a variable that turns hooks off.
    fn switched_off(&self, via: Via, hook: &str) -> Option<Finding> {
        match via {
            Via::Shim | Via::Script => None,
            Via::Husky => self.switch("HUSKY", &["0"]),
            Via::Lefthook => self
                .switch("LEFTHOOK", &["0", "false"])
                .or_else(|| self.switch("LEFTHOOK_EXCLUDE", &["git-memory"])),
            Via::PreCommit => self.switch("SKIP", &[&format!("git-memory-{hook}")]),
        }
    }

    fn switch(&self, variable: &'static str, values_for_off: &[&str]) -> Option<Finding> {
        let set = self.settings.hook_switches.get(variable)?;
        let is_off = set
            .split(',')
            .any(|value| values_for_off.contains(&value.trim()));
        let unset = Command::other("unset").words(variable);
        is_off.then(|| Finding::mended_by(format!("{variable}={set} turns it off"), unset))
    }

    fn why_unreached(&self, hook: &str) -> Result<Finding> {
        if self.folder.exists() && !self.folder.is_dir() {
            let folder = self.folder.display();
            let show = Command::git("config --show-origin core.hooksPath");
            return Ok(Finding::new(
                format!("core.hooksPath is {folder}, which turns all hooks off"),
                remedy!["remove the setting that ", show, " shows"],
            ));
        }
        let is_husky = self.is_generated_by_husky();
        if is_husky && let Some(finding) = self.fault_of_husky(hook)? {
            return Ok(finding);
        }

        let file = self.folder.join(hook);
        let shown = self.shown(&file);
        let text = script::read(&file)?;
        let is_in_committed_script = match self.committed_script(hook)? {
            Some(committed) => calls_us(&script::read(&committed)?, hook),
            None => false,
        };
        let would_reach_us =
            shim::is_shim(&text) || calls_us(&text, hook) || is_in_committed_script;
        let default_folder = self.default_folder();

        Ok(
            if would_reach_us && file.is_file() && !is_executable(&file) {
                let chmod = Command::other("chmod +x").value(file.display());
                Finding::mended_by(format!("{shown} is not executable"), chmod)
            } else if is_in_committed_script && !is_husky {
                Finding::mended_by("husky is not set up in this clone", self.husky_command()?)
            } else if self.folder != default_folder && shim::is_at(&default_folder.join(hook))? {
                let folder = self.shown(&self.folder);
                Finding::mended_by_installing(format!(
                    "core.hooksPath now sends git to {folder}, so git-memory's hook is skipped"
                ))
            } else if file.exists() && !is_husky {
                let owner = owner(&text, hook);
                Finding::mended_by_installing(format!(
                    "{shown} is {owner}, and does not run git-memory"
                ))
            } else {
                Finding::mended_by_installing("not installed")
            },
        )
    }

    /// What keeps git, when it is sent to husky's folder, from getting to our block.
    fn fault_of_husky(&self, hook: &str) -> Result<Option<Finding>> {
        let generated = self.folder.join(hook);
        let shown = self.shown(&generated);
        let text = script::read(&generated)?;
        let committed = self.folder.with_file_name(hook);
        let finding = if !generated.exists() {
            let reason = format!("husky has not written {shown} in this checkout");
            Finding::mended_by(reason, self.husky_command()?)
        } else if runs_lfs(&text, hook) {
            Finding::new(
                format!("Git LFS has overwritten husky's {shown}"),
                remedy![
                    format!("make sure that husky's {hook} script runs "),
                    Command::git("lfs").value(hook).words("\"$@\""),
                    ", then run ",
                    self.husky_command()?
                ],
            )
        } else if committed.is_symlink() {
            let link = self.shown(&committed);
            Finding::new(
                format!("{link} is a link, to a script that other hooks may share"),
                format!(
                    "add this line to that script yourself: {} || exit 1",
                    our_command(hook)
                ),
            )
        } else if !script::is_huskys(&text) {
            let reason = format!("another tool has overwritten husky's {shown}");
            Finding::mended_by(reason, self.husky_command()?)
        } else {
            return Ok(None);
        };
        Ok(Some(finding))
    }

    /// Husky works only at the root, and before version 9 it needed `install`.
    fn husky_command(&self) -> Result<Command> {
        let command = Command::other("cd")
            .value(self.repo.root().display())
            .words("&& npx husky");
        if self.has_scripts_for_husky_8()? {
            Ok(command.words("install"))
        } else {
            Ok(command)
        }
    }

    fn has_scripts_for_husky_8(&self) -> Result<bool> {
        let folder = self.repo.root().join(".husky");
        if !folder.is_dir() {
            return Ok(false);
        }
        for item in folder.read_dir().context("cannot read .husky")? {
            if script::read(&item?.path())?.contains("_/husky.sh") {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What version 0.1 wrote still runs, but can do harm.
    fn outdated_files(&self) -> Result<Vec<Finding>> {
        let root = self.repo.root();
        let mut findings = Vec::new();
        let pre_push = script::read(&self.place_for_shim("pre-push")?)?;
        // Installing again would not help here, since it leaves such a shim alone.
        let is_changed_shim = shim::is_shim(&pre_push) && !shim::is_outdated(&pre_push, "pre-push");
        if !is_changed_shim && self.is_known_to_keep_lfs_out()? {
            findings.push(Finding::mended_by_installing(
                "git-memory's pre-push hook is from an earlier version, and keeps Git LFS from \
                 installing its own",
            ));
        }
        if pre_commit::is_outdated(&script::read(&root.join(pre_commit::CONFIG))?) {
            findings.push(Finding::mended_by_installing(
                "git-memory's jobs in .pre-commit-config.yaml stop every commit for people with \
                 pre-commit before 3.2",
            ));
        }
        if let Some(config) = lefthook::Config::find(root)
            && config.is_outdated(&script::read(&config.file)?)
        {
            findings.push(Finding::mended_by_installing(
                "lefthook skips git-memory's pre-push command when another branch than the \
                 current one is pushed",
            ));
        }
        Ok(findings)
    }
}

fn owner(text: &str, hook: &str) -> &'static str {
    if lefthook::wrote(text) {
        "lefthook's"
    } else if pre_commit::wrote(text) {
        "the pre-commit framework's"
    } else if runs_lfs(text, hook) {
        "Git LFS's"
    } else {
        "another hook"
    }
}
