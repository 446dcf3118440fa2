//! `inbox`.

use anyhow::{Context, Result};
use clap::{ArgGroup, Args};
use serde::Serialize;

use super::commit::{Commit, mention_new_files};
use super::terminal::Ui;
use super::{editor, inbox_dialogue};
use crate::base::error::Code;
use crate::base::text::{count, some_of};
use crate::model::name;
use crate::ops::remember::inbox::{self, Acceptance, DraftView};
use crate::ops::remember::{Advice, Changes};
use crate::project::Project;
use crate::project::inbox::{Draft, DraftFile, DraftState};
use crate::store::{FOLDER, Stored, name_in_store};
use crate::ui::text::{Page, Report, created_brain};

/// Accept or dismiss the drafts that wait for your approval
///
/// On a terminal it asks about each in turn. Otherwise it lists them. With a DRAFT and no flag, it
/// shows that one in full.
#[derive(Args)]
#[command(
    group(ArgGroup::new("action").args(["accept", "dismiss", "restore", "edit"]).requires("which")),
    group(ArgGroup::new("which").args(["drafts", "all"])),
    group(
        ArgGroup::new("reading")
            .args(["list", "full", "dismissed"])
            .multiple(true)
            .conflicts_with_all(["action", "commit"])
    )
)]
pub struct Inbox {
    /// Each draft's id (or its start), path, or file name without .md
    #[arg(value_name = "DRAFT")]
    drafts: Vec<String>,
    /// List the waiting drafts, and ask nothing
    #[arg(long)]
    list: bool,
    /// List the drafts in full, with all that accepting them would do
    #[arg(long)]
    full: bool,
    /// List the drafts that were dismissed
    #[arg(long)]
    dismissed: bool,
    /// Make entries of the drafts
    #[arg(long)]
    accept: bool,
    /// Set the drafts aside; the same text is not drafted again
    #[arg(long, conflicts_with = "commit")]
    dismiss: bool,
    /// Bring dismissed drafts back
    #[arg(long, conflicts_with = "commit")]
    restore: bool,
    /// Open the drafts in the editor
    #[arg(long, conflicts_with = "commit")]
    edit: bool,
    /// Act on every draft, instead of naming them
    #[arg(long)]
    all: bool,
    /// Approve --accept without being asked
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    commit: Commit,
}

/// Drafts that were edited, in the fields that `edit` has for entries.
#[derive(Serialize)]
struct Edited<'a> {
    entry: Option<&'a DraftView>,
    entries: &'a [DraftView],
    #[serde(skip)]
    found: Vec<String>,
    #[serde(flatten)]
    advice: Advice,
}

