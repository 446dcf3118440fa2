//! `observe`.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use clap::Args;

use super::commit::Commit;
use super::terminal::Ui;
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
        let Observe {
            entry,
            scope,
            message: text,
            task,
            supersedes,
            contradicts,
            commit,
            command,
        } = self;
        let observation = Observation {
            entry,
            scope,
            text,
            task,
            supersedes,
            contradicts,
            command,
        };
        let receipt = observation.prepare(project)?;
        let command = &observation.command;
        let status = Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::null())
            .stdout(std::io::stderr())
            .status();
        let status = status.with_context(|| format!("cannot start {}", command[0]))?;
        if !status.success() {
            ui.note(format!(
                "The check failed ({status}), and the receipt says so."
            ));
        }
        ui.fail_if(!status.success());
        commit.report(
            project,
            ui,
            "Observe",
            &[Observation::record(project, receipt, status.code())?],
        )
    }
}
