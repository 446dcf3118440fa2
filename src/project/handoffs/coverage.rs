//! Which commits a handoff covers. Ids do not outlive a rebase or a squash, so it records keys that do.

use std::collections::HashSet;

use anyhow::Result;

use crate::base::text::short_hash;
use crate::git::{Change, Commit, Oid, Repo};
use crate::index::Filter;
use crate::model::Kind;
use crate::project::Project;
use crate::store::{FOLDER, Scope, Store, Stored, name_in_store};

/// The most commits, and the most files, that one handoff records.
pub const MAX_KEYS: usize = 2000;
/// How many of one's own commits the first handoff on the default branch covers.
const FIRST_COMMITS: usize = 10;
/// How far back anyone's handoffs are consulted, and how far beyond that one's own.
const RECENT_HANDOFFS: usize = 100;
/// How many commits `since` looks at.
const MAX_SINCE: usize = 500;
pub const COMMIT_PREFIX: &str = "Hand off ";

/// Whether `handoff --commit` could have written this subject, with or without a prefix such as `chore:`.
fn is_handoff_subject(subject: &str) -> bool {
    subject.contains(COMMIT_PREFIX)
        || subject.contains(&format!(": {}", COMMIT_PREFIX.to_lowercase()))
}

/// A commit that no handoff covers.
#[derive(Clone, Debug)]
pub struct Work {
    pub commit: Commit,
    /// It squashes commits that a handoff covers, and its files differ from what that recorded.
    pub squashed: bool,
}

pub struct Uncovered {
    /// Newest first.
    pub work: Vec<Work>,
    /// Every commit that was considered, those that touch only the store too.
    pub range: Vec<Commit>,
}

pub fn commit_key(commit: &Commit) -> String {
    short_hash(
        format!(
            "{}\0{}\0{}",
            commit.author,
            commit.authored.timestamp(),
            commit.raw_subject
        ),
        8,
    )
}

pub fn file_key(path: &str, content: Option<Oid>) -> String {
    short_hash(
        format!(
            "{path}\0{}",
            content.map(|id| id.to_string()).unwrap_or_default()
        ),
        8,
    )
}

pub fn keys<'a>(handoff: &'a Stored, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    handoff
        .entry
        .field(key)
        .unwrap_or_default()
        .split_whitespace()
}

/// The handoffs in the work tree that could cover recent commits, retired ones too, newest first.
pub fn recorded(project: &Project, scopes: &[Scope]) -> Result<Vec<Stored>> {
    let rows = project.index().list(&Filter {
        all: true,
        scopes: scopes.to_vec(),
        ..Filter::kind(Kind::Handoff)
    })?;
    let me = Some(project.repo.user_name());
    let branch = project.repo.branch();
    let (recent, older) = rows.split_at(rows.len().min(RECENT_HANDOFFS));
    let own = older
        .iter()
        .filter(|row| row.author == me && row.branch == branch)
        .take(RECENT_HANDOFFS);
    Ok(project.load_all(recent.iter().chain(own)))
}

/// The same, as a commit holds them.
pub fn committed(project: &Project, commit: Oid) -> Result<Vec<Stored>> {
    let store = Store::of_files(
        &project.repo,
        project
            .repo
            .files(commit, &format!("{FOLDER}/{}", Kind::Handoff))?,
    );
    // Their names begin with the date.
    let names: Vec<String> = store
        .names()
        .into_iter()
        .rev()
        .take(RECENT_HANDOFFS * 2)
        .collect();
    let mut handoffs: Vec<Stored> = store
        .load_each(&names, |loaded| loaded.ok()?)
        .into_iter()
        .flatten()
        .collect();
    handoffs.sort_by_key(|handoff| std::cmp::Reverse(handoff.entry.dated()));
    Ok(handoffs)
}

/// The commits up to `tip` that a handoff written now on `branch` would cover. That handoff may replace one
/// of the others, which then counts for where to start and not for what is covered.
pub fn uncovered(
    project: &Project,
    tip: Oid,
    branch: Option<&str>,
    handoffs: &[Stored],
    replaced: Option<&str>,
) -> Result<Uncovered> {
    let repo = &project.repo;
    let others: Vec<&Stored> = handoffs
        .iter()
        .filter(|handoff| Some(handoff.entry.id.as_str()) != replaced)
        .collect();
    if let Some(default) = repo.default_branch()?
        && !project.is_default(branch)?
    {
        let range = repo.commits(tip, &[default.tip], MAX_KEYS)?;
        return Ok(Uncovered {
            work: without_covered(repo, &range, &others, usize::MAX)?,
            range,
        });
    }
    let start = own_start(repo, handoffs, branch);
    let mut range = match start {
        Some(handoff) => after_base(repo, tip, handoff, MAX_KEYS)?,
        None => repo.commits(tip, &[], MAX_SINCE)?,
    };
    range.retain(|commit| repo.is_own(commit));
    let work = without_covered(
        repo,
        &range,
        &others,
        if start.is_some() {
            usize::MAX
        } else {
            FIRST_COMMITS
        },
    )?;
    if start.is_none() && work.len() == FIRST_COMMITS {
        range.truncate(
            range
                .iter()
                .position(|commit| commit.id == work[FIRST_COMMITS - 1].commit.id)
                .map_or(0, |at| at + 1),
        );
    }
    Ok(Uncovered { work, range })
}

/// The handoff from which one's own work on the default branch is counted: the last one there, or else the first anywhere.
fn own_start<'a>(repo: &Repo, handoffs: &'a [Stored], branch: Option<&str>) -> Option<&'a Stored> {
    let me = Some(repo.user_name());
    let mine = || handoffs.iter().filter(|handoff| handoff.entry.author == me);
    mine()
        .find(|handoff| handoff.entry.field("branch") == branch)
        .or_else(|| mine().next_back())
}