impl Inbox {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let state = if self.dismissed || self.restore {
            DraftState::Dismissed
        } else {
            DraftState::Waiting
        };
        let files = || match self.drafts[..] {
            [] => Ok(project.inbox().drafts(state)?.into_files()),
            _ => project.inbox().find_all(state, &self.drafts),
        };
        let only_reads = self.list || self.full || self.dismissed || !self.drafts.is_empty();
        if self.accept {
            self.accept(project, ui, files()?)
        } else if self.dismiss {
            ui.print(&inbox::move_to(project, DraftState::Dismissed, &files()?)?)
        } else if self.restore {
            ui.print(&inbox::move_to(project, DraftState::Waiting, &files()?)?)
        } else if self.edit {
            edit_by_hand(project, ui, &files()?, false)
        } else if ui.can_ask() && !only_reads {
            let accepted = inbox_dialogue::run(project, ui, &files()?)?;
            if accepted.is_empty() {
                return Ok(());
            }
            self.report_accepted(project, ui, &accepted)
        } else if self.commit.commit {
            Err(Code::Usage.because(
                "nothing is accepted here, so there is nothing to commit",
                "add --accept, or leave out --commit",
            ))
        } else if self.full || !self.drafts.is_empty() {
            let drafts = project.inbox().load_all(files()?);
            ui.page(&inbox::in_full(project, state, &drafts)?)
        } else {
            ui.page(&inbox::list(project, state)?)
        }
    }

    fn accept(&self, project: &Project, ui: &mut Ui, files: Vec<DraftFile>) -> Result<()> {
        let drafts = if self.all {
            project.inbox().waiting()?
        } else {
            let read = |file| project.inbox().read(file);
            files.iter().map(read).collect::<Result<_>>()?
        };
        let mut acceptances = Vec::new();
        for draft in drafts {
            acceptances.push(Acceptance::of(project, draft)?);
        }
        if acceptances.is_empty() {
            ui.note("There is no draft to accept.");
            return Commit { commit: false }.report(project, ui, "Remember", &[]);
        }
        // With --yes nobody reads the proposal, which takes a search for each draft.
        let mut proposal = Page::default();
        for acceptance in acceptances.iter().filter(|_| !self.yes) {
            let view = DraftView::in_full(project, &acceptance.draft)?;
            proposal.draft_in_full(&view).gap();
        }
        let question = format!("Accept {}?", count(acceptances.len(), "draft"));
        ui.approve(self.yes, &proposal, &question)?;

        let mut accepted = Vec::new();
        for acceptance in &acceptances {
            let entry = accept(project, ui, acceptance);
            accepted.push(match accepted.len() {
                0 => entry?,
                done => {
                    entry.context(format!("stopped after {}", count(done, "accepted draft")))?
                }
            });
        }
        self.report_accepted(project, ui, &accepted)
    }

    fn report_accepted(&self, project: &Project, ui: &mut Ui, accepted: &[Stored]) -> Result<()> {
        if self.commit.commit {
            let mut others = project.repo.dirty(FOLDER)?;
            others.retain(|path| {
                name_in_store(path).is_some_and(name::is_entry)
                    && accepted.iter().all(|it| it.path != *path)
            });
            if !others.is_empty() {
                ui.note(format!(
                    "The commit also takes the store's other changes: {}",
                    some_of(&others, 10)
                ));
            }
        }
        self.commit.report(project, ui, "Remember", accepted)?;
        if !self.commit.commit {
            mention_new_files(project, ui);
        }
        Ok(())
    }
}

pub fn accept(project: &Project, ui: &Ui, acceptance: &Acceptance) -> Result<Stored> {
    let accepted = acceptance.apply(project)?;
    if let Some(path) = &accepted.created_brain {
        ui.note(created_brain(path));
    }
    Ok(accepted.entry)
}

/// `edit`, given a draft. With no changes, it opens the editor.
pub fn edit(project: &Project, ui: &mut Ui, file: DraftFile, changes: &Changes) -> Result<()> {
    if changes.are_empty() {
        return edit_by_hand(project, ui, &[file], changes.allow_secret);
    }
    let edited = inbox::edit(project, &file, changes)?;
    let view = DraftView::of(project, &edited.draft);
    ui.print(&Edited {
        entry: Some(&view),
        entries: std::slice::from_ref(&view),
        found: edited.found,
        advice: edited.advice,
    })
}

fn edit_by_hand(
    project: &Project,
    ui: &mut Ui,
    files: &[DraftFile],
    allow_secret: bool,
) -> Result<()> {
    let mut entries = Vec::new();
    for file in files {
        entries.push(DraftView::of(
            project,
            &in_editor(project, ui, file, allow_secret)?,
        ));
    }
    ui.print(&Edited {
        entry: entries.first(),
        entries: &entries,
        found: Vec::new(),
        advice: Advice::default(),
    })
}

pub fn in_editor(
    project: &Project,
    ui: &Ui,
    file: &DraftFile,
    allow_secret: bool,
) -> Result<Draft> {
    let opened = project.inbox().bytes(file)?;
    editor::edit(project, ui, &opened, |edited| {
        inbox::replace(project, file, &opened, edited, allow_secret)
    })
}

impl Report for Edited<'_> {
    fn render(&self, page: &mut Page) {
        for draft in self.entries {
            page.draft(draft);
        }
        self.advice.render(page.anchored_to(&self.found));
    }
}
