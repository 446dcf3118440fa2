//! Every name and setting that a commit's code has, so that "is this still anywhere?" takes one
//! lookup and no search.
//!
//! The cache counts the files that have each, for one commit. Another commit is answered by reading
//! the files in which the two differ, and the cache moves along with `HEAD` in the same way.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;
use rusqlite::params;

use super::constants;
use crate::anchor::code_in;
use crate::base::cache::{Cache, Db, Folders};
use crate::base::text::digest;
use crate::git::{Change, Oid, Repo};
use crate::model::claims::{Fact, facts};
use crate::store::FOLDER;

const SCHEMA: &str = "
    CREATE TABLE tip(id);
    CREATE TABLE facts(key INTEGER PRIMARY KEY, files);
    CREATE TABLE constants(name, path, PRIMARY KEY(name, path)) WITHOUT ROWID";
/// A larger file, or a longer line, is generated or is data.
const MAX_FILE_BYTES: u64 = 1 << 20;
pub const MAX_LINE_BYTES: usize = 1000;
const FILES_AT_ONCE: usize = 512;

/// These go on naming what the code has lost.
const PROSE_ENDINGS: [&str; 12] = [
    "md", "markdown", "mdx", "mdc", "rst", "adoc", "org", "rdoc", "po", "svg", "map", "snap",
];
const PROSE_NAMES: [&str; 8] = [
    "changelog",
    "changes",
    "history",
    "news",
    "readme",
    "license",
    "authors",
    "upgrading",
];
const LOCK_ENDINGS: [&str; 5] = [".lock", "-lock.json", "-lock.yaml", ".sum", ".min.js"];

pub struct Vocabulary {
    repo: Rc<Repo>,
    cache: Cache,
    differences: RefCell<HashMap<Compared, Rc<Difference>>>,
}

/// The commit that is cached, and the one that was asked about.
type Compared = (Option<Oid>, Oid);

#[derive(Default)]
struct Difference {
    /// How many more files have each fact.
    files: HashMap<i64, i64>,
    /// Whether a name is now defined at a path, or no longer is.
    constants: HashMap<String, Vec<(String, bool)>>,
}

/// What one version of one file has.
#[derive(Default)]
struct Contents {
    facts: HashSet<i64>,
    constants: HashSet<String>,
}

impl Vocabulary {
    pub fn new(repo: &Rc<Repo>, folders: &Folders) -> Vocabulary {
        Vocabulary {
            repo: Rc::clone(repo),
            cache: Cache::new(folders, "vocabulary", SCHEMA.to_owned()),
            differences: RefCell::default(),
        }
    }

    /// Numbers are not kept.
    pub fn has(&self, commit: Oid, fact: &Fact) -> Result<bool> {
        self.count(commit, key(fact)).map(|files| files > 0)
    }

    /// Whether the code sets a name to any value.
    pub fn sets(&self, commit: Oid, name: &str) -> Result<bool> {
        self.count(commit, key_of_setting(name))
            .map(|files| files > 0)
    }

    /// The files that seem to define a constant, in order.
    pub fn defining(&self, commit: Oid, name: &str) -> Result<BTreeSet<String>> {
        self.read(commit, |db, difference| {
            let cached = db.column("SELECT path FROM constants WHERE name = ?", [name])?;
            let mut paths = BTreeSet::from_iter(cached);
            for (path, is_defined) in difference.constants.get(name).into_iter().flatten() {
                if *is_defined {
                    paths.insert(path.clone());
                } else {
                    paths.remove(path);
                }
            }
            Ok(paths)
        })
    }

    fn count(&self, commit: Oid, key: i64) -> Result<i64> {
        self.read(commit, |db, difference| {
            let cached: Vec<i64> = db.column("SELECT files FROM facts WHERE key = ?", [key])?;
            Ok(cached.iter().chain(difference.files.get(&key)).sum())
        })
    }

    /// One transaction holds the question, so that no other process moves the cache meanwhile.
    fn read<T>(&self, commit: Oid, question: impl Fn(&Db, &Difference) -> Result<T>) -> Result<T> {
        self.cache.with(|db| {
            let mut transaction = db.unchecked_transaction()?;
            let mut cached = self.cached_tip(db)?;
            if cached != Some(commit) && (cached.is_none() || Some(commit) == self.repo.head()) {
                drop(transaction);
                transaction = db.write()?;
                self.move_to(db, commit)?;
                cached = Some(commit);
            }
            let answer = question(db, &*self.difference(cached, commit)?)?;
            transaction.commit()?;
            Ok(answer)
        })
    }

    /// One that git has pruned counts as none.
    fn cached_tip(&self, db: &Db) -> Result<Option<Oid>> {
        let ids: Vec<String> = db.column("SELECT id FROM tip", [])?;
        let tip = ids.first().and_then(|id| Oid::parse(id));
        Ok(tip.filter(|&tip| Some(tip) == self.repo.head() || self.repo.has(tip)))
    }

