//! Keeps the cache equal to the files, at a cost that follows what changed.
//!
//! Each file has a stamp, which is a hash of its name and metadata. Comparing every stamp with its
//! row would read the whole cache on each call. So files fall into buckets by name, and the cache
//! also holds the sum of each bucket's stamps, all in one value. A file that is added, changed or
//! removed changes its bucket's sum. An unchanged store then costs one small read, and a changed
//! file costs the rows of its bucket.
//!
//! Some stamps cannot vouch for their files: one is so new that another write could leave its
//! metadata as it is, or reading it failed for a reason that may pass. Such a file is cached with
//! the stamp `UNTRUSTED`. Its bucket's sum then differs next time too, and it is read again.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::corpus::{Corpus, Key};
use super::tables::{self, Origin, Record};
use crate::base::cache::{Db, damage};
use crate::base::text::count;
use crate::model::Problem;
use crate::store::{Scan, Scope, Stamp, Store};

pub const SCHEMA: &str = "CREATE TABLE buckets(scope PRIMARY KEY, sums)";

const BUCKETS: usize = 1024;
/// It is not 0, or the sums would not show that such a file is gone.
const UNTRUSTED: i64 = 1;
/// Files parsed between two runs of inserts, which bounds the memory that a cold start needs.
const BATCH: usize = 2048;

/// Takes a scan of the store, and returns what kept files from being seen. Without a store, the
/// scope's entries leave the cache.
pub fn refresh(db: &Db, scope: Scope, store: Option<&Store>, scan: Scan) -> Result<Vec<Problem>> {
    let Scan { stamps, problems } = scan;
    let sums = Sums::of(&stamps);
    if sums == Sums::load(db, scope)? {
        return Ok(problems);
    }

    let transaction = db.write()?;
    // Another process may have done the work while we waited for the lock.
    let cached_sums = Sums::load(db, scope)?;
    let Changes { to_read, gone } = changes(db, scope, &stamps, &sums.differences(&cached_sums))?;
    log::debug!(
        "{} store: {} to read, {} gone",
        scope.name(),
        count(to_read.len(), "file"),
        gone.len()
    );
    let mut update = Update {
        db,
        scope,
        corpus: Corpus::open(db)?,
        sums,
    };
    for key in gone {
        update.remove(key)?;
    }
    if let Some(store) = store {
        for batch in to_read.chunks(BATCH) {
            update.read(store, batch)?;
        }
    }
    update.corpus.save()?;
    if update.sums != cached_sums {
        update.sums.save(db, scope)?;
    }
    transaction.commit()?;
    Ok(problems)
}

/// As `refresh`, for files that this process has just written, and without looking at the others.
pub fn refresh_written(db: &Db, store: &Store, stamps: &[Stamp]) -> Result<()> {
    let scope = store.scope();
    let transaction = db.write()?;
    let mut sums = Sums::load(db, scope)?;
    let mut to_read = Vec::new();
    for stamp in stamps {
        let cached = cached_files(db, scope, bucket(&stamp.name))?.remove(&stamp.name);
        let old = cached.as_ref().map_or(0, |cached| cached.stamp);
        sums.add(&stamp.name, (stamp.value as i64).wrapping_sub(old));
        to_read.push(ChangedFile { stamp, cached });
    }
    let mut update = Update {
        db,
        scope,
        corpus: Corpus::open(db)?,
        sums,
    };
    update.read(store, &to_read)?;
    update.corpus.save()?;
    update.sums.save(db, scope)?;
    Ok(transaction.commit()?)
}

/// The sum of the stamps in each bucket.
#[derive(PartialEq)]
pub struct Sums(Vec<i64>);

impl Sums {
    fn zero() -> Sums {
        Sums(vec![0; BUCKETS])
    }

    pub fn of(stamps: &[Stamp]) -> Sums {
        let mut sums = Sums::zero();
        for stamp in stamps {
            sums.add(&stamp.name, stamp.value as i64);
        }
        sums
    }

    pub fn load(db: &Db, scope: Scope) -> rusqlite::Result<Sums> {
        let sql = "SELECT sums FROM buckets WHERE scope = ?";
        let Some(bytes) = db.column::<Vec<u8>>(sql, [scope.name()])?.pop() else {
            return Ok(Sums::zero());
        };
        match bytes.as_chunks() {
            (sums, []) if sums.len() == BUCKETS => {
                Ok(Sums(sums.iter().copied().map(i64::from_le_bytes).collect()))
            }
            _ => Err(damage("the sums have the wrong length")),
        }
    }

    fn save(&self, db: &Db, scope: Scope) -> rusqlite::Result<()> {
        let bytes: Vec<u8> = self.0.iter().flat_map(|sum| sum.to_le_bytes()).collect();
        db.run(
            "REPLACE INTO buckets VALUES (?, ?)",
            params![scope.name(), bytes],
        )?;
        Ok(())
    }

