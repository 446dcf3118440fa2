//! `why`: what memory and history say about a piece of code.

use anyhow::Result;
use serde::Serialize;

use crate::anchor::{Part, Reach, Target, Verdict};
use crate::entry::kind;
use crate::git::{Commit, Kind};
use crate::project::{Action, CommitView, Project, View};
use crate::search::{Filter, Row};
use crate::store::Stored;

const COMMITS: usize = 8;
/// A commit that brings more entries than this is an import, and says nothing about its code.
const MAX_ENTRIES_PER_COMMIT: usize = 10;

#[derive(Serialize)]
pub struct Why {
    pub entries: Vec<Reason>,
    pub commits: Vec<CommitView>,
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
    let (tracker, repo) = (project.tracker(), &project.repo);
    let target = tracker.target(&project.place_from_root(typed)?);
    let path = &target.path;
    let spans = match target.part {
        Part::Whole => Vec::new(),
        // A blank line has no fingerprint, but it has a history and may lie in a symbol.
        Part::Lines(first, last)
            if first == last
                && tracker.place(&Target { part: Part::Lines(1, last), ..target.clone() }).is_ok() =>
        {
            vec![(first, last)]
        }
        _ => tracker.place(&target)?.spans,
    };
    let overlaps = |verdict: &Verdict| {
        verdict.spans.iter().any(|own| spans.iter().any(|asked| own.0 <= asked.1 && asked.0 <= own.1))
    };
    let is_here = |verdict: &Verdict| {
        let names_path = [Some(&verdict.at), verdict.now.as_ref()]
            .into_iter()
            .flatten()
            .any(|at| Reach::of(at).meets(path));
        names_path
            && (spans.is_empty()
                || verdict.spans.is_empty() && tracker.target(&verdict.at).part == Part::Whole
                || verdict.path() == *path && overlaps(verdict))
    };
    // Code may have come here from anywhere, so every anchor is followed.
    let mut anchored = project.load_all(&project.index().anchored()?);
    anchored.retain(|stored| stored.entry.anchors.iter().any(|anchor| is_here(&tracker.check(anchor))));
    let mut entries: Vec<Reason> = anchored
        .iter()
        .map(|stored| Reason { entry: project.full_view(stored), because: Because::Anchored })
        .collect();
    entries.sort_by_key(|reason| {
        !reason.entry.anchors.iter().any(|verdict| is_here(verdict) && !verdict.spans.is_empty())
    });

    let is_file =
        |head| repo.find(head, path).is_ok_and(|found| found.is_some_and(|found| found.kind == Kind::File));
    let ids = match project.head() {
        Some(head) if is_file(head) && repo.root().join(path).is_file() => {
            repo.blame(path, &spans).or_else(|_| repo.path_history(head, &[path], Some(COMMITS)))?
        }
        Some(head) => repo.path_history(head, &[path], Some(COMMITS))?,
        None => Vec::new(),
    };
    if entries.is_empty() && ids.is_empty() && !path.is_empty() {
        tracker.create(path)?;
    }
    // Where a shallow clone is cut off, one commit seems to have written everything.
    let boundary = repo.shallow_boundary();
    let mut commits: Vec<Commit> = ids
        .into_iter()
        .filter(|id| !boundary.contains(id))
        .take(COMMITS)
        .map(|id| repo.commit(id))
        .collect::<Result<_>>()?;
    commits.sort_by_key(|commit| std::cmp::Reverse(commit.committed));
    for commit in &commits {
        let revisions = project.revisions(repo.parent(commit), commit.id, |_| true)?;
        let written = revisions.iter().filter(|revision| {
            matches!(revision.action, Action::Added | Action::Changed)
                && revisions.len() <= MAX_ENTRIES_PER_COMMIT
        });
        for revision in written.filter(|revision| revision.entry.entry.kind != kind::HANDOFF) {
            let rows = project.index().with_id(&revision.entry.entry.id)?;
            let is_wanted =
                |row: &&Row| row.status.in_force() && !entries.iter().any(|known| known.entry.id == row.id);
            let stored = rows.iter().find(is_wanted).and_then(|row| project.load(row));
            entries.extend(stored.map(|stored| Reason {
                entry: project.full_view(&stored),
                because: Because::CommittedTogether,
            }));
        }
    }
    let with_message =
        |commit: &Commit| CommitView { body: Some(commit.body.clone()), ..project.commit_view(commit) };
    Ok(Why { entries, commits: commits.iter().map(with_message).collect() })
}

/// The entries anchored to these files, most narrowly first, and those whose file has become one of them.
/// It is quick enough for a hook: only anchors on missing paths are followed.
pub fn about_files(project: &Project, files: &[String]) -> Result<Vec<Row>> {
    const FOLLOWED: usize = 20;
    let (index, tracker) = (project.index(), project.tracker());
    let mut rows = index.anchored_to(files, &Filter::own())?;
    let missing: Vec<String> =
        index.anchored_paths()?.into_iter().filter(|path| !tracker.exists(path)).take(FOLLOWED).collect();
    for row in index.anchored_to(&missing, &Filter::own())?.into_iter().take(FOLLOWED) {
        let came_here = |now: String| files.iter().any(|file| Reach::of(&now).covers(file));
        let has_come = |stored: Stored| {
            stored.entry.anchors.iter().filter_map(|anchor| tracker.check(anchor).now).any(came_here)
        };
        if !rows.iter().any(|known| known.id == row.id) && project.load(&row).is_some_and(has_come) {
            rows.push(row);
        }
    }
    Ok(rows)
}
