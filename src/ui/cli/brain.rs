//! `brain` and `promote`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};

use super::commit::Commit;
use super::terminal::Ui;
use crate::base::error::Code;
use crate::base::settings::Settings;
use crate::ops::brain;
use crate::ops::setup::init;
use crate::project::Project;
use crate::project::brain::Promotion;
use crate::project::brain::cards::Card;
use crate::store::Scope;
use crate::ui::environment;
use crate::ui::text::{Page, card_line, created_brain};

/// Copy an entry to the brain, so that every project recalls it
#[derive(Args)]
pub struct Promote {
    /// The entry's id (or its start), label, path, or file name without .md
    entry: String,
    /// Also archive the entry in this project
    #[arg(long = "move")]
    archive: bool,
    /// The copy's path inside the brain
    #[arg(long, value_name = "PATH")]
    to: Option<String>,
    /// Approve without being asked
    #[arg(short, long)]
    yes: bool,
}

/// Show or manage the brain, your own memory across projects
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
        /// A brain that `brain init` made, or any folder of Markdown files
        path: Option<PathBuf>,
        /// Link it for every repository, not only this one
        #[arg(long)]
        global: bool,
    },
    /// Commit, pull and push the brain
    Sync,
    /// Find projects, and register those that you confirm
    Scan(Scan),
    /// List the registered projects
    Projects,
}

#[derive(Args)]
struct Scan {
    /// The folder that holds your projects
    dir: PathBuf,
    /// How many folders deep to look
    #[arg(long, value_name = "N", default_value_t = 4)]
    depth: usize,
    /// Register every project that is found, without being asked
    #[arg(short, long)]
    yes: bool,
}

impl Promote {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let original = project.find(&self.entry)?;
        let promotion = Promotion::of(project, &original, self.to.as_deref())?;
        let view = project.full_view(&original);
        let effect = if promotion.replaces() {
            "replaces its earlier copy,"
        } else if !project.brain_store()?.exists() {
            "creates the brain, and copies it to"
        } else {
            "copies it to"
        };
        let mut proposal = Page::default();
        proposal.entry(&view).body(&view);
        proposal.line(format!("This {effect} {}", promotion.copy.path));
        ui.approve(self.yes, &proposal, "Promote it?")?;

        if let Some(path) = promotion.apply(project)? {
            ui.note(created_brain(&path));
        }
        let mut written = vec![promotion.copy];
        if self.archive {
            written.push(brain::archive_original(project, &original)?);
        }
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
                let Some(path) = path.or_else(|| brain::detect(settings, &here)) else {
                    let message = "no other brain was found";
                    return Err(Code::NotFound.because(message, "name its folder"));
                };
                brain::link(&path, global)?;
            }
            Some(Action::Sync) => return ui.print(&brain::sync(settings)?),
            Some(Action::Projects) => return ui.page(&brain::projects(settings)?),
            Some(Action::Scan(scan)) => return scan.run(settings, ui),
        }
        ui.print(&brain::status(settings, &here)?)
    }
}

impl Scan {
    fn run(self, settings: &Settings, ui: &mut Ui) -> Result<()> {
        let brain = brain::existing(settings)?;
        // A brain that cannot be written to should say so before the questions.
        brain.must_be_writable()?;
        let progress = ui.progress("Scanning", "{pos}/{len}");
        let mut found = brain::scan(&brain, &self.dir, self.depth, settings.now, progress)?;
        if !self.yes {
            if !found.projects.is_empty() && !ui.can_ask() {
                return ui.propose(&found, "to register them all, run it again with --yes");
            }
            let mut confirmed = Vec::new();
            for card in found.projects {
                confirmed.extend(ask_about(ui, card)?);
            }
            found.projects = confirmed;
        }
        brain::register(&brain, &found.projects, settings.now, card_line)?;
        ui.print(&found)
    }
}

/// The brain, opened as the project, if all of these name notes in it. Whatever keeps them from
/// being found, the caller has a better error: that the user stands in no repository.
pub fn holding(names: &[String]) -> Option<Project> {
    let brain = brain::open(&environment::settings().ok()?).ok()?;
    let found = brain.find_all(names).ok()?;
    let are_notes = found.iter().all(|stored| stored.scope == Scope::Brain);
    are_notes.then_some(brain)
}

/// The card as the user wants it, or `None` if they skip it.
fn ask_about(ui: &Ui, mut card: Card) -> Result<Option<Card>> {
    let choices = "[c]onfirm, [e]dit, [i]nit its memory, or [S]kip?";
    let answer = ui.ask(&format!("{}\n{choices}", card_line(&card)))?;
    match answer.to_lowercase().chars().next() {
        Some('c' | 'y') => {}
        Some('e') => edit(ui, &mut card)?,
        Some('i') => {
            // A failure in one project should not lose the answers about the others.
            if let Some(path) = &card.path {
                match init_memory(path) {
                    Ok(()) => card.has_store = true,
                    Err(error) => ui.note(format!("{error:#}")),
                }
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(card))
}

/// An empty answer keeps what is there.
fn edit(ui: &Ui, card: &mut Card) -> Result<()> {
    let name = ui.ask(&format!("Name [{}]:", card.name))?;
    if !name.is_empty() {
        card.name = name;
    }
    let stack = ui.ask(&format!("Stack [{}]:", card.stack.join(", ")))?;
    if !stack.is_empty() {
        let parts = stack.split(',').map(str::trim);
        card.stack = parts.map(str::to_owned).collect();
    }
    Ok(())
}

fn init_memory(root: &Path) -> Result<()> {
    init::create_store(&environment::open(root)?)?;
    Ok(())
}
