//! `handoff`.

use std::process::Stdio;

use anyhow::{Context, Result};
use clap::Args;

use super::commit::{Commit, Committed};
use super::input::{Text, shell};
use super::remember::in_editor;
use super::terminal::Ui;
use crate::model::handoff::Body;
use crate::model::secret;
use crate::ops::commit::Subject;
use crate::ops::handoff::{self, Outcome, Request, Run, Written};
use crate::project::{Project, Standing};

/// Record where your work stands, for whoever continues it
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
    /// Close an open question, named by its number or some of its words: "2", "2: the answer", or
    /// "ID/2: the answer" for a question in the handoff ID (repeatable)
    #[arg(long, value_name = "QUESTION")]
    answered: Vec<String>,
    /// What you tested; unlike --run, this is recorded unchecked (repeatable)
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
        // A mistake in the arguments should show before a long test run, or before someone types
        // their steps.
        let is_interactive = ui.can_ask() && !self.dry_run;
        if is_interactive || !self.run.is_empty() {
            let preview = handoff::write(
                project,
                &Request {
                    dry_run: true,
                    ..request.clone()
                },
            )?;
            for command in self.run {
                request.runs.push(run(ui, command)?);
            }
            let lacks_steps = request.next.is_empty() && !self.edit && !request.only_answers();
            if is_interactive && lacks_steps && preview.outcome != Outcome::Nothing {
                request.next = ask_for_steps(ui, &preview.next_steps)?;
            }
            // Tests and people take time, and may have committed meanwhile.
            project.repo.reread_references()?;
        }

        let mut written = handoff::write(project, &request)?;
        if self.edit {
            edit(project, ui, &mut written, self.allow_secret)?;
        }
        let is_shared = !self.local && !self.dry_run;
        let standing = written.entry.as_ref().map(|view| view.standing);
        let is_uncommitted = is_shared && standing == Some(Standing::Uncommitted);
        let wanted = Commit {
            commit: self.commit.commit || is_uncommitted && ui.confirm("Commit it?")?,
        };
        let subject = match &written.entry {
            Some(handoff) => Subject::handoff(&handoff.title),
            None => Subject::update(),
        };
        let commit = wanted.run(project, ui, &subject, &mut written.entry)?;
        ui.print(&Committed::new(written, commit))?;
        if is_uncommitted && !wanted.commit && !ui.json {
            ui.note("It is not committed. To send it with your push: git memory handoff --commit");
        }
        Ok(())
    }
}

fn ask_for_steps(ui: &Ui, so_far: &[String]) -> Result<Vec<String>> {
    for step in so_far {
        ui.note(format!("Next so far: {step}"));
    }
    let mut steps = Vec::new();
    loop {
        let step = ui.ask("Next step (Enter to finish):")?;
        if step.is_empty() {
            return Ok(steps);
        }
        steps.push(step);
    }
}

/// Opens the handoff in the editor, and makes the result tell of what was saved there.
fn edit(project: &Project, ui: &Ui, written: &mut Written, allow_secret: bool) -> Result<()> {
    if let Some(view) = &mut written.entry {
        let edited = in_editor(project, ui, &project.find(&view.path)?, allow_secret)?;
        *view = project.view(&edited);
        written.next_steps = Body::new(&edited.entry.body).next_steps();
        written.text = Some(edited.document.shown());
    }
    Ok(())
}

/// The command's output is not our result, so it goes to stderr.
fn run(ui: &Ui, command: String) -> Result<Run> {
    let shown = secret::redact(&command);
    ui.note(format!("Running {shown}"));
    let status = shell(&command)
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status()
        .context("cannot start a shell")?;
    // Many commands fail without a word.
    if !status.success() {
        let how = match status.code() {
            Some(code) => format!("failed (exit {code})"),
            None => "was killed".to_owned(),
        };
        ui.note(format!(
            "The check `{shown}` {how}. The handoff will say so."
        ));
    }
    Ok(Run {
        command,
        status: status.code(),
    })
}
