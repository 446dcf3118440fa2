//! `handoff`.

use std::process::Stdio;

use anyhow::{Context, Result};
use clap::Args;

use super::commit::{Commit, Committed};
use super::input::{Text, shell};
use super::remember::in_editor;
use super::terminal::Ui;
use crate::model::handoff::Body;
use crate::ops::commit::Subject;
use crate::ops::handoff::{self, Outcome, Request, Run};
use crate::project::{Project, Standing};

/// Say where the work stands, for whoever comes next; run it before you push
#[derive(Args)]
pub struct Handoff {
    /// What the work is about; the branch's name by default
    topic: Option<String>,
    #[command(flatten)]
    summary: Text,
    /// A next step (repeatable)
    #[arg(long, value_name = "TEXT")]
    next: Vec<String>,
    /// An open question, which stays until it is answered (repeatable)
    #[arg(long, value_name = "TEXT")]
    question: Vec<String>,
    /// Close a question, by its number or words: "2" or "2: the answer" (repeatable)
    #[arg(long, value_name = "QUESTION")]
    answered: Vec<String>,
    /// What you tested, recorded as your own word (repeatable)
    #[arg(long, value_name = "TEXT")]
    tested: Vec<String>,
    /// Run a command, and record its exit status (repeatable)
    #[arg(long, value_name = "COMMAND", conflicts_with = "dry_run")]
    run: Vec<String>,
    /// Open the result in the editor
    #[arg(short, long, conflicts_with = "dry_run")]
    edit: bool,
    /// Print the handoff, and write nothing
    #[arg(long, conflicts_with = "commit")]
    dry_run: bool,
    /// Keep it private to this clone
    #[arg(long, conflicts_with = "commit")]
    local: bool,
    /// Store text that looks like a credential, and mark its line as allowed
    #[arg(long)]
    allow_secret: bool,
    #[command(flatten)]
    commit: Commit,
}

impl Handoff {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let mut request = Request {
            topic: self.topic,
            summary: self.summary.read()?,
            next: self.next,
            questions: self.question,
            answered: self.answered,
            tested: self.tested,
            runs: Vec::new(),
            local: self.local,
            dry_run: self.dry_run,
            allow_secret: self.allow_secret,
            always: self.edit,
        };
        let asks = ui.can_ask() && !self.dry_run;
        // A mistake in the arguments should show before a long test run, or before someone types their steps.
        let preview = (asks || !self.run.is_empty())
            .then(|| {
                handoff::write(
                    project,
                    &Request {
                        dry_run: true,
                        ..request.clone()
                    },
                )
            })
            .transpose()?;
        request.runs = self
            .run
            .into_iter()
            .map(|command| run(ui, command))
            .collect::<Result<_>>()?;
        if let Some(preview) = preview.filter(|preview| {
            asks && request.next.is_empty() && !self.edit && preview.outcome != Outcome::Nothing
        }) {
            for step in &preview.next_steps {
                ui.note(format!("Next so far: {step}"));
            }
            while let Some(step) =
                Some(ui.ask("Next step (Enter to finish):")?).filter(|step| !step.is_empty())
            {
                request.next.push(step);
            }
        }
        // Tests and people take time, and may commit meanwhile.
        project.repo.reread_references()?;
        let mut written = handoff::write(project, &request)?;
        if let Some(view) = written.entry.as_mut().filter(|_| self.edit) {
            let edited = in_editor(project, ui, &project.find(&view.path)?, self.allow_secret)?;
            *view = project.view(&edited);
            written.next_steps = Body::new(&edited.entry.body).next_steps();
            written.text = Some(edited.document.shown());
        }
        let is_uncommitted = !self.local
            && !self.dry_run
            && written
                .entry
                .as_ref()
                .is_some_and(|view| view.standing == Standing::Uncommitted);
        let wanted = Commit {
            commit: self.commit.commit || is_uncommitted && ui.confirm("Commit it?")?,
        };
        let subject = written.entry.as_ref().map_or_else(
            || Subject::new("Update the project's memory"),
            |handoff| Subject::handoff(&handoff.title),
        );
        let commit = wanted.run(project, ui, &subject, &mut written.entry)?;
        ui.print(&Committed::new(written, commit))?;
        if is_uncommitted && !wanted.commit && !ui.json {
            ui.note("It is not committed. To send it with your push: git memory handoff --commit");
        }
        Ok(())
    }
}

/// The command's output is not our result, so it goes to stderr.
fn run(ui: &Ui, command: String) -> Result<Run> {
    ui.note(format!(
        "Running {}",
        crate::model::secret::redact(&command)
    ));
    let status = shell(&command)
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status()
        .context("cannot start a shell")?;
    Ok(Run {
        command,
        status: status.code(),
    })
}
