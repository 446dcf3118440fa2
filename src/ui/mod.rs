//! The front ends. Each parses a request, calls one operation and presents its result. Only they
//! print, ask, or read the environment.

mod cli;
mod environment;
mod hooks;
mod host_json;
mod in_context;
#[cfg(feature = "mcp")]
mod mcp;
mod page;
mod text;

/// Runs the command that the process was started with, and returns its exit status.
pub fn run() -> u8 {
    environment::start_log();
    let args: Vec<_> = std::env::args_os().collect();
    match args.get(1).and_then(|command| command.to_str()) {
        Some("hook") => match cli::meant_for_hooks(&args[2..]) {
            Some(command) => cli::refuse_hook(command, &args),
            None => hooks::run(&args[2..]),
        },
        _ => cli::run(&args),
    }
}
