//! `import`, `export`, `promote` and `brain`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use serde::Serialize;

use super::record::Commit;
use super::ui::Ui;
use crate::brain::{self, Card, Projects, Promotion};
use crate::error::Code;
use crate::import::jsonl::{self, Exported};
use crate::import::{self, FORMATS};
use crate::project::{Project, clock};
use crate::record;
use crate::render::{Page, Report};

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

/// Copy an entry to the brain, so that every project recalls it
#[derive(Args)]
pub struct Promote {
    /// An id, a prefix of one, a label, a slug or a path
    entry: String,
    /// Archive it here too
    #[arg(long = "move")]
    archive: bool,
    /// The copy's path inside the brain
    #[arg(long, value_name = "PATH")]
    to: Option<String>,
    /// Approve without being asked
    #[arg(short, long)]
    yes: bool,
}

/// Memory across projects; alone, show which brain is linked and why
#[derive(Args)]
pub struct Brain {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Create the brain, as a git repository
    Init {
        /// The repository to sync it with
        #[arg(long, value_name = "URL")]
        remote: Option<String>,
    },
    /// Use this folder as the brain, or the one that was detected
    Link {
        /// A brain of ours, or any folder of Markdown
        path: Option<PathBuf>,
        /// For every repository, not only this one
        #[arg(long)]
        global: bool,
    },
    /// Commit, pull and push the brain
    Sync,
    /// Find projects, and register those that you confirm
    Scan {
        /// The folder that holds them
        dir: PathBuf,
        /// How many folders deep to look
        #[arg(long, value_name = "N", default_value_t = 4)]
        depth: usize,
        /// Confirm them all
        #[arg(short, long)]
        yes: bool,
    },
    /// List the registered projects
    Projects,
}

impl Import {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let mut import =
            import::Import::plan(project, self.path.as_deref(), self.from.as_deref(), self.allow_secret)?;
        if !self.dry_run {
            ui.approve(self.yes || import.entries.is_empty(), &Page::of(&import), "Import them?")?;
            import.apply(project)?;
        }
        ui.print(&import)
    }
}

impl Export {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let everything = Everything { entries: jsonl::export(project, self.local)? };
        if ui.json || self.format == "markdown" {
            ui.print(&everything)
        } else {
            everything.entries.iter().try_for_each(super::ui::write_json)
        }
    }
}

impl Report for Everything {
    fn render(&self, page: &mut Page) {
        for Exported { entry, .. } in &self.entries {
            let facts = [
                Some(entry.kind.as_str()),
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

impl Promote {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let original = project.find(&self.entry)?;
        let (promotion, view) =
            (Promotion::of(project, &original, self.to.as_deref())?, project.full_view(&original));
        ui.approve(
            self.yes,
            Page::default().entry(&view).body(&view).line(format!(
                "This {} {}",
                if promotion.replaces { "replaces its earlier copy," } else { "copies it to" },
                promotion.copy.path
            )),
            "Promote it?",
        )?;
        promotion.apply()?;
        let archived = self
            .archive
            .then(|| record::forget(project, &original, Some("Moved to the brain")))
            .transpose()?;
        Commit { commit: false }.report(
            project,
            ui,
            "Promote",
            &[promotion.copy].into_iter().chain(archived).collect::<Vec<_>>(),
        )
    }
}

impl Brain {
    pub fn run(self, ui: &mut Ui) -> Result<()> {
        let here = std::env::current_dir()?;
        match self.action {
            None => {
                if let Some(found) = brain::status(&here)?.detected
                    && ui.confirm(&format!("Use the brain at {}?", found.display()))?
                {
                    brain::link(&found, false)?;
                }
            }
            Some(Action::Init { remote }) => brain::init(remote.as_deref())?,
            Some(Action::Link { path, global }) => {
                let path = path
                    .or_else(|| brain::detect(&here))
                    .ok_or_else(|| Code::NotFound.because("no other brain was found", "name its folder"))?;
                brain::link(&path, global)?;
            }
            Some(Action::Sync) => return ui.print(&brain::sync()?),
            Some(Action::Projects) => {
                return ui.page(&brain::projects(&brain::existing()?.store(), clock()?));
            }
            Some(Action::Scan { dir, depth, yes }) => {
                let store = brain::existing()?.store();
                drop(store.lock()?);
                let mut found = brain::scan(&dir, depth, clock()?, ui.progress("Scanning", "{pos}/{len}"))?;
                if !yes && !found.projects.is_empty() && !ui.can_ask() {
                    return ui.propose(&found, "to register them all, run it again with --yes");
                } else if !yes {
                    found = Projects {
                        projects: found
                            .projects
                            .into_iter()
                            .filter_map(|card| review(ui, card).transpose())
                            .collect::<Result<_>>()?,
                        ..found
                    };
                }
                brain::register(&store, &found.projects, clock()?)?;
                return ui.print(&found);
            }
        }
        ui.print(&brain::status(&here)?)
    }
}

fn review(ui: &Ui, mut card: Card) -> Result<Option<Card>> {
    match ui
        .ask(&format!("{}\n[c]onfirm, [e]dit, [i]nit its memory, or [S]kip?", card.line()))?
        .to_lowercase()
        .chars()
        .next()
    {
        Some('c' | 'y') => {}
        Some('e') => {
            let (name, stack) = (
                ui.ask(&format!("Name [{}]:", card.name))?,
                ui.ask(&format!("Stack [{}]:", card.stack.join(", ")))?,
            );
            card.name = if name.is_empty() { card.name } else { name };
            card.stack = if stack.is_empty() {
                card.stack
            } else {
                stack.split(',').map(|part| part.trim().to_owned()).collect()
            };
        }
        Some('i') => {
            let created = card.path.iter().try_for_each(|path| record::init(&Project::open(path)?).map(drop));
            card.has_store = created.map_err(|error| ui.note(format!("{error:#}"))).is_ok();
        }
        _ => return Ok(None),
    }
    Ok(Some(card))
}
