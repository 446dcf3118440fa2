//! Keeps the cache of entries equal to the files. Every question passes through here first.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::corpus::{self, Corpus, Key, Text};
use super::problem_list::ProblemList;
use crate::base::cache::{Cache, Db, Folders};
use crate::base::text::digest;
use crate::model::{Entry, Problem, ProblemCode, target};
use crate::store::{Stamp, Store, Stored};

const SCHEMA: &str = "
    CREATE TABLE files(key INTEGER PRIMARY KEY, scope, name, bucket, stamp, content, problems,
        id, kind, title, status, in_force, label, slug, pinned, dated, author, branch, meaning);
    CREATE INDEX files_by_meaning ON files(meaning, dated);
    CREATE INDEX files_by_bucket ON files(scope, bucket);
    CREATE INDEX files_by_id ON files(id);
    CREATE INDEX files_by_kind ON files(kind, in_force, dated DESC, scope DESC, name, id);
    CREATE INDEX files_by_label ON files(label) WHERE label IS NOT NULL;
    CREATE INDEX files_pinned ON files(pinned) WHERE pinned;
    CREATE INDEX files_with_problems ON files(key) WHERE problems IS NOT NULL;
    CREATE TABLE buckets(scope PRIMARY KEY, sums);
    CREATE TABLE tags(key, tag, PRIMARY KEY(key, tag)) WITHOUT ROWID;
    CREATE TABLE links(key, relation, target, retires, PRIMARY KEY(key, relation, target)) WITHOUT ROWID;
    CREATE INDEX links_by_target ON links(target);
    CREATE TABLE anchors(key, place, at, hash, PRIMARY KEY(key, place, at, hash)) WITHOUT ROWID;
    CREATE INDEX anchors_by_place ON anchors(place)";

/// Files fall into buckets by name, and the cache holds the sum of each bucket's stamps. So an unchanged
/// store costs one small read, and a changed file costs only its bucket's rows.
const BUCKETS: usize = 1024;
/// Stands for the stamp of a racy file, which is therefore read again next time. It is not 0, or the sums
/// would not show that such a file is gone.
const UNTRUSTED: i64 = 1;
/// Files parsed between two inserts, which bounds the memory that a cold start needs.
const BATCH: usize = 2048;

pub struct Index {
    cache: Cache,
    stores: Vec<Store>,
    unseen: RefCell<Vec<Problem>>,
}

/// What a file contributes, worked out on any thread.
struct Prepared {
    content: i64,
    problems: ProblemList,
    entry: Option<(Entry, String)>,
    text: Text,
}

#[derive(Clone, Copy)]
struct Known {
    key: Key,
    stamp: i64,
    content: i64,
}

impl Index {
    pub fn new(folders: &Folders, stores: Vec<Store>) -> Index {
        let cache = Cache::new(folders, "entries", format!("{}; {SCHEMA}", corpus::SCHEMA));
        Index {
            cache,
            stores,
            unseen: RefCell::default(),
        }
    }

    /// Looks at the files again before the next answer.
    pub fn expire(&self) {
        self.cache.expire();
    }

    pub fn clear(&self) {
        self.cache.clear();
    }

    /// The files that cannot be read, and the faults in those that can.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let sql = "SELECT problems FROM files WHERE problems IS NOT NULL";
        let lists: Vec<ProblemList> = self.read(|db| Ok(db.column(sql, [])?))?;
        let mut problems = self.unseen.borrow().clone();
        problems.extend(lists.into_iter().flat_map(|list| list.0));
        problems.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        Ok(problems)
    }

    pub(super) fn read<T>(&self, mut question: impl FnMut(&Db) -> Result<T>) -> Result<T> {
        self.cache.with(|db| {
            if !db.current.get() {
                self.update(db)?;
                db.current.set(true);
            }
            let _one_view = db.unchecked_transaction()?;
            question(db)
        })
    }

    fn update(&self, db: &Db) -> Result<()> {
        self.unseen.take();
        for scope in crate::store::Scope::ALL {
            let store = self.stores.iter().find(|store| store.scope() == scope);
            let (stamps, unseen) = store.map(Store::scan).unwrap_or_default();
            self.unseen.borrow_mut().extend(unseen);
            let mut sums = vec![0i64; BUCKETS];
            for stamp in &stamps {
                add(&mut sums, &stamp.name, stamp.value as i64);
            }
            if stored_sums(db, scope.name())? != sums {
                let transaction = db.write()?;
                reconcile(db, scope.name(), store, &stamps, sums)?;
                transaction.commit()?;
            }
        }
        Ok(())
    }
}

