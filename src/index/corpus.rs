//! The full-text tables, which entries and commits have alike.

use std::collections::HashSet;

use rusqlite::{Result, params};

use super::terms;
use crate::base::cache::{Db, damage};

/// FTS5 only stores the terms. `terms` cuts them, and `rank` scores them.
pub const SCHEMA: &str = "
    CREATE VIRTUAL TABLE terms USING fts5(title, tags, body,
        content = '', contentless_delete = 1, tokenize = \"ascii tokenchars '+#'\");
    INSERT INTO terms(terms, rank) VALUES ('hashsize', 16000000);
    CREATE VIRTUAL TABLE occurrences USING fts5vocab(terms, instance);
    CREATE TABLE words(word PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE totals(documents, length, serial);
    INSERT INTO totals VALUES (0, 0, 0)";

/// Shorter words have too many neighbours by chance.
const MIN_STEM: usize = 5;
/// How much longer a relative may be: `config`, `configur`.
const MAX_ENDING: usize = 4;

/// A serial number with the length of each field in its low bits, which saves ranking a lookup.
pub type Key = i64;
/// For the title, the tags and the body. A field that is longer counts as the most that fits.
const LENGTH_BITS: [u32; 3] = [6, 6, 14];

/// Of the title, the tags and the body, in words that carry meaning.
pub fn lengths(key: Key) -> [i64; 3] {
    let mut rest = key;
    LENGTH_BITS.map(|bits| {
        let length = rest & ((1 << bits) - 1);
        rest >>= bits;
        length
    })
}

pub fn length(key: Key) -> i64 {
    lengths(key).iter().sum()
}

fn key_of(serial: i64, lengths: [usize; 3]) -> Key {
    let mut key = serial;
    for (length, bits) in lengths.into_iter().zip(LENGTH_BITS).rev() {
        key = key << bits | length.min((1 << bits) - 1) as i64;
    }
    key
}

/// A document that has been cut into terms.
#[derive(Default)]
pub struct Text {
    title: terms::Indexed,
    tags: terms::Indexed,
    body: terms::Indexed,
}

impl Text {
    pub fn new(title: &str, tags: &str, body: &str) -> Text {
        Text {
            title: terms::indexed(title),
            tags: terms::indexed(tags),
            body: terms::indexed(&without_schemes(body)),
        }
    }
}

/// A text with a link is not about HTTPS for that.
fn without_schemes(text: &str) -> String {
    text.replace("https://", " ").replace("http://", " ")
}

/// The corpus inside one transaction. After a change, `save` must follow.
pub struct Corpus<'a> {
    db: &'a Db,
    pub documents: i64,
    pub length: i64,
    serial: i64,
    is_changed: bool,
    /// For the table `words`, in which relatives and corrections are sought. No word ever leaves
    /// it, since one that no document holds simply matches nothing.
    new_words: HashSet<String>,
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
        db.query_row("SELECT documents, length, serial FROM totals", [], |row| {
            Ok(Corpus {
                db,
                documents: row.get("documents")?,
                length: row.get("length")?,
                serial: row.get("serial")?,
                is_changed: false,
                new_words: HashSet::new(),
            })
        })
    }

    pub fn add(&mut self, text: &Text) -> Result<Key> {
        let Text { title, tags, body } = text;
        self.serial += 1;
        let key = key_of(self.serial, [title.length, tags.length, body.length]);
        self.db.run(
            "INSERT INTO terms(rowid, title, tags, body) VALUES (?, ?, ?, ?)",
            params![key, title.line, tags.line, body.line],
        )?;
        for field in [title, tags, body] {
            for word in field.line.split(' ') {
                if is_spellable(word) && !self.new_words.contains(word) {
                    self.new_words.insert(word.to_owned());
                }
            }
        }
        self.documents += 1;
        self.length += length(key);
        self.is_changed = true;
        Ok(key)
    }

    pub fn remove(&mut self, key: Key) -> Result<()> {
        self.db.run("DELETE FROM terms WHERE rowid = ?", [key])?;
        self.documents -= 1;
        self.length -= length(key);
        self.is_changed = true;
        Ok(())
    }

    pub fn save(self) -> Result<()> {
        if !self.is_changed {
            return Ok(());
        }
        // SQLite inserts fastest in order.
        let mut words = Vec::from_iter(&self.new_words);
        words.sort_unstable();
        for word in words {
            self.db
                .run("INSERT OR IGNORE INTO words VALUES (?)", [word])?;
        }
        let sql = "UPDATE totals SET documents = ?, length = ?, serial = ?";
        self.db
            .run(sql, [self.documents, self.length, self.serial])?;
        Ok(())
    }

    /// Each place where a term stands, in order.
    pub fn occurrences(&self, term: &str) -> Result<Vec<Occurrence>> {
        let sql = "SELECT doc, offset, col FROM occurrences WHERE term = ?";
        // A common word has very many rows, so the columns go by position.
        self.db.rows(sql, [term], |row| {
            Ok(Occurrence {
                key: row.get(0)?,
                offset: row.get(1)?,
                field: match row.get_ref(2)?.as_bytes()? {
                    b"title" => Field::Title,
                    b"tags" => Field::Tags,
                    b"body" => Field::Body,
                    _ => return Err(damage("a term stands in an unknown field")),
                },
            })
        })
    }

    /// Each place where a run of terms begins, in order.
    pub fn occurrences_of_run(&self, run: &[String]) -> Result<Vec<Occurrence>> {
        let Some((first, others)) = run.split_first() else {
            return Ok(Vec::new());
        };
        let mut places = self.occurrences(first)?;
        for (distance, term) in (1..).zip(others) {
            if places.is_empty() {
                break;
            }
            let later = self.occurrences(term)?;
            places.retain(|&place| {
                let offset = place.offset + distance;
                later.binary_search(&Occurrence { offset, ..place }).is_ok()
            });
        }
        Ok(places)
    }

    /// This term with a short ending added or taken away, which a stemmer may leave apart from it.
    pub fn relatives(&self, term: &str) -> Result<Vec<String>> {
        if term.len() < MIN_STEM || !is_spellable(term) {
            return Ok(Vec::new());
        }
        let mut relatives = Vec::new();
        for length in MIN_STEM.max(term.len() - MAX_ENDING)..term.len() {
            relatives.push(term[..length].to_owned());
        }
        // `{` follows `z`, so these are the words that begin with the term.
        let sql =
            "SELECT word FROM words WHERE word > ?1 AND word < ?1 || '{' AND length(word) <= ?2";
        let longest = (term.len() + MAX_ENDING) as i64;
        relatives.extend(self.db.column::<String>(sql, params![term, longest])?);
        Ok(relatives)
    }

    /// The known terms that are one typo away.
    pub fn corrections(&self, term: &str) -> Result<Vec<String>> {
        if term.len() < MIN_STEM || !is_spellable(term) {
            return Ok(Vec::new());
        }
        let candidates = serde_json::Value::from(one_typo_away(term)).to_string();
        let sql =
            "SELECT word FROM words WHERE word IN (SELECT value FROM json_each(?)) ORDER BY word";
        self.db.column(sql, [candidates])
    }

    /// The documents that hold these terms in a row.
    pub fn holding(&self, sequence: &str, limit: Option<usize>) -> Result<HashSet<Key>> {
        let sql = "SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?";
        let phrase = format!("\"{sequence}\"");
        let limit = limit.map_or(i64::MAX, |limit| limit as i64);
        let keys = self.db.column(sql, params![phrase, limit])?;
        Ok(keys.into_iter().collect())
    }
}

