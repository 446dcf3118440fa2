//! `brief`, `recall`, `show`, `list`, `log`, `why` and `reindex`.

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use super::input::{At, Filters};
use super::terminal::Ui;
use crate::index::Filter;
use crate::ops::recall::{self, Detail, JournalRequest, Request};
use crate::project::Project;
use crate::ui::text::brief::{self, DEFAULT_BUDGET};
use crate::ui::text::for_shell;

/// Show where the work stands, and what to keep in mind
#[derive(Args)]
pub struct Brief {
    /// Show the work on this other branch instead, so that you can take it over
    branch: Option<String>,
    /// The most bytes to print
    #[arg(long, value_name = "BYTES", default_value_t = DEFAULT_BUDGET)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(300..=1_000_000))]
    budget: usize,
}

/// Search the entries, the project's documents and git's log
#[derive(Args)]
pub struct Recall {
    /// A question or some words; "quoted phrases" must match exactly. Without a query, it finds
    /// what concerns your uncommitted and unmerged changes
    query: Vec<String>,
    #[command(flatten)]
    filters: Filters,
    /// The most entries to show, and the most commits [default: 8 and 5]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Show whole texts instead of snippets
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    at: At,
    /// Search by words (lexical) or also by meaning (hybrid, the default once a model is installed)
    #[arg(long)]
    mode: Option<Mode>,
    /// With `evidence`, an entry scores 25% more if it has an outcome that passed and is still
    /// valid
    #[arg(long, default_value = "relevance")]
    ranking: Ranking,
    /// Leave out commits
    #[arg(long)]
    no_commits: bool,
    /// Show why each entry ranks where it does
    #[arg(long)]
    explain: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Lexical,
    Hybrid,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Ranking {
    Relevance,
    Evidence,
}

/// Show an entry, a document or a commit in full
#[derive(Args)]
pub struct Show {
    /// An entry's id (or its start), label, path or description; a document's FILE:LINE;
    /// or a commit's id
    #[arg(required = true)]
    entry: Vec<String>,
    #[command(flatten)]
    at: At,
}

/// List the current entries, newest first
#[derive(Args)]
pub struct List {
    #[command(flatten)]
    filters: Filters,
    /// The most entries to show
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Show each entry's text too
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    at: At,
}

/// Show who added, changed or retired entries, and when
#[derive(Args)]
pub struct Log {
    /// Only this entry
    entry: Option<String>,
    /// Show each change's diff
    #[arg(short, long)]
    patch: bool,
    /// The most commits to read
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<u32>,
}

/// Show the entries and commits behind a piece of code
#[derive(Args)]
pub struct Why {
    /// A file or folder, perhaps with lines or a name, or a name alone: src/a.rs:10-24,
    /// src/a.rs#Store.append, Store.append
    #[arg(value_name = "PATH[:LINES|#NAME]|NAME")]
    place: String,
    /// Show the commits' whole messages, and every document
    #[arg(long)]
    full: bool,
}

impl Brief {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let scale = brief::scale_for(self.budget);
        let facts = match &self.branch {
            Some(branch) => recall::brief_of_branch(project, branch, scale)?,
            None => recall::brief(project, scale)?,
        };
        ui.print(&brief::word(facts, self.budget, for_shell))
    }
}

impl Recall {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let mode = self.mode.map(|mode| match mode {
            Mode::Lexical => recall::Mode::Lexical,
            Mode::Hybrid => recall::Mode::Hybrid,
        });
        let recalled = self.at.read(project, |project| {
            let request = Request {
                query: self.query.join(" "),
                filter: Filter {
                    documents: true,
                    ..self.filters.resolve(project)?
                },
                limit: self.limit,
                detail: detail(self.full),
                commits: !self.no_commits,
                explain: self.explain,
                evidence: self.ranking == Ranking::Evidence,
                mode,
            };
            recall::recall(project, &request)
        })?;
        ui.page(&recalled)
    }
}

impl Show {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let shown = self.at.read(project, |project| {
            recall::show(project, &self.entry.join(" "))
        })?;
        ui.page(&shown)
    }
}

impl List {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let listing = self.at.read(project, |project| {
            let filter = self.filters.resolve(project)?;
            recall::list(project, filter, self.limit, detail(self.full))
        })?;
        ui.page(&listing)
    }
}

impl Log {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let entry = match &self.entry {
            Some(typed) => Some(project.find(typed)?),
            None => None,
        };
        let request = JournalRequest {
            entry,
            limit: self.limit.map(|limit| limit as usize),
            with_diffs: self.patch,
        };
        ui.page(&recall::journal(project, &request)?)
    }
}

impl Why {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let extent = recall::Extent {
            whole_messages: self.full,
            all_documents: self.full,
        };
        ui.page(&recall::why(project, &self.place, extent)?)
    }
}

pub fn reindex(project: &Project, ui: &mut Ui) -> Result<()> {
    let progress = ui.progress("Embedding", "{pos}/{len}");
    let reindexed = recall::reindex(project, move |done, total| {
        progress(done, total);
        true
    })?;
    ui.print(&reindexed)
}

/// What `--full` asks for.
fn detail(full: bool) -> Detail {
    if full {
        Detail::WithText
    } else {
        Detail::WithoutText
    }
}