    fn move_to(&self, db: &Db, commit: Oid) -> Result<()> {
        // Another process may have moved it while this one waited.
        let cached = self.cached_tip(db)?;
        if cached.is_none() {
            db.execute_batch("DELETE FROM facts; DELETE FROM constants")?;
        }
        let difference = self.compare(cached, commit)?;
        let mut counts = Vec::from_iter(difference.files.iter().filter(|(_, more)| **more != 0));
        counts.sort_unstable();
        for (key, more) in counts {
            let sql =
                "INSERT INTO facts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET files = files + ?2";
            db.run(sql, [key, more])?;
        }
        for (name, paths) in &difference.constants {
            for (path, is_defined) in paths {
                let sql = if *is_defined {
                    "REPLACE INTO constants VALUES (?, ?)"
                } else {
                    "DELETE FROM constants WHERE name = ? AND path = ?"
                };
                db.run(sql, params![name, path])?;
            }
        }
        db.run("DELETE FROM tip", [])?;
        db.run("INSERT INTO tip VALUES (?)", [commit.to_string()])?;
        Ok(())
    }

    fn difference(&self, cached: Option<Oid>, commit: Oid) -> Result<Rc<Difference>> {
        if let Some(known) = self.differences.borrow().get(&(cached, commit)) {
            return Ok(Rc::clone(known));
        }
        let difference = Rc::new(self.compare(cached, commit)?);
        let mut known = self.differences.borrow_mut();
        known.insert((cached, commit), Rc::clone(&difference));
        Ok(difference)
    }

    fn compare(&self, old: Option<Oid>, new: Oid) -> Result<Difference> {
        let mut difference = Difference::default();
        if old == Some(new) {
            return Ok(difference);
        }
        let changes = changed_code(&self.repo, old, new)?;
        log::debug!("files read for the vocabulary: {}", changes.len());
        for some in changes.chunks(FILES_AT_ONCE) {
            let before = read_code(&self.repo, some, |change| change.old, Contents::of)?;
            let after = read_code(&self.repo, some, |change| change.new, Contents::of)?;
            for ((change, before), after) in some.iter().zip(before).zip(after) {
                difference.note(&change.path, &before, &after, false);
                difference.note(&change.path, &after, &before, true);
            }
        }
        Ok(difference)
    }
}

impl Difference {
    /// Notes what one version of a file has and the other lacks.
    fn note(&mut self, path: &str, one: &Contents, other: &Contents, is_gained: bool) {
        for &key in one.facts.difference(&other.facts) {
            *self.files.entry(key).or_default() += if is_gained { 1 } else { -1 };
        }
        for name in one.constants.difference(&other.constants) {
            let paths = self.constants.entry(name.clone()).or_default();
            paths.push((path.to_owned(), is_gained));
        }
    }
}

impl Contents {
    fn of(code: &str) -> Contents {
        let mut contents = Contents::default();
        for line in code.lines().filter(|line| line.len() <= MAX_LINE_BYTES) {
            for (fact, _) in facts(line) {
                if let Fact::Setting { name, .. } = &fact {
                    contents.facts.insert(key_of_setting(name));
                }
                if fact.name().is_some() {
                    contents.facts.insert(key(&fact));
                }
            }
            let constant = constants::defined_by(line);
            contents.constants.extend(constant.map(str::to_owned));
        }
        contents
    }
}

fn key(fact: &Fact) -> i64 {
    digest(fact) as i64
}

fn key_of_setting(name: &str) -> i64 {
    digest(("is set", name)) as i64
}

/// The files of code and config that differ between two commits.
pub fn changed_code(repo: &Repo, old: Option<Oid>, new: Oid) -> Result<Vec<Change>> {
    let mut changes = repo.diff(old, Some(new), |top| top != FOLDER)?;
    changes.retain(|change| is_code(&change.path));
    Ok(changes)
}

/// Gives `read` the code of one side of each change, on all cores. Where that side has no code, the
/// result is the default.
pub fn read_code<T: Default + Send>(
    repo: &Repo,
    changes: &[Change],
    side: impl Fn(&Change) -> Option<Oid>,
    read: impl Fn(&str) -> T + Sync,
) -> Result<Vec<T>> {
    let blobs = changes
        .iter()
        .map(|change| side(change).filter(|_| !change.is_submodule));
    let blobs = Vec::from_iter(blobs);
    repo.map_blobs(&blobs, MAX_FILE_BYTES, |position, bytes| {
        let code = code_in(&changes[position].path, bytes);
        code.map(|code| read(&code)).unwrap_or_default()
    })
}

pub fn is_code(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_prose = PROSE_ENDINGS.contains(&ending)
        || ["", "txt"].contains(&ending) && PROSE_NAMES.contains(&stem);
    !is_prose && !LOCK_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_and_lock_files_are_not_code() {
        for path in ["docs/a.MD", "CHANGES", "web/package-lock.json", "go.sum"] {
            assert!(!is_code(path), "{path}");
        }
        for path in ["src/history.py", "requirements.txt", "Makefile", "lock.rs"] {
            assert!(is_code(path), "{path}");
        }
    }
}