/// Whether it is plain letters, and long enough to be a stem or a stem with a letter dropped.
fn is_spellable(word: &str) -> bool {
    word.len() >= MIN_STEM - 1 && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// An ASCII word with a letter added, dropped, changed, or swapped with the next.
fn one_typo_away(word: &str) -> Vec<String> {
    let mut typos = Vec::new();
    for at in 0..=word.len() {
        let (before, rest) = word.split_at(at);
        typos.extend(('a'..='z').map(|added| format!("{before}{added}{rest}")));
        let Some((letter, after)) = rest.split_at_checked(1) else {
            break;
        };
        typos.push(format!("{before}{after}"));
        typos.extend(('a'..='z').map(|other| format!("{before}{other}{after}")));
        if let Some((next, after_next)) = after.split_at_checked(1) {
            typos.push(format!("{before}{next}{letter}{after_next}"));
        }
    }
    typos
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_holds_each_length_and_rises_with_the_serial_number() {
        assert_eq!(lengths(key_of(7, [3, 0, 900])), [3, 0, 900]);
        assert_eq!(lengths(key_of(7, [99, 1, 99_999])), [63, 1, 16_383]);
        assert!(key_of(8, [0; 3]) > key_of(7, [usize::MAX; 3]));
    }

    #[test]
    fn a_typo_is_one_edit_at_any_place() {
        let typos = one_typo_away("abc");
        for typo in ["bc", "ab", "xabc", "abcx", "axc", "bac", "acb"] {
            assert!(typos.iter().any(|each| each == typo), "{typo}");
        }
        assert!(
            typos
                .iter()
                .all(|typo| strsim::osa_distance(typo, "abc") <= 1)
        );
    }
}
