//! The full-text tables, which entries and commits have alike.

use std::collections::HashSet;

use rusqlite::{Result, params};

use super::terms;
use crate::base::cache::Db;

pub const SCHEMA: &str = "
    CREATE VIRTUAL TABLE terms USING fts5(
        title, tags, body, content = '', contentless_delete = 1, tokenize = \"ascii tokenchars '+#'\");
    INSERT INTO terms(terms, rank) VALUES ('hashsize', 16000000);
    CREATE VIRTUAL TABLE occurrences USING fts5vocab(terms, instance);
    CREATE TABLE words(word PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE totals(documents, length, serial);
    INSERT INTO totals VALUES (0, 0, 0)";

/// Shorter words have too many neighbours by chance.
const MIN_STEM: usize = 5;
/// How much longer a relative may be: `config`, `configur`.
const MAX_ENDING: usize = 4;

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
        Text {
            length: columns.iter().map(|column| column.1).sum(),
            columns: columns.map(|column| column.0),
        }
    }
}

/// The corpus inside one transaction. After a change, `save` must follow.
pub struct Corpus<'a> {
    db: &'a Db,
    pub documents: i64,
    pub length: i64,
    serial: i64,
    /// The spellable words that were added. Words are never removed: one that nothing holds matches nothing.
    words: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub key: Key,
    pub field: Field,
    /// In words.
    pub offset: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Title,
    Tags,
    Body,
}

impl<'a> Corpus<'a> {
    pub fn open(db: &'a Db) -> Result<Corpus<'a>> {
        let read = |row: &rusqlite::Row<'_>| {
            Ok(Corpus {
                db,
                documents: row.get(0)?,
                length: row.get(1)?,
                serial: row.get(2)?,
                words: HashSet::new(),
            })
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
        for word in text
            .columns
            .iter()
            .flat_map(|column| column.split(' '))
            .filter(|word| is_spellable(word))
        {
            if !self.words.contains(word) {
                self.words.insert(word.to_owned());
            }
        }
        self.documents += 1;
        self.length += length(key);
        Ok(key)
    }

    pub fn remove(&mut self, key: Key) -> Result<()> {
        self.documents -= 1;
        self.length -= length(key);
        self.db
            .run("DELETE FROM terms WHERE rowid = ?", [key])
            .map(drop)
    }

    pub fn save(self) -> Result<()> {
        let mut words = Vec::from_iter(&self.words);
        words.sort_unstable();
        for word in words {
            self.db
                .run("INSERT OR IGNORE INTO words VALUES (?)", [word])
                .map(drop)?;
        }
        let totals = [self.documents, self.length, self.serial];
        self.db
            .run(
                "UPDATE totals SET documents = ?, length = ?, serial = ?",
                totals,
            )
            .map(drop)
    }

    /// Each place where a term stands, in order.
    pub fn occurrences(&self, term: &str) -> Result<Vec<Occurrence>> {
        self.db.rows(
            "SELECT doc, col, offset FROM occurrences WHERE term = ?",
            [term],
            |row| {
                let field = match row.get_ref(1)?.as_bytes()? {
                    b"title" => Field::Title,
                    b"tags" => Field::Tags,
                    _ => Field::Body,
                };
                Ok(Occurrence {
                    key: row.get(0)?,
                    field,
                    offset: row.get(2)?,
                })
            },
        )
    }

    /// The terms that are this one with a short ending added or taken away, which a stemmer leaves apart.
    pub fn relatives(&self, term: &str) -> Result<Vec<String>> {
        if term.len() < MIN_STEM || !is_spellable(term) {
            return Ok(Vec::new());
        }
        let sql =
            "SELECT word FROM words WHERE word > ?1 AND word < ?1 || '{' AND length(word) <= ?2";
        let longer: Vec<String> = self
            .db
            .column(sql, params![term, (term.len() + MAX_ENDING) as i64])?;
        let shorter = (MIN_STEM.max(term.len() - MAX_ENDING)..term.len())
            .map(|length| term[..length].to_owned());
        Ok(shorter.chain(longer).collect())
    }

    /// The terms that are one typo away: a letter added, dropped, changed, or swapped with the next.
    pub fn corrections(&self, term: &str) -> Result<Vec<String>> {
        if term.len() < MIN_STEM || !is_spellable(term) {
            return Ok(Vec::new());
        }
        let mut typos = Vec::new();
        for (before, rest) in (0..=term.len()).map(|at| term.split_at(at)) {
            let after = rest.get(1..).unwrap_or_default();
            typos.push([before, after].concat());
            typos.extend(
                after
                    .get(..1)
                    .map(|next| [before, next, &rest[..1], &after[1..]].concat()),
            );
            typos.extend(('a'..='z').flat_map(|letter| {
                [
                    format!("{before}{letter}{rest}"),
                    format!("{before}{letter}{after}"),
                ]
            }));
        }
        let sql =
            "SELECT word FROM words WHERE word IN (SELECT value FROM json_each(?)) ORDER BY word";
        self.db
            .column(sql, [serde_json::Value::from(typos).to_string()])
    }

    /// At most `limit` of the documents that hold these terms in a row.
    pub fn holding(&self, sequence: &str, limit: i64) -> Result<HashSet<Key>> {
        let sql = "SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?";
        Ok(self
            .db
            .column(sql, params![format!("\"{sequence}\""), limit])?
            .into_iter()
            .collect())
    }
}

fn is_spellable(word: &str) -> bool {
    word.len() >= MIN_STEM - 1 && word.bytes().all(|byte| byte.is_ascii_lowercase())
}
