//! The full-text tables, which entries and commits have alike.

use std::collections::HashSet;

use rusqlite::{Result, params};

use super::terms;
use crate::cache::Db;

pub const SCHEMA: &str = "
    CREATE VIRTUAL TABLE terms USING fts5(
        title, tags, body, content = '', contentless_delete = 1, tokenize = \"ascii tokenchars '+#'\");
    INSERT INTO terms(terms, rank) VALUES ('hashsize', 16000000);
    CREATE VIRTUAL TABLE occurrences USING fts5vocab(terms, instance);
    CREATE TABLE totals(documents, length, serial);
    INSERT INTO totals VALUES (0, 0, 0)";

/// A serial number with the document's length in its low bits, so that ranking needs no second lookup.
pub type Key = i64;
const LENGTH_BITS: u32 = 16;

pub fn length(key: Key) -> i64 {
    key & ((1 << LENGTH_BITS) - 1)
}

#[derive(Default)]
pub struct Text {
    columns: [String; 3],
    length: usize,
}

impl Text {
    pub fn new(title: &str, tags: &str, body: &str) -> Text {
        let columns = [title, tags, body].map(terms::indexed);
        Text { length: columns.iter().map(|column| column.1).sum(), columns: columns.map(|column| column.0) }
    }
}

/// The corpus inside one transaction. After a change, `save` must follow.
pub struct Corpus<'a> {
    db: &'a Db,
    pub documents: i64,
    pub length: i64,
    serial: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Title,
    Tags,
    Body,
}

impl<'a> Corpus<'a> {
    pub fn open(db: &'a Db) -> Result<Corpus<'a>> {
        let read = |row: &rusqlite::Row<'_>| {
            Ok(Corpus { db, documents: row.get(0)?, length: row.get(1)?, serial: row.get(2)? })
        };
        db.query_row("SELECT documents, length, serial FROM totals", [], read)
    }

    pub fn add(&mut self, text: &Text) -> Result<Key> {
        self.serial += 1;
        let key = self.serial << LENGTH_BITS | text.length.min((1 << LENGTH_BITS) - 1) as i64;
        let [title, tags, body] = &text.columns;
        self.db.run(
            "INSERT INTO terms(rowid, title, tags, body) VALUES (?, ?, ?, ?)",
            params![key, title, tags, body],
        )?;
        self.documents += 1;
        self.length += length(key);
        Ok(key)
    }

    pub fn remove(&mut self, key: Key) -> Result<()> {
        self.documents -= 1;
        self.length -= length(key);
        self.db.run("DELETE FROM terms WHERE rowid = ?", [key]).map(drop)
    }

    pub fn save(self) -> Result<()> {
        let totals = [self.documents, self.length, self.serial];
        self.db.run("UPDATE totals SET documents = ?, length = ?, serial = ?", totals).map(drop)
    }

    /// Each place where a term stands, in the order of the keys.
    pub fn occurrences(&self, term: &str, mut found: impl FnMut(Key, Field)) -> Result<()> {
        let mut statement = self.db.prepare_cached("SELECT doc, col FROM occurrences WHERE term = ?")?;
        let mut rows = statement.query([term])?;
        while let Some(row) = rows.next()? {
            let field = match row.get_ref(1)?.as_bytes()? {
                b"title" => Field::Title,
                b"tags" => Field::Tags,
                _ => Field::Body,
            };
            found(row.get(0)?, field);
        }
        Ok(())
    }

    /// At most `limit` of the documents that hold these terms in a row.
    pub fn holding(&self, sequence: &str, limit: i64) -> Result<HashSet<Key>> {
        let sql = "SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?";
        Ok(self.db.column(sql, params![format!("\"{sequence}\""), limit])?.into_iter().collect())
    }
}
