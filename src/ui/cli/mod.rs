//! The command line: parse, call one operation, print.

mod brain;
mod browse;
mod commit;
mod completions;
mod consolidate;
mod editor;
mod examples;
mod handoff;
mod help;
mod import;
mod inbox;
mod inbox_dialogue;
mod init;
mod input;
mod learn;
mod man;
mod model;
mod opener;
mod outcomes;
mod pager;
mod plan;
mod recall;
mod remember;
mod review;
mod setup;
mod terminal;
mod tips;
mod triage;
mod upkeep;
mod usage;

use std::ffi::OsString;

use anyhow::Result;
use clap::{FromArgMatches, Parser, Subcommand};

use crate::base::error::{Code, Failure};
use crate::project::Project;
use crate::ui::environment;
pub use setup::{meant_for_hooks, refuse_hook};
use terminal::Ui;

/// Keep a project's decisions, lessons, plan and handoffs in its git repository
#[derive(Parser)]
#[command(
    name = "git-memory",
    bin_name = "git memory",
    version,
    max_term_width = 100
)]
struct Cli {
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    InProject(Box<InProject>),
    Brain(brain::Brain),
    #[command(subcommand)]
    Model(model::Model),
    /// Run the MCP server for a coding agent, on stdin and stdout
    Mcp,
    Completions(completions::Completions),
    Man(man::Man),
}

// The commands that need a repository. A doc comment here would become the help's opening.
#[derive(Subcommand)]
enum InProject {
    Brief(recall::Brief),
    Recall(recall::Recall),
    Remember(remember::Remember),
    Handoff(handoff::Handoff),
    Review(review::Review),
    Learn(learn::Learn),
    Init(init::Init),
    Edit(remember::Edit),
    Forget(remember::Forget),
    Restore(remember::Restore),
    Inbox(inbox::Inbox),
    Show(recall::Show),
    List(recall::List),
    Browse(browse::Browse),
    /// List the types of entry
    Types,
    Log(recall::Log),
    Why(recall::Why),
    Stale(upkeep::Stale),
    Confirm(upkeep::Confirm),
    Check(upkeep::Check),
    /// Find problems in the memory and its set-up, and suggest fixes
    Doctor,
    Consolidate(consolidate::Consolidate),
    Status(plan::Status),
    Plan(plan::Plan),
    Milestone(plan::Milestone),
    Task(plan::Task),
    Outcomes(outcomes::Outcomes),
    /// The earlier name of `outcomes record`
    #[command(hide = true)]
    Observe(outcomes::Record),
    /// Rebuild the search index and the other caches
    Reindex,
    #[command(subcommand)]
    Hooks(setup::Hooks),
    Import(import::Import),
    Export(import::Export),
    Promote(brain::Promote),
    Setup(setup::Setup),
}

/// Returns the exit status.
pub fn run(args: &[OsString]) -> u8 {
    let cli = match parse(args) {
        Ok(cli) => cli,
        Err(error) => return usage::report(error, args),
    };
    let command = match cli.command {
        Some(command) => command,
        None => Command::InProject(Box::new(InProject::Status(plan::Status::default()))),
    };
    let mut ui = Ui::new(cli.json);
    let result = command.run(&mut ui);
    ui.finish(result)
}

fn parse(args: &[OsString]) -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&help::parse(args)?)
}

impl Command {
    fn run(self, ui: &mut Ui) -> Result<()> {
        match self {
            Self::InProject(command) => match environment::open_here() {
                Ok(project) => command.run_in(project, ui),
                Err(error) if Failure::of(&error).code == Code::NoRepository => {
                    command.run_without_project(error, ui)
                }
                Err(error) => Err(error),
            },
            Self::Brain(command) => command.run(ui),
            Self::Model(command) => command.run(ui),
            #[cfg(feature = "mcp")]
            Self::Mcp => crate::ui::mcp::serve(),
            #[cfg(not(feature = "mcp"))]
            Self::Mcp => crate::base::feature::Feature::Mcp.require(),
            Self::Completions(command) => command.run(ui),
            Self::Man(command) => command.run(ui),
        }
    }
}

impl InProject {
    fn run_in(self, project: Project, ui: &mut Ui) -> Result<()> {
        ui.follow(&project.repo);
        let result = self.run(&project, ui);
        ui.mention(&project.problems());
        project.close_before_exit();
        result
    }

    /// Notes in the brain can be written and changed from anywhere. All else fails with `error`.
    fn run_without_project(self, error: anyhow::Error, ui: &mut Ui) -> Result<()> {
        let names = match self {
            Self::Remember(command) if command.needs_no_project() => {
                return command.run_without_project(ui);
            }
            Self::Edit(ref command) => std::slice::from_ref(&command.entry),
            Self::Restore(ref command) => std::slice::from_ref(&command.entry),
            Self::Forget(ref command) => &command.entries,
            _ => return Err(error),
        };
        match brain::holding(names) {
            Some(brain) => self.run_in(brain, ui),
            None => Err(error),
        }
    }

    fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        match self {
            Self::Brief(command) => command.run(project, ui),
            Self::Recall(command) => command.run(project, ui),
            Self::Remember(command) => command.run(project, ui),
            Self::Handoff(command) => command.run(project, ui),
            Self::Review(command) => command.run(project, ui),
            Self::Learn(command) => command.run(project, ui),
            Self::Init(command) => command.run(project, ui),
            Self::Edit(command) => command.run(project, ui),
            Self::Forget(command) => command.run(project, ui),
            Self::Restore(command) => command.run(project, ui),
            Self::Inbox(command) => command.run(project, ui),
            Self::Show(command) => command.run(project, ui),
            Self::List(command) => command.run(project, ui),
            Self::Browse(command) => command.run(project, ui),
            Self::Log(command) => command.run(project, ui),
            Self::Why(command) => command.run(project, ui),
            Self::Stale(command) => command.run(project, ui),
            Self::Confirm(command) => command.run(project, ui),
            Self::Check(command) => command.run(project, ui),
            Self::Consolidate(command) => command.run(project, ui),
            Self::Plan(command) => command.run(project, ui),
            Self::Milestone(command) => command.run(project, ui),
            Self::Task(command) => command.run(project, ui),
            Self::Outcomes(command) => command.run(project, ui),
            Self::Observe(command) => command.run(project, ui, "Observe"),
            Self::Hooks(command) => command.run(project, ui),
            Self::Import(command) => command.run(project, ui),
            Self::Export(command) => command.run(project, ui),
            Self::Promote(command) => command.run(project, ui),
            Self::Setup(command) => command.run(project, ui),
            Self::Types => ui.print(&crate::ops::recall::types(project)?),
            Self::Doctor => ui.page(&crate::ops::upkeep::doctor(project)?),
            Self::Status(command) => command.run(project, ui),
            Self::Reindex => recall::reindex(project, ui),
        }
    }
}
