//! `outcomes`, and `observe`, which is the earlier name of `outcomes record`.

use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result};
use clap::{Args, Subcommand};

use super::commit::Commit;
use super::terminal::Ui;
use crate::model::outcome::Exit;
use crate::ops::upkeep::OutcomeRequest;
use crate::project::{Project, outcomes};

/// List the results of checks that were run for entries
#[derive(Args)]
pub struct Outcomes {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    Record(Record),
}

/// Run a check for an entry, and record its outcome
#[derive(Args)]
pub struct Record {
    /// The entry whose claim the check tests
    entry: String,
    /// The files, folders or globs that the check depends on
    #[arg(long, value_name = "PATH", required = true, num_args = 1..)]
    scope: Vec<String>,
    /// What the result shows
    #[arg(short, long, value_name = "TEXT")]
    message: String,
    /// The finished task that it belongs to
    #[arg(long)]
    task: Option<String>,
    /// An outcome that this one replaces (repeatable)
    #[arg(long, value_name = "OUTCOME")]
    supersedes: Vec<String>,
    /// An outcome that this one disputes (repeatable)
    #[arg(long, value_name = "OUTCOME")]
    contradicts: Vec<String>,
    #[command(flatten)]
    commit: Commit,
    /// The command that makes the check; it is run without a shell
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Outcomes {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        match self.action {
            Some(Action::Record(record)) => record.run(project, ui, "Record outcome"),
            None => ui.page(&outcomes::outcomes(project)?),
        }
    }
}

impl Record {
    /// `verb` begins the subject of the commit that `--commit` makes.
    pub fn run(self, project: &Project, ui: &mut Ui, verb: &str) -> Result<()> {
        let request = OutcomeRequest {
            entry: self.entry,
            scope: self.scope,
            text: self.message,
            task: self.task,
            supersedes: self.supersedes,
            contradicts: self.contradicts,
            command: self.command,
        };
        let pending = request.prepare(project)?;
        let status = run_check(&request.command)?;
        if !status.success() {
            ui.note(format!(
                "The check failed ({status}), and the outcome says so."
            ));
        }
        ui.fail_if(!status.success());
        let exit = status.code().map_or(Exit::Killed, Exit::Status);
        let outcome = pending.record(project, exit)?;
        self.commit.report(project, ui, verb, &[outcome])
    }
}

/// All its output goes to stderr, so that stdout holds only our result.
fn run_check(words: &[String]) -> Result<ExitStatus> {
    let (program, arguments) = words.split_first().context("no command was given")?;
    Command::new(program)
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status()
        .with_context(|| format!("cannot start {program}"))
}
