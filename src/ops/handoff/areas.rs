//! Sorts many commits into a few areas of work.
//!
//! Where most subjects have a prefix, such as `ledger:` or `feat(ledger):`, their writers have done
//! that already. Otherwise a commit belongs to the place where most of its files are, and the
//! places are made finer until none has more than half of the commits. Small areas are then folded
//! together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::git::Change;
use crate::project::handoffs::Work;

const MAX_AREAS: usize = 8;
const OTHER: &str = "other";

/// A commit with the files outside the store that it changed.
pub struct Done {
    pub work: Work,
    pub changes: Vec<Change>,
}

pub struct Area<'a> {
    pub name: String,
    pub commits: Vec<&'a Done>,
}

/// How finely places are told apart.
#[derive(Clone, Copy)]
enum Grain {
    /// By this many folders from the root.
    Folders(usize),
    Files,
}

impl Done {
    pub fn subject(&self) -> &str {
        &self.work.commit.raw_subject
    }
}

/// The largest area comes first.
pub fn areas(commits: &[Done]) -> Vec<Area<'_>> {
    let prefixed = commits
        .iter()
        .filter(|done| prefix(done.subject()).is_some())
        .count();
    let goes_by_prefix = prefixed * 3 >= commits.len() * 2;
    let mut areas = if goes_by_prefix {
        grouped(commits, |done| {
            prefix(done.subject()).unwrap_or(OTHER).to_lowercase()
        })
    } else {
        by_place(commits)
    };
    areas.sort_by_key(|area| (area.name == OTHER, Reverse(area.commits.len())));

    if areas.len() > MAX_AREAS && !goes_by_prefix {
        // The smaller areas still say more by their top folder than all together.
        let smaller = areas.split_off(MAX_AREAS / 2);
        let mut elsewhere = grouped(commits_of(smaller), elsewhere);
        elsewhere.sort_by_key(|area| Reverse(area.commits.len()));
        areas.extend(elsewhere);
    }
    if areas.len() > MAX_AREAS {
        let commits = commits_of(areas.split_off(MAX_AREAS - 1));
        areas.push(Area {
            name: OTHER.to_owned(),
            commits,
        });
    }
    areas
}

fn by_place(commits: &[Done]) -> Vec<Area<'_>> {
    for depth in 1..=3 {
        let areas = grouped(commits, |done| place(done, Grain::Folders(depth)));
        if areas
            .iter()
            .all(|area| area.commits.len() * 2 <= commits.len())
        {
            return areas;
        }
    }
    grouped(commits, |done| place(done, Grain::Files))
}

fn grouped<'a>(
    commits: impl IntoIterator<Item = &'a Done>,
    name_of: impl Fn(&Done) -> String,
) -> Vec<Area<'a>> {
    let mut by_name: BTreeMap<String, Vec<&Done>> = BTreeMap::new();
    for done in commits {
        by_name.entry(name_of(done)).or_default().push(done);
    }
    by_name
        .into_iter()
        .map(|(name, commits)| Area { name, commits })
        .collect()
}

fn commits_of(areas: Vec<Area<'_>>) -> Vec<&Done> {
    areas.into_iter().flat_map(|area| area.commits).collect()
}

fn elsewhere(done: &Done) -> String {
    if done.changes.iter().any(|change| change.path.contains('/')) {
        format!("elsewhere in {}", place(done, Grain::Folders(1)))
    } else {
        "elsewhere in the top level".to_owned()
    }
}

/// Where most of a commit's files are. Tests and docs come along with code, so code counts first.
fn place(done: &Done, grain: Grain) -> String {
    let mut files_by_place: BTreeMap<&str, usize> = BTreeMap::new();
    for change in &done.changes {
        let place = match grain {
            Grain::Folders(depth) if change.path.contains('/') => folder(&change.path, depth),
            _ => &change.path,
        };
        *files_by_place.entry(place).or_default() += 1;
    }
    let weight = |&(place, files): &(&str, usize)| {
        let is_in_folder = place.contains('/');
        let is_code = !["test", "doc", "spec", "CHANGE"]
            .iter()
            .any(|side| place.starts_with(side));
        (is_in_folder, is_code, files)
    };
    match files_by_place.into_iter().max_by_key(weight) {
        Some((place, _)) => place.trim_end_matches('/').to_owned(),
        None => OTHER.to_owned(),
    }
}

/// A path's first `depth` folders, with the last slash.
pub fn folder(path: &str, depth: usize) -> &str {
    match path.match_indices('/').take(depth).last() {
        Some((slash, _)) => &path[..=slash],
        None => "",
    }
}

/// The `ledger` of `feat(ledger): …` and of `ledger: …`.
fn prefix(subject: &str) -> Option<&str> {
    let (prefix, _) = subject.split_once(": ")?;
    if prefix.len() > 32 || prefix.contains(' ') {
        return None;
    }
    let prefix = prefix.trim_end_matches('!');
    match prefix.split_once('(') {
        Some((_, scope)) => Some(scope.trim_end_matches(')')),
        None => Some(prefix),
    }
}

pub fn without_prefix(subject: &str) -> &str {
    match subject.split_once(": ") {
        Some((_, rest)) if prefix(subject).is_some() => rest,
        _ => subject,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_is_one_short_word_before_a_colon() {
        assert_eq!(prefix("feat(ledger)!: add refunds"), Some("ledger"));
        assert_eq!(without_prefix("net: fix a leak"), "fix a leak");
        assert_eq!(without_prefix("Note to self: retry"), "Note to self: retry");
    }

    #[test]
    fn a_folder_is_as_deep_as_the_path_allows() {
        assert_eq!(folder("a/b/c/d.py", 2), "a/b/");
        assert_eq!(folder("a/d.py", 2), "a/");
        assert_eq!(folder("d.py", 2), "");
    }
}