fn bucket(name: &str) -> usize {
    name.bytes().rev().take(16).fold(0usize, |sum, byte| {
        sum.wrapping_mul(31).wrapping_add(byte.into())
    }) % BUCKETS
}

fn add(sums: &mut [i64], name: &str, stamp: i64) {
    let sum = &mut sums[bucket(name)];
    *sum = sum.wrapping_add(stamp);
}

fn stored_sums(db: &Db, scope: &str) -> Result<Vec<i64>> {
    let bytes: Vec<u8> = db
        .column("SELECT sums FROM buckets WHERE scope = ?", [scope])?
        .pop()
        .unwrap_or_default();
    let mut sums: Vec<i64> = bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(i64::from_le_bytes)
        .collect();
    sums.resize(BUCKETS, 0);
    Ok(sums)
}

fn reconcile(
    db: &Db,
    scope: &str,
    store: Option<&Store>,
    stamps: &[Stamp],
    mut sums: Vec<i64>,
) -> Result<()> {
    // Another process may have done the work while we waited for the lock.
    let before = stored_sums(db, scope)?;
    let differs: Vec<bool> = before
        .iter()
        .zip(&sums)
        .map(|(old, new)| old != new)
        .collect();
    let mut known: HashMap<String, Known> = HashMap::new();
    for bucket in (0..BUCKETS).filter(|&bucket| differs[bucket]) {
        let sql = "SELECT name, key, stamp, content FROM files WHERE scope = ? AND bucket = ?";
        known.extend(db.rows(sql, params![scope, bucket as i64], |row| {
            Ok((
                row.get(0)?,
                Known {
                    key: row.get(1)?,
                    stamp: row.get(2)?,
                    content: row.get(3)?,
                },
            ))
        })?);
    }
    let in_doubt = stamps
        .iter()
        .filter(|stamp| differs[bucket(&stamp.name)])
        .map(|stamp| (stamp, known.remove(&stamp.name)));
    let changed: Vec<_> = in_doubt
        .filter(|(stamp, old)| old.is_none_or(|old| old.stamp != stamp.value as i64))
        .collect();

    let mut corpus = Corpus::open(db)?;
    let mut touched = !known.is_empty();
    for old in known.into_values() {
        remove(db, &mut corpus, old.key)?;
    }
    for batch in changed.chunks(BATCH) {
        let names: Vec<&str> = batch.iter().map(|(stamp, _)| stamp.name.as_str()).collect();
        let prepared = store
            .map(|store| store.load_each(&names, prepare))
            .unwrap_or_default();
        let mut new = Vec::new();
        for (&(stamp, old), file) in batch.iter().zip(prepared) {
            let value = if stamp.racy || file.content == UNTRUSTED {
                UNTRUSTED
            } else {
                stamp.value as i64
            };
            add(
                &mut sums,
                &stamp.name,
                value.wrapping_sub(stamp.value as i64),
            );
            match old {
                Some(old)
                    if old.content == file.content
                        && old.stamp == value
                        && file.content != UNTRUSTED => {}
                Some(old) if old.content == file.content && file.content != UNTRUSTED => {
                    db.run("UPDATE files SET stamp = ? WHERE key = ?", [value, old.key])?;
                }
                _ => {
                    if let Some(old) = old {
                        remove(db, &mut corpus, old.key)?;
                    }
                    new.push((&stamp.name, value, file));
                }
            }
        }
        touched |= !new.is_empty();
        // Inserts follow the removals, because FTS5 writes a segment whenever keys stop rising.
        for (name, stamp, file) in &new {
            insert(db, corpus.add(&file.text)?, (scope, name, *stamp), file)?;
        }
    }
    if touched {
        corpus.save()?;
    }
    if sums != before {
        let bytes: Vec<u8> = sums.into_iter().flat_map(i64::to_le_bytes).collect();
        db.run("REPLACE INTO buckets VALUES (?, ?)", params![scope, bytes])?;
    }
    Ok(())
}

