//! What a thing that is gone is called now. Nothing is said unless the change that removed it shows
//! a rename, and the code still has the new name.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::Cited;
use super::manifests::Scripts;
use super::names;
use super::present::Present;
use super::removal::Removal;
use super::sightings::Sight;
use super::timeline::Timeline;
use crate::anchor::{Table, code_in};
use crate::git::{Change, Oid};
use crate::model::citations::{Runner, Thing, identifiers, is_name_letter, places, runs_a_script};

const MAX_RENAMES: usize = 5;
/// Of the lines below a definition, so many are compared.
const COMPARED_LINES: usize = 8;

pub fn find(
    present: &Present<'_>,
    timeline: &Timeline,
    cited: Cited<'_>,
    removal: &Removal,
) -> Result<Option<String>> {
    let change = Rename {
        present,
        timeline,
        removal,
    };
    match &cited.citation.thing {
        Thing::Path(_) => change.of_path(),
        Thing::Name(name) => change.of_name(name),
        Thing::Script(runner, name) => {
            let command = cited.citation.cited.strip_suffix(name.as_str());
            let renamed = change.of_script(*runner, name)?;
            // Only a few scripts need no `run`.
            let command = command.map(|it| if it == "npm " { "npm run " } else { it });
            Ok(command
                .zip(renamed)
                .map(|(command, name)| format!("{command}{name}"))
                .filter(|it| runs_a_script(it)))
        }
    }
}

struct Rename<'a> {
    present: &'a Present<'a>,
    timeline: &'a Timeline,
    removal: &'a Removal,
}

impl Rename<'_> {
    fn of_path(&self) -> Result<Option<String>> {
        let Present {
            repo, memo, tip, ..
        } = *self.present;
        let Removal {
            commit,
            before,
            holder,
            ..
        } = self.removal;
        let mut path = Some(holder.clone());
        if let Some(commit) = *commit {
            let key = Table::History.key(("path now", tip, commit, holder, repo.packs_changed()));
            let follow = || self.path_at_tip(holder, *before, commit);
            // A partial clone may have fetched what shows a rename.
            path = if repo.is_partial() {
                follow()?
            } else {
                memo.get_or(key, follow)?
            };
        }
        match path {
            Some(path) if !self.present.layout.has(&path) => Ok(moved(
                &path,
                &self.uncommitted_changes(&path)?,
                &BTreeMap::new(),
            )),
            path => Ok(path),
        }
    }

    /// Follows one rename after another.
    fn path_at_tip(&self, path: &str, mut before: Oid, mut after: Oid) -> Result<Option<String>> {
        let Present { repo, tip, .. } = *self.present;
        let (timeline, mut landed) = (self.timeline, self.removal.landed);
        let mut path = path.to_owned();
        for _ in 0..MAX_RENAMES {
            let changes = repo.diff(Some(before), Some(after), |_| true)?;
            let mut next = moved(&path, &changes, &BTreeMap::new());
            // Git compares the contents, which a partial clone may lack.
            let is_whole =
                |change: &Change| change.old.iter().chain(&change.new).all(|&it| repo.has(it));
            if next.is_none()
                && changes.iter().any(|change| change.old.is_none())
                && changes
                    .iter()
                    .filter(|it| it.old.is_none() || it.new.is_none())
                    .all(is_whole)
            {
                next = moved(&path, &changes, &self.renames(before, after)?);
            }
            let Some(next) = next else { break };
            if repo.find(tip, &next)?.is_some() {
                return Ok(Some(next));
            }

            let lacks = |commit| Ok(repo.find(commit, &next)?.is_none());
            let gone = timeline.last_on_the_line(0, landed, lacks)?;
            if gone.landed == landed {
                break;
            }
            landed = gone.landed;
            (before, after) = (timeline.back(landed + 1)?.commit, gone.commit);
            path = next;
        }
        Ok(None)
    }

    fn renames(&self, before: Oid, after: Oid) -> Result<BTreeMap<String, String>> {
        let key = Table::History.key(("all renames", before, after));
        self.present.memo.get_or(key, || {
            let renames = self.present.repo.renames(before, after)?.into_iter();
            Ok(renames.map(|it| (it.old, it.new)).collect())
        })
    }

    /// What the work tree has lost at a path, and all that it has gained.
    fn uncommitted_changes(&self, path: &str) -> Result<Vec<Change>> {
        let present = self.present;
        let mut changes = Vec::new();
        for edited in present.edited.keys() {
            let old = present.committed.get(edited).map(|file| file.id);
            if old.is_none() || edited.starts_with(path) {
                let new = present.read(edited)?;
                changes.push(Change {
                    path: edited.clone(),
                    old,
                    new: new.and_then(|bytes| present.repo.blob_id(&bytes)),
                    is_submodule: false,
                    changes_mode: false,
                });
            }
        }
        Ok(changes)
    }

    fn of_name(&self, name: &str) -> Result<Option<String>> {
        let Removal {
            commit,
            before,
            holder,
            ..
        } = self.removal;
        let work_out = || {
            let code = |bytes: &[u8]| code_in(holder, bytes);
            let versions = self.versions()?;
            Ok(versions.and_then(|[old, new]| renamed(name, &code(&old)?, &code(&new)?)))
        };
        let new = match commit {
            Some(commit) => {
                let key = Table::History.key(("name now", before, commit, holder, name));
                self.present.memo.get_or(key, work_out)?
            }
            None => work_out()?,
        };
        let Some(new) = new else { return Ok(None) };
        // It is nearly always in the same file, which spares a search.
        let bytes = self.present.read(holder)?.unwrap_or_default();
        let is_there = names::definition(holder, &bytes, &new).is_some()
            || self.present.look_for(&[&new])?[new.as_str()] == Sight::Seen;
        Ok(is_there.then_some(new))
    }

    /// The one new script that does exactly what the old one did.
    fn of_script(&self, runner: Runner, name: &str) -> Result<Option<String>> {
        let Some(versions) = self.versions()? else {
            return Ok(None);
        };
        let [old, new] = versions.map(|it| Scripts::of(runner, &self.removal.holder, &it));
        let body = old.bodies.get(name).filter(|body| !body.is_empty());
        let same = new
            .bodies
            .iter()
            .filter(|&(it, does)| !old.defines(it) && Some(does) == body);
        let manifests = self.present.manifests(runner)?;
        let is_there = |new: &&String| manifests.iter().any(|(_, scripts)| scripts.defines(new));
        Ok(only(same.map(|(name, _)| name)).filter(is_there).cloned())
    }

    /// The file that had it, before and after the change.
    fn versions(&self) -> Result<Option<[Vec<u8>; 2]>> {
        let Removal {
            commit,
            before,
            holder,
            ..
        } = self.removal;
        let repo = self.present.repo;
        let read = |commit| match repo.find(commit, holder)? {
            Some(file) => repo.try_blob(file.id),
            None => Ok(None),
        };
        let new = commit.map_or_else(|| self.present.read(holder), read)?;
        Ok(read(*before)?.zip(new).map(<[_; 2]>::from))
    }
}

