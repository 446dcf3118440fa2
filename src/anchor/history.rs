//! What git's history adds: renames, where to look, and who changed what.

use std::collections::{BTreeMap, HashSet};

use super::fingerprint::Fingerprint;
use super::snapshot::Content;
use super::tracker::Place;
use super::{State, Tracker, Verdict};
use crate::git::{FileKind, Oid};
use crate::model::Anchor;
use crate::model::target::{self, Part, Target, is_inside};

/// How many versions of a file are read to find the last one that an anchor fitted.
const MAX_VERSIONS: usize = 200;
const MAX_RENAMES: usize = 16;
/// How many uncommitted files, and files of a missing folder, are compared to spot a rename.
const COMPARED_FILES: usize = 200;

/// How an anchor's code came to be as it is.
#[derive(Default)]
pub struct Story {
    /// Newest first.
    pub commits: Vec<Oid>,
    /// The work tree has a change of its own.
    pub uncommitted: bool,
    /// The code as it was fingerprinted, if history has it.
    pub original: Option<String>,
}

impl Tracker {
    /// Where a missing file or folder is now.
    pub(super) fn renamed(&self, path: &str) -> Option<String> {
        let (repo, tip) = (&self.snapshot.repo, self.snapshot.tip()?);
        let mut path = path.to_owned();
        for _ in 0..MAX_RENAMES {
            let renames = if repo.find(tip, &path).ok()?.is_some() {
                self.uncommitted_renames(tip, &path)
            } else {
                let removal = *self.history(&[&path]).first()?;
                self.memo.recall(("renames", removal), || {
                    repo.renames(repo.parent(&repo.commit(removal).ok()?)?, removal)
                        .ok()
                })?
            };
            path = new_name(&path, &renames)?;
            if self.snapshot.kind(&path).is_some() {
                return Some(path);
            }
        }
        None
    }

    /// Whether history is whole enough to say that a missing path was not renamed.
    pub(super) fn is_removal_known(&self, path: &str) -> bool {
        let repo = &self.snapshot.repo;
        let Some(tip) = self.snapshot.tip() else {
            return true;
        };
        match self
            .history(&[path])
            .first()
            .and_then(|&id| repo.commit(id).ok())
        {
            _ if repo.find(tip, path).is_ok_and(|found| found.is_some()) => true,
            // A partial clone may lack the contents by which git tells a rename.
            Some(removal) => repo.parent(&removal).is_some_and(|parent| {
                self.memo
                    .recall(("renames", removal.id), || {
                        repo.renames(parent, removal.id).ok()
                    })
                    .is_some()
            }),
            None => repo.shallow_boundary().is_empty(),
        }
    }

    /// The last commit at which the content stood in its own file.
    pub(super) fn last_good(&self, target: &Target, print: &Fingerprint) -> Option<Oid> {
        let repo = &self.snapshot.repo;
        let is_good = |commit: &Oid| {
            self.version(*commit, &[target], print)
                .is_some_and(|(is_same, _)| is_same)
        };
        let tip = self.snapshot.tip()?;
        let found = self.memo.recall(
            (
                "last good",
                tip,
                repo.shallow_boundary(),
                target.to_string(),
                &print.digest,
            ),
            || {
                let parents = self
                    .history(&[&target.path])
                    .into_iter()
                    .filter_map(|id| repo.parent(&repo.commit(id).ok()?));
                Some(
                    [tip]
                        .into_iter()
                        .chain(parents)
                        .find(is_good)
                        .map(|id| id.to_string()),
                )
            },
        );
        Oid::parse(&found??)
    }

