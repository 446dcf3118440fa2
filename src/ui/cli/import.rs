//! `import` and `export`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::terminal::{Ui, write_json};
use crate::ops::import::{self, Exported, Request, format_names};
use crate::project::Project;
use crate::store::Scope;
use crate::ui::text::{Page, Report};

/// Bring in ADRs, a memory bank, or another tool's notes; the source is never changed
#[derive(Args)]
pub struct Import {
    /// A file or folder; with none, whatever the project has
    path: Option<String>,
    /// The format, if it cannot be told from the path
    #[arg(long, value_name = "FORMAT", value_parser = format_names())]
    from: Option<String>,
    /// Also bring in changes to the sources of earlier imports, unless the entry was edited here
    #[arg(long)]
    update: bool,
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
    /// Decision records and instruction files too, each part as an entry
    #[arg(long)]
    documents: bool,
}

#[derive(Serialize)]
struct Everything {
    entries: Vec<Exported>,
}

impl Import {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let request = Request {
            path: self.path.as_deref(),
            format: self.from.as_deref(),
            allow_secret: self.allow_secret,
            update: self.update,
        };
        let mut import = import::Import::plan(project, &request)?;
        if !self.dry_run {
            if !import.entries.is_empty() || !import.updated.is_empty() {
                ui.approve(self.yes, &Page::of(&import), "Import them?")?;
            }
            import.apply(project)?;
        }
        ui.print(&import)
    }
}

impl Export {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let mut scopes = vec![Scope::Project];
        if self.local {
            scopes.push(Scope::Local);
        }
        if self.documents {
            scopes.push(Scope::Document);
        }
        let entries = import::export(project, &scopes)?;
        if ui.json || self.format == "markdown" {
            return ui.print(&Everything { entries });
        }
        for entry in &entries {
            write_json(entry)?;
        }
        Ok(())
    }
}

impl Report for Everything {
    fn render(&self, page: &mut Page) {
        for Exported { entry, .. } in &self.entries {
            let mut facts = vec![entry.kind.name(), entry.name(), entry.status.name()];
            facts.extend(entry.day.as_deref());
            facts.extend(entry.author.as_deref());
            page.gap()
                .line(format!("# {}\n\n{}", entry.title, facts.join(" · ")));
            page.gap().line(entry.body.as_deref().unwrap_or_default());
        }
    }
}
