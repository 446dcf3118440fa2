//! `--commit`: commits the store's changes, and leaves whatever else is staged as it was.

use anyhow::{Context, Result};

use super::subject::{PREFIX_SETTING, Subject};
use crate::error::{Code, Failure};
use crate::git::Oid;
use crate::install::hooks;
use crate::project::Project;
use crate::store::{FOLDER, name_in_store};

pub struct Committed {
    pub id: Oid,
    /// A file outside the store that had to go with it.
    pub also: Option<&'static str>,
}

/// `written` are the paths of the entries that the command is about. With nothing to commit there is no commit.
pub fn commit(project: &Project, subject: &Subject, written: &[String]) -> Result<Option<Committed>> {
    try_commit(project, subject, written).context("the entry is written, but not committed")
}

fn try_commit(project: &Project, subject: &Subject, written: &[String]) -> Result<Option<Committed>> {
    let repo = &project.repo;
    let overlooked = overlooked_entries(project, written)?;
    let changed = [repo.dirty(FOLDER)?, overlooked.clone()].concat();
    if changed.is_empty() {
        return Ok(None);
    }
    if repo.merge_head().is_some() {
        return Err(Code::Conflict.because(
            "git cannot commit only some files during a merge",
            format!("`git add :/{FOLDER}`, and finish the merge with `git commit`"),
        ));
    }
    for path in changed.iter().filter(|path| repo.root().join(path).exists()) {
        if let Some(problem) = project.left_unencrypted(path)? {
            return Err(problem.into_error());
        }
    }
    let also = hooks::config_that_blocks_commits(repo)?;
    let paths: Vec<String> = [FOLDER].into_iter().chain(also).map(str::to_owned).collect();
    if !overlooked.is_empty() {
        repo.stage(&overlooked, true)?;
    }
    repo.stage(&paths, false)?;

    let line = subject.line(project)?;
    let id = repo.commit_only(&paths, &line).map_err(|error| with_next_step(project, &line, &error))?;
    // A formatter in a hook restages files in a temporary index, and leaves the real one with their old text.
    if !repo.dirty(FOLDER)?.is_empty() {
        repo.unstage(FOLDER)?;
    }
    Ok(id.map(|id| Committed { id, also }))
}

/// The entries that git ignores by accident. It is an error if one that is to be committed is ignored on purpose.
fn overlooked_entries(project: &Project, written: &[String]) -> Result<Vec<String>> {
    let root = project.repo.root();
    let mut asked_for = written.to_vec();
    asked_for.retain(|path| name_in_store(path).is_some() && root.join(path).exists());
    let overlooked: Vec<String> =
        project.ignored_by_accident()?.into_iter().map(|ignored| ignored.path).collect();
    let on_purpose =
        project.repo.ignored(&asked_for)?.into_iter().find(|ignored| !overlooked.contains(&ignored.path));
    match project.store_ignored_by()?.or(on_purpose) {
        None => Ok(overlooked),
        Some(ignored) => Err(Code::Git.because(
            format!("git ignores {} because of {}", ignored.path, ignored.rule()),
            "remove that rule, or leave out --commit",
        )),
    }
}

/// Running the command again would fail in the same way, so the hint gives the commit itself.
fn with_next_step(project: &Project, line: &str, error: &anyhow::Error) -> anyhow::Error {
    let mut hint =
        format!("mend what git reports, and run `git commit -m {} -- :/{FOLDER}`", shell_words::quote(line));
    if project.repo.hooks_dir().is_ok_and(|folder| folder.join("commit-msg").exists()) {
        hint += &format!(
            ". If the subject was refused, choose how it begins: `git config {PREFIX_SETTING} 'chore:'`"
        );
    }
    Code::Git.because(Failure::of(error).message, hint)
}
