//! `remember`, `edit`, `forget` and `restore`.

use anyhow::Result;
use clap::Args;

use super::commit::{Commit, Committed};
use super::input::Text;
use super::terminal::{Declined, Ui};
use super::{editor, inbox};
use crate::base::error::{Code, Failure};
use crate::model::Rule;
use crate::ops::brain;
use crate::ops::commit::Subject;
use crate::ops::learn;
use crate::ops::remember::{self, Changes, Destination, Remembered, Template};
use crate::project::inbox::DraftState;
use crate::project::{Candidates, Project};
use crate::store::{Scope, Stored};
use crate::ui::environment;
use crate::ui::text::{Page, created_brain};

/// Write an entry: a decision, a lesson or another lasting fact
#[derive(Args)]
pub struct Remember {
    /// The fact to remember, in one line
    #[arg(required_unless_present = "edit")]
    title: Option<String>,
    #[command(flatten)]
    parts: Parts,
    /// Open the editor on the type's template
    #[arg(short, long)]
    edit: bool,
    /// Keep it private to this clone
    #[arg(long, conflicts_with = "commit")]
    local: bool,
    /// Keep it in the brain, your own memory across projects
    #[arg(long, conflicts_with_all = ["local", "commit"])]
    brain: bool,
    /// Leave it in the inbox, where it is not recalled until a person accepts it
    #[arg(long, conflicts_with = "commit")]
    draft: bool,
    /// The id of the `learn` candidate that this entry comes from, so that `learn` stops offering
    /// it (repeatable)
    #[arg(long, value_name = "CANDIDATE")]
    from: Vec<String>,
    #[command(flatten)]
    commit: Commit,
}

/// Change an entry, with flags or in your editor
///
/// -m and -F replace the text, apart from its rejected options.
#[derive(Args)]
pub struct Edit {
    /// The entry's id (or its start), label, path, or file name without .md
    pub entry: String,
    /// A new title; the file keeps its name
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    parts: Parts,
    /// Add a paragraph to the text
    #[arg(long, value_name = "TEXT")]
    append: Option<String>,
    /// Remove a tag (repeatable)
    #[arg(long, value_name = "TAG")]
    untag: Vec<String>,
    /// Remove an anchor (repeatable)
    #[arg(long, value_name = "ANCHOR")]
    unanchor: Vec<String>,
    /// Remove a pattern that it forbids (repeatable)
    #[arg(long, value_name = "PATTERN")]
    unforbid: Vec<String>,
    /// Remove a pattern that it requires (repeatable)
    #[arg(long, value_name = "PATTERN")]
    unrequire: Vec<String>,
    /// Set the status, such as proposed or active
    #[arg(long)]
    status: Option<String>,
    /// Stop showing the entry in every brief
    #[arg(long, conflicts_with = "pin")]
    unpin: bool,
    #[command(flatten)]
    commit: Commit,
}

#[derive(Args)]
struct Parts {
    /// The type; `git memory types` lists them
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    kind: Option<String>,
    #[command(flatten)]
    text: Text,
    /// An option that was turned down, and why (repeatable)
    #[arg(long, value_name = "TEXT")]
    rejected: Vec<String>,
    /// Add a tag (repeatable)
    #[arg(long)]
    tag: Vec<String>,
    /// The code that the entry is about, so that changes to it are noticed: PATH, GLOB, PATH#NAME,
    /// NAME, PATH:FIRST-LAST, or `auto` for the code that the text names (repeatable)
    #[arg(long)]
    anchor: Vec<String>,
    /// Add a rule: no new line in the anchored code may match this regular expression (repeatable)
    #[arg(long, value_name = "PATTERN")]
    forbid: Vec<String>,
    /// Add a rule: the anchored code must match this regular expression (repeatable)
    #[arg(long, value_name = "PATTERN")]
    require: Vec<String>,
    /// An entry or document that this one replaces (repeatable)
    #[arg(long, value_name = "ENTRY")]
    supersedes: Vec<String>,
    /// An entry or document to link to (repeatable)
    #[arg(long, value_name = "ENTRY")]
    related: Vec<String>,
    /// Show the entry in every brief
    #[arg(long)]
    pin: bool,
    /// Store text that looks like a credential, and mark its line as allowed
    #[arg(long)]
    allow_secret: bool,
}

/// Archive entries, so that they are no longer recalled
#[derive(Args)]
pub struct Forget {
    /// Each entry's id (or its start), label, path, or file name without .md; or a description,
    /// to see the
    /// entries that fit it
    #[arg(required = true, value_name = "ENTRY")]
    pub entries: Vec<String>,
    /// Why the entry no longer holds
    #[arg(long, value_name = "TEXT", conflicts_with = "purge")]
    reason: Option<String>,
    /// Delete the files instead of archiving them; git's history keeps what was committed
    #[arg(long)]
    purge: bool,
    /// Approve --purge without being asked
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    commit: Commit,
}

/// Make an archived or superseded entry current again
#[derive(Args)]
pub struct Restore {
    /// The entry's id (or its start), label, path, or file name without .md
    pub entry: String,
    #[command(flatten)]
    commit: Commit,
}

