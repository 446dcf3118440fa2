//! Turns many commits and files into a few lines that a stranger can read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::text::{count, some_of};
use crate::git::Change;
use crate::model::markdown::{code_span, literal, quoted};
use crate::project::handoffs::Work;

const LISTED_COMMITS: usize = 10;
const LISTED_FILES: usize = 15;
const GROUPS: usize = 8;
const SUBJECTS_PER_GROUP: usize = 3;

/// A commit with the files outside the store that it changed.
pub struct Done {
    pub work: Work,
    pub changes: Vec<Change>,
}

/// `commits` are oldest first.
pub fn implemented(commits: &[Done]) -> Vec<String> {
    if commits.len() <= LISTED_COMMITS {
        let note = |done: &Done| {
            if done.work.squashed {
                " (a squash, partly covered by an earlier handoff)"
            } else {
                ""
            }
        };
        return commits
            .iter()
            .map(|done| format!("- {}{}", subject(&done.work.commit.raw_subject), note(done)))
            .collect();
    }
    let groups = grouped(commits);
    let mut lines = vec![format!("{}, by area:", count(commits.len(), "commit"))];
    for (name, members) in &groups {
        // The commits that changed most files say most, unless their subjects say nothing.
        let mut telling: Vec<(usize, &&Done)> = members.iter().enumerate().collect();
        telling.sort_by_key(|(at, done)| {
            (
                is_chatter(&done.work.commit.raw_subject),
                Reverse(done.changes.len()),
                Reverse(*at),
            )
        });
        telling.truncate(if groups.len() < 3 {
            LISTED_COMMITS / 2
        } else {
            SUBJECTS_PER_GROUP
        });
        telling.sort_by_key(|(at, _)| *at);
        let mut subjects: Vec<String> = telling
            .iter()
            .map(|(_, done)| subject(without_prefix(&done.work.commit.raw_subject)))
            .collect();
        subjects.dedup();
        let more = Some(members.len() - subjects.len())
            .filter(|&more| more > 0)
            .map(|more| format!("; and {more} more"));
        lines.push(format!(
            "- **{}** ({}): {}{}",
            literal(name, 100),
            members.len(),
            subjects.join("; "),
            more.unwrap_or_default()
        ));
    }
    lines
}

pub fn files(changes: &[Change]) -> Vec<String> {
    let span = |path: &str| code_span(&quoted(path));
    if changes.len() <= LISTED_FILES {
        let note = |change: &Change| {
            if change.old.is_none() {
                " (new)"
            } else if change.new.is_none() {
                " (deleted)"
            } else {
                ""
            }
        };
        return changes
            .iter()
            .map(|change| format!("- {}{}", span(&change.path), note(change)))
            .collect();
    }
    let by_folder = |depth| {
        let mut folders: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for change in changes {
            let folder = folder(&change.path, depth);
            folders
                .entry(folder)
                .or_default()
                .push(span(&change.path[folder.len()..]));
        }
        folders
    };
    let folders = (2..=4)
        .rev()
        .map(by_folder)
        .find(|folders| folders.len() <= LISTED_FILES)
        .unwrap_or_else(|| by_folder(1));
    let line = |(folder, names): (&&str, &Vec<String>)| {
        format!(
            "- {}: {}",
            if folder.is_empty() {
                "top level".to_owned()
            } else {
                span(folder)
            },
            some_of(names, 4)
        )
    };
    let rest = folders
        .len()
        .checked_sub(LISTED_FILES + 1)
        .map(|more| format!("- and {}", count(more + 1, "more folder")));
    folders
        .iter()
        .take(LISTED_FILES)
        .map(line)
        .chain(rest)
        .collect()
}