/// Where a file went, or most of a folder's files if none went elsewhere.
/// `renames` has those that git found by likeness.
fn moved(path: &str, changes: &[Change], renames: &BTreeMap<String, String>) -> Option<String> {
    let mut added: BTreeMap<Oid, Vec<&str>> = BTreeMap::new();
    for change in changes.iter().filter(|change| change.old.is_none()) {
        added.entry(change.new?).or_default().push(&change.path);
    }
    let destination = |change: &Change| match added.get(&change.old?) {
        // Empty files and copies are all alike.
        Some(same) => {
            let sources = changes
                .iter()
                .filter(|it| it.new.is_none() && it.old == change.old);
            only(sources).and(only(same.iter().copied()))
        }
        None => renames.get(&change.path).map(String::as_str),
    };
    let is_in = |it: &&Change| it.path == path || path.ends_with('/') && it.path.starts_with(path);
    let lost = Vec::from_iter(changes.iter().filter(|it| it.new.is_none()).filter(is_in));
    let mut places = Vec::new();
    for change in &lost {
        if let Some(new) = destination(change) {
            // A file that got another name as well says nothing of its folder.
            let Some(place) = new.strip_suffix(&change.path[path.len()..]) else {
                continue;
            };
            places.push(Some(place).filter(|it| it.ends_with('/') == path.ends_with('/'))?);
        }
    }
    let is_most = places.len() * 2 > lost.len();
    places.dedup();
    only(places.into_iter())
        .filter(|_| is_most)
        .map(str::to_owned)
}

/// The one new name that stands where the old one stood, above the same lines.
fn renamed(name: &str, old: &str, new: &str) -> Option<String> {
    let lines = |code| Vec::from_iter(str::lines(code).map(str::trim).filter(|it| !it.is_empty()));
    let (old_lines, new_lines) = (lines(old), lines(new));
    let known = BTreeSet::from_iter(identifiers(old).map(|(_, word)| word));
    let mut candidates = BTreeSet::new();
    for (position, line) in old_lines.iter().enumerate() {
        let Some(at) = places(line, name).next() else {
            continue;
        };
        for (new_position, new_line) in new_lines.iter().enumerate() {
            let rest = new_line.strip_prefix(&line[..at]).unwrap_or_default();
            let word = &rest[..rest.find(|c| !is_name_letter(c)).unwrap_or(rest.len())];
            let pairs = old_lines[position..].iter().zip(&new_lines[new_position..]);
            let mut pairs = pairs.take(COMPARED_LINES);
            let is_same = |(old, new): (&&str, &&str)| old.replace(name, word) == **new;
            if !word.is_empty() && !known.contains(word) && pairs.all(is_same) {
                candidates.insert(word);
            }
        }
    }
    only(candidates.into_iter()).map(str::to_owned)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_renamed_only_if_its_code_is_the_same() {
        let old = "def pay(a):\n    return a * 2\n";
        let new = |body: &str| format!("def other():\n    pass\n\ndef pay_out(a):\n    {body}\n");
        assert_eq!(
            renamed("pay", old, &new("return a * 2")).unwrap(),
            "pay_out"
        );
        assert_eq!(renamed("pay", old, &new("raise Error")), None);
    }
}
