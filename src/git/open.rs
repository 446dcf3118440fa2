//! Finding and opening the repository, wherever `git status` would.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::command::{answer_unless, failure, finish, git, lossy};
use crate::base::error::Code;
use crate::base::remedy::{self, remedy};

/// How git begins to say that it found none. It words a broken one otherwise.
const NO_REPOSITORY: &str = "not a git repository (";

/// gix finds an ordinary repository without starting a process. Git has the last word on the
/// others: gix guesses the work tree from `GIT_DIR` where git takes the current folder, and it
/// misses a `safe.directory` given by `-c`.
pub(super) fn open(from: &Path) -> Result<gix::Repository> {
    let is_set = |name| std::env::var_os(name).is_some();
    if !is_set("GIT_DIR") && !is_set("GIT_WORK_TREE") {
        let search = gix::discover::upwards::Options {
            match_ceiling_dir_or_error: false,
            ..Default::default()
        };
        match gix::discover_with_environment_overrides_opts(from, search, options()?) {
            Ok(repository) if repository.workdir().is_some_and(Path::is_dir) => {
                return Ok(repository);
            }
            Ok(_) => log::debug!("asking git, since gix finds no work tree"),
            Err(error) => log::debug!("asking git, since gix finds no repository: {error}"),
        }
    }
    open_where_git_says(from)
}

/// Whether there is a repository where this git would run. One that git refuses is an error.
pub(super) fn is_in_repository(mut git: Command) -> Result<bool> {
    let git_dir = answer_unless(git.args(["rev-parse", "--git-dir"]), NO_REPOSITORY)?;
    Ok(git_dir.is_some())
}

fn open_where_git_says(from: &Path) -> Result<gix::Repository> {
    if !from.is_dir() {
        return Err(explain_refusal(from, NO_REPOSITORY));
    }
    let mut command = git();
    command.current_dir(from).env("LC_ALL", "C");
    command.args(["rev-parse", "--absolute-git-dir", "--show-toplevel"]);
    let done = finish(&mut command, None)?;
    let places = lossy(&done.stdout);
    let (git_dir, root) = match places.trim_end_matches('\n').split_once('\n') {
        Some(places) if done.status.success() => places,
        _ => return Err(explain_refusal(from, &failure(&command, &done).to_string())),
    };

    // Git has just checked who owns it.
    let trusting = options()?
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

fn options() -> Result<gix::open::Options> {
    let mut options = gix::open::Options::default()
        .bail_if_untrusted(true)
        .cli_overrides(command_line_settings()?)
        // Git itself does not verify the index's checksum when it reads it.
        .config_overrides(["index.skipHash=true"]);
    options.permissions.config.git_binary = cfg!(windows);
    Ok(options)
}

/// `git -c key=value` passes its settings in a variable that gix does not read.
fn command_line_settings() -> Result<Vec<String>> {
    let quoted = std::env::var_os("GIT_CONFIG_PARAMETERS").unwrap_or_default();
    split_settings(&quoted.to_string_lossy()).map_err(|error| {
        Code::Git.because(
            format!("cannot read GIT_CONFIG_PARAMETERS: {error}"),
            "unset it, since it is for git to set",
        )
    })
}

/// Each setting is `'key'='value'`, quoted for the shell. A key alone is `'key'=`, and means true.
fn split_settings(quoted: &str) -> Result<Vec<String>, shell_words::ParseError> {
    shell_words::split(&format!("{quoted} ").replace("'= ", "'=true "))
}

/// Git words the less usual causes, such as dubious ownership, best.
fn explain_refusal(from: &Path, said: &str) -> anyhow::Error {
    let cause = said.split_once("fatal: ").map_or(said, |(_, cause)| cause);
    if cause.starts_with(NO_REPOSITORY) {
        Code::NoRepository.because(
            format!("{} is not in a git repository", from.display()),
            remedy![
                "change to one, or create one with ",
                remedy::Command::git("init")
            ],
        )
    } else if cause.contains("must be run in a work tree") {
        Code::NoRepository.because(
            "there is no work tree here",
            "run it in a clone or a worktree, outside .git",
        )
    } else {
        Code::NoRepository.because(
            format!("cannot open the repository: {cause}"),
            remedy!["check that ", remedy::Command::git("status"), " works here"],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_from_gits_command_line_are_unquoted() {
        assert_eq!(
            split_settings(r"'a.b'='it'\''s so' 'a.empty'='' 'a.flag'=").unwrap(),
            ["a.b=it's so", "a.empty=", "a.flag=true"]
        );
        assert!(split_settings("").unwrap().is_empty());
    }
}
