//! `why`: what memory and history say about a piece of code.

mod authorship;
mod code;
mod documents;
mod reason;

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use crate::anchor::{Verdict, abbreviates, spelled};
use crate::base::error;
use crate::git::{Commit, Oid};
use crate::model::Kind;
use crate::model::target::{Part, Target};
use crate::project::{Action, CommitView, Project};
use crate::store::Stored;
use authorship::{COMMITS, authorship};
use code::Code;

pub use reason::{Because, Reason};

/// A commit that brings more entries than this is an import, and says nothing about its code.
const MAX_ENTRIES_PER_COMMIT: usize = 10;

#[derive(Default, Serialize)]
pub struct Why {
    /// Where the definition is, if it was asked for by its name alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named: Option<String>,
    /// The path is no file, now or in history, though entries are anchored to it or around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<error::Failure>,
    pub entries: Vec<Reason>,
    /// How many parts of documents bear on it too, but less than those among `entries`.
    #[serde(skip_serializing_if = "is_zero")]
    pub more_documents: usize,
    pub commits: Vec<CommitView>,
    /// More commits than these had a part in the code.
    pub truncated: bool,
    /// Why git could not tell which commits wrote the lines. The commits are then those of the
    /// whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blame_failed: Option<String>,
    /// The commits that were passed over, since they only reformatted the code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reformatted: Vec<Oid>,
    /// Whether a text shows the commits' whole messages. JSON always has them.
    #[serde(skip)]
    pub is_full: bool,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// How much of what there is to say a result holds.
#[derive(Clone, Copy)]
pub struct Extent {
    pub whole_messages: bool,
    pub all_documents: bool,
}

pub fn why(project: &Project, typed: &str, extent: Extent) -> Result<Why> {
    let why = match about_present_code(project, typed, extent) {
        Err(error) if error::Failure::of(&error).code == error::Code::NotFound => {
            about_lost_symbol(project, typed)?.ok_or(error)?
        }
        answer => answer?,
    };
    Ok(Why {
        is_full: extent.whole_messages,
        ..why
    })
}

/// A symbol that is no longer in its place may still have entries, and commits that took it away.
fn about_lost_symbol(project: &Project, typed: &str) -> Result<Option<Why>> {
    let tracker = project.tracker();
    let (path, wanted) = match tracker.target(&project.place_from_root(typed)?) {
        Target {
            path,
            part: Part::Symbol(name),
        } if path.contains(['/', '.']) => (Some(path), spelled(&name)),
        _ => (None, spelled(typed)),
    };
    let is_meant = |at: &str| {
        let target = tracker.target(at);
        matches!(&target.part, Part::Symbol(name) if abbreviates(&wanted, name))
            && path.as_ref().is_none_or(|path| *path == target.path)
    };
    let mut why = Why::default();
    let mut ids = Vec::new();
    for stored in project.anchored_where(|anchors| anchors.iter().any(|own| is_meant(&own.at)))? {
        let confirmed = project.as_confirmed(tracker, &stored);
        for anchor in confirmed
            .entry
            .anchors
            .iter()
            .filter(|own| is_meant(&own.at))
        {
            ids.extend(tracker.story(anchor, &tracker.check(anchor))?.commits);
        }
        why.entries.push(Reason {
            entry: project.full_view(&stored),
            because: Because::Anchored,
            snippet: None,
        });
    }
    let mut seen = HashSet::new();
    ids.retain(|&id| seen.insert(id));
    why.truncated = ids.len() > COMMITS;
    for &id in ids.iter().take(COMMITS) {
        why.commits
            .push(with_body(project, &project.repo.commit(id)?));
    }
    Ok((!why.entries.is_empty()).then_some(why))
}

fn with_body(project: &Project, commit: &Commit) -> CommitView {
    CommitView {
        body: Some(commit.body()),
        ..project.commit_view(commit)
    }
}

fn about_present_code(project: &Project, typed: &str, extent: Extent) -> Result<Why> {
    let tracker = project.tracker();
    let as_path = project.place_from_root(typed)?;
    let named = match project.place_of_name(typed).transpose() {
        // A file that was deleted still has its history, whatever has its name now.
        Some(named) if !was_ever_committed(project, &as_path)? => Some(named?),
        _ => None,
    };
    let target = tracker.target(named.as_ref().unwrap_or(&as_path));
    let code = Code::at(tracker, target.clone())?;
    let mut entries = anchored_to(project, &code)?;
    let authorship = authorship(project, &code)?;
    let mut missing = None;
    if authorship.commits.is_empty() && !code.path.is_empty() {
        // The path may be mistyped. If so this fails, and names what may have been meant.
        match tracker.create(&code.path) {
            Err(error) if entries.is_empty() => return Err(error),
            // A folder's entries also hold for a file that is yet to be written.
            Err(error) => missing = Some(error::Failure::of(&error)),
            Ok(_) => {}
        }
    }

    let reverts = project.reverts_among(&authorship.commits)?;
    let mut commits = Vec::new();
    for commit in &authorship.commits {
        for stored in written_in(project, commit)? {
            let id = &stored.entry.id;
            if entries.iter().all(|known| known.entry.id != *id) {
                entries.push(Reason {
                    entry: project.full_view(&stored),
                    because: Because::CommittedTogether,
                    snippet: None,
                });
            }
        }
        commits.push(CommitView {
            reverted_by: reverts.get(&commit.id).copied(),
            ..with_body(project, commit)
        });
    }
    let documented =
        documents::documents(project, &target, &authorship.commits, extent.all_documents);
    let documented = project
        .or_unknown("what the documents say", documented)
        .unwrap_or_default();
    entries.extend(documented.reasons);
    Ok(Why {
        named,
        missing,
        entries,
        more_documents: documented.left_out,
        commits,
        truncated: authorship.truncated,
        blame_failed: authorship.blame_failed,
        reformatted: authorship.reformatted,
        is_full: false,
    })
}

fn was_ever_committed(project: &Project, path: &str) -> Result<bool> {
    match project.head() {
        Some(head) if !path.contains('#') => Ok(!project
            .repo
            .path_history(head, &[path], Some(1))?
            .is_empty()),
        _ => Ok(false),
    }
}

/// Entries that are anchored to lines or a symbol come before those on a whole file or folder.
fn anchored_to(project: &Project, code: &Code) -> Result<Vec<Reason>> {
    let is_here = |anchor: &Verdict| code.meets(project.tracker(), anchor);
    let mut narrow = Vec::new();
    let mut wide = Vec::new();
    // Code may have come here from anywhere, so every anchor is followed.
    for stored in project.anchored_where(|anchors| anchors.iter().any(is_here))? {
        let reason = Reason {
            entry: project.full_view(&stored),
            because: Because::Anchored,
            snippet: None,
        };
        let mut anchors = reason.entry.anchors.iter();
        if anchors.any(|anchor| is_here(anchor) && !anchor.spans.is_empty()) {
            narrow.push(reason);
        } else {
            wide.push(reason);
        }
    }
    narrow.append(&mut wide);
    Ok(narrow)
}

/// The entries in force that a commit added or changed, as they are now.
fn written_in(project: &Project, commit: &Commit) -> Result<Vec<Stored>> {
    let revisions = project.revisions(project.repo.parent(commit), commit.id, |_| true)?;
    if revisions.len() > MAX_ENTRIES_PER_COMMIT {
        return Ok(Vec::new());
    }
    let mut rows = Vec::new();
    for revision in revisions {
        let entry = &revision.entry.entry;
        let was_written = matches!(revision.action, Action::Added | Action::Changed);
        if was_written && entry.kind != Kind::Handoff {
            let holders = project.index().with_id(&entry.id)?;
            rows.extend(holders.into_iter().find(|row| row.status.in_force()));
        }
    }
    Ok(project.load_all(&rows))
}
