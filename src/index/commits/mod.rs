//! The cache of commit messages. It holds exactly the history of one tip, and moves with it.

mod message;
mod places;
mod ratings;
mod record;
mod reverts;

use std::collections::{HashMap, HashSet};
use std::thread;

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::params;

use super::corpus::{self, Corpus, Key};
use super::{Query, rank};
use crate::base::cache::{Cache, Db, Folders};
use crate::base::text::digest;
use crate::git::{Commit, Oid, Repo};
pub use message::own_words;
use record::{Facts, Record};
use reverts::Reverts;
pub use reverts::is_revert;

const SCHEMA: &str = "CREATE TABLE tip(id, boundary)";
const BATCH: usize = 2048;
/// Reading what a commit changed costs more than all else. So when more commits than this come into
/// the cache at once, the older ones are known by their messages alone.
const MOST_WITH_CHANGES: usize = 20_000;

pub struct FoundCommit {
    pub commit: Commit,
    pub reverted_by: Option<Oid>,
}

pub struct CommitIndex<'a> {
    cache: Cache,
    repo: &'a Repo,
    tip: Oid,
}

impl<'a> CommitIndex<'a> {
    pub fn new(folders: &Folders, repo: &'a Repo, tip: Oid) -> CommitIndex<'a> {
        CommitIndex {
            cache: Cache::new(
                folders,
                "commits",
                [corpus::SCHEMA, record::SCHEMA, SCHEMA].join(";"),
            ),
            repo,
            tip,
        }
    }

    /// Runs `work` while another thread builds the cache, if there is none yet. A search in `work`
    /// waits for that thread as for any other writer, and meets its failure again if it has one.
    pub fn while_building<T>(
        folders: &Folders,
        repo: &Repo,
        tip: Oid,
        work: impl FnOnce() -> T,
    ) -> T {
        if CommitIndex::new(folders, repo, tip).cache.bytes() > 0 {
            return work();
        }
        let root = repo.root();
        let build = || {
            let built = Repo::discover(root)
                .and_then(|repo| CommitIndex::new(folders, &repo, tip).read(|_| Ok(())));
            if let Err(error) = built {
                log::debug!("the commits could not be indexed ahead: {error:#}");
            }
        };
        thread::scope(|scope| {
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, build) {
                log::debug!("the commits are indexed when they are needed: {error}");
            }
            work()
        })
    }

    /// Returns the number of commits.
    pub fn rebuild(&self) -> Result<i64> {
        self.cache.clear();
        self.read(|db| Ok(Corpus::open(db)?.documents))
    }

    /// The best matches that `accept` takes, one for each change.
    pub fn search(
        &self,
        query: &Query,
        limit: usize,
        accept: impl Fn(&Commit) -> Result<bool>,
    ) -> Result<Vec<FoundCommit>> {
        self.read(|db| {
            let corpus = Corpus::open(db)?;
            let matches = rank::commits::by_words(&corpus, query)?;
            let ranked = rank::ordered(&corpus, query, matches)?;
            let (mut found, mut reverts) = (Vec::new(), Reverts::new(db));
            for commit in places::best((db, self.repo), query, &ranked, limit, &accept)? {
                found.push(FoundCommit {
                    reverted_by: reverts.of(commit.id)?,
                    commit,
                });
            }
            Ok(found)
        })
    }

    /// For each of these commits that has been reverted, the commit that did it.
    pub fn reverted_by(&self, ids: &[Oid]) -> Result<HashMap<Oid, Oid>> {
        self.read(|db| {
            let (mut found, mut reverts) = (HashMap::new(), Reverts::new(db));
            for &id in ids {
                found.extend(reverts.of(id)?.map(|revert| (id, revert)));
            }
            Ok(found)
        })
    }

    /// Brings the cache to the tip and asks it, in one transaction, so that no process on another
    /// branch moves it in between.
    fn read<T>(&self, question: impl FnMut(&Db) -> Result<T>) -> Result<T> {
        self.read_or_write(|_| Ok(false), question)
    }

    /// As `read`, for a question that writes too, if the tip has moved or `will_write` says so.
    fn read_or_write<T>(
        &self,
        will_write: impl Fn(&Db) -> Result<bool>,
        mut question: impl FnMut(&Db) -> Result<T>,
    ) -> Result<T> {
        // Deepening a shallow clone adds commits under the same tip.
        let boundary = digest(self.repo.shallow_boundary()) as i64;
        self.cache.with(|db| {
            let mut transaction = db.unchecked_transaction()?;
            if indexed_tip(db, boundary)? != Some(self.tip) || will_write(db)? {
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
        let (kept_tip, mut left_behind) = match old_tip.map(|old_tip| self.left_behind(old_tip)) {
            Some(Ok(ids)) => (old_tip, ids),
            // If git has pruned the old tip's history, nothing of it can be told apart. A failure
            // in our own comes again below.
            Some(Err(_)) | None => {
                record::remove(db, &mut corpus, &db.column("SELECT id FROM commits", [])?)?;
                (None, HashSet::new())
            }
        };
        let new_ids = self.repo.walk(self.tip, kept_tip.as_slice())?;
        let mut new_ids = new_ids.enumerate().peekable();
        while new_ids.peek().is_some() {
            let mut batch = Vec::new();
            for (newer_ones, id) in new_ids.by_ref().take(BATCH) {
                let commit = self.repo.commit(id?)?;
                // Skewed dates can make either walk return a commit that both tips reach.
                self.spare_ancestors(&commit, &mut left_behind)?;
                let is_known = kept_tip.is_some() && is_indexed(db, commit.id)?;
                if !is_known && let Some(mut facts) = Facts::of_message(commit) {
                    if newer_ones < MOST_WITH_CHANGES {
                        facts.read_changes(self.repo)?;
                    }
                    batch.push(facts);
                }
            }
            let records: Vec<Record> = batch.par_iter().with_min_len(32).map(Record::of).collect();
            for record in records {
                record.insert(db, &mut corpus)?;
            }
        }
        log::debug!("commits taken out of the index: {}", left_behind.len());
        let ids = Vec::from_iter(left_behind.iter().map(Oid::to_string));
        record::remove(db, &mut corpus, &ids)?;
        Ok(corpus.save()?)
    }

    fn left_behind(&self, old_tip: Oid) -> Result<HashSet<Oid>> {
        self.repo.walk(old_tip, &[self.tip])?.collect()
    }

    /// Takes a commit that our tip reaches, and its ancestors, out of those left behind.
    fn spare_ancestors(&self, commit: &Commit, left_behind: &mut HashSet<Oid>) -> Result<()> {
        left_behind.remove(&commit.id);
        let mut reached = commit.parents.clone();
        while let Some(id) = reached.pop() {
            if left_behind.remove(&id) {
                reached.extend(self.repo.commit(id)?.parents);
            }
        }
        Ok(())
    }
}

fn indexed_tip(db: &Db, boundary: i64) -> Result<Option<Oid>> {
    let ids = db.column::<String>("SELECT id FROM tip WHERE boundary = ?", [boundary])?;
    Ok(ids.first().and_then(|id| Oid::parse(id)))
}

fn is_indexed(db: &Db, id: Oid) -> Result<bool> {
    let keys = db.column::<Key>("SELECT key FROM commits WHERE id = ?", [id.to_string()])?;
    Ok(!keys.is_empty())
}
