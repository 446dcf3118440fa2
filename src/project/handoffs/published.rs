//! How far a handoff's commits have been pushed. A push usually follows the handoff, so readers ask
//! afresh.

use std::collections::HashSet;

use anyhow::Result;

use super::coverage::commit_key;
use super::questions::Questions;
use crate::base::text::count;
use crate::git::{Oid, Repo};
use crate::model::Problem;
use crate::model::handoff::{Body, Coverage, Handoff, Section};
use crate::model::markdown::code_span;
use crate::project::{Project, Standing};
use crate::store::{Store, Stored};

/// How many other commits may lie above a handoff's own on a remote branch.
const SEARCH_DEPTH: usize = 1000;
const NOT_PUSHED: &str = "Not pushed yet.";

/// What the file says under *Published*. Anything more would be false after the next push.
pub const STORED_AS_PUBLISHED: &str =
    "Not recorded, since the next push changes it. git-memory shows it as it is now.";

/// A handoff's text as it stands now: with *Published*, and with the answers that others have given.
pub fn refreshed(project: &Project, handoff: &Stored) -> Result<Body> {
    let mut body = with_published(project, handoff);
    Questions::close_answered(project, handoff, &mut body)?;
    Ok(body)
}

/// A handoff's text, with *Published* as it stands now.
pub fn with_published(project: &Project, handoff: &Stored) -> Body {
    let mut body = Body::new(&handoff.entry.body);
    if body.has(Section::Published) {
        let line = [published(project, handoff)];
        if body.lines(Section::Published) != line {
            body.set_generated(Section::Published, &line);
        }
    }
    body
}

/// Whether a handoff's file has reached the default branch, as the remote has it.
pub fn is_merged(project: &Project, handoff: &Stored) -> Result<bool> {
    match project.repo.default_branch()? {
        Some(default) => Ok(project.repo.find(default.tip, &handoff.path)?.is_some()),
        None => Ok(false),
    }
}

/// Whether a handoff is about a branch that has been merged, so that its steps are only left over.
pub fn is_left_over(project: &Project, handoff: &Stored) -> Result<bool> {
    let repo = &project.repo;
    let branch = handoff.entry.branch();
    let Some(default) = repo
        .default_branch()?
        .filter(|default| Some(&*default.name) != branch)
    else {
        return Ok(false);
    };
    // On its own branch, it may have been brought up to date since it was merged.
    if project.branch().as_deref() == branch {
        return Ok(project.standing(handoff) == Standing::Merged);
    }
    // A merge may not be pushed yet.
    let is_merged_here = match repo.reference(&format!("refs/heads/{}", default.name))? {
        Some(local) => repo.find(local, &handoff.path)?.is_some(),
        None => false,
    };
    Ok(is_merged_here || is_merged(project, handoff)?)
}

/// Whether the branch that is checked out was handed off and merged, and has gained nothing since.
pub fn is_branch_finished<'a>(
    project: &Project,
    handoffs: impl IntoIterator<Item = &'a Stored>,
) -> Result<bool> {
    let branch = project.branch();
    if branch.is_none()
        || project.is_default(branch.as_deref())?
        || project.fork_point()? == project.head()
    {
        return Ok(false);
    }
    // That is the cheaper question, and mostly settles it.
    for handoff in handoffs {
        if handoff.entry.branch() == branch.as_deref() && is_merged(project, handoff)? {
            return project.has_landed();
        }
    }
    Ok(false)
}

/// The line of the *Published* section.
fn published(project: &Project, handoff: &Stored) -> String {
    let line = project.or_unknown(
        "whether the handoff is pushed",
        read_published(project, handoff),
    );
    line.unwrap_or_else(|| "Cannot tell whether it is pushed.".to_owned())
}

fn read_published(project: &Project, handoff: &Stored) -> Result<String> {
    let default = project.repo.default_branch()?;
    let default = default.filter(|it| Some(it.name.as_str()) != handoff.entry.branch());
    let (Some(default), true) = (default, is_merged(project, handoff)?) else {
        return how_far_pushed(project, handoff);
    };
    let place = code_span(&default.shown);
    if has_later_commits(project, handoff, default.tip)? {
        let pushed = how_far_pushed(project, handoff)?;
        return Ok(format!(
            "Only an earlier state of this work is merged into {place}. {pushed}"
        ));
    }
    Ok(format!("Merged into {place}."))
}

/// Whether a handoff covers commits that its file in another commit does not.
fn has_later_commits(project: &Project, handoff: &Stored, commit: Oid) -> Result<bool> {
    if project.is_committed_in(commit, handoff)? {
        return Ok(false);
    }
    let files = Vec::from_iter(project.repo.find(commit, &handoff.path)?);
    let there = Store::of_files(&project.repo, files).load(&handoff.name);
    let known = there
        .map_err(Problem::into_error)?
        .map(|it| Handoff::of(&it.entry).coverage.commits);
    let (own, known) = (
        Handoff::of(&handoff.entry).coverage.commits,
        known.unwrap_or_default(),
    );
    Ok(own.iter().any(|key| !known.contains(key)))
}

fn how_far_pushed(project: &Project, handoff: &Stored) -> Result<String> {
    let repo = &project.repo;
    let branch = handoff.entry.branch();
    let coverage = Handoff::of(&handoff.entry).coverage;
    let own: HashSet<&String> = coverage.commits.iter().collect();
    if own.is_empty() {
        return Ok("No commits to push.".to_owned());
    }
    if repo.remotes().is_empty() {
        return Ok("Not pushed: the repository has no remote.".to_owned());
    }
    let Some(branch) = branch else {
        return Ok(NOT_PUSHED.to_owned());
    };

    let (mut most, mut furthest) = (0, None);
    let mut all_diverged = true;
    for remote in repo.remote_branches(branch)? {
        all_diverged &= has_diverged(project, branch, remote.tip)?;
        let pushed = if project.is_committed_in(remote.tip, handoff)? {
            // A shallow clone lacks the commits, but a branch that holds this very text holds them.
            own.len()
        } else {
            count_pushed(&project.repo, &coverage, remote.tip)?
        };
        if pushed > 0 && pushed >= most {
            (most, furthest) = (pushed, Some(remote));
        }
    }
    let Some(remote) = furthest else {
        return Ok(NOT_PUSHED.to_owned());
    };
    let mut place = code_span(&remote.shown);
    if all_diverged {
        place += ", from which the local branch has since diverged";
    }
    Ok(if most == own.len() {
        format!("Pushed to {place}.")
    } else {
        format!(
            "{most} of {} pushed to {place}.",
            count(own.len(), "commit")
        )
    })
}

/// How many of the handoff's own commits a remote's branch has.
fn count_pushed(repo: &Repo, coverage: &Coverage, tip: Oid) -> Result<usize> {
    let base = coverage
        .base
        .as_deref()
        .and_then(Oid::parse)
        .filter(|&base| repo.has(base));
    let commits = repo.commits(tip, base.as_slice(), coverage.commits.len() + SEARCH_DEPTH)?;
    let mut there: HashSet<String> = commits.iter().map(commit_key).collect();
    Ok(coverage
        .commits
        .iter()
        .filter(|key| there.remove(*key))
        .count())
}

fn has_diverged(project: &Project, branch: &str, remote: Oid) -> Result<bool> {
    if project.at.is_some() {
        return Ok(false);
    }
    let Some(local) = project.repo.reference(&format!("refs/heads/{branch}"))? else {
        return Ok(false);
    };
    let base = project.repo.merge_base(local, remote)?;
    Ok(base.is_some_and(|base| base != local && base != remote))
}
