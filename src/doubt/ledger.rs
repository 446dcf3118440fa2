//! Which commit wrote each version of each entry's file.
//!
//! To ask history for one file is to walk back to its commit, and a recall shows ten old entries.
//! So the store's history is walked once for all of them, and after that only what is new. Nothing
//! is taken out again: what a commit did stays true on every branch.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::anchor::Tracker;
use crate::base::cache::{Cache, Db, Folders, damage};
use crate::base::text::digest;
use crate::git::{Change, Oid, PathWalk, Repo};
use crate::model::name;
use crate::store::FOLDER;

/// For a commit in `walked`, `versions` has every version that it or its ancestors hold.
const SCHEMA: &str = "
    CREATE TABLE walked(key INTEGER PRIMARY KEY);
    CREATE TABLE versions(file, writing, PRIMARY KEY(file, writing)) WITHOUT ROWID";
/// So few commits are read again sooner than they are written down.
const UNSAVED_COMMITS: usize = 2;

pub struct Ledger {
    repo: Rc<Repo>,
    cache: Cache,
    /// Stands for where a shallow clone is cut off. Deepening it changes who wrote what.
    depth: u64,
    walked_from: RefCell<HashSet<Oid>>,
}

/// A commit's change of an entry's file.
#[derive(Serialize, Deserialize)]
pub struct Writing {
    pub commit: Oid,
    /// As the commit's first parent has the file, maybe under another name.
    pub earlier: Option<Held>,
}

/// An entry's file in one commit.
#[derive(Serialize, Deserialize)]
pub struct Held {
    pub commit: Oid,
    pub path: String,
    pub blob: Oid,
}

struct Version {
    path: String,
    blob: Oid,
    writing: Writing,
}

impl Ledger {
    pub fn new(repo: &Rc<Repo>, folders: &Folders) -> Ledger {
        Ledger {
            repo: Rc::clone(repo),
            cache: Cache::new(folders, "versions", SCHEMA.to_owned()),
            depth: digest(repo.shallow_boundary()),
            walked_from: RefCell::default(),
        }
    }

    /// How a commit that the tracker's tip reaches came to hold a file as it does.
    pub fn writing(&self, tracker: &Tracker, held: &Held) -> Result<Option<Writing>> {
        let (holder, path, blob) = (held.commit, held.path.as_str(), held.blob);
        let mut known = self.cache.with(|db| {
            if !db.current.replace(true) {
                self.walked_from.borrow_mut().clear();
            }
            let tip = tracker.tip().unwrap_or(holder);
            if !self.walked_from.borrow().contains(&tip) {
                self.walk_from(db, tip)?;
                self.walked_from.borrow_mut().insert(tip);
            }
            let sql = "SELECT writing FROM versions WHERE file = ?";
            Ok(db.rows(sql, [self.key((path, blob))], read_writing)?)
        })?;
        if known.len() == 1 {
            return Ok(known.pop());
        }
        // A squash, a rebase or a revert wrote the same again. Only this file's history can tell.
        let Some(commit) = tracker.last_change(holder, path)? else {
            return Ok(None);
        };
        let parents = PathWalk::new(&self.repo).parents(commit)?;
        let mut versions = self.written_by(commit, &parents)?.into_iter();
        Ok(versions
            .find(|version| version.path == path)
            .map(|version| version.writing))
    }

    fn key(&self, of: impl std::hash::Hash) -> i64 {
        digest((self.depth, of)) as i64
    }

    /// As git does, it follows only a parent that has the store as the commit does, if one has.
    fn walk_from(&self, db: &Db, tip: Oid) -> Result<()> {
        let walk = PathWalk::new(&self.repo);
        let store_at =
            |commit| -> Result<_> { Ok(self.repo.find(commit, FOLDER)?.map(|it| it.id)) };
        let mut passed = HashSet::new();
        let mut versions = Vec::new();
        let mut pending = vec![tip];
        'commits: while let Some(commit) = pending.pop() {
            let mut lookup = db.prepare_cached("SELECT 1 FROM walked WHERE key = ?")?;
            if lookup.exists([self.key(commit)])? || !passed.insert(commit) {
                continue;
            }
            let Some(store) = store_at(commit)? else {
                continue;
            };
            let parents = walk.parents(commit)?;
            for &parent in &parents {
                if store_at(parent)? == Some(store) {
                    pending.push(parent);
                    continue 'commits;
                }
            }
            versions.extend(self.written_by(commit, &parents)?);
            pending.extend(parents);
        }
        log::debug!("commits read for entries' versions: {}", passed.len());
        if versions.is_empty() && passed.len() <= UNSAVED_COMMITS {
            return Ok(());
        }
        self.save(db, &passed, &versions)
    }

    /// The files of the store that a commit has as none of its parents does.
    fn written_by(&self, commit: Oid, parents: &[Oid]) -> Result<Vec<Version>> {
        let first = parents.first().copied();
        let mut versions = Vec::new();
        let changes = self.repo.diff(first, Some(commit), |top| top == FOLDER)?;
        let deleted = Vec::from_iter(changes.iter().filter(|change| change.new.is_none()));
        'files: for change in &changes {
            let Some(blob) = change.new.filter(|&new| Some(new) != change.old) else {
                continue;
            };
            for &other in parents.iter().skip(1) {
                if self.repo.find(other, &change.path)?.map(|file| file.id) == Some(blob) {
                    continue 'files;
                }
            }
            let id = name::id_in(&change.path);
            let was_renamed = |old: &&Change| {
                old.old == Some(blob) || id.is_some() && name::id_in(&old.path) == id
            };
            let source = change
                .old
                .map(|_| change)
                .or_else(|| deleted.iter().copied().find(was_renamed));
            let earlier = source.and_then(|source| {
                Some(Held {
                    commit: first?,
                    path: source.path.clone(),
                    blob: source.old?,
                })
            });
            versions.push(Version {
                path: change.path.clone(),
                blob,
                writing: Writing { commit, earlier },
            });
        }
        Ok(versions)
    }

    fn save(&self, db: &Db, passed: &HashSet<Oid>, versions: &[Version]) -> Result<()> {
        let transaction = db.write()?;
        for version in versions {
            let file = self.key((version.path.as_str(), version.blob));
            let writing = serde_json::to_string(&version.writing)?;
            db.run(
                "REPLACE INTO versions VALUES (?, ?)",
                params![file, writing],
            )?;
        }
        for &commit in passed {
            db.run("REPLACE INTO walked VALUES (?)", [self.key(commit)])?;
        }
        Ok(transaction.commit()?)
    }
}

fn read_writing(row: &rusqlite::Row<'_>) -> rusqlite::Result<Writing> {
    serde_json::from_str(&row.get::<_, String>(0)?).map_err(|_| damage("a version has no commit"))
}
