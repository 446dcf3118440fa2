//! The cache of commit messages. It holds exactly the history of one tip, and moves with it.

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::params;

use super::corpus::{self, Corpus, Key, Text};
use super::{Match, Query, rank};
use crate::base::cache::{Cache, Db, Folders};
use crate::base::text::{clip, digest};
use crate::git::{Commit, Oid, Repo};

const SCHEMA: &str = "
    CREATE TABLE commits(key INTEGER PRIMARY KEY, id UNIQUE);
    CREATE TABLE tip(id, boundary)";
/// What follows in a longer message is a pasted log or a list of squashed commits.
const MAX_BODY_BYTES: usize = 8 << 10;
const BATCH: usize = 2048;

pub struct CommitIndex<'a> {
    cache: Cache,
    repo: &'a Repo,
    tip: Oid,
}

impl<'a> CommitIndex<'a> {
    pub fn new(folders: &Folders, repo: &'a Repo, tip: Oid) -> CommitIndex<'a> {
        CommitIndex {
            cache: Cache::new(folders, "commits", format!("{}; {SCHEMA}", corpus::SCHEMA)),
            repo,
            tip,
        }
    }

    /// Returns the number of commits.
    pub fn rebuild(&self) -> Result<i64> {
        self.cache.clear();
        self.read(|db| Ok(Corpus::open(db)?.documents))
    }

    /// The best matches that `accept` takes. Of equals, the newer comes first.
    pub fn search(
        &self,
        query: &Query,
        limit: usize,
        accept: impl Fn(&Commit) -> Result<bool>,
    ) -> Result<Vec<(Commit, Match)>> {
        let mut found = self.read(|db| {
            let corpus = Corpus::open(db)?;
            let matches = rank::ordered(&corpus, query, rank::by_words(&corpus, query)?)?;
            rank::best(matches, limit, |key| {
                let commit = self.repo.commit(commit_at(db, key)?)?;
                Ok(accept(&commit)?.then_some(commit))
            })
        })?;
        found.sort_by(|(one, one_match), (other, other_match)| {
            let by_score = other_match.score.total_cmp(&one_match.score);
            by_score.then((other.committed, other.id).cmp(&(one.committed, one.id)))
        });
        found.truncate(limit);
        Ok(found)
    }

    /// Brings the cache to the tip and asks it, in one transaction, so that no process on another
    /// branch moves it in between.
    fn read<T>(&self, mut question: impl FnMut(&Db) -> Result<T>) -> Result<T> {
        // Deepening a shallow clone adds commits under the same tip.
        let boundary = digest(self.repo.shallow_boundary()) as i64;
        self.cache.with(|db| {
            let mut transaction = db.unchecked_transaction()?;
            if indexed_tip(db, boundary)? != Some(self.tip) {
                drop(transaction);
                transaction = db.write()?;
                // Another process may have moved it while this one waited.
                self.move_from(db, indexed_tip(db, boundary)?)?;
                db.execute("DELETE FROM tip", [])?;
                db.run(
                    "INSERT INTO tip VALUES (?, ?)",
                    params![self.tip.to_string(), boundary],
                )?;
            }
            let answer = question(db)?;
            transaction.commit()?;
            Ok(answer)
        })
    }

    /// Takes out the commits that only the old tip reaches, and puts in those that only ours does.
    fn move_from(&self, db: &Db, old_tip: Option<Oid>) -> Result<()> {
        let mut corpus = Corpus::open(db)?;
        let mut kept_tip = None;
        let unwanted = match old_tip.map(|old_tip| self.left_behind(old_tip)) {
            Some(Ok(ids)) => {
                kept_tip = old_tip;
                ids
            }
            // If git has pruned the old tip's history, nothing of it can be told apart. A failure
            // in our own comes again below.
            Some(Err(_)) | None => db.column("SELECT id FROM commits", [])?,
        };
        log::debug!("commits taken out of the index: {}", unwanted.len());
        for id in unwanted {
            for key in db.column("DELETE FROM commits WHERE id = ? RETURNING key", [id])? {
                corpus.remove(key)?;
            }
        }
        let mut new_ids = self.repo.walk(self.tip, kept_tip.as_slice())?.peekable();
        while new_ids.peek().is_some() {
            let mut batch = Vec::new();
            for id in new_ids.by_ref().take(BATCH) {
                let commit = self.repo.commit(id?)?;
                // Skewed dates can make a walk return a commit that the old tip reached too.
                let is_known = kept_tip.is_some() && is_indexed(db, commit.id)?;
                if !is_known && !commit.is_merge() {
                    batch.push(commit);
                }
            }
            add_batch(db, &mut corpus, &batch)?;
        }
        Ok(corpus.save()?)
    }

    fn left_behind(&self, old_tip: Oid) -> Result<Vec<String>> {
        let ids = self.repo.walk(old_tip, &[self.tip])?;
        ids.map(|id| Ok(id?.to_string())).collect()
    }
}

/// The messages are split into words on all cores.
fn add_batch(db: &Db, corpus: &mut Corpus<'_>, commits: &[Commit]) -> Result<()> {
    let text_of = |commit: &Commit| {
        let body = clip(&commit.raw_body, MAX_BODY_BYTES);
        Text::new(&commit.raw_subject, "", &body)
    };
    let texts: Vec<Text> = commits.par_iter().with_min_len(32).map(text_of).collect();
    for (commit, text) in commits.iter().zip(&texts) {
        db.run(
            "INSERT INTO commits VALUES (?, ?)",
            params![corpus.add(text)?, commit.id.to_string()],
        )?;
    }
    Ok(())
}

fn indexed_tip(db: &Db, boundary: i64) -> Result<Option<Oid>> {
    let ids = db.column::<String>("SELECT id FROM tip WHERE boundary = ?", [boundary])?;
    Ok(ids.first().and_then(|id| Oid::parse(id)))
}

fn is_indexed(db: &Db, id: Oid) -> Result<bool> {
    let keys = db.column::<Key>("SELECT key FROM commits WHERE id = ?", [id.to_string()])?;
    Ok(!keys.is_empty())
}

/// A row that is missing or garbled is an error of SQLite's, on which the cache is built again.
fn commit_at(db: &Db, key: Key) -> rusqlite::Result<Oid> {
    let ids = db.column::<String>("SELECT id FROM commits WHERE key = ?", [key])?;
    let id = ids.first().and_then(|id| Oid::parse(id));
    id.ok_or(rusqlite::Error::QueryReturnedNoRows)
}