/// How many commits a handoff that was written now would add to those that are covered.
pub fn owed(project: &Project) -> Result<usize> {
    let Some(head) = project.head() else {
        return Ok(0);
    };
    let handoffs = recorded(project, &[Scope::Project, Scope::Local])?;
    Ok(uncovered(
        project,
        head,
        project.repo.branch().as_deref(),
        &handoffs,
        None,
    )?
    .work
    .len())
}

/// The commits that no handoff covers: anyone's after this one, and one's own before it. With none, those of this branch.
pub fn since(project: &Project, handoff: Option<&Stored>) -> Result<Vec<Work>> {
    let (repo, Some(head)) = (&project.repo, project.head()) else {
        return Ok(Vec::new());
    };
    let default = repo.default_branch()?.map(|branch| branch.tip);
    let is_on_own_branch =
        !project.is_default(repo.branch().as_deref())? && project.fork_point()? != Some(head);
    let own_branch = default.filter(|_| is_on_own_branch);
    let handoffs = recorded(project, &[Scope::Project, Scope::Local])?;
    let range = match (handoff, own_branch.or(default)) {
        (Some(handoff), _) if own_branch.is_none() => {
            let mut range = after_base(repo, head, handoff, MAX_SINCE)?;
            // A merged branch's handoff says nothing of what one did here before that branch began.
            let name = repo.default_branch()?.map(|branch| branch.name.as_str());
            if let Some(start) =
                own_start(repo, &handoffs, name).filter(|start| start.path != handoff.path)
            {
                let known: HashSet<Oid> = range.iter().map(|commit| commit.id).collect();
                let earlier = after_base(repo, head, start, MAX_SINCE)?.into_iter();
                range.extend(
                    earlier.filter(|commit| repo.is_own(commit) && !known.contains(&commit.id)),
                );
            }
            range
        }
        (_, Some(default)) => repo.commits(head, &[default], MAX_SINCE)?,
        _ => Vec::new(),
    };
    without_covered(
        repo,
        &range,
        &handoffs.iter().collect::<Vec<_>>(),
        usize::MAX,
    )
}

/// The commits above the place where a handoff's work began; if that is not in this history, those from its time on.
fn after_base(repo: &Repo, tip: Oid, handoff: &Stored, limit: usize) -> Result<Vec<Commit>> {
    if let Some(base) = handoff.entry.field("base").and_then(Oid::parse)
        && repo.reaches(tip, base)?
    {
        return repo.commits(tip, &[base], limit);
    }
    let own: HashSet<&str> = keys(handoff, "commits").collect();
    let mut commits = repo.commits(tip, &[], limit)?;
    let belongs = |commit: &Commit| {
        Some(commit.committed) >= handoff.entry.created || own.contains(commit_key(commit).as_str())
    };
    commits.truncate(commits.iter().rposition(belongs).map_or(0, |at| at + 1));
    Ok(commits)
}

fn without_covered(
    repo: &Repo,
    range: &[Commit],
    handoffs: &[&Stored],
    limit: usize,
) -> Result<Vec<Work>> {
    let covered: HashSet<&str> = handoffs
        .iter()
        .flat_map(|handoff| keys(handoff, "commits"))
        .collect();
    let present: HashSet<String> = range.iter().map(commit_key).collect();
    // A handoff none of whose commits are here has had them squashed, or lies further back.
    let is_absent = |handoff: &&&Stored| {
        keys(handoff, "commits").next().is_some()
            && !keys(handoff, "commits").any(|key| present.contains(key))
    };
    let absent: Vec<&&Stored> = handoffs.iter().filter(is_absent).collect();
    let contents: Vec<HashSet<&str>> = handoffs
        .iter()
        .map(|handoff| keys(handoff, "files").collect())
        .collect();
    let mut work = Vec::new();
    for commit in range
        .iter()
        .filter(|commit| !commit.is_merge() && !covered.contains(commit_key(commit).as_str()))
    {
        if work.len() == limit {
            break;
        }
        let top = repo.top_level_changes(repo.parent(commit), commit.id)?;
        // In a shallow clone the oldest commit seems to add every file.
        let is_cut_off = repo.parent(commit).is_none() && !commit.parents.is_empty();
        if top == [FOLDER] || is_cut_off && is_handoff_subject(&commit.raw_subject) {
            continue;
        }
        let is_older = |handoff: &Stored| Some(commit.authored) <= handoff.entry.dated();
        let could_be_squash = top.iter().any(|name| name == FOLDER)
            || handoffs.iter().any(|handoff| is_older(handoff));
        let changes = if could_be_squash && !handoffs.is_empty() {
            repo.changes(commit)?
        } else {
            Vec::new()
        };
        let (memory, code): (Vec<&Change>, Vec<&Change>) = changes
            .iter()
            .partition(|change| name_in_store(&change.path).is_some());
        let carries = |handoff: &Stored| memory.iter().any(|change| change.path == handoff.path);
        let recorded: Vec<_> = handoffs
            .iter()
            .zip(&contents)
            .filter(|(handoff, _)| is_older(handoff) || carries(handoff))
            .collect();
        let is_recorded = |change: &&Change| {
            let key = file_key(&change.path, change.new);
            recorded
                .iter()
                .any(|(_, files)| files.contains(key.as_str()))
        };
        if code.is_empty() || !code.iter().all(is_recorded) {
            work.push(Work {
                commit: commit.clone(),
                squashed: !is_cut_off && absent.iter().any(|handoff| carries(handoff)),
            });
        }
    }
    Ok(work)
}