impl Remember {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let remembered = self.write(project, ui, None)?;
        ui.print(&remembered)
    }

    /// A draft waits in a clone, so it needs one even if it is for the brain.
    pub fn needs_no_project(&self) -> bool {
        self.brain && !self.draft
    }

    /// For a user who stands in no repository. The brain must be there before the note can be
    /// judged, so it is mentioned even if the note is refused.
    pub fn run_without_project(self, ui: &mut Ui) -> Result<()> {
        let settings = environment::settings()?;
        let created = brain::create_if_missing(&settings)?;
        let project = brain::open(&settings)?;
        let remembered = self.write(&project, ui, created.clone());
        if let (Err(_), Some(path)) = (&remembered, &created) {
            ui.note(created_brain(path));
        }
        ui.mention(&project.problems());
        ui.print(&remembered?)
    }

    fn write(
        self,
        project: &Project,
        ui: &Ui,
        created_brain: Option<String>,
    ) -> Result<Committed<Remembered>> {
        let changes = Changes {
            title: self.title,
            ..self.parts.changes()?
        };
        let scope = if self.local {
            Scope::Local
        } else if self.brain {
            Scope::Brain
        } else {
            Scope::Project
        };
        let to = Destination {
            scope,
            is_draft: self.draft,
            candidates: learn::with_other_wordings(project, self.from)?,
        };
        let mut remembered = if self.edit {
            through_editor(project, ui, &to, &changes)?
        } else {
            remember::remember_to(project, &to, &changes)?
        };
        if created_brain.is_some() {
            remembered.placement.created_brain = created_brain;
        }
        let subject = Subject::about("Remember", &remembered.entry.title);
        let commit = self
            .commit
            .run(project, ui, &subject, [&mut remembered.entry])?;
        Ok(Committed::new(remembered, commit))
    }
}

pub fn through_editor(
    project: &Project,
    ui: &Ui,
    to: &Destination,
    changes: &Changes,
) -> Result<Remembered> {
    let template = Template::of(project, to, changes)?;
    editor::edit(project, ui, template.draft().as_bytes(), |edited| {
        remember::remember_to(project, to, &template.filled_in(edited)?)
    })
}

impl Edit {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let mut changes = Changes {
            title: self.title,
            append: self.append,
            status: self.status,
            untags: self.untag,
            unanchors: self.unanchor,
            unrules: Rule::all_of(self.unforbid, self.unrequire),
            ..self.parts.changes()?
        };
        if self.unpin {
            changes.pinned = Some(false);
        }
        let entry = match project.find(&self.entry) {
            Err(error) if self.commit.commit || Failure::of(&error).code != Code::NotFound => {
                return Err(error);
            }
            // What `remember` suggests for a new entry then works for a new draft too.
            Err(error) => match project.inbox().state_of(&self.entry)? {
                Some(state @ DraftState::Waiting) => {
                    let file = project.inbox().find(state, &self.entry)?;
                    return inbox::edit(project, ui, file, &changes);
                }
                _ => return Err(error),
            },
            Ok(entry) => entry,
        };
        let edited = if changes.are_empty() {
            in_editor(project, ui, &entry, changes.allow_secret)?.into()
        } else {
            remember::edit(project, &entry, &changes)?
        };
        self.commit.report_edit(project, ui, edited)
    }
}

pub fn in_editor(project: &Project, ui: &Ui, entry: &Stored, allow_secret: bool) -> Result<Stored> {
    editor::edit(project, ui, &entry.document.to_bytes(), |edited| {
        remember::replace(project, entry, edited, allow_secret)
    })
}

impl Parts {
    fn changes(self) -> Result<Changes> {
        Ok(Changes {
            body: self.text.read()?,
            rejected: self.rejected,
            kind: self.kind,
            pinned: self.pin.then_some(true),
            tags: self.tag,
            anchors: self.anchor,
            rules: Rule::all_of(self.forbid, self.require),
            supersedes: self.supersedes,
            related: self.related,
            allow_secret: self.allow_secret,
            ..Changes::default()
        })
    }
}

impl Forget {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let entries = match project.find_all(&self.entries) {
            Err(error) if self.is_description(project) => {
                let candidates = project.described(&self.entries.join(" "), error)?;
                vec![choose_to_forget(project, ui, candidates)?]
            }
            found => found?,
        };
        if !self.purge {
            let archived = remember::forget_all(project, &entries, self.reason.as_deref())?;
            return self.commit.report(project, ui, "Forget", &archived);
        }
        let mut proposal = Page::default();
        proposal.line("This deletes:");
        for entry in &entries {
            proposal.line(format!("  {}", entry.path));
        }
        ui.approve(self.yes, &proposal, "Delete?")?;
        for entry in &entries {
            remember::purge(project, entry)?;
        }
        ui.note(
            "Deleted. Whatever was committed is still in git's history, \
             so revoke any credential that it held.",
        );
        self.commit.report(project, ui, "Delete", &entries)
    }

    /// A list of names with one mistyped is no description. One of its words may be a slug by
    /// chance, so it is the first that counts.
    fn is_description(&self, project: &Project) -> bool {
        let found = self.entries.first().map(|first| project.find(first));
        matches!(found, Some(Err(error)) if Failure::of(&error).code == Code::NotFound)
    }
}

/// Nothing is retired on a guess, however good, so without a terminal this only lists them.
fn choose_to_forget(project: &Project, ui: &Ui, candidates: Candidates) -> Result<Stored> {
    if !ui.can_ask() {
        return Err(candidates.to_choose_from("forget"));
    }
    let mut list = Page::default();
    for (number, stored) in (1..).zip(&candidates.entries) {
        list.text(format!("{number}. "))
            .entry(&project.view(stored));
    }
    ui.aside(&list);
    let answer = ui.ask("Which number do you mean? (Enter for none)")?;
    let mut numbered = (1..).zip(candidates.entries);
    match numbered.find(|(number, _): &(usize, _)| number.to_string() == answer) {
        Some((_, stored)) => Ok(stored),
        None if answer.is_empty() => Err(Declined.into()),
        None => Err(Code::NeedsApproval.because(
            "that is not one of the numbers, so nothing was changed",
            "run it again, and give a number from the list",
        )),
    }
}

impl Restore {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let changed = remember::restore(project, &project.find_with_documents(&self.entry)?)?;
        self.commit.report(project, ui, "Restore", &changed)
    }
}
