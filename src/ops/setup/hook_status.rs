//! `hooks status`: whether git would reach each of our hooks, and if not, why.

use serde::Serialize;

use super::hooks::{Hooks, NAMES, PROMPT_SETTING};
use super::managers::{calls_us, command};
use super::scripts::runs_lfs;
use super::shim::{self, is_shim, text_of};
use super::{lefthook, pre_commit};
use crate::base::files::is_executable;
use crate::base::settings::Settings;

const INSTALL: &str = "run `git memory hooks install`";

#[derive(Serialize)]
pub struct Report {
    pub hooks: Vec<Hook>,
    /// The files that this command changed.
    pub changed: Vec<String>,
    /// Whether the hooks can find `git-memory`.
    pub on_path: bool,
    pub prompt: bool,
    /// What needs attention, apart from whether the hooks run.
    pub warnings: Vec<Finding>,
    /// They have just been taken out, so it is no fault that they do not run.
    #[serde(skip)]
    pub uninstalled: bool,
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
    /// Why it does not run.
    pub obstacle: Option<Finding>,
}

#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub reason: String,
    pub hint: String,
}

impl Finding {
    pub(super) fn new(reason: impl Into<String>, hint: impl Into<String>) -> Finding {
        Finding {
            reason: reason.into(),
            hint: hint.into(),
        }
    }
}

impl Hooks<'_> {
    pub fn status(&self) -> Report {
        let binary = format!("git-memory{}", std::env::consts::EXE_SUFFIX);
        let on_path = self
            .settings
            .path
            .iter()
            .any(|folder| is_executable(&folder.join(&binary)));
        Report {
            hooks: NAMES.map(|name| self.hook(name)).into(),
            changed: Vec::new(),
            on_path,
            prompt: self.repo.config_flag(PROMPT_SETTING),
            warnings: self.outdated_files(),
            uninstalled: false,
        }
    }

    fn hook(&self, name: &'static str) -> Hook {
        let via = self.via(name);
        let obstacle = match via {
            Some(manager) => switched_off(self.settings, manager, name),
            None => Some(self.why_unreached(name)),
        };
        let earlier = shim::earlier_folder(&self.folder).join(name);
        let runs_earlier = is_shim(&self.place_for_shim(name))
            && (earlier.is_symlink() || is_executable(&earlier));
        let earlier = (via.is_some() && runs_earlier).then(|| self.shown(&earlier));
        Hook {
            name,
            runs: obstacle.is_none(),
            via,
            earlier,
            obstacle,
        }
    }

    /// How git's call of a hook would reach us.
    pub(super) fn via(&self, hook: &str) -> Option<&'static str> {
        let file = Some(self.folder.join(hook)).filter(|file| is_executable(file))?;
        let text = text_of(&file);
        if is_shim(&file) {
            Some("shim")
        } else if self.is_generated() {
            let script = self.folder.with_file_name(hook);
            (is_huskys(&text) && calls_us(&text_of(&script), hook)).then_some("husky")
        } else if calls_us(&text, hook) {
            Some("script")
        } else if lefthook::is_lefthooks(&text) {
            let config = lefthook::Config::find(self.repo.root())?;
            calls_us(&text_of(&config.file), hook).then_some("lefthook")
        } else {
            let legacy = shim::legacy_name(&file);
            let is_reached = self
                .pre_commit_config()
                .is_some_and(|config| calls_us(&text_of(&config), hook))
                || is_shim(&legacy) && is_executable(&legacy);
            (pre_commit::is_framework(&text) && is_reached).then_some("pre-commit")
        }
    }

    fn why_unreached(&self, hook: &str) -> Finding {
        let file = self.folder.join(hook);
        let (shown, text) = (self.shown(&file), text_of(&file));
        let husky_script = self.folder.with_file_name(hook);
        let husky = self.command_for_husky();
        let default_folder = self.repo.common_dir().join("hooks");
        let is_in_script = self
            .script(hook)
            .is_some_and(|script| calls_us(&text_of(&script), hook));
        if self.folder.exists() && !self.folder.is_dir() {
            let reason = format!(
                "core.hooksPath is {}, which turns all hooks off",
                self.folder.display()
            );
            Finding::new(
                reason,
                "remove the setting that `git config --show-origin core.hooksPath` shows",
            )
        } else if self.is_generated() && !file.exists() {
            Finding::new(
                format!("husky has not written {shown} in this checkout"),
                format!("run {husky}"),
            )
        } else if self.is_generated() && runs_lfs(&text, hook) {
            let hint = format!(
                "make sure that husky's {hook} script runs `git lfs {hook} \"$@\"`, then run {husky}"
            );
            Finding::new(format!("Git LFS has overwritten husky's {shown}"), hint)
        } else if self.is_generated() && husky_script.is_symlink() {
            let reason = format!(
                "{} is a link, to a script that other hooks may share",
                self.shown(&husky_script)
            );
            Finding::new(
                reason,
                format!(
                    "add this line to that script yourself: {} || exit 1",
                    command(hook)
                ),
            )
        } else if self.is_generated() && !is_huskys(&text) {
            Finding::new(
                format!("another tool has overwritten husky's {shown}"),
                format!("run {husky}"),
            )
        } else if file.is_file()
            && !is_executable(&file)
            && (is_shim(&file) || calls_us(&text, hook) || is_in_script)
        {
            Finding::new(
                format!("{shown} is not executable"),
                format!(
                    "run `chmod +x {}`",
                    shell_words::quote(&file.to_string_lossy())
                ),
            )
        } else if is_in_script && !self.is_generated() {
            Finding::new("husky is not set up in this clone", format!("run {husky}"))
        } else if self.folder != default_folder && is_shim(&default_folder.join(hook)) {
            let reason = format!(
                "core.hooksPath now sends git to {}, past our hook",
                self.shown(&self.folder)
            );
            Finding::new(reason, INSTALL)
        } else if file.exists() && !self.is_generated() {
            Finding::new(
                format!("{shown} is {}, and does not call us", owner(&text, hook)),
                INSTALL,
            )
        } else {
            Finding::new("not installed", INSTALL)
        }
    }

    /// Husky works only at the root. Before version 9 it needed `install`, and its scripts included `husky.sh`.
    fn command_for_husky(&self) -> String {
        let root = self.repo.root();
        let scripts = root
            .join(".husky")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let is_older = scripts
            .into_iter()
            .any(|script| text_of(&script.path()).contains("_/husky.sh"));
        let root = root.to_string_lossy();
        format!(
            "`cd {} && npx husky{}`",
            shell_words::quote(&root),
            if is_older { " install" } else { "" }
        )
    }

    /// What version 0.1 wrote still runs, but can do harm.
    fn outdated_files(&self) -> Vec<Finding> {
        let mut faults = Vec::new();
        // `hooks install` leaves alone a shim that someone has changed.
        let shim = self.place_for_shim("pre-push");
        if self.keeps_lfs_out() && (shim::is_outdated(&shim, "pre-push") || !is_shim(&shim)) {
            faults.push(
                "our pre-push hook is from an earlier version, and keeps Git LFS from installing its own",
            );
        }
        if self
            .pre_commit_config()
            .is_some_and(|config| pre_commit::is_outdated(&text_of(&config)))
        {
            faults.push(
                "our jobs in .pre-commit-config.yaml stop every commit for people with pre-commit before 3.2",
            );
        }
        if lefthook::Config::find(self.repo.root())
            .is_some_and(|config| config.is_outdated(&text_of(&config.file)))
        {
            faults.push(
                "lefthook skips our pre-push command when another branch than the current one is pushed",
            );
        }
        faults
            .into_iter()
            .map(|fault| Finding::new(fault, INSTALL))
            .collect()
    }
}