/// By the subjects' own prefixes where most have one, else by the coarsest place that tells commits apart.
fn grouped(commits: &[Done]) -> Vec<(String, Vec<&Done>)> {
    let by = |name: &dyn Fn(&Done) -> String| {
        let mut groups: BTreeMap<String, Vec<&Done>> = BTreeMap::new();
        for done in commits {
            groups.entry(name(done)).or_default().push(done);
        }
        groups.into_iter().collect::<Vec<_>>()
    };
    let prefixed = commits
        .iter()
        .filter(|done| prefix(&done.work.commit.raw_subject).is_some())
        .count();
    let mut groups = if prefixed * 3 >= commits.len() * 2 {
        by(&|done| {
            prefix(&done.work.commit.raw_subject)
                .unwrap_or("other")
                .to_lowercase()
        })
    } else {
        let is_even = |groups: &Vec<(String, Vec<&Done>)>| {
            groups
                .iter()
                .all(|group| group.1.len() * 2 <= commits.len())
        };
        (1..=3)
            .map(|depth| by(&|done| area(done, depth)))
            .find(is_even)
            .unwrap_or_else(|| by(&|done| area(done, usize::MAX)))
    };
    groups.sort_by_key(|(name, members)| (name == "other", Reverse(members.len())));
    if groups.len() > GROUPS && prefixed * 3 < commits.len() * 2 {
        // The smaller areas still say more by their top folder than all together.
        let mut rest: BTreeMap<String, Vec<&Done>> = BTreeMap::new();
        for done in groups
            .split_off(GROUPS / 2)
            .into_iter()
            .flat_map(|group| group.1)
        {
            rest.entry(format!(
                "elsewhere in {}",
                done.changes
                    .iter()
                    .find(|change| change.path.contains('/'))
                    .map_or("the top level".to_owned(), |_| area(done, 1))
            ))
            .or_default()
            .push(done);
        }
        groups.extend(rest);
        groups[GROUPS / 2..].sort_by_key(|(_, members)| Reverse(members.len()));
    }
    if groups.len() > GROUPS {
        let rest = groups
            .split_off(GROUPS - 1)
            .into_iter()
            .flat_map(|group| group.1)
            .collect();
        groups.push(("other".to_owned(), rest));
    }
    groups
}

/// Where most of a commit's files are. Tests and docs come along with code, so code counts first.
fn area(done: &Done, depth: usize) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for change in &done.changes {
        let is_top_level = !change.path.contains('/');
        *counts
            .entry(if depth == usize::MAX || is_top_level {
                &change.path
            } else {
                folder(&change.path, depth)
            })
            .or_default() += 1;
    }
    let is_code = |place: &str| {
        !["test", "doc", "spec", "CHANGE"]
            .iter()
            .any(|side| place.starts_with(side))
    };
    let is_in_folder = |place: &str| place.contains('/');
    let most = counts
        .into_iter()
        .max_by_key(|&(place, files)| (is_in_folder(place), is_code(place), files));
    most.map_or("other", |(place, _)| place.trim_end_matches('/'))
        .to_owned()
}

/// A path's first `depth` folders, with the last slash.
fn folder(path: &str, depth: usize) -> &str {
    &path[..path
        .match_indices('/')
        .take(depth)
        .last()
        .map_or(0, |(at, _)| at + 1)]
}

/// The `ledger` of `feat(ledger): …` and of `ledger: …`.
fn prefix(subject: &str) -> Option<&str> {
    let (prefix, _) = subject
        .split_once(": ")
        .filter(|(prefix, _)| prefix.len() <= 32 && !prefix.contains(' '))?;
    let prefix = prefix.trim_end_matches('!');
    Some(
        prefix
            .split_once('(')
            .map_or(prefix, |(_, scope)| scope.trim_end_matches(')')),
    )
}

fn without_prefix(subject: &str) -> &str {
    subject
        .split_once(": ")
        .filter(|_| prefix(subject).is_some())
        .map_or(subject, |(_, rest)| rest)
}

fn is_chatter(subject: &str) -> bool {
    let lower = without_prefix(subject).to_lowercase();
    let openings = [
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
    !lower.contains(' ') || openings.iter().any(|opening| lower.starts_with(opening))
}

fn subject(text: &str) -> String {
    literal(text.trim_end_matches('.'), 100)
}
