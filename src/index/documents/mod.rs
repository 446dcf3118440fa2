//! Documents that are read in place. Their parts are rows of `files` and texts of the corpus, as
//! entries are, so that one search ranks both. But the view `entries` leaves them out, and they are
//! brought up to date only for a question that asks for them.

mod imported;
pub(super) mod refresh;

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use rusqlite::Params;

use super::corpus::Key;
use super::entries::Index;
use super::problem_list::ProblemList;
use super::row::{Row, select_from};
use crate::base::cache::Db;
use crate::model::target::fixed_part;
use crate::model::{Location, Problem};

pub(super) use imported::line_hashes;

/// `successions` has what records say of each other, whichever of the two says it. It is apart from
/// `retirements`, since a record has the id of its imported copy, and must not retire that.
///
/// In `parts`, one is a copy if another file has the same, as CLAUDE.md often has of
/// AGENTS.md. The file that is not hidden, or else the first by name, is the original. An entry that
/// supersedes a section supersedes its copies too.
pub(super) const SCHEMA: &str = "
    CREATE TABLE documents(path PRIMARY KEY, stamp, problems) WITHOUT ROWID;
    CREATE TABLE successions(key, older, newer, PRIMARY KEY(key, older, newer)) WITHOUT ROWID;
    CREATE INDEX successions_by_older ON successions(older);
    CREATE TABLE partly_replaced(key INTEGER PRIMARY KEY);
    CREATE TABLE reaches(key, at, PRIMARY KEY(key, at)) WITHOUT ROWID;
    CREATE TABLE mentions(key, name, PRIMARY KEY(key, name)) WITHOUT ROWID;
    CREATE INDEX mentions_by_name ON mentions(name);

    CREATE VIEW parts AS SELECT *,
        EXISTS (
            SELECT 1 FROM files same
            WHERE same.meaning = files.meaning AND same.body_hash = files.body_hash
                AND +same.scope = 'document' AND (same.key = files.key OR +same.kind != 'decision')
                AND EXISTS (SELECT 1 FROM retirements WHERE target = same.id)
        )
            OR EXISTS (SELECT 1 FROM successions WHERE older = files.id)
                AND key NOT IN partly_replaced AS has_successor,
        EXISTS (
            SELECT 1 FROM files other
            WHERE other.meaning = files.meaning AND other.body_hash = files.body_hash
                AND +other.scope = 'document' AND other.status = files.status
                AND (other.name LIKE '.%', other.name) < (files.name LIKE '.%', files.name)
        ) AS is_copy
    FROM files WHERE scope = 'document'";

/// A part of a document that names something.
pub struct Mention {
    pub row: Row,
    /// The document's file.
    pub path: String,
    pub name: String,
}

impl Index {
    /// Every part, with those that are retired or only repeat something else.
    pub fn document_parts(&self) -> Result<Vec<Row>> {
        self.parts_where("true", [])
    }

    pub fn parts_with_id(&self, id: &str) -> Result<Vec<Row>> {
        self.parts_where("id = ?", [id])
    }

    /// The records that this one has replaced.
    pub fn records_replaced_by(&self, id: &str) -> Result<Vec<Row>> {
        self.parts_where(
            "id IN (SELECT older FROM successions WHERE newer = ?)",
            [id],
        )
    }

    pub fn records_replacing(&self, id: &str) -> Result<Vec<Row>> {
        self.parts_where(
            "id IN (SELECT newer FROM successions WHERE older = ?)",
            [id],
        )
    }

    pub fn parts_linking_to(&self, id: &str) -> Result<Vec<Row>> {
        self.parts_where("key IN (SELECT key FROM links WHERE target = ?)", [id])
    }

    /// The parts that name any of these paths or code names.
    pub fn mentioning(&self, names: &BTreeSet<String>) -> Result<Vec<Mention>> {
        let names = serde_json::to_string(names)?;
        let sql = "SELECT key, source, mentions.name FROM mentions JOIN files USING (key)
            WHERE mentions.name IN (SELECT value FROM json_each(?))";
        self.read_with_documents(|db| {
            let mut mentions = Vec::new();
            for (key, path, name) in db.rows(sql, [&names], |row| row.try_into())? {
                if let Some(row) = by_key(db, key)? {
                    mentions.push(Mention { row, path, name });
                }
            }
            Ok(mentions)
        })
    }

    /// The parts with an anchor that covers one of these paths, each with the longest such anchor.
    pub fn reaching(&self, paths: &[String]) -> Result<Vec<(Row, Location)>> {
        let covers = |at: &Location| {
            let mut near = paths
                .iter()
                .filter(|path| path.starts_with(fixed_part(at)))
                .peekable();
            near.peek().is_some() && {
                let reach = at.reach();
                near.any(|path| reach.covers(path))
            }
        };
        self.read_with_documents(|db| {
            let sql = "SELECT key, at FROM reaches ORDER BY length(at)";
            // All sections of a file have the same globs, and compiling one is costly.
            let mut verdicts = HashMap::new();
            let mut longest = HashMap::new();
            for (key, at) in db.rows(sql, [], |row| <(Key, Location)>::try_from(row))? {
                if *verdicts.entry(at.clone()).or_insert_with(|| covers(&at)) {
                    longest.insert(key, at);
                }
            }
            let mut found = Vec::new();
            for (key, at) in longest {
                found.extend(by_key(db, key)?.map(|row| (row, at)));
            }
            Ok(found)
        })
    }

    fn parts_where(&self, condition: &str, params: impl Params + Copy) -> Result<Vec<Row>> {
        self.read_with_documents(|db| Ok(select(db, condition, params)?))
    }
}

pub(super) fn select(db: &Db, condition: &str, params: impl Params) -> rusqlite::Result<Vec<Row>> {
    let mut rows = select_from(db, "parts", condition, params)?;
    for row in &mut rows {
        imported::compare_with_entries(db, row)?;
    }
    Ok(rows)
}

pub(super) fn by_key(db: &Db, key: Key) -> rusqlite::Result<Option<Row>> {
    Ok(select(db, "key = ?", [key])?.pop())
}

/// Whether a part is anchored to one of these paths, or names one or something in one.
pub(super) fn concerns(db: &Db, row: &Row, paths: &[String]) -> rusqlite::Result<bool> {
    let sql = "SELECT at FROM reaches WHERE key = ?";
    for at in db.column::<Location>(sql, [row.key])? {
        let reach = at.reach();
        if paths.iter().any(|path| reach.meets(path)) {
            return Ok(true);
        }
    }
    let sql = "SELECT 1 FROM mentions WHERE key = ?1 AND (name = ?2 OR instr(name, ?2 || '/') = 1)";
    for path in paths {
        let asked = rusqlite::params![row.key, path.trim_end_matches('/')];
        if db.prepare_cached(sql)?.exists(asked)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The documents that were passed over.
pub(super) fn problems(db: &Db) -> rusqlite::Result<Vec<Problem>> {
    let sql = "SELECT problems FROM documents WHERE problems IS NOT NULL";
    let lists: Vec<ProblemList> = db.column(sql, [])?;
    Ok(lists.into_iter().flat_map(|list| list.0).collect())
}
