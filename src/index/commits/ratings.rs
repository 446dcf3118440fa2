//! What each commit's message is worth to `learn`. It is worked out when that first asks, so a search
//! does not pay for it.

use std::collections::HashSet;

use anyhow::Result;
use chrono::{DateTime, Utc};
use rayon::prelude::*;
use rusqlite::params;

use super::places::parse_id;
use super::reverts::Reverts;
use super::{BATCH, CommitIndex};
use crate::base::cache::Db;
use crate::git::Commit;

const UNRATED: &str = "SELECT id FROM commits WHERE merit IS NULL AND NOT is_chore LIMIT ?";
const BEST: &str = "SELECT id, change FROM commits WHERE merit > 0 AND committed >= ?
    ORDER BY merit DESC, committed DESC, id";

impl CommitIndex<'_> {
    /// At most `most` commits that `rate` gives more than 0, the best first and one for each change.
    /// Chores are left out, and so is what was reverted. Ratings are kept, so every caller must pass
    /// the same `rate`.
    pub fn best_rated(
        &self,
        rate: fn(&Commit) -> f64,
        since: Option<DateTime<Utc>>,
        most: usize,
    ) -> Result<Vec<Commit>> {
        let is_behind = |db: &Db| Ok(!db.column::<String>(UNRATED, [1])?.is_empty());
        self.read_or_write(is_behind, |db| {
            self.rate_new(db, rate)?;
            let earliest = since.map_or(i64::MIN, |since| since.timestamp());
            let mut statement = db.prepare(BEST)?;
            let mut rows = statement.query([earliest])?;
            let (mut best, mut changes) = (Vec::new(), HashSet::<i64>::new());
            let mut reverts = Reverts::new(db);
            while best.len() < most
                && let Some(row) = rows.next()?
            {
                let id = parse_id(&row.get::<_, String>(0)?)?;
                // The newest of the commits that made one change tells whether it stands.
                if changes.insert(row.get(1)?) && reverts.of(id)?.is_none() {
                    best.push(self.repo.commit(id)?);
                }
            }
            Ok(best)
        })
    }

    fn rate_new(&self, db: &Db, rate: fn(&Commit) -> f64) -> Result<()> {
        loop {
            let mut commits = Vec::new();
            for id in db.column::<String>(UNRATED, [BATCH as i64])? {
                commits.push(self.repo.commit(parse_id(&id)?)?);
            }
            if commits.is_empty() {
                return Ok(());
            }
            log::debug!("commits to rate: {}", commits.len());
            let merits: Vec<f64> = commits.par_iter().with_min_len(32).map(rate).collect();
            for (commit, merit) in commits.iter().zip(merits) {
                // SQLite stores NaN as NULL, and the commit would be rated for ever.
                let values = params![merit.max(0.0), commit.id.to_string()];
                db.run("UPDATE commits SET merit = ? WHERE id = ?", values)?;
            }
        }
    }
}