    pub fn story(&self, anchor: &Anchor, verdict: &Verdict) -> Story {
        let repo = &self.snapshot.repo;
        let target = self.target(&anchor.at);
        let Some(tip) = self
            .snapshot
            .tip()
            .filter(|_| verdict.state >= State::Moved)
        else {
            return Story::default();
        };
        let print = anchor
            .hash
            .as_deref()
            .and_then(Fingerprint::parse)
            .filter(|_| target.part != Part::Whole);
        let Some(print) = print else {
            let path = if target::is_glob(&anchor.at) {
                target::glob_folder(&anchor.at)
            } else {
                anchor.at.trim_end_matches('/')
            };
            let uncommitted = self.at(tip).check(anchor).state == State::Fresh;
            return Story {
                commits: self
                    .history(&[path])
                    .into_iter()
                    .take(usize::from(!uncommitted))
                    .collect(),
                uncommitted,
                original: None,
            };
        };
        let now = verdict
            .now
            .as_deref()
            .map_or_else(|| target.clone(), Target::parse);
        // Line numbers shift with any edit above, so only file, name and content say that something happened.
        let identity = |place: &Place| (place.target.path.clone(), place.print.digest.clone());
        let version = |commit: Oid| self.version(commit, &[&target, &now], &print);
        let committed = self.memo.recall(
            (
                "story",
                tip,
                repo.shallow_boundary(),
                &anchor.at,
                &anchor.hash,
                &verdict.now,
            ),
            || {
                let mut commits = Vec::new();
                let is_original =
                    |found: &(bool, Place)| found.0 && found.1.target.path == target.path;
                if let Some(found) = version(tip).filter(is_original) {
                    return Some((commits, Some(found.1.code())));
                }
                for id in self.history(&[&target.path, &now.path]) {
                    let before = repo
                        .commit(id)
                        .ok()
                        .and_then(|commit| repo.parent(&commit))
                        .and_then(version);
                    if before.as_ref().map(|found| identity(&found.1))
                        != version(id).map(|found| identity(&found.1))
                    {
                        commits.push(id.to_string());
                    }
                    if let Some(found) = before.filter(is_original) {
                        return Some((commits, Some(found.1.code())));
                    }
                }
                // The content that was fingerprinted is not in this history, so no commit can be blamed.
                Some((Vec::new(), None))
            },
        );
        let (commits, original) = committed.unwrap_or_default();
        let current = self
            .source(&now.path)
            .ok()
            .and_then(|source| self.locate(&now.path, &source, &now, &print));
        let uncommitted =
            current.map(|found| identity(&found.1)) != version(tip).map(|found| identity(&found.1));
        Story {
            commits: commits.iter().filter_map(|id| Oid::parse(id)).collect(),
            uncommitted,
            original,
        }
    }

    /// The first of the targets that a commit holds.
    fn version(
        &self,
        commit: Oid,
        targets: &[&Target],
        print: &Fingerprint,
    ) -> Option<(bool, Place)> {
        let then = self.at(commit);
        targets.iter().find_map(|target| {
            then.locate(
                &target.path,
                &then.source(&target.path).ok()?,
                target,
                print,
            )
        })
    }

    fn history(&self, paths: &[&str]) -> Vec<Oid> {
        let (repo, Some(tip)) = (&self.snapshot.repo, self.snapshot.tip()) else {
            return Vec::new();
        };
        let ids = self
            .memo
            .recall(("history", tip, repo.shallow_boundary(), paths), || {
                Some(
                    repo.path_history(tip, paths, Some(MAX_VERSIONS))
                        .ok()?
                        .iter()
                        .map(Oid::to_string)
                        .collect::<Vec<_>>(),
                )
            });
        ids.unwrap_or_default()
            .iter()
            .filter_map(|id| Oid::parse(id))
            .collect()
    }

    /// Git sees a rename only once it is staged, and people move files without it.
    fn uncommitted_renames(&self, tip: Oid, path: &str) -> Vec<(String, String)> {
        let repo = &self.snapshot.repo;
        let committed = self.at(tip).snapshot;
        let lines = |content: Content| match content {
            Content::Bytes(bytes) => bytes
                .split(|&byte| byte == b'\n')
                .map(<[u8]>::trim_ascii)
                .filter(|line| !line.is_empty())
                .map(crate::base::text::digest)
                .collect(),
            _ => HashSet::new(),
        };
        let added = self
            .snapshot
            .uncommitted()
            .iter()
            .filter(|path| committed.kind(path).is_none())
            .take(COMPARED_FILES);
        let added: Vec<(&String, HashSet<u64>)> = added
            .map(|path| (path, lines(self.snapshot.read(path))))
            .collect();
        let removed: Vec<String> = match committed.kind(path) {
            Some(FileKind::Folder) => repo
                .files(tip, path)
                .unwrap_or_default()
                .into_iter()
                .map(|file| file.path)
                .take(COMPARED_FILES)
                .collect(),
            _ => vec![path.to_owned()],
        };
        let rename = |old: String| {
            let own = lines(committed.read(&old));
            let has_same_name = |new: &str| new.rsplit('/').next() == old.rsplit('/').next();
            let percent = |other: &HashSet<u64>| {
                (own.intersection(other).count() * 100).checked_div(own.len().max(other.len()))
            };
            let scored = added.iter().map(|(new, other)| {
                (
                    percent(other).unwrap_or(if has_same_name(new) { 100 } else { 0 }),
                    has_same_name(new),
                    *new,
                )
            });
            let (_, _, new) = scored.filter(|found| found.0 >= 50).max()?;
            Some((old.clone(), new.clone()))
        };
        removed.into_iter().filter_map(rename).collect()
    }
}

/// A file's new name, or the folder that most of a folder's files went to.
fn new_name(path: &str, renames: &[(String, String)]) -> Option<String> {
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for (old, new) in renames
        .iter()
        .filter(|(old, _)| old == path || is_inside(old, path))
    {
        if let Some(place) = new.strip_suffix(&old[path.len()..]) {
            *votes.entry(place).or_default() += 1;
        }
    }
    votes
        .into_iter()
        .max_by_key(|vote| vote.1)
        .map(|(place, _)| place.to_owned())
}