/// Husky 9's scripts include a file called `h`.
fn is_huskys(text: &str) -> bool {
    text.contains("/h\"")
}

fn owner(text: &str, hook: &str) -> &'static str {
    if lefthook::is_lefthooks(text) {
        "lefthook's"
    } else if pre_commit::is_framework(text) {
        "the pre-commit framework's"
    } else if runs_lfs(text, hook) {
        "Git LFS's"
    } else {
        "another hook"
    }
}

/// Each manager has a variable that turns hooks off.
fn switched_off(settings: &Settings, manager: &str, hook: &str) -> Option<Finding> {
    let job = format!("git-memory-{hook}");
    let switches: &[(&str, &[&str])] = match manager {
        "husky" => &[("HUSKY", &["0"])],
        "lefthook" => &[
            ("LEFTHOOK", &["0", "false"]),
            ("LEFTHOOK_EXCLUDE", &["git-memory"]),
        ],
        "pre-commit" => &[("SKIP", &[&job])],
        _ => &[],
    };
    switches.iter().find_map(|(name, values)| {
        let set = settings.hook_switches.get(name)?;
        let is_off = set.split(',').any(|value| values.contains(&value.trim()));
        is_off.then(|| {
            Finding::new(
                format!("{name}={set} turns it off"),
                format!("run `unset {name}`"),
            )
        })
    })
}