    fn add(&mut self, name: &str, stamp: i64) {
        let sum = &mut self.0[bucket(name)];
        *sum = sum.wrapping_add(stamp);
    }

    /// For each bucket, whether its sums differ.
    fn differences(&self, other: &Sums) -> Vec<bool> {
        self.0.iter().zip(&other.0).map(|(a, b)| a != b).collect()
    }
}

/// The end of a name holds the entry's id, and so spreads the files evenly.
fn bucket(name: &str) -> usize {
    let mut hash = 0usize;
    for byte in name.bytes().rev().take(16) {
        hash = hash.wrapping_mul(31).wrapping_add(byte.into());
    }
    hash % BUCKETS
}

struct Changes<'a> {
    to_read: Vec<ChangedFile<'a>>,
    gone: Vec<Key>,
}

/// A file that is new, or whose stamp is not the cached one.
struct ChangedFile<'a> {
    stamp: &'a Stamp,
    cached: Option<CachedFile>,
}

struct CachedFile {
    key: Key,
    stamp: i64,
    content: Option<i64>,
}

/// Compares files with their rows, in the buckets that differ.
fn changes<'a>(
    db: &Db,
    scope: Scope,
    stamps: &'a [Stamp],
    differs: &[bool],
) -> Result<Changes<'a>> {
    let mut by_name = HashMap::new();
    for bucket in (0..BUCKETS).filter(|&bucket| differs[bucket]) {
        by_name.extend(cached_files(db, scope, bucket)?);
    }
    let mut to_read = Vec::new();
    for stamp in stamps.iter().filter(|stamp| differs[bucket(&stamp.name)]) {
        match by_name.remove(&stamp.name) {
            Some(cached) if cached.stamp == stamp.value as i64 => {}
            cached => to_read.push(ChangedFile { stamp, cached }),
        }
    }
    let gone = by_name.into_values().map(|cached| cached.key).collect();
    Ok(Changes { to_read, gone })
}

/// The rows of one bucket, by name.
fn cached_files(db: &Db, scope: Scope, bucket: usize) -> Result<HashMap<String, CachedFile>> {
    let sql = "SELECT name, key, stamp, content FROM files WHERE scope = ? AND bucket = ?";
    let rows = db.rows(sql, params![scope.name(), bucket as i64], |row| {
        let cached = CachedFile {
            key: row.get("key")?,
            stamp: row.get("stamp")?,
            content: row.get("content")?,
        };
        Ok((row.get("name")?, cached))
    })?;
    Ok(rows.into_iter().collect())
}

/// The changes to one scope, inside a transaction.
struct Update<'a> {
    db: &'a Db,
    scope: Scope,
    corpus: Corpus<'a>,
    sums: Sums,
}

impl Update<'_> {
    fn read(&mut self, store: &Store, files: &[ChangedFile<'_>]) -> rusqlite::Result<()> {
        let names: Vec<&str> = files.iter().map(|file| file.stamp.name.as_str()).collect();
        let records = store.load_each(&names, Record::prepare);
        let mut to_insert = Vec::new();
        for (file, record) in files.iter().zip(&records) {
            let stamp = self.stamp_to_keep(file.stamp, record);
            if let Some(cached) = &file.cached {
                if record.content.is_some() && record.content == cached.content {
                    self.restamp(cached, stamp)?;
                    continue;
                }
                self.remove(cached.key)?;
            }
            let origin = Origin {
                scope: self.scope,
                name: &file.stamp.name,
                bucket: bucket(&file.stamp.name) as i64,
                stamp,
            };
            to_insert.push((origin, record));
        }
        // Inserts follow the removals, because FTS5 writes a segment whenever keys stop rising.
        for (origin, record) in to_insert {
            let key = self.corpus.add(&record.text)?;
            record.insert(self.db, key, &origin)?;
        }
        Ok(())
    }

    /// The file's own stamp, or else `UNTRUSTED`, which then takes its place in the sums.
    fn stamp_to_keep(&mut self, stamp: &Stamp, record: &Record) -> i64 {
        let own = stamp.value as i64;
        if !stamp.racy && record.content.is_some() {
            return own;
        }
        self.sums.add(&stamp.name, UNTRUSTED.wrapping_sub(own));
        UNTRUSTED
    }

    fn restamp(&self, cached: &CachedFile, stamp: i64) -> rusqlite::Result<()> {
        if cached.stamp != stamp {
            let sql = "UPDATE files SET stamp = ? WHERE key = ?";
            self.db.run(sql, [stamp, cached.key])?;
        }
        Ok(())
    }

    fn remove(&mut self, key: Key) -> rusqlite::Result<()> {
        tables::remove(self.db, key)?;
        self.corpus.remove(key)
    }
}
