//! `completions`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde::Serialize;

use super::Cli;
use super::terminal::Ui;
use crate::ui::text::{Page, Report};

/// Git's script calls `_git_memory` with no arguments, and sets `words` to the whole git command.
const BASH_ADAPTER: &str = r#"
_git_memory() {
    local at=${__git_cmd_idx:-1}
    local COMP_WORDS=(git-memory "${words[@]:at+1}") COMP_CWORD=$((cword - at))
    _gitmemory git-memory "$cur" "$prev"
    compopt +o nospace 2>/dev/null
}
"#;

/// Print a script that completes `git memory` in your shell
#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

/// What `completions` and `man` return.
#[derive(Serialize)]
pub struct Generated {
    pub text: Option<String>,
    /// The folder that the man pages were written to.
    pub installed: Option<PathBuf>,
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

impl Report for Generated {
    fn render(&self, page: &mut Page) {
        page.text(self.text.as_deref().unwrap_or_default());
        if let Some(folder) = &self.installed {
            page.line(format!("Wrote the man pages to {}", folder.display()));
        }
    }
}
