//! `--commit`: commits the store's changes, and leaves whatever else is staged as it was.

mod subject;

use anyhow::{Context, Result};

use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::git::Oid;
use crate::model::Problem;
use crate::project::Project;
use crate::project::hooks::pre_commit;
use crate::store::{FOLDER, name_in_store};

use subject::PREFIX_SETTING;
pub use subject::Subject;

pub struct NewCommit {
    pub id: Oid,
    /// A file outside the store that had to go with it.
    pub also: Option<&'static str>,
    /// The entries that a hook changed on their way into the commit.
    pub rewritten: Vec<String>,
    /// The store's files that had changed before this command, and went into its commit too.
    pub others: Vec<String>,
}

/// `written` are the paths of the entries that the command is about. With nothing to commit there
/// is no commit.
pub fn commit(
    project: &Project,
    subject: &Subject,
    written: &[String],
) -> Result<Option<NewCommit>> {
    try_commit(project, subject, written).context("the entry is written, but not committed")
}

fn try_commit(
    project: &Project,
    subject: &Subject,
    written: &[String],
) -> Result<Option<NewCommit>> {
    let repo = &project.repo;
    let mut changed = overlooked_entries(project, written)?;
    changed.extend(repo.dirty(FOLDER)?);
    if changed.is_empty() {
        return Ok(None);
    }
    refuse_during_other_operation(project)?;
    let to_stage = files_to_stage(project, changed)?;
    let also = pre_commit::config_that_blocks_commits(repo)?;
    let mut paths = vec![FOLDER.to_owned()];
    paths.extend(also.map(str::to_owned));
    let message = subject.line(project)?;

    let parent = repo.head();
    repo.stage(&to_stage)?;
    let before: Vec<_> = written.iter().map(|path| content(project, path)).collect();
    let id = match repo.commit_only(&paths, &message) {
        Ok(id) => id,
        Err(error) => {
            // A reset or an abort deletes a new file that is staged, and leaves an untracked one.
            repo.unstage(FOLDER)?;
            return Err(with_next_step(project, &paths, &message, &error));
        }
    };
    // A formatter in a hook restages files in a temporary index, and leaves the real one with their
    // old text.
    if !repo.dirty(FOLDER)?.is_empty() {
        repo.unstage(FOLDER)?;
    }
    let mut rewritten = Vec::new();
    for (path, before) in written.iter().zip(before) {
        if content(project, path) != before {
            rewritten.push(path.clone());
        }
    }
    Ok(id.map(|id| NewCommit {
        id,
        also,
        rewritten,
        others: project
            .or_unknown(
                "what else was committed",
                others_in(project, parent, id, written),
            )
            .unwrap_or_default(),
    }))
}

/// The store's files in a commit that this command neither wrote nor is about.
fn others_in(
    project: &Project,
    parent: Option<Oid>,
    commit: Oid,
    written: &[String],
) -> Result<Vec<String>> {
    let is_own = |path: &String| {
        written.contains(path)
            || name_in_store(path).is_some_and(|name| project.shared().has_touched(name))
    };
    let changes = project
        .repo
        .diff(parent, Some(commit), |top| top == FOLDER)?;
    let paths = changes.into_iter().map(|change| change.path);
    Ok(paths.filter(|path| !is_own(path)).collect())
}

fn refuse_during_other_operation(project: &Project) -> Result<()> {
    match project.repo.unfinished_operation()? {
        Some(operation) => Err(Code::Conflict.because(
            format!("a {operation} is in progress, and the next commit belongs to it"),
            remedy!["to include the entry in that commit, run ", add_store()],
        )),
        None => Ok(()),
    }
}

/// The changed files without the deleted ones, which the commit takes by itself. It is an error if
/// one would be committed in the clear, though it is meant to be encrypted.
fn files_to_stage(project: &Project, changed: Vec<String>) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for path in changed {
        let file = project.repo.root().join(&path);
        let exists = file.is_symlink()
            || file
                .try_exists()
                .with_context(|| format!("cannot read {path}"))?;
        if !exists {
            continue;
        }
        if let Some(problem) = project.left_unencrypted(&path)? {
            return Err(problem.into_error());
        }
        files.push(path);
    }
    Ok(files)
}

/// What an entry's file holds. This is only compared, so a failure to read it counts as a content.
fn content(project: &Project, path: &str) -> Result<Option<Vec<u8>>, Problem> {
    match name_in_store(path) {
        Some(name) => project.shared().read(name),
        None => Ok(None),
    }
}

/// The entries that git ignores by accident. It is an error if one that is to be committed is
/// ignored on purpose.
fn overlooked_entries(project: &Project, written: &[String]) -> Result<Vec<String>> {
    let mut overlooked = Vec::new();
    for ignored in project.ignored_by_accident()? {
        overlooked.push(ignored.path);
    }
    let root = project.repo.root();
    let mut asked_for = written.to_vec();
    asked_for.retain(|path| name_in_store(path).is_some() && root.join(path).exists());
    let mut on_purpose = project.repo.ignored(&asked_for)?;
    on_purpose.retain(|ignored| !overlooked.contains(&ignored.path));

    match project.store_ignored_by()?.as_ref().or(on_purpose.first()) {
        None => Ok(overlooked),
        Some(ignored) => Err(Code::Git.because(
            format!("git ignores {} because of {}", ignored.path, ignored.rule()),
            "remove that rule, or leave out --commit",
        )),
    }
}

/// Running the command again would fail in the same way, so the remedy is the commit itself.
fn with_next_step(
    project: &Project,
    paths: &[String],
    message: &str,
    error: &anyhow::Error,
) -> anyhow::Error {
    let refusal = Failure::of(error).message;
    // The framework's own advice, to stage its config, does not help a commit of only some files.
    let first_step = if refusal.contains("pre-commit configuration is unstaged") {
        format!("commit {} first", pre_commit::CONFIG)
    } else {
        "fix what git reports".to_owned()
    };
    let mut command = add_store()
        .words("&& git commit -m")
        .value(message)
        .words("--");
    for path in paths {
        command = command.value(from_root(path));
    }
    let mut remedy = remedy![first_step, ", and run ", command];
    // This only adds advice, so a failure to look must not hide the refusal.
    let hooks = project.repo.hooks_dir();
    if hooks.is_ok_and(|folder| folder.join("commit-msg").exists()) {
        remedy = remedy.then(format!(
            ". If that subject was refused, reword it, and set {PREFIX_SETTING} in git's config \
             for later ones"
        ));
    }
    Code::Git.because(refusal, remedy)
}

fn add_store() -> Command {
    Command::git("add").value(from_root(FOLDER))
}

/// A path that git understands in any folder.
fn from_root(path: &str) -> String {
    format!(":/{path}")
}
