//! `why`: what memory and history say about a piece of code.

use anyhow::Result;
use serde::Serialize;

use crate::anchor::Verdict;
use crate::git::{Commit, FileKind};
use crate::index::{Filter, Row};
use crate::model::target::{Part, Reach, Target};
use crate::model::{Kind, secret};
use crate::project::{Action, CommitView, Project, Revision, View};
use crate::store::Stored;

const COMMITS: usize = 8;
/// A commit that brings more entries than this is an import, and says nothing about its code.
const MAX_ENTRIES_PER_COMMIT: usize = 10;

#[derive(Serialize)]
pub struct Why {
    pub entries: Vec<Reason>,
    pub commits: Vec<CommitView>,
    /// More commits than these had a part in the code.
    pub truncated: bool,
    /// Why git could not tell which commits wrote the lines. The commits are then those of the whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blame_failed: Option<String>,
}

#[derive(Serialize)]
pub struct Reason {
    #[serde(flatten)]
    pub entry: View,
    pub because: Because,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Because {
    Anchored,
    CommittedTogether,
}

pub fn why(project: &Project, typed: &str) -> Result<Why> {
    let tracker = project.tracker();
    let target = tracker.target(&project.place_from_root(typed)?);
    let has_line = |line| {
        tracker
            .place(&Target {
                part: Part::Lines(1, line),
                ..target.clone()
            })
            .is_ok()
    };
    let spans = match target.part {
        Part::Whole => Vec::new(),
        // A blank line has no fingerprint, but it has a history and may lie in a symbol.
        Part::Lines(first, last) if first == last && has_line(last) => vec![(first, last)],
        _ => tracker.place(&target)?.spans,
    };
    let mut entries = anchored_at(project, &target.path, &spans)?;
    let Authorship {
        commits,
        truncated,
        blame_failed,
    } = commits_behind(project, &target.path, &spans)?;
    if entries.is_empty() && commits.is_empty() && !target.path.is_empty() {
        // Its error names what may have been meant.
        tracker.create(&target.path)?;
    }
    for commit in &commits {
        for stored in written_in(project, commit)? {
            if !entries
                .iter()
                .any(|known| known.entry.id == stored.entry.id)
            {
                entries.push(Reason {
                    entry: project.full_view(&stored),
                    because: Because::CommittedTogether,
                });
            }
        }
    }
    let with_message = |commit: &Commit| CommitView {
        body: Some(commit.body()),
        ..project.commit_view(commit)
    };
    Ok(Why {
        entries,
        commits: commits.iter().map(with_message).collect(),
        truncated,
        blame_failed,
    })
}

/// With no spans, the whole path is meant. Anchors on content come before those on paths.
fn anchored_at(project: &Project, path: &str, spans: &[(usize, usize)]) -> Result<Vec<Reason>> {
    let tracker = project.tracker();
    let overlaps = |own: &(usize, usize)| {
        spans
            .iter()
            .any(|asked| own.0 <= asked.1 && asked.0 <= own.1)
    };
    let is_here = |verdict: &Verdict| {
        let names_path = verdict
            .now
            .iter()
            .chain([&verdict.at])
            .any(|at| Reach::of(at).meets(path));
        let is_whole =
            || verdict.spans.is_empty() && tracker.target(&verdict.at).part == Part::Whole;
        names_path
            && (spans.is_empty()
                || is_whole()
                || verdict.path() == path && verdict.spans.iter().any(overlaps))
    };
    // Code may have come here from anywhere, so every anchor is followed.
    let anchored = project.anchored_where(|verdicts| verdicts.iter().any(is_here))?;
    let mut views: Vec<View> = anchored
        .iter()
        .map(|stored| project.full_view(stored))
        .collect();
    views.sort_by_key(|view| {
        !view
            .anchors
            .iter()
            .any(|verdict| is_here(verdict) && !verdict.spans.is_empty())
    });
    Ok(views
        .into_iter()
        .map(|entry| Reason {
            entry,
            because: Because::Anchored,
        })
        .collect())
}

#[derive(Default)]
struct Authorship {
    /// The latest change and those that wrote most lines, newest first.
    commits: Vec<Commit>,
    truncated: bool,
    blame_failed: Option<String>,
}

fn commits_behind(project: &Project, path: &str, spans: &[(usize, usize)]) -> Result<Authorship> {
    let repo = &project.repo;
    let Some(head) = project.head() else {
        return Ok(Authorship::default());
    };
    let is_committed_file =
        matches!(repo.find(head, path), Ok(Some(found)) if found.kind == FileKind::File);
    let history = || repo.path_history(head, &[path], Some(COMMITS + 1));
    let mut blame_failed = None;
    let ids = if is_committed_file && repo.root().join(path).is_file() {
        repo.blame(path, spans).or_else(|error| {
            blame_failed = Some(secret::redact(&error.to_string()));
            history()
        })?
    } else {
        history()?
    };
    // Where a shallow clone is cut off, one commit seems to have written everything.
    let boundary = repo.shallow_boundary();
    let known = ids.into_iter().filter(|id| !boundary.contains(id));
    let mut commits: Vec<Commit> = known.map(|id| repo.commit(id)).collect::<Result<_>>()?;
    let (latest, truncated) = (
        commits.iter().map(|commit| commit.committed).max(),
        commits.len() > COMMITS,
    );
    commits.sort_by_key(|commit| Some(commit.committed) != latest);
    commits.truncate(COMMITS);
    commits.sort_by_key(|commit| std::cmp::Reverse(commit.committed));
    Ok(Authorship {
        commits,
        truncated,
        blame_failed,
    })
}

/// The entries in force that a commit added or changed, as they are now.
fn written_in(project: &Project, commit: &Commit) -> Result<Vec<Stored>> {
    let revisions = project.revisions(project.repo.parent(commit), commit.id, |_| true)?;
    if revisions.len() > MAX_ENTRIES_PER_COMMIT {
        return Ok(Vec::new());
    }
    let mut rows = Vec::new();
    for Revision {
        action,
        entry: Stored { entry, .. },
        ..
    } in revisions
    {
        if matches!(action, Action::Added | Action::Changed) && entry.kind != Kind::Handoff {
            rows.extend(
                project
                    .index()
                    .with_id(&entry.id)?
                    .into_iter()
                    .find(|row| row.status.in_force()),
            );
        }
    }
    Ok(project.load_all(&rows))
}

/// The entries anchored to these files, most narrowly first, and those whose file has become one of them.
/// It is quick enough for a hook: only anchors on missing paths are followed.
pub fn about_files(project: &Project, files: &[String]) -> Result<Vec<Row>> {
    const FOLLOWED: usize = 20;
    let (index, tracker) = (project.index(), project.tracker());
    let mut rows = index.anchored_to(files, &Filter::own())?;
    let missing: Vec<String> = index
        .anchored_paths()?
        .into_iter()
        .filter(|path| !tracker.exists(path))
        .take(FOLLOWED)
        .collect();
    for row in index
        .anchored_to(&missing, &Filter::own())?
        .into_iter()
        .take(FOLLOWED)
    {
        let came_here = |now: String| files.iter().any(|file| Reach::of(&now).covers(file));
        let has_come = |stored: Stored| {
            stored
                .entry
                .anchors
                .iter()
                .filter_map(|anchor| tracker.check(anchor).now)
                .any(came_here)
        };
        if !rows.iter().any(|known| known.id == row.id) && project.load(&row).is_some_and(has_come)
        {
            rows.push(row);
        }
    }
    Ok(rows)
}
