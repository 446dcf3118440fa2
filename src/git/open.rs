//! Finding and opening the repository, wherever `git status` would.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::command::{output, pin_environment};
use crate::base::error::{Code, Failure};

/// gix finds an ordinary repository without starting a process. Git has the last word on the others: gix guesses
/// the work tree from `GIT_DIR` where git takes the current folder, and it misses a `safe.directory` given by `-c`.
pub(super) fn open(from: &Path) -> Result<gix::Repository> {
    let is_redirected = ["GIT_DIR", "GIT_WORK_TREE"]
        .iter()
        .any(|name| std::env::var_os(name).is_some());
    if !is_redirected {
        let search = gix::discover::upwards::Options {
            match_ceiling_dir_or_error: false,
            ..Default::default()
        };
        let found = gix::discover_with_environment_overrides_opts(from, search, options());
        if let Ok(repository) = found
            && repository.workdir().is_some_and(Path::is_dir)
        {
            return Ok(repository);
        }
    }
    open_where_git_says(from)
}

fn open_where_git_says(from: &Path) -> Result<gix::Repository> {
    let mut command = Command::new("git");
    pin_environment(command.current_dir(from).env("LC_ALL", "C"));
    let places = output(command.args(["rev-parse", "--absolute-git-dir", "--show-toplevel"]))
        .map_err(|error| explain_refusal(from, &error))?;
    let (git_dir, root) = places
        .trim_end_matches('\n')
        .split_once('\n')
        .unwrap_or_default();

    // Git has just checked who owns it.
    let trusting = options()
        .with_enforced_trust(gix::sec::Trust::Full)
        .open_path_as_is(true);
    let opened = gix::open_opts(git_dir, trusting).and_then(|mut repository| {
        repository.set_workdir(Path::new(root).to_owned())?;
        Ok(repository)
    });
    opened.map_err(|error| {
        Code::NoRepository.because(
            format!("git opens the repository at {git_dir}, but git-memory cannot: {error}"),
            "it may use a newer feature of git; upgrade git-memory",
        )
    })
}

fn options() -> gix::open::Options {
    let mut options = gix::open::Options::default()
        .bail_if_untrusted(true)
        .cli_overrides(command_line_settings())
        // Git itself does not verify the index's checksum when it reads it.
        .config_overrides(["index.skipHash=true"]);
    options.permissions.config.git_binary = cfg!(windows);
    options
}

/// `git -c key=value` passes its settings shell-quoted in a variable that gix does not read.
fn command_line_settings() -> Vec<String> {
    let quoted = std::env::var("GIT_CONFIG_PARAMETERS").unwrap_or_default() + " ";
    shell_words::split(&quoted.replace("'= ", "'=true ")).unwrap_or_default()
}

/// Git words the less usual causes, such as dubious ownership, best.
fn explain_refusal(from: &Path, error: &anyhow::Error) -> anyhow::Error {
    let said = Failure::of(error).message;
    let cause = said
        .split_once("fatal: ")
        .map_or(said.as_str(), |(_, cause)| cause);
    if cause.starts_with("not a git repository (") {
        let message = format!("{} is not in a git repository", from.display());
        Code::NoRepository.because(message, "change to one, or create one with `git init`")
    } else if cause.contains("must be run in a work tree") {
        Code::NoRepository.because(
            "there is no work tree here",
            "run it in a clone or a worktree, outside .git",
        )
    } else {
        Code::NoRepository.because(
            format!("cannot open the repository: {cause}"),
            "check that `git status` works here",
        )
    }
}
