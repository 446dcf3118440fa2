//! Turns many commits and files into a few lines that a stranger can read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::areas::{self, Area, Done, without_prefix};
use crate::base::text::{count, some_of};
use crate::git::Change;
use crate::model::markdown::{code_span, literal, quoted};

const LISTED_COMMITS: usize = 10;
const LISTED_FILES: usize = 15;
const SUBJECTS_PER_AREA: usize = 3;
const SUBJECT_BYTES: usize = 100;

/// `commits` are oldest first.
pub fn implemented(commits: &[Done]) -> Vec<String> {
    if commits.len() <= LISTED_COMMITS {
        return commits.iter().map(commit_line).collect();
    }
    let areas = areas::areas(commits);
    let subjects_each = if areas.len() < 3 {
        LISTED_COMMITS / 2
    } else {
        SUBJECTS_PER_AREA
    };
    let mut lines = vec![format!("{}, by area:", count(commits.len(), "commit"))];
    lines.extend(areas.iter().map(|area| area_line(area, subjects_each)));
    lines
}

pub fn files(changes: &[Change]) -> Vec<String> {
    if changes.len() <= LISTED_FILES {
        return changes.iter().map(file_line).collect();
    }
    // The finest folders that fit in the list.
    let mut depth = 4;
    let mut folders = by_folder(changes, depth);
    while folders.len() > LISTED_FILES && depth > 1 {
        depth -= 1;
        folders = by_folder(changes, depth);
    }
    let mut lines = Vec::new();
    for (&folder, names) in folders.iter().take(LISTED_FILES) {
        let place = if folder.is_empty() {
            "top level".to_owned()
        } else {
            path_span(folder)
        };
        lines.push(format!("- {place}: {}", some_of(names, 4)));
    }
    if folders.len() > LISTED_FILES {
        lines.push(format!(
            "- and {}",
            count(folders.len() - LISTED_FILES, "more folder")
        ));
    }
    lines
}

fn commit_line(done: &Done) -> String {
    let mut line = format!("- {}", subject(done.subject()));
    if done.work.squashed {
        line += " (a squash, partly covered by an earlier handoff)";
    }
    line
}

/// Names an area by its most telling commits, in the order in which they were made. Those that
/// changed most files say most, unless their subjects say nothing.
fn area_line(area: &Area<'_>, most: usize) -> String {
    let mut telling: Vec<usize> = (0..area.commits.len()).collect();
    telling.sort_by_key(|&position| {
        let done = area.commits[position];
        (
            is_chatter(done.subject()),
            Reverse(done.changes.len()),
            Reverse(position),
        )
    });
    telling.truncate(most);
    telling.sort_unstable();

    let mut subjects = Vec::new();
    for position in telling {
        subjects.push(subject(without_prefix(area.commits[position].subject())));
    }
    subjects.dedup();
    let total = area.commits.len();
    let name = literal(&area.name, SUBJECT_BYTES);
    let mut line = format!("- **{name}** ({total}): {}", subjects.join("; "));
    if total > subjects.len() {
        line += &format!("; and {} more", total - subjects.len());
    }
    line
}

fn file_line(change: &Change) -> String {
    let note = match (change.old, change.new) {
        (None, _) => " (new)",
        (_, None) => " (deleted)",
        _ => "",
    };
    format!("- {}{note}", path_span(&change.path))
}

/// The rest of each path, as a code span, under its first `depth` folders.
fn by_folder(changes: &[Change], depth: usize) -> BTreeMap<&str, Vec<String>> {
    let mut folders: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for change in changes {
        let folder = areas::folder(&change.path, depth);
        folders
            .entry(folder)
            .or_default()
            .push(path_span(&change.path[folder.len()..]));
    }
    folders
}

fn is_chatter(subject: &str) -> bool {
    const OPENINGS: [&str; 9] = [
        "wip",
        "fixup!",
        "squash!",
        "amend!",
        "typo",
        "fix typo",
        "format",
        "lint",
        "address review",
    ];
    let lower = without_prefix(subject).to_lowercase();
    !lower.contains(' ') || OPENINGS.iter().any(|opening| lower.starts_with(opening))
}

fn subject(text: &str) -> String {
    literal(text.trim_end_matches('.'), SUBJECT_BYTES)
}

fn path_span(path: &str) -> String {
    code_span(&quoted(path))
}
