//! Keeps what was read of each branch. A tip never changes, so only a new tip is read. When the
//! default branch moves, only its new commits are searched for the work that has landed.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;
use rusqlite::params;
use serde::de::DeserializeOwned;

use super::landed::{Arrivals, SEARCHED};
use super::notes::Notes;
use super::summary::{self, Reading};
use crate::base::cache::{Cache, Db, Folders, damage};
use crate::git::{Commit, Oid, Repo};
use crate::project::Project;
use crate::store::FOLDER;

const SCHEMA: &str = "
    CREATE TABLE tips(tip PRIMARY KEY, compared_with, reading);
    CREATE TABLE files(path, tip, PRIMARY KEY(path, tip)) WITHOUT ROWID;
    CREATE INDEX files_by_tip ON files(tip);
    CREATE TABLE merged(fork, tip, notes, PRIMARY KEY(fork, tip))";
/// With more tips than this that no branch has, they are all thrown out.
const MOST_UNUSED: usize = 100;

/// The cache's file. It can go to another thread.
pub struct Shelf {
    cache: Cache,
    /// Its rows, if they were read ahead and have not been used yet.
    rows: Cell<Option<Vec<Row>>>,
}

struct Row {
    tip: Oid,
    compared_with: Oid,
    reading: Reading,
}

pub struct Summaries {
    repo: Rc<Repo>,
    shelf: Shelf,
    /// The tip of the default branch.
    default: Oid,
}

type Readings = HashMap<Oid, Reading>;

impl Shelf {
    /// All worktrees see the same branches, so they share one file.
    pub fn of(project: &Project) -> Shelf {
        let folders = Folders::of(project.repo.common_dir(), &project.settings);
        Shelf {
            cache: Cache::new(&folders, "branches", SCHEMA.to_owned()),
            rows: Cell::new(None),
        }
    }

    /// A failure is met again when the rows are needed.
    pub fn read_ahead(&mut self) {
        self.rows.set(self.cache.with(|db| Ok(all_rows(db)?)).ok());
    }
}

impl Summaries {
    pub fn new(project: &Project, shelf: Shelf, default: Oid) -> Summaries {
        let repo = Rc::clone(&project.repo);
        Summaries {
            repo,
            shelf,
            default,
        }
    }

    /// A tip that this clone lacks is left out.
    pub fn of(&self, tips: &HashSet<Oid>) -> Result<Readings> {
        if tips.is_empty() {
            return Ok(Readings::new());
        }
        self.shelf.cache.with(|db| {
            let (mut by_default, unused) = self.stored(db, tips)?;
            let mut readings = by_default.remove(&self.default).unwrap_or_default();
            let mut changed = Readings::new();
            for (earlier, outdated) in by_default {
                changed.extend(self.brought_up_to_date(earlier, outdated)?);
            }
            let is_unread = |tip: &Oid| {
                !readings.contains_key(tip) && !changed.contains_key(tip) && self.repo.has(*tip)
            };
            let unread = Vec::from_iter(tips.iter().copied().filter(is_unread));
            let mut files = HashMap::new();
            changed.extend(self.read(&unread, &mut files)?);
            if changed.values().any(is_lasting) {
                self.store(db, &changed, &files, &unused)?;
            }
            readings.extend(changed);
            Ok(readings)
        })
    }

    /// For each tip, those of these files that its branch changes.
    pub fn changing(&self, paths: &[String]) -> Result<HashMap<Oid, Vec<String>>> {
        let sql = "SELECT tip, path FROM files WHERE path IN (SELECT value FROM json_each(?))";
        let paths = serde_json::to_string(paths)?;
        self.shelf.cache.with(|db| {
            let mut by_tip: HashMap<Oid, Vec<String>> = HashMap::new();
            for (tip, path) in db.rows(sql, [&paths], |row| Ok((id_in(row, 0)?, row.get(1)?)))? {
                by_tip.entry(tip).or_default().push(path);
            }
            Ok(by_tip)
        })
    }

    /// What the default branch's tasks and handoffs have come to say since one of its commits.
    pub fn merged_since(&self, fork: Oid) -> Result<Notes> {
        let key = [fork, self.default].map(|id| id.to_string());
        self.shelf.cache.with(|db| {
            let sql = "SELECT notes FROM merged WHERE fork = ? AND tip = ?";
            if let Some(notes) = db.rows(sql, key.clone(), |row| json_in(row, 0))?.pop() {
                return Ok(notes);
            }
            let changes = self
                .repo
                .diff(Some(fork), Some(self.default), |top| top == FOLDER)?;
            let notes = Notes::of_changes(&self.repo, &changes);
            if notes.lacking.is_none() {
                let row = params![key[0], key[1], serde_json::to_string(&notes)?];
                db.run("DELETE FROM merged WHERE tip != ?", [&key[1]])?;
                db.run("REPLACE INTO merged VALUES (?, ?, ?)", row)?;
            }
            Ok(notes)
        })
    }

