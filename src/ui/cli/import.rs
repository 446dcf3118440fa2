//! `import` and `export`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::browse::withheld_note;
use super::input::{At, Filters};
use super::terminal::{Ui, write_json, write_out};
use crate::ops::import::{self, Compilation, Exported, Request, format_names};
use crate::project::Project;
use crate::store::Scope;
use crate::ui::text::{Page, export_markdown};

/// Copy decision records or another tool's notes into entries
#[derive(Args)]
pub struct Import {
    /// A file or folder, which is never changed; by default, whatever is found in the project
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

/// Print every entry, as JSON Lines or Markdown
#[derive(Args)]
#[command(mut_arg("all", |all| all.help("Changes nothing, since retired entries always come")))]
pub struct Export {
    /// JSON Lines, which `import` reads back, or one Markdown document for people to read
    #[arg(long, default_value = "jsonl", value_parser = ["jsonl", "markdown"])]
    format: String,
    /// Include private entries
    #[arg(long)]
    local: bool,
    /// Include decision records and instruction files, each part as an entry
    #[arg(long)]
    documents: bool,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    at: At,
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
        self.at.read(project, |project| {
            let mut filter = self.filters.resolve(project)?;
            if filter.scopes.is_empty() {
                filter.scopes.push(Scope::Project);
            }
            for (is_asked, scope) in [
                (self.local, Scope::Local),
                (self.documents, Scope::Document),
            ] {
                if is_asked && !filter.scopes.contains(&scope) {
                    filter.scopes.push(scope);
                }
            }
            if ui.json {
                let entries = import::export(project, filter)?;
                write_json(&Everything { entries })
            } else if self.format == "markdown" {
                let compilation = Compilation::of(project, filter)?;
                if compilation.articles.is_empty() && !self.documents {
                    ui.note("There are no entries. --documents adds decision records and instruction files.");
                }
                if let Some(note) = withheld_note(compilation.withheld) {
                    ui.note(note);
                }
                write_out(export_markdown(&compilation).as_bytes())
            } else {
                import::export(project, filter)?
                    .iter()
                    .try_for_each(write_json)
            }
        })
    }
}
