//! Keeps the parts of documents equal to their files. Projects have hundreds of those at most, so
//! each file's stamp is simply compared with its row.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use rusqlite::params;

use crate::base::cache::Db;
use crate::base::text::count;
use crate::base::text::digest;
use crate::index::corpus::{Corpus, Key};
use crate::index::problem_list::ProblemList;
use crate::index::tables::{self, Origin, Record};
use crate::model::{Anchor, Problem, ProblemCode, Status, in_place};
use crate::store::{Documents, Scope, Stamp, Stored};

/// Files parsed between two runs of inserts, which bounds the memory that a cold start needs.
const BATCH: usize = 256;

/// What one part gives the cache. It can be worked out on any thread.
struct Part {
    name: String,
    record: Record,
    anchors: Vec<Anchor>,
    mentions: BTreeSet<String>,
    /// The ids of the older record and of the newer.
    successions: BTreeSet<(String, String)>,
    is_partly_replaced: bool,
}

/// Returns what kept files from being seen.
pub fn refresh(db: &Db, documents: &Documents) -> Result<Vec<Problem>> {
    let found = documents.found()?;
    let stamps = documents.stamps(&found);
    let (changed, gone) = changes(db, &stamps)?;
    if changed.is_empty() && gone.is_empty() {
        return Ok(found.problems.clone());
    }

    let transaction = db.write()?;
    // Another process may have done the work while we waited for the lock.
    let (changed, gone) = changes(db, &stamps)?;
    log::debug!(
        "documents: {} to read, {} gone",
        count(changed.len(), "file"),
        gone.len()
    );
    let mut corpus = Corpus::open(db)?;
    for path in gone {
        keep_unchanged(db, &mut corpus, &path, &mut Vec::new())?;
        db.run("DELETE FROM documents WHERE path = ?", [path])?;
    }
    for batch in changed.chunks(BATCH) {
        let files = Vec::from_iter(batch.iter().map(|&position| &found.files[position]));
        let prepare = |parts: Vec<Stored>| parts.into_iter().map(Part::of).collect();
        let read = documents.load_each(&found, &files, |parts| parts.map(prepare));
        let mut to_insert = Vec::new();
        for (&position, parts) in batch.iter().zip(read) {
            let stamp = &stamps[position];
            note_file(db, stamp, parts.as_ref().err())?;
            let mut parts = parts.unwrap_or_default();
            keep_unchanged(db, &mut corpus, &stamp.name, &mut parts)?;
            to_insert.extend(parts);
        }
        // Inserts follow the removals, because FTS5 writes a segment whenever keys stop rising.
        for part in to_insert {
            part.insert(db, corpus.add(&part.record.text)?)?;
        }
    }
    corpus.save()?;
    transaction.commit()?;
    Ok(found.problems.clone())
}

/// The positions of the files that must be read, and the paths of those that are gone.
fn changes(db: &Db, stamps: &[Stamp]) -> rusqlite::Result<(Vec<usize>, Vec<String>)> {
    let rows = db.rows("SELECT path, stamp FROM documents", [], |row| {
        row.try_into()
    })?;
    let mut cached: HashMap<String, Option<i64>> = rows.into_iter().collect();
    let mut changed = Vec::new();
    for (position, stamp) in stamps.iter().enumerate() {
        if cached.remove(&stamp.name) != Some(Some(stamp.value as i64)) {
            changed.push(position);
        }
    }
    Ok((changed, cached.into_keys().collect()))
}

/// A file gets no stamp if the next attempt might read something else, and so is read again.
fn note_file(db: &Db, stamp: &Stamp, problem: Option<&Problem>) -> rusqlite::Result<()> {
    let may_pass = problem.is_some_and(|problem| problem.code == ProblemCode::Unreadable);
    let value = (!stamp.racy && !may_pass).then_some(stamp.value as i64);
    let problems = ProblemList(Vec::from_iter(problem.cloned())).to_column()?;
    let sql = "REPLACE INTO documents VALUES (?, ?, ?)";
    db.run(sql, params![stamp.name, value, problems])?;
    Ok(())
}

/// Removes the rows of a file that are not among `parts`, and takes the others out of `parts`.
fn keep_unchanged(
    db: &Db,
    corpus: &mut Corpus<'_>,
    path: &str,
    parts: &mut Vec<Part>,
) -> rusqlite::Result<()> {
    let sql = "SELECT content, key FROM files WHERE source = ? AND +scope = 'document'";
    let rows = db.rows(sql, [path], |row| row.try_into())?;
    let mut outdated: HashMap<Option<i64>, Key> = rows.into_iter().collect();
    parts.retain(|part| outdated.remove(&part.record.content).is_none());
    for key in outdated.into_values() {
        for table in ["successions", "partly_replaced", "reaches", "mentions"] {
            db.run(&format!("DELETE FROM {table} WHERE key = ?"), [key])?;
        }
        tables::remove(db, key)?;
        corpus.remove(key)?;
    }
    Ok(())
}

impl Part {
    fn of(stored: Stored) -> Part {
        let entry = &stored.entry;
        let mut successions = BTreeSet::new();
        for newer in stored.in_place.iter().flat_map(|it| &it.replaced_by) {
            successions.insert((entry.id.to_string(), newer.to_string()));
        }
        // A proposal replaces nothing yet, and one that was turned down never did.
        if matches!(entry.status, Status::Active | Status::Superseded) {
            let older = entry.retires();
            successions.extend(older.map(|older| (older.to_owned(), entry.id.to_string())));
        }
        let doubt = stored.in_place.as_ref().map(|it| &it.status_doubt);
        let content = digest((&stored.name, format!("{entry:?}"), &successions, doubt));
        Part {
            name: stored.name.clone(),
            anchors: entry.anchors.clone(),
            mentions: in_place::mentions(&stored.path, entry),
            successions,
            is_partly_replaced: stored.in_place.iter().any(|it| it.is_partly_replaced),
            record: Record::of_part(stored, content as i64),
        }
    }

    fn insert(&self, db: &Db, key: Key) -> rusqlite::Result<()> {
        let origin = Origin {
            scope: Scope::Document,
            name: &self.name,
            // The table `documents` does the work of these two.
            bucket: 0,
            stamp: 0,
        };
        self.record.insert(db, key, &origin)?;
        if self.is_partly_replaced {
            db.run("INSERT INTO partly_replaced VALUES (?)", [key])?;
        }
        for anchor in &self.anchors {
            db.run(
                "REPLACE INTO reaches VALUES (?, ?)",
                params![key, anchor.at.as_str()],
            )?;
        }
        for name in &self.mentions {
            db.run("INSERT INTO mentions VALUES (?, ?)", params![key, name])?;
        }
        for (older, newer) in &self.successions {
            db.run(
                "INSERT INTO successions VALUES (?, ?, ?)",
                params![key, older, newer],
            )?;
        }
        Ok(())
    }
}
