//! The grouped help, `completions` and `man`, all from the one definition of the commands.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde::Serialize;

use super::Cli;
use super::terminal::Ui;
use crate::ui::text::{Page, Report};

const GROUPS: [(&str, &[&str]); 8] = [
    (
        "Every day",
        &["brief", "recall", "remember", "handoff", "review"],
    ),
    (
        "Entries",
        &[
            "show", "list", "browse", "edit", "forget", "restore", "log", "types",
        ],
    ),
    ("Fill it", &["learn", "inbox"]),
    (
        "Keep it true",
        &["why", "stale", "confirm", "check", "doctor", "consolidate"],
    ),
    ("Plan", &["status", "plan", "milestone", "task"]),
    (
        "Set up",
        &["init", "hooks", "setup", "model", "completions", "man"],
    ),
    ("Across projects", &["import", "export", "brain", "promote"]),
    ("Advanced", &["observe", "outcomes", "reindex", "mcp"]),
];

/// The names of the values that people write in their own words.
const FREE_TEXT: [&str; 4] = ["TEXT", "TITLE", "QUESTION", "REASON"];

/// Git's script calls `_git_memory` with no arguments, and sets `words` to the whole git command.
const BASH_ADAPTER: &str = r#"
_git_memory() {
    local at=${__git_cmd_idx:-1}
    local COMP_WORDS=(git-memory "${words[@]:at+1}") COMP_CWORD=$((cword - at))
    _gitmemory git-memory "$cur" "$prev"
    compopt +o nospace 2>/dev/null
}
"#;

/// The definition that the command line is parsed with.
pub fn command() -> clap::Command {
    let command = with_free_text(Cli::command());
    let groups = list_groups(&command);
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}Options:\n{{options}}\n\n\
         `git memory help COMMAND` explains one."
    ))
}

/// What people write may begin with a dash, as it may after `git commit -m`.
fn with_free_text(command: clap::Command) -> clap::Command {
    command
        .mut_args(allow_dash_in_text)
        .mut_subcommands(with_free_text)
}

fn allow_dash_in_text(arg: clap::Arg) -> clap::Arg {
    let names = arg.get_value_names().unwrap_or_default();
    let is_text = names.iter().any(|name| FREE_TEXT.contains(&name.as_str()));
    if is_text && !arg.is_positional() {
        arg.allow_hyphen_values(true)
    } else {
        arg
    }
}

fn list_groups(command: &clap::Command) -> String {
    let mut text = String::new();
    for (heading, names) in GROUPS {
        text += &format!("{heading}:\n");
        for name in names {
            let subcommand = command.find_subcommand(name);
            if let Some(about) = subcommand.and_then(clap::Command::get_about) {
                text += &format!("  {name:<12} {about}\n");
            }
        }
        text.push('\n');
    }
    text
}

/// Print a script that completes `git memory` in your shell
#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

/// Print the man page, or install all, so that `git memory --help` works
#[derive(Args)]
pub struct Man {
    /// Write them to share/man/man1 beside the binary's folder, where man looks
    #[arg(long)]
    install: bool,
}

#[derive(Serialize)]
struct Generated {
    text: Option<String>,
    installed: Option<PathBuf>,
}

impl Completions {
    pub fn run(self, ui: &mut Ui) -> Result<()> {
        let mut script = Vec::new();
        // The generator's bash script loses its subcommands if the name has a hyphen.
        let (name, adapter) = if self.shell == Shell::Bash {
            ("gitmemory", BASH_ADAPTER)
        } else {
            ("git-memory", "")
        };
        clap_complete::generate(self.shell, &mut Cli::command(), name, &mut script);
        let text =
            String::from_utf8_lossy(&script).replace(" gitmemory\n", " git-memory\n") + adapter;
        ui.print(&Generated {
            text: Some(text),
            installed: None,
        })
    }
}

impl Man {
    pub fn run(self, ui: &mut Ui) -> Result<()> {
        if !self.install {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page)?;
            return ui.print(&Generated {
                text: Some(String::from_utf8_lossy(&page).into_owned()),
                installed: None,
            });
        }
        let binary = std::env::current_exe().context("cannot find the binary's own folder")?;
        // For /usr/local/bin/git-memory this is /usr/local.
        let prefix = binary.ancestors().nth(2).unwrap_or(&binary);
        let folder = prefix.join("share/man/man1");
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        ui.print(&Generated {
            text: None,
            installed: Some(folder),
        })
    }
}

impl Report for Generated {
    fn render(&self, page: &mut Page) {
        page.text(self.text.as_deref().unwrap_or_default());
        if let Some(folder) = &self.installed {
            page.line(format!("Wrote the man pages to {}", folder.display()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        command().debug_assert();
        let mut defined: Vec<String> = Cli::command()
            .get_subcommands()
            .map(|command| command.get_name().to_owned())
            .collect();
        let mut grouped: Vec<&str> = GROUPS.iter().flat_map(|group| group.1).copied().collect();
        defined.sort();
        grouped.sort_unstable();
        assert_eq!(defined, grouped);
    }
}
