//! `--commit`: commits the store's changes, and leaves whatever else is staged as it was.

mod subject;

use anyhow::{Context, Result};

use crate::base::error::{Code, Failure};
use crate::git::Oid;
use crate::ops::setup::{hooks, pre_commit};
use crate::project::Project;
use crate::store::{FOLDER, name_in_store};

use subject::PREFIX_SETTING;
pub use subject::Subject;

pub struct Committed {
    pub id: Oid,
    /// A file outside the store that had to go with it.
    pub also: Option<&'static str>,
    /// The entries that a hook changed on their way into the commit.
    pub rewritten: Vec<String>,
}

/// `written` are the paths of the entries that the command is about. With nothing to commit there is no commit.
pub fn commit(
    project: &Project,
    subject: &Subject,
    written: &[String],
) -> Result<Option<Committed>> {
    try_commit(project, subject, written).context("the entry is written, but not committed")
}

fn try_commit(
    project: &Project,
    subject: &Subject,
    written: &[String],
) -> Result<Option<Committed>> {
    let repo = &project.repo;
    let mut changed = [overlooked_entries(project, written)?, repo.dirty(FOLDER)?].concat();
    if changed.is_empty() {
        return Ok(None);
    }
    if let Some(operation) = repo.unfinished_operation()? {
        return Err(Code::Conflict.because(
            format!("a {operation} is in progress, and the next commit belongs to it"),
            format!("to include the entry in that commit, run `git add :/{FOLDER}`"),
        ));
    }
    // The commit takes deletions by itself.
    changed.retain(|path| repo.root().join(path).symlink_metadata().is_ok());
    for path in &changed {
        if let Some(problem) = project.left_unencrypted(path)? {
            return Err(problem.into_error());
        }
    }
    let also = hooks::config_that_blocks_commits(repo)?;
    let paths: Vec<String> = [FOLDER]
        .into_iter()
        .chain(also)
        .map(str::to_owned)
        .collect();
    let line = subject.line(project)?;
    repo.stage(&changed)?;

    let content = |path: &String| name_in_store(path).map(|name| project.shared().read(name));
    let before: Vec<_> = written.iter().map(content).collect();
    let id = match repo.commit_only(&paths, &line) {
        Ok(id) => id,
        Err(error) => {
            // A reset or an abort deletes a new file that is staged, and leaves an untracked one alone.
            repo.unstage(FOLDER)?;
            return Err(with_next_step(project, &paths, &line, &error));
        }
    };
    // A formatter in a hook restages files in a temporary index, and leaves the real one with their old text.
    if !repo.dirty(FOLDER)?.is_empty() {
        repo.unstage(FOLDER)?;
    }
    let rewritten = written
        .iter()
        .zip(before)
        .filter(|(path, before)| content(path) != *before);
    Ok(id.map(|id| Committed {
        id,
        also,
        rewritten: rewritten.map(|(path, _)| path.clone()).collect(),
    }))
}

/// The entries that git ignores by accident. It is an error if one that is to be committed is ignored on purpose.
fn overlooked_entries(project: &Project, written: &[String]) -> Result<Vec<String>> {
    let root = project.repo.root();
    let mut asked_for = written.to_vec();
    asked_for.retain(|path| name_in_store(path).is_some() && root.join(path).exists());
    let overlooked: Vec<String> = project
        .ignored_by_accident()?
        .into_iter()
        .map(|ignored| ignored.path)
        .collect();
    let on_purpose = project
        .repo
        .ignored(&asked_for)?
        .into_iter()
        .find(|ignored| !overlooked.contains(&ignored.path));
    match project.store_ignored_by()?.or(on_purpose) {
        None => Ok(overlooked),
        Some(ignored) => Err(Code::Git.because(
            format!("git ignores {} because of {}", ignored.path, ignored.rule()),
            "remove that rule, or leave out --commit",
        )),
    }
}

/// Running the command again would fail in the same way, so the hint gives the commit itself.
fn with_next_step(
    project: &Project,
    paths: &[String],
    line: &str,
    error: &anyhow::Error,
) -> anyhow::Error {
    let message = Failure::of(error).message;
    // The framework's own advice, to stage its config, does not help a commit of only some files.
    let first_step = if message.contains("pre-commit configuration is unstaged") {
        format!("commit {} first", pre_commit::CONFIG)
    } else {
        "mend what git reports".to_owned()
    };
    let from_anywhere = shell_words::join(paths.iter().map(|path| format!(":/{path}")));
    let mut hint = format!(
        "{first_step}, and run `git add :/{FOLDER} && git commit -m {} -- {from_anywhere}`",
        shell_words::quote(line)
    );
    if project
        .repo
        .hooks_dir()
        .is_ok_and(|folder| folder.join("commit-msg").exists())
    {
        hint += &format!(
            ". If that subject was refused, reword it, and set {PREFIX_SETTING} in git's config for later ones"
        );
    }
    Code::Git.because(message, hint)
}
