//! `observe`.

use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result};
use clap::Args;

use super::commit::Commit;
use super::terminal::Ui;
use crate::model::receipt::Exit;
use crate::ops::upkeep::Observation;
use crate::project::Project;

/// Run a check for an entry, and keep a receipt of it
#[derive(Args)]
pub struct Observe {
    /// The entry that the check speaks for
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
    /// A receipt that this one replaces (repeatable)
    #[arg(long, value_name = "RECEIPT")]
    supersedes: Vec<String>,
    /// A receipt that this one disputes (repeatable)
    #[arg(long, value_name = "RECEIPT")]
    contradicts: Vec<String>,
    #[command(flatten)]
    commit: Commit,
    /// The check, which is run with no shell
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Observe {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let observation = Observation {
            entry: self.entry,
            scope: self.scope,
            text: self.message,
            task: self.task,
            supersedes: self.supersedes,
            contradicts: self.contradicts,
            command: self.command,
        };
        let pending = observation.prepare(project)?;
        let status = run_check(&observation.command)?;
        if !status.success() {
            ui.note(format!(
                "The check failed ({status}), and the receipt says so."
            ));
        }
        ui.fail_if(!status.success());
        let exit = status.code().map_or(Exit::Killed, Exit::Status);
        let receipt = pending.record(project, exit)?;
        self.commit.report(project, ui, "Observe", &[receipt])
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
