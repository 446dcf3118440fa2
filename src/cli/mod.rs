//! The command line: parse, call one operation, print.

mod across;
mod editor;
mod handoff;
mod health;
mod help;
mod input;
mod install;
mod model;
mod plan;
mod recall;
mod record;
mod review;
mod ui;
mod upkeep;

use std::ffi::OsString;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{FromArgMatches, Parser, Subcommand};

use crate::error::Code;
use crate::project::Project;
use ui::Ui;

/// A project's decisions, lessons, plan and handoffs, kept as Markdown in its repository
#[derive(Parser)]
#[command(name = "git-memory", bin_name = "git memory", version, max_term_width = 100)]
struct Cli {
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Brief(recall::Brief),
    Recall(recall::Recall),
    Remember(record::Remember),
    Handoff(handoff::Handoff),
    Review(review::Review),
    Init(install::Init),
    Edit(record::Edit),
    Forget(record::Forget),
    Restore(record::Restore),
    Show(recall::Show),
    List(recall::List),
    /// List the types of entry
    Types,
    Log(recall::Log),
    Why(recall::Why),
    Stale(upkeep::Stale),
    Confirm(upkeep::Confirm),
    Check(upkeep::Check),
    /// Report on the memory's health, and name the command that mends each finding
    Doctor,
    Consolidate(health::Consolidate),
    /// Show the milestone, the next task and what needs attention (the default)
    Status,
    Plan(plan::Plan),
    Milestone(plan::Milestone),
    Task(plan::Task),
    Observe(health::Observe),
    /// List receipts, each eligible or why not, and a score for each pattern
    Outcomes,
    /// Rebuild the caches, and embed the entries that have no vector
    Reindex,
    #[command(subcommand)]
    Hooks(install::Hooks),
    #[command(subcommand)]
    Model(model::Model),
    Import(across::Import),
    Export(across::Export),
    Brain(across::Brain),
    Promote(across::Promote),
    Setup(install::Setup),
    /// Serve the memory to an agent, over MCP on stdio
    Mcp,
    Completions(help::Completions),
    Man(help::Man),
}

pub fn run(args: &[OsString]) -> u8 {
    let cli = match help::command()
        .try_get_matches_from(args)
        .and_then(|matches| Cli::from_arg_matches(&matches))
    {
        Ok(cli) => cli,
        Err(error) => return usage(&error, args),
    };
    let mut ui = Ui::new(cli.json);
    let result = cli.command.unwrap_or(Command::Status).run(&mut ui);
    ui.finish(result)
}

fn open() -> Result<Project> {
    Project::open(&std::env::current_dir()?)
}

fn in_project(ui: &mut Ui, run: impl FnOnce(&Project, &mut Ui) -> Result<()>) -> Result<()> {
    let project = open()?;
    ui.follow(&project.repo);
    let result = run(&project, ui);
    ui.mention(&project.problems());
    result
}

impl Command {
    fn run(self, ui: &mut Ui) -> Result<()> {
        match self {
            Command::Brief(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Recall(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Remember(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Handoff(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Review(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Init(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Edit(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Forget(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Restore(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Show(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::List(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Types => in_project(ui, |project, ui| ui.print(&crate::recall::types(project)?)),
            Command::Log(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Why(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Stale(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Confirm(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Check(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Reindex => in_project(ui, recall::reindex),
            Command::Doctor => in_project(ui, |project, ui| ui.page(&crate::upkeep::doctor(project)?)),
            Command::Status => in_project(ui, plan::status),
            Command::Outcomes => {
                in_project(ui, |project, ui| ui.page(&crate::recall::evidence::outcomes(project)?))
            }
            Command::Consolidate(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Plan(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Milestone(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Task(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Observe(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Completions(command) => command.run(ui),
            Command::Man(command) => command.run(ui),
            Command::Mcp => crate::mcp::serve(),
            Command::Setup(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Brain(command) => command.run(ui),
            Command::Import(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Export(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Promote(command) => in_project(ui, |project, ui| command.run(project, ui)),
            Command::Model(command) => command.run(ui),
            Command::Hooks(command) => in_project(ui, |project, ui| command.run(project, ui)),
        }
    }
}

fn usage(error: &clap::Error, args: &[OsString]) -> u8 {
    let wants_json = args.iter().take_while(|arg| *arg != "--").any(|arg| arg == "--json");
    if wants_json && !matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        let text = error.render().to_string();
        let message = crate::text::one_line(
            text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "),
        );
        return Ui::new(true).finish(Err(Code::Usage.because(message, "see `git memory help`")));
    }
    let _ = error.print();
    if error.use_stderr() { Code::Usage.exit_status() } else { 0 }
}
