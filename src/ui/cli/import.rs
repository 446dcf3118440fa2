//! `import` and `export`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::terminal::Ui;
use crate::ops::import::jsonl::{self, Exported};
use crate::ops::import::{self, FORMATS};
use crate::project::Project;
use crate::ui::text::{Page, Report};

/// Bring in ADRs, a memory bank, or another tool's notes; the source is never changed
#[derive(Args)]
pub struct Import {
    /// A file or folder; with none, whatever the project has
    path: Option<String>,
    /// The format, if it cannot be told from the path
    #[arg(long, value_name = "FORMAT", value_parser = FORMATS.map(|format| format.name))]
    from: Option<String>,
    /// Only list what would be imported
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    /// Approve without being asked
    #[arg(short, long)]
    yes: bool,
    /// Import text that looks like a credential, and mark its line as allowed
    #[arg(long)]
    allow_secret: bool,
}

/// Print every entry, retired ones too
#[derive(Args)]
pub struct Export {
    /// JSON Lines, which `import` reads back, or one document
    #[arg(long, default_value = "jsonl", value_parser = ["jsonl", "markdown"])]
    format: String,
    /// Private entries too
    #[arg(long)]
    local: bool,
}

#[derive(Serialize)]
struct Everything {
    entries: Vec<Exported>,
}

impl Import {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let mut import = import::Import::plan(
            project,
            self.path.as_deref(),
            self.from.as_deref(),
            self.allow_secret,
        )?;
        if !self.dry_run {
            ui.approve(
                self.yes || import.entries.is_empty(),
                &Page::of(&import),
                "Import them?",
            )?;
            import.apply(project)?;
        }
        ui.print(&import)
    }
}

impl Export {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let everything = Everything {
            entries: jsonl::export(project, self.local)?,
        };
        if ui.json || self.format == "markdown" {
            ui.print(&everything)
        } else {
            everything
                .entries
                .iter()
                .try_for_each(super::terminal::write_json)
        }
    }
}

impl Report for Everything {
    fn render(&self, page: &mut Page) {
        for Exported { entry, .. } in &self.entries {
            let facts = [
                Some(entry.kind.name()),
                Some(entry.name()),
                Some(entry.status.name()),
                entry.day.as_deref(),
                entry.author.as_deref(),
            ];
            page.gap().line(format!(
                "# {}\n\n{}",
                entry.title,
                facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
            ));
            page.gap().line(entry.body.as_deref().unwrap_or_default());
        }
    }
}
