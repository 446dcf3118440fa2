//! `git memory`. docs/ARCHITECTURE.md draws the layers.

mod anchor;
mod brain;
mod cache;
mod cli;
mod diff;
mod entry;
mod error;
mod files;
mod git;
mod handoff;
mod hook;
mod host_json;
mod import;
mod install;
mod mcp;
mod plan;
mod project;
mod recall;
mod record;
mod render;
mod review;
mod search;
mod store;
mod text;
mod upkeep;

fn main() -> std::process::ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    match args.get(1).and_then(|command| command.to_str()) {
        Some("hook") => hook::run(&args[2..]).into(),
        _ => cli::run(&args).into(),
    }
}
