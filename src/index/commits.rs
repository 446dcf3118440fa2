//! The cache of commit messages. It holds exactly the history of one tip, and moves with it.

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::params;

use super::corpus::{self, Corpus, Text};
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

    /// The best matches that `accept` takes.
    pub fn search(
        &self,
        query: &Query,
        limit: usize,
        accept: impl Fn(&Commit) -> Result<bool>,
    ) -> Result<Vec<(Commit, Match)>> {
        let mut found = self.read(|db| {
            let corpus = Corpus::open(db)?;
            rank::best(
                rank::ordered(&corpus, query, rank::by_words(&corpus, query)?)?,
                limit,
                |key| {
                    let id = db
                        .column::<String>("SELECT id FROM commits WHERE key = ?", [key])?
                        .pop();
                    let Some(commit) = id.and_then(|id| self.repo.commit(Oid::parse(&id)?).ok())
                    else {
                        return Ok(None);
                    };
                    Ok(accept(&commit)?.then_some(commit))
                },
            )
        })?;
        found.sort_by(|(a, x), (b, y)| {
            y.score
                .total_cmp(&x.score)
                .then((b.committed, b.id).cmp(&(a.committed, a.id)))
        });
        found.truncate(limit);
        Ok(found)
    }

    fn read<T>(&self, mut question: impl FnMut(&Db) -> Result<T>) -> Result<T> {
        // Deepening a shallow clone adds commits under the same tip.
        let boundary = digest(self.repo.shallow_boundary()) as i64;
        let indexed = |db: &Db| -> Result<Option<Oid>> {
            let tip = db
                .column::<String>("SELECT id FROM tip WHERE boundary = ?", [boundary])?
                .pop();
            Ok(tip.and_then(|id| Oid::parse(&id)))
        };
        self.cache.with(|db| {
            let mut transaction = db.unchecked_transaction()?;
            if indexed(db)? != Some(self.tip) {
                drop(transaction);
                transaction = db.write()?;
                self.move_from(db, indexed(db)?)?;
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

    fn move_from(&self, db: &Db, old: Option<Oid>) -> Result<()> {
        let mut corpus = Corpus::open(db)?;
        // If git has pruned the old tip's history, nothing of it can be told apart, and all goes.
        let left = old.and_then(|old| {
            self.repo
                .walk(old, &[self.tip])
                .ok()?
                .collect::<Result<Vec<_>>>()
                .ok()
        });
        let old = old.filter(|_| left.is_some());
        let gone = match left {
            Some(ids) => ids.iter().map(Oid::to_string).collect(),
            None => db.column("SELECT id FROM commits", [])?,
        };
        for id in gone {
            for key in db.column("DELETE FROM commits WHERE id = ? RETURNING key", [id])? {
                corpus.remove(key)?;
            }
        }
        let mut walk = self.repo.walk(self.tip, old.as_slice())?.peekable();
        while walk.peek().is_some() {
            let batch: Vec<Commit> = walk
                .by_ref()
                .take(BATCH)
                .map(|id| self.repo.commit(id?))
                .collect::<Result<_>>()?;
            let text = |commit: &Commit| {
                (
                    commit.id,
                    Text::new(
                        &commit.raw_subject,
                        "",
                        &clip(&commit.raw_body, MAX_BODY_BYTES),
                    ),
                )
            };
            let texts: Vec<_> = batch
                .par_iter()
                .with_min_len(32)
                .filter(|commit| !commit.is_merge())
                .map(text)
                .collect();
            for (id, text) in texts {
                let id = id.to_string();
                // Commits with skewed dates can make a walk return one that the old tip reached too.
                if old.is_none()
                    || db
                        .column::<i64>("SELECT key FROM commits WHERE id = ?", [&id])?
                        .is_empty()
                {
                    db.run(
                        "INSERT INTO commits VALUES (?, ?)",
                        params![corpus.add(&text)?, id],
                    )?;
                }
            }
        }
        Ok(corpus.save()?)
    }
}
