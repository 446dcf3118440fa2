//! `check`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::ui::Ui;
use crate::project::Project;
use crate::render::github;
use crate::upkeep;

/// Look for broken entries, duplicate ids, dangling links, credentials and hidden characters
#[derive(Args)]
pub struct Check {
    /// Judge only what is about to be committed
    #[arg(long)]
    staged: bool,
    /// Write down missing ids, and fingerprint anchors that were typed by hand
    #[arg(long, conflicts_with = "staged")]
    fix: bool,
    /// Text, or annotations for GitHub Actions
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Github,
}

impl Check {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let checked =
            if self.staged { upkeep::check_staged(project)? } else { upkeep::check(project, self.fix)? };
        match self.format {
            Format::Text => ui.print(&checked),
            Format::Github => ui.print_as(&checked, || github::problems(&checked.problems)),
        }
    }
}
