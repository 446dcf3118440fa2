//! Which stretch of history a handoff is about.
//!
//! On a feature branch that is simple: the commits that the default branch lacks. On the default
//! branch there is no such boundary, and everyone's commits are mixed. There each person has a line
//! of work of their own, which runs from where their last handoff began. `coverage` then takes out
//! of the stretch what other handoffs cover.

use std::collections::HashSet;

use anyhow::Result;

use super::coverage::{MAX_KEYS, Work, commit_key, without_covered};
use super::list::recorded;
use super::published::is_branch_finished;
use crate::git::{Commit, Oid, Repo};
use crate::model::EntryId;
use crate::model::handoff::Handoff;
use crate::project::Project;
use crate::store::{Scope, Stored};

/// How many of one's own commits the first handoff on the default branch covers.
const FIRST_COMMITS: usize = 10;
/// How many commits are looked at for work that came after a handoff.
const MAX_SINCE: usize = 500;

#[derive(Default)]
pub struct Uncovered {
    /// Newest first.
    pub work: Vec<Work>,
    /// Every commit that was considered, those that touch only the store too.
    pub range: Vec<Commit>,
}

/// The commits up to `tip` that a handoff written now on `branch` would cover. That handoff may
/// replace one of the others, which then counts for where to start and not for what is covered.
pub fn uncovered(
    project: &Project,
    tip: Oid,
    branch: Option<&str>,
    handoffs: &[Stored],
    replaced: Option<&EntryId>,
) -> Result<Uncovered> {
    let repo = &project.repo;
    let mut others: Vec<&Stored> = handoffs.iter().collect();
    others.retain(|handoff| Some(&handoff.entry.id) != replaced);

    let range = match repo.default_branch()? {
        Some(default) if !project.is_default(branch)? => {
            repo.commits(tip, &[default.tip], MAX_KEYS)?
        }
        _ => match own_start(repo, handoffs, branch) {
            Some(start) => own(repo, after_base(repo, tip, start, MAX_KEYS)?),
            None => return last_own_commits(repo, tip, &others),
        },
    };
    let work = without_covered(repo, &range, &others, usize::MAX)?;
    Ok(Uncovered { work, range })
}

/// How many commits a handoff that was written now would add to those that are covered.
pub fn owed(project: &Project) -> Result<usize> {
    let Some(head) = project.head() else {
        return Ok(0);
    };
    let handoffs = recorded(project, &[Scope::Project, Scope::Local])?;
    let branch = project.repo.branch();
    let Uncovered { work, .. } = uncovered(project, head, branch.as_deref(), &handoffs, None)?;
    if work.is_empty() || is_branch_finished(project, &handoffs)? {
        return Ok(0);
    }
    Ok(work.len())
}

/// The commits that no handoff covers: anyone's after this one, and one's own before it. With no
/// handoff, those of this branch.
pub fn since(project: &Project, handoff: Option<&Stored>) -> Result<Vec<Work>> {
    let repo = &project.repo;
    let Some(head) = project.head() else {
        return Ok(Vec::new());
    };
    let has_own_commits =
        !project.is_default(project.branch().as_deref())? && project.fork_point()? != Some(head);
    let handoffs = recorded(project, &[Scope::Project, Scope::Local])?;
    let range = match (handoff, repo.default_branch()?) {
        (Some(handoff), _) if !has_own_commits => {
            since_on_default_branch(repo, head, handoff, &handoffs)?
        }
        (_, Some(default)) => repo.commits(head, &[default.tip], MAX_SINCE)?,
        _ => Vec::new(),
    };
    without_covered(repo, &range, &Vec::from_iter(&handoffs), usize::MAX)
}

fn since_on_default_branch(
    repo: &Repo,
    head: Oid,
    handoff: &Stored,
    handoffs: &[Stored],
) -> Result<Vec<Commit>> {
    let mut range = after_base(repo, head, handoff, MAX_SINCE)?;
    // A merged branch's handoff says nothing of what one did here before that branch began.
    let name = repo.default_branch()?.map(|branch| branch.name.as_str());
    if let Some(start) = own_start(repo, handoffs, name)
        && start.path != handoff.path
    {
        let known: HashSet<Oid> = range.iter().map(|commit| commit.id).collect();
        let mut earlier = own(repo, after_base(repo, head, start, MAX_SINCE)?);
        earlier.retain(|commit| !known.contains(&commit.id));
        range.extend(earlier);
    }
    Ok(range)
}

/// For someone's first handoff on the default branch, which should not claim years of work.
fn last_own_commits(repo: &Repo, tip: Oid, others: &[&Stored]) -> Result<Uncovered> {
    // Mostly the newest few are enough, and this runs after every commit. To tell a squash
    // takes the whole range.
    let mut range = own(repo, repo.commits(tip, &[], FIRST_COMMITS * 3)?);
    let mut work = without_covered(repo, &range, others, FIRST_COMMITS)?;
    if work.len() < FIRST_COMMITS || work.iter().any(|work| work.squashed) {
        range = own(repo, repo.commits(tip, &[], MAX_SINCE)?);
        work = without_covered(repo, &range, others, FIRST_COMMITS)?;
    }
    if let Some(oldest) = work.get(FIRST_COMMITS - 1)
        && let Some(position) = range
            .iter()
            .position(|commit| commit.id == oldest.commit.id)
    {
        range.truncate(position + 1);
    }
    Ok(Uncovered { work, range })
}

fn own(repo: &Repo, mut commits: Vec<Commit>) -> Vec<Commit> {
    commits.retain(|commit| repo.is_own(commit));
    commits
}

/// The handoff from which one's own work on the default branch is counted: one's last there, or
/// else one's first anywhere.
fn own_start<'a>(repo: &Repo, handoffs: &'a [Stored], branch: Option<&str>) -> Option<&'a Stored> {
    let me = Some(repo.user_name());
    let mine: Vec<&Stored> = handoffs
        .iter()
        .filter(|handoff| handoff.entry.author == me)
        .collect();
    let last_here = mine.iter().find(|handoff| handoff.entry.branch() == branch);
    last_here.or(mine.last()).copied()
}

/// The commits above the place where a handoff's work began. If a rebase has taken that place out
/// of this history, those from the handoff's time on, and its own.
fn after_base(repo: &Repo, tip: Oid, handoff: &Stored, limit: usize) -> Result<Vec<Commit>> {
    let coverage = Handoff::of(&handoff.entry).coverage;
    if let Some(base) = coverage.base.as_deref().and_then(Oid::parse)
        && repo.reaches(tip, base)?
    {
        return repo.commits(tip, &[base], limit);
    }
    let covered: HashSet<String> = coverage.commits.into_iter().collect();
    let belongs = |commit: &Commit| {
        Some(commit.committed) >= handoff.entry.created || covered.contains(&commit_key(commit))
    };
    let mut commits = repo.commits(tip, &[], limit)?;
    commits.truncate(
        commits
            .iter()
            .rposition(belongs)
            .map_or(0, |oldest| oldest + 1),
    );
    Ok(commits)
}
