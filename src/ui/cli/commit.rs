//! `--commit`, and the result of a command that writes entries.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::terminal::Ui;
use crate::base::text::{count, some_of};
use crate::git::Oid;
use crate::ops::commit::{NewCommit, Subject, commit};
use crate::ops::remember::{Advice, Edited};
use crate::project::{Project, View};
use crate::store::{FOLDER, Scope, Stored};
use crate::ui::environment;
use crate::ui::text::{Page, Report};

/// How many of the other files in a commit are named.
const NAMED_OTHERS: usize = 5;

#[derive(Args)]
#[group(skip)]
pub struct Commit {
    /// Commit all changes in .memory/, earlier ones too, and nothing else
    #[arg(long)]
    pub commit: bool,
}

/// A result with the commit that `--commit` made of it.
#[derive(Serialize)]
pub struct Committed<T> {
    #[serde(flatten)]
    result: T,
    commit: Option<Oid>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also_committed: Vec<String>,
}

/// What a command that changes entries returns: all of them, and the first under the usual name.
#[derive(Serialize)]
pub struct Changed {
    entry: Option<View>,
    entries: Vec<View>,
}

/// What `edit` returns.
#[derive(Serialize)]
struct ChangedWithAdvice {
    #[serde(flatten)]
    changed: Changed,
    #[serde(skip)]
    found: Vec<String>,
    #[serde(flatten)]
    advice: Advice,
}

impl Commit {
    /// Commits if that was asked for, and brings the views' standing and doubt up to date.
    pub fn run<'a>(
        &self,
        project: &Project,
        ui: &Ui,
        subject: &Subject,
        views: impl IntoIterator<Item = &'a mut View>,
    ) -> Result<Option<NewCommit>> {
        if !self.commit {
            return Ok(None);
        }
        let views: Vec<&mut View> = views.into_iter().collect();
        if views.iter().any(|view| view.store == Scope::Brain) {
            ui.note("--commit does not commit the brain. To do that: git memory brain sync");
        }
        let written: Vec<String> = views.iter().map(|view| view.path.clone()).collect();
        let Some(committed) = commit(project, subject, &written)? else {
            return Ok(None);
        };
        mention_side_effects(project, ui, &committed);
        // The open project has cached what it knew of history before this commit.
        let after = environment::open_here()?;
        for view in views {
            match after.find(&view.path) {
                Ok(stored) => {
                    view.standing = after.standing(&stored);
                    let judgement = after.weigh(after.tracker(), &stored);
                    if judgement.doubt > view.judgement.doubt {
                        ui.note(format!(
                            "{} was committed without the change to its code, and so is in \
                             doubt. Commit that code, and then confirm the entry.",
                            view.name()
                        ));
                    }
                    view.judgement = judgement;
                }
                // The command may have deleted the entry. The commit is made in any case.
                Err(error) => log::debug!("{} keeps its standing: {error:#}", view.path),
            }
        }
        Ok(Some(committed))
    }

    /// Ends a command that has changed these entries. `verb` begins the subject of its commit.
    pub fn report(
        &self,
        project: &Project,
        ui: &mut Ui,
        verb: &str,
        entries: &[Stored],
    ) -> Result<()> {
        let (changed, commit) = self.finish(project, ui, verb, entries)?;
        ui.print(&Committed::new(changed, commit))
    }

    /// As `report`, with what came of `--anchor auto`.
    pub fn report_edit(&self, project: &Project, ui: &mut Ui, edited: Edited) -> Result<()> {
        let (changed, commit) = self.finish(project, ui, "Edit", &[edited.stored])?;
        let result = ChangedWithAdvice {
            changed,
            found: edited.found,
            advice: edited.advice,
        };
        ui.print(&Committed::new(result, commit))
    }

    fn finish(
        &self,
        project: &Project,
        ui: &Ui,
        verb: &str,
        entries: &[Stored],
    ) -> Result<(Changed, Option<NewCommit>)> {
        let mut views: Vec<View> = entries.iter().map(|stored| project.view(stored)).collect();
        // The commit holds nothing of the other stores.
        let mut named = Vec::from_iter(&views);
        if views.iter().any(|view| view.store == Scope::Project) {
            named.retain(|view| view.store == Scope::Project);
        }
        let subject = match &named[..] {
            [view] => Subject::about(verb, &view.title),
            views => Subject::new(format!("{verb} {}", count(views.len(), "entry"))),
        };
        let commit = self.run(project, ui, &subject, &mut views)?;
        let changed = Changed {
            entry: views.first().cloned(),
            entries: views,
        };
        Ok((changed, commit))
    }
}

/// A confirmation is a new file, which `git commit --all` would miss.
pub fn mention_new_files(project: &Project, ui: &Ui) {
    if !project.shared().created().is_empty() {
        ui.note(format!("To commit it with the code: git add :/{FOLDER}"));
    }
}

fn mention_side_effects(project: &Project, ui: &Ui, committed: &NewCommit) {
    if let Some(file) = committed.also {
        ui.note(format!(
            "The lines for git-memory in {file} were committed too: pre-commit allows no commit \
             without them."
        ));
    }
    if project.repo.is_rebasing() {
        ui.note(
            "A rebase is in progress. `git rebase --abort` would drop this commit, and the entry \
             with it.",
        );
    }
    for path in &committed.rewritten {
        ui.note(format!(
            "A hook rewrote {path} as it was committed. Check that it still says what you meant."
        ));
    }
}

impl<T> Committed<T> {
    pub fn new(result: T, commit: Option<NewCommit>) -> Committed<T> {
        Committed {
            result,
            commit: commit.as_ref().map(|new| new.id),
            also_committed: commit.map(|new| new.others).unwrap_or_default(),
        }
    }
}

impl<T: Report> Report for Committed<T> {
    fn render(&self, page: &mut Page) {
        self.result.render(page);
        if let Some(commit) = self.commit {
            page.note(format!("Committed as {}.", commit.short()));
        }
        if !self.also_committed.is_empty() {
            let others = some_of(&self.also_committed, NAMED_OTHERS);
            page.note(format!("Also committed: {others}"));
        }
    }

    fn has_findings(&self) -> bool {
        self.result.has_findings()
    }
}

impl Report for ChangedWithAdvice {
    fn render(&self, page: &mut Page) {
        self.changed.render(page);
        self.advice.render(page.anchored_to(&self.found));
        for view in &self.changed.entries {
            page.still_stale(view);
        }
    }
}

impl Report for Changed {
    fn render(&self, page: &mut Page) {
        for view in &self.entries {
            page.entry(view).warnings(view);
        }
    }
}