fn prepare(loaded: Result<Option<Stored>, Problem>) -> Prepared {
    let stored = match loaded {
        Ok(Some(stored)) => stored,
        failed => {
            let problems = Vec::from_iter(failed.err());
            // A read may fail for a passing reason, which the file's stamp would not show.
            let lasting = problems
                .iter()
                .any(|problem| problem.code != ProblemCode::Unreadable);
            let problems = ProblemList(problems);
            let content = if lasting {
                digest(format!("{:?}", problems.0)) as i64
            } else {
                UNTRUSTED
            };
            return Prepared {
                content,
                problems,
                entry: None,
                text: Text::default(),
            };
        }
    };
    let (slug, entry) = (stored.slug(), stored.entry);
    let flaws: Vec<Problem> = entry
        .flaws
        .iter()
        .map(|flaw| flaw.clone().at(&stored.path))
        .collect();
    let places = entry.anchors.iter().map(|anchor| anchor.at.as_str());
    let body = [entry.prose().as_str()]
        .into_iter()
        .chain(places)
        .collect::<Vec<_>>()
        .join("\n");
    let tags = entry
        .tags
        .iter()
        .chain(&entry.label)
        .cloned()
        .collect::<Vec<_>>()
        .join(" ");
    Prepared {
        content: digest(stored.document.source()) as i64,
        problems: ProblemList(flaws),
        text: Text::new(&entry.title, &tags, &body),
        entry: Some((entry, slug)),
    }
}

fn insert(
    db: &Db,
    key: Key,
    (scope, name, stamp): (&str, &str, i64),
    file: &Prepared,
) -> rusqlite::Result<()> {
    let (entry, slug) = file
        .entry
        .as_ref()
        .map(|(entry, slug)| (entry, slug))
        .unzip();
    db.run(
        "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            key,
            scope,
            name,
            bucket(name) as i64,
            stamp,
            file.content,
            file.problems.to_column()?,
            entry.map(|entry| entry.id.as_str()),
            entry.map(|entry| entry.kind.name()),
            entry.map(|entry| &entry.title),
            entry.map(|entry| entry.status.name()),
            entry.map(|entry| entry.status.in_force()),
            entry.and_then(|entry| entry.label.as_ref()),
            slug,
            entry.map(|entry| entry.pinned),
            entry.and_then(Entry::dated).map(|time| time.timestamp()),
            entry.and_then(|entry| entry.author.as_ref()),
            entry.and_then(|entry| entry.field("branch")),
            entry.map(|entry| digest((&entry.title, &entry.body)) as i64),
        ],
    )?;
    let Some(entry) = entry else { return Ok(()) };
    for tag in &entry.tags {
        db.run(
            "REPLACE INTO tags VALUES (?, ?)",
            params![key, tag.to_lowercase()],
        )?;
    }
    for link in entry.links.iter().filter(|link| entry.id != *link.target) {
        db.run(
            "REPLACE INTO links VALUES (?, ?, ?, ?)",
            params![
                key,
                link.relation.key(),
                link.target,
                link.relation.retires()
            ],
        )?;
    }
    for anchor in &entry.anchors {
        for place in target::places(&anchor.at) {
            let hash = anchor.hash.as_deref().unwrap_or_default();
            db.run(
                "REPLACE INTO anchors VALUES (?, ?, ?, ?)",
                params![key, place, anchor.at.as_str(), hash],
            )?;
        }
    }
    Ok(())
}

fn remove(db: &Db, corpus: &mut Corpus<'_>, key: Key) -> rusqlite::Result<()> {
    for table in ["files", "tags", "links", "anchors"] {
        db.run(&format!("DELETE FROM {table} WHERE key = ?"), [key])?;
    }
    corpus.remove(key)
}