    /// The readings of these tips, by the commit that they were compared with, and the other tips.
    fn stored(&self, db: &Db, tips: &HashSet<Oid>) -> Result<(BTreeMap<Oid, Readings>, Vec<Oid>)> {
        let mut by_default: BTreeMap<Oid, Readings> = BTreeMap::new();
        let mut unused = Vec::new();
        let rows = self.shelf.rows.take().map_or_else(|| all_rows(db), Ok)?;
        for Row {
            tip,
            compared_with,
            reading,
        } in rows
        {
            if !tips.contains(&tip) {
                unused.push(tip);
                continue;
            }
            let lacking = reading.summary().and_then(|summary| summary.notes.lacking);
            if !lacking.is_some_and(|id| self.repo.has(id)) {
                by_default
                    .entry(compared_with)
                    .or_default()
                    .insert(tip, reading);
            }
        }
        Ok((by_default, unused))
    }

    /// Leaves out those that must be read anew.
    fn brought_up_to_date(&self, earlier: Oid, mut readings: Readings) -> Result<Readings> {
        let repo = &self.repo;
        if !repo.reaches(self.default, earlier)? {
            return Ok(Readings::new());
        }
        let commits = repo.commits(self.default, &[earlier], SEARCHED)?;
        if commits.len() == SEARCHED {
            return Ok(Readings::new());
        }
        let arrivals = Arrivals::of(repo, commits)?;
        readings.retain(|_, reading| {
            let summary = reading.summary();
            !summary.is_some_and(|summary| arrivals.has_part_of(summary))
        });
        for (tip, reading) in &mut readings {
            arrivals.judge(*tip, reading)?;
        }
        Ok(readings)
    }

    fn read(&self, tips: &[Oid], files: &mut HashMap<Oid, Vec<String>>) -> Result<Readings> {
        let repo = &self.repo;
        let mut readings = Readings::new();
        if tips.is_empty() {
            return Ok(readings);
        }
        let graph = repo.graph(tips, self.default)?;
        for &tip in tips {
            let (reading, changed) = match summary::read(repo, &graph, tip) {
                // It may lack the branch's folders too.
                Err(_) if repo.is_partial() => (Reading::CutOff, Vec::new()),
                read => read?,
            };
            readings.insert(tip, reading);
            files.insert(tip, changed);
        }
        let summaries = readings.values().filter_map(|reading| reading.summary());
        let bases = HashSet::from_iter(summaries.map(|summary| summary.commits.base));
        let arrivals = Arrivals::of(repo, self.commits_after_any(bases)?)?;
        for (tip, reading) in &mut readings {
            arrivals.judge(*tip, reading)?;
        }
        Ok(readings)
    }

    /// The default branch's commits back to the oldest of these.
    fn commits_after_any(&self, mut bases: HashSet<Oid>) -> Result<Vec<Commit>> {
        let mut commits = Vec::new();
        for id in self.repo.walk(self.default, &[])?.take(SEARCHED) {
            let id = id?;
            bases.remove(&id);
            if bases.is_empty() {
                break;
            }
            commits.push(self.repo.commit(id)?);
        }
        Ok(commits)
    }

    fn store(
        &self,
        db: &Db,
        readings: &Readings,
        files: &HashMap<Oid, Vec<String>>,
        unused: &[Oid],
    ) -> Result<()> {
        let transaction = db.write()?;
        // Each worktree leaves out its own branch, so a few tips are unused here and needed there.
        let outgrown = if unused.len() > MOST_UNUSED {
            unused
        } else {
            &[]
        };
        for tip in outgrown.iter().chain(files.keys()).map(Oid::to_string) {
            db.run("DELETE FROM tips WHERE tip = ?", [&tip])?;
            db.run("DELETE FROM files WHERE tip = ?", [&tip])?;
        }
        for (tip, reading) in readings.iter().filter(|(_, reading)| is_lasting(reading)) {
            let (hex, json) = (tip.to_string(), serde_json::to_string(reading)?);
            let row = params![hex, self.default.to_string(), json];
            db.run("REPLACE INTO tips VALUES (?, ?, ?)", row)?;
            if reading.summary().is_none() {
                db.run("DELETE FROM files WHERE tip = ?", [&hex])?;
                continue;
            }
            for path in files.get(tip).into_iter().flatten() {
                db.run("REPLACE INTO files VALUES (?, ?)", [path, &hex])?;
            }
        }
        Ok(transaction.commit()?)
    }
}

fn all_rows(db: &Db) -> rusqlite::Result<Vec<Row>> {
    db.rows("SELECT tip, compared_with, reading FROM tips", [], |row| {
        Ok(Row {
            tip: id_in(row, 0)?,
            compared_with: id_in(row, 1)?,
            reading: json_in(row, 2)?,
        })
    })
}

/// What a clone lacks can be fetched.
fn is_lasting(reading: &Reading) -> bool {
    !matches!(reading, Reading::CutOff)
}

fn id_in(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<Oid> {
    let hex = row.get_ref(column)?.as_str()?;
    Oid::parse(hex).ok_or_else(|| damage("a branch has no commit"))
}

fn json_in<T: DeserializeOwned>(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<T> {
    let json = row.get_ref(column)?.as_str()?;
    serde_json::from_str(json).map_err(|_| damage("a branch's summary cannot be read"))
}
