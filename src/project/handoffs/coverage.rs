//! Which commits the handoffs cover.
//!
//! A commit's id does not outlive a rebase, so a handoff records a key for each commit that is made
//! of what does: its author, its author date and its subject. A squash keeps none of those. For
//! that case a handoff also records two keys for each file: one for its last content, and one for
//! the edit alone, which is the same when someone else's work on that file was merged first. A
//! commit counts as covered if every file that it changed has one of these keys. Only a commit that
//! could be such a squash is compared in this way: one that is no newer than the handoff, or that
//! brings the handoff's file along.

use std::collections::HashSet;

use anyhow::Result;
use chrono::{DateTime, Utc};

use crate::base::text::short_hash;
use crate::git::{Change, Commit, Oid, Repo};
use crate::model::handoff::Handoff;
use crate::model::line_sum::LineSum;
use crate::store::{FOLDER, Stored, name_in_store};

/// The most commits, and the most files, that one handoff records.
pub const MAX_KEYS: usize = 2000;
/// A larger file is known only by its content.
const MAX_EDITED_BYTES: u64 = 1 << 20;
/// How the subject of `handoff --commit` begins.
pub const COMMIT_PREFIX: &str = "Hand off ";

/// A commit that no handoff covers.
#[derive(Clone, Debug)]
pub struct Work {
    pub commit: Commit,
    /// It squashes commits that a handoff covers, and its files differ from what that recorded.
    pub squashed: bool,
}

/// What one handoff recorded.
struct Record<'a> {
    path: &'a str,
    dated: Option<DateTime<Utc>>,
    files: HashSet<String>,
    edits: HashSet<String>,
    /// It has commits, and none is in the range: they were squashed, or lie further back.
    has_lost_commits: bool,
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

/// A deleted file has no content.
pub fn file_key(path: &str, content: Option<Oid>) -> String {
    let content = content.map_or(String::new(), |id| id.to_string());
    short_hash(format!("{path}\0{content}"), 8)
}

/// `None` if the file's two versions cannot be compared.
pub fn edit_key(repo: &Repo, change: &Change) -> Option<String> {
    if change.is_submodule {
        return None;
    }
    let sum = |version: Option<Oid>| match version {
        Some(id) if repo.blob_size(id)? > MAX_EDITED_BYTES => None,
        Some(id) => Some(LineSum::of_neighbours(
            str::from_utf8(&repo.blob(id)?).ok()?.lines(),
        )),
        None => Some(LineSum::default()),
    };
    let edit = sum(change.new)? - sum(change.old)?;
    Some(short_hash(format!("{}\0{edit}", change.path), 8))
}

/// The first `limit` commits of a range that are work, and that none of the handoffs covers.
pub(super) fn without_covered(
    repo: &Repo,
    range: &[Commit],
    handoffs: &[&Stored],
    limit: usize,
) -> Result<Vec<Work>> {
    let in_range: HashSet<String> = range.iter().map(commit_key).collect();
    let mut covered = HashSet::new();
    let mut records = Vec::new();
    for handoff in handoffs {
        let coverage = Handoff::of(&handoff.entry).coverage;
        let is_in_range = coverage.commits.iter().any(|key| in_range.contains(key));
        records.push(Record {
            path: &handoff.path,
            dated: handoff.entry.dated(),
            files: coverage.files.into_iter().collect(),
            edits: coverage.edits.into_iter().collect(),
            has_lost_commits: !coverage.commits.is_empty() && !is_in_range,
        });
        covered.extend(coverage.commits);
    }

    let mut work = Vec::new();
    for commit in range {
        if work.len() == limit {
            break;
        }
        if !commit.is_merge() && !covered.contains(&commit_key(commit)) {
            work.extend(as_work(repo, commit, &records)?);
        }
    }
    Ok(work)
}

/// Judges a commit whose key no handoff has. It is no work if it touches only the store, or if it
/// is a squash of what was handed off.
fn as_work(repo: &Repo, commit: &Commit, records: &[Record<'_>]) -> Result<Option<Work>> {
    let parent = repo.parent(commit);
    let top_level = repo.top_level_changes(parent, commit.id)?;
    // In a shallow clone the oldest commit seems to add every file, and only its subject can tell.
    let is_cut_off = parent.is_none() && !commit.parents.is_empty();
    if top_level == [FOLDER] || is_cut_off && is_handoff_subject(&commit.raw_subject) {
        return Ok(None);
    }
    let work = |squashed| Work {
        commit: commit.clone(),
        squashed,
    };

    let is_newer = |record: &Record<'_>| record.dated >= Some(commit.authored);
    let touches_store = top_level.iter().any(|name| name == FOLDER);
    if records.is_empty() || !(touches_store || records.iter().any(is_newer)) {
        return Ok(Some(work(false)));
    }

    let (memory, code): (Vec<Change>, Vec<Change>) = repo
        .changes(commit)?
        .into_iter()
        .partition(|change| name_in_store(&change.path).is_some());
    let is_brought = |record: &Record<'_>| memory.iter().any(|change| change.path == record.path);
    let could_cover: Vec<&Record<'_>> = records
        .iter()
        .filter(|record| is_newer(record) || is_brought(record))
        .collect();
    let is_recorded = |change: &Change| {
        let key = file_key(&change.path, change.new);
        if could_cover.iter().any(|record| record.files.contains(&key)) {
            return true;
        }
        let has_edit = |key| could_cover.iter().any(|record| record.edits.contains(&key));
        could_cover.iter().any(|record| !record.edits.is_empty())
            && edit_key(repo, change).is_some_and(has_edit)
    };
    if !code.is_empty() && code.iter().all(is_recorded) {
        return Ok(None);
    }
    let squashes = |record: &Record<'_>| record.has_lost_commits && is_brought(record);
    Ok(Some(work(!is_cut_off && records.iter().any(squashes))))
}

/// Whether `handoff --commit` could have written this subject, with or without a prefix such as
/// `chore:`.
fn is_handoff_subject(subject: &str) -> bool {
    subject.contains(COMMIT_PREFIX)
        || subject.contains(&format!(": {}", COMMIT_PREFIX.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commit(id: char, subject: &str) -> Commit {
        let authored = DateTime::from_timestamp(1_700_000_000, 0).unwrap();
        Commit {
            id: Oid::parse(&id.to_string().repeat(40)).unwrap(),
            parents: Vec::new(),
            author: "Test User".to_owned(),
            email: "test@example.invalid".to_owned(),
            authored,
            committed: authored,
            raw_subject: subject.to_owned(),
            raw_body: String::new(),
        }
    }

    #[test]
    fn a_commits_key_outlives_a_rebase_but_not_a_rewording() {
        let rebased = Commit {
            committed: DateTime::from_timestamp(1_800_000_000, 0).unwrap(),
            ..commit('b', "Add refunds")
        };
        assert_eq!(
            commit_key(&commit('a', "Add refunds")),
            commit_key(&rebased)
        );
        assert_ne!(
            commit_key(&commit('a', "Add returns")),
            commit_key(&rebased)
        );
    }

    #[test]
    fn a_files_key_tells_its_path_and_its_content() {
        let content = Some(commit('a', "").id);
        assert_ne!(file_key("a.py", content), file_key("b.py", content));
        assert_ne!(file_key("a.py", content), file_key("a.py", None));
    }

    #[test]
    fn our_own_commits_are_known_in_either_style() {
        assert!(is_handoff_subject("Hand off main") && is_handoff_subject("chore: hand off main"));
        assert!(!is_handoff_subject("Let the worker hand off jobs"));
    }
}
