//! `brain` and `promote`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};

use super::commit::Commit;
use super::terminal::Ui;
use crate::base::error::Code;
use crate::ops::brain::{self, Card, Promotion};
use crate::ops::remember;
use crate::project::Project;
use crate::ui::environment;
use crate::ui::text::Page;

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

impl Promote {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let original = project.find(&self.entry)?;
        let promotion = Promotion::of(project, &original, self.to.as_deref())?;
        let view = project.full_view(&original);
        ui.approve(
            self.yes,
            Page::default().entry(&view).body(&view).line(format!(
                "This {} {}",
                if promotion.replaces {
                    "replaces its earlier copy,"
                } else {
                    "copies it to"
                },
                promotion.copy.path
            )),
            "Promote it?",
        )?;
        promotion.apply()?;
        let archived = self
            .archive
            .then(|| remember::forget(project, &original, Some("Moved to the brain")))
            .transpose()?;
        let written: Vec<_> = [promotion.copy].into_iter().chain(archived).collect();
        Commit { commit: false }.report(project, ui, "Promote", &written)
    }
}

impl Brain {
    pub fn run(self, ui: &mut Ui) -> Result<()> {
        let settings = &environment::settings()?;
        let here = std::env::current_dir()?;
        match self.action {
            None => {
                if let Some(found) = brain::status(settings, &here)?.detected
                    && ui.confirm(&format!("Use the brain at {}?", found.display()))?
                {
                    brain::link(&found, false)?;
                }
            }
            Some(Action::Init { remote }) => brain::init(settings, remote.as_deref())?,
            Some(Action::Link { path, global }) => {
                let path = path
                    .or_else(|| brain::detect(settings, &here))
                    .ok_or_else(|| {
                        Code::NotFound.because("no other brain was found", "name its folder")
                    })?;
                brain::link(&path, global)?;
            }
            Some(Action::Sync) => return ui.print(&brain::sync(settings)?),
            Some(Action::Projects) => {
                return ui.page(&brain::projects(
                    &brain::existing(settings)?.store(),
                    settings.now,
                ));
            }
            Some(Action::Scan { dir, depth, yes }) => return scan(ui, &dir, depth, yes),
        }
        ui.print(&brain::status(settings, &here)?)
    }
}

fn scan(ui: &mut Ui, folder: &Path, depth: usize, yes: bool) -> Result<()> {
    let settings = &environment::settings()?;
    let store = brain::existing(settings)?.store();
    // A brain that cannot be written to should say so before the questions.
    drop(store.lock()?);
    let mut found = brain::scan(
        folder,
        depth,
        settings,
        ui.progress("Scanning", "{pos}/{len}"),
    )?;
    if !yes {
        if !found.projects.is_empty() && !ui.can_ask() {
            return ui.propose(&found, "to register them all, run it again with --yes");
        }
        let confirmed = found
            .projects
            .into_iter()
            .filter_map(|card| review(ui, card).transpose());
        found.projects = confirmed.collect::<Result<_>>()?;
    }
    brain::register(&store, &found.projects, settings.now)?;
    ui.print(&found)
}

fn review(ui: &Ui, mut card: Card) -> Result<Option<Card>> {
    match ui
        .ask(&format!(
            "{}\n[c]onfirm, [e]dit, [i]nit its memory, or [S]kip?",
            card.line()
        ))?
        .to_lowercase()
        .chars()
        .next()
    {
        Some('c' | 'y') => {}
        Some('e') => {
            let name = ui.ask(&format!("Name [{}]:", card.name))?;
            let stack = ui.ask(&format!("Stack [{}]:", card.stack.join(", ")))?;
            card.name = if name.is_empty() { card.name } else { name };
            card.stack = if stack.is_empty() {
                card.stack
            } else {
                stack
                    .split(',')
                    .map(|part| part.trim().to_owned())
                    .collect()
            };
        }
        Some('i') => {
            let created = card
                .path
                .iter()
                .try_for_each(|path| remember::init(&environment::open(path)?).map(drop));
            card.has_store = created
                .map_err(|error| ui.note(format!("{error:#}")))
                .is_ok();
        }
        _ => return Ok(None),
    }
    Ok(Some(card))
}
