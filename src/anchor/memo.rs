//! Answers that are costly to work out, kept for later commands.
//!
//! An answer is filed under a hash of its question, so the question must hold everything that the
//! answer depends on. A failure is never kept.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::Hash;

use anyhow::Result;
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::cache::{Cache, Folders};
use crate::base::text::digest;

const SCHEMA: &str = "
    CREATE TABLE outlines(key UNIQUE, value);
    CREATE TABLE history(key UNIQUE, value)";
/// Each table keeps this many of its newest answers.
const KEPT_ANSWERS: i64 = 20_000;
/// A transaction costs far more than a row, so answers are saved together: when there is this much
/// of them, and at the end.
const UNSAVED_BYTES: usize = 1 << 20;

/// There are two, so that parsing many files does not push out what a long walk has found.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Table {
    Outlines,
    History,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    table: Table,
    question: i64,
}

pub struct Memo {
    cache: Cache,
    unsaved: RefCell<HashMap<Key, String>>,
    unsaved_bytes: Cell<usize>,
}

impl Table {
    pub fn key(self, question: impl Hash) -> Key {
        Key {
            table: self,
            question: digest(question) as i64,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Table::Outlines => "outlines",
            Table::History => "history",
        }
    }
}

impl Memo {
    pub fn new(folders: &Folders) -> Memo {
        Memo {
            cache: Cache::new(folders, "anchors", SCHEMA.to_owned()),
            unsaved: RefCell::default(),
            unsaved_bytes: Cell::new(0),
        }
    }

    /// An answer that cannot be read counts as none, and is worked out again.
    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        self.read(key).unwrap_or_else(|error| {
            log::warn!("cannot read the cache of anchors: {error:#}");
            None
        })
    }

    pub fn put(&self, key: Key, answer: &impl Serialize) {
        match serde_json::to_string(answer) {
            Ok(json) => {
                self.unsaved_bytes.update(|bytes| bytes + json.len());
                self.unsaved.borrow_mut().insert(key, json);
            }
            Err(error) => log::warn!("cannot keep an answer about anchors: {error}"),
        }
        if self.unsaved_bytes.get() > UNSAVED_BYTES {
            self.save();
        }
    }

    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: Key,
        work_out: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(answer) = self.get(key) {
            return Ok(answer);
        }
        let answer = work_out()?;
        self.put(key, &answer);
        Ok(answer)
    }

    fn read<T: DeserializeOwned>(&self, key: Key) -> Result<Option<T>> {
        if let Some(json) = self.unsaved.borrow().get(&key) {
            return Ok(Some(serde_json::from_str(json)?));
        }
        let sql = format!("SELECT value FROM {} WHERE key = ?", key.table.name());
        let rows: Vec<String> = self.cache.with(|db| Ok(db.column(&sql, [key.question])?))?;
        match rows.first() {
            Some(json) => Ok(Some(serde_json::from_str(json)?)),
            None => Ok(None),
        }
    }

    fn save(&self) {
        let unsaved = self.unsaved.take();
        self.unsaved_bytes.set(0);
        if unsaved.is_empty() {
            return;
        }
        let saved = self.cache.with(|db| {
            let transaction = db.write()?;
            for (key, json) in &unsaved {
                let table = key.table.name();
                db.run(
                    &format!("REPLACE INTO {table} VALUES (?, ?)"),
                    params![key.question, json],
                )?;
                db.run(
                    &format!("DELETE FROM {table} WHERE rowid < ?"),
                    [db.last_insert_rowid() - KEPT_ANSWERS],
                )?;
            }
            Ok(transaction.commit()?)
        });
        // The next command is only slower for it.
        if let Err(error) = saved {
            log::warn!("cannot write the cache of anchors: {error:#}");
        }
    }
}

impl Drop for Memo {
    fn drop(&mut self) {
        self.save();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_kept_and_a_failure_is_not() {
        let memo = Memo::new(&Folders::default());
        let key = Table::History.key("question");
        assert!(memo.get_or::<u8>(key, || anyhow::bail!("no")).is_err());
        assert_eq!(memo.get_or(key, || Ok(1)).unwrap(), 1);
        assert_eq!(memo.get_or(key, || Ok(2)).unwrap(), 1);
        memo.save();
        assert_eq!(memo.get_or(key, || Ok(3)).unwrap(), 1);
        assert_eq!(memo.get::<u8>(Table::Outlines.key("question")), None);
    }
}
