//! Remembers what has been said, so that hooks do not repeat themselves.

use anyhow::Result;
use rusqlite::params;

use crate::base::cache::Cache;
use crate::project::Project;

const KEPT_SECONDS: i64 = 14 * 24 * 60 * 60;
const SCHEMA: &str =
    "CREATE TABLE said(occasion, what, time, PRIMARY KEY(occasion, what)) WITHOUT ROWID";

/// Each thing is said once on an occasion, such as a day or an agent's session.
pub struct AlreadySaid {
    cache: Cache,
    now: i64,
}

impl AlreadySaid {
    pub fn new(project: &Project) -> AlreadySaid {
        AlreadySaid {
            cache: Cache::new(&project.caches(), "said", SCHEMA.to_owned()),
            now: project.now().timestamp(),
        }
    }

    /// Whether the next process will know it too. It will not where no cache can be written.
    pub fn lasts(&self) -> bool {
        self.cache.lasts()
    }

    pub fn contains(&self, occasion: &str, what: &str) -> Result<bool> {
        self.cache.with(|db| {
            let sql = "SELECT time FROM said WHERE occasion = ? AND what = ?";
            let times: Vec<i64> = db.column(sql, [occasion, what])?;
            Ok(!times.is_empty())
        })
    }

    /// Notes that something is said. True for the first caller alone, among parallel ones too.
    pub fn claim(&self, occasion: &str, what: &str) -> Result<bool> {
        // Most calls end here, without waiting for the lock that a write takes.
        if self.contains(occasion, what)? {
            return Ok(false);
        }
        self.cache.with(|db| {
            db.run("DELETE FROM said WHERE time < ?", [self.now - KEPT_SECONDS])?;
            let sql = "INSERT OR IGNORE INTO said VALUES (?, ?, ?)";
            Ok(db.run(sql, params![occasion, what, self.now])? == 1)
        })
    }

    /// Notes a state of affairs, or that there is none, in place of the last one on this occasion.
    /// Returns whether it differs.
    pub fn replace(&self, occasion: &str, state: Option<u64>) -> Result<bool> {
        let state = Vec::from_iter(state.map(|state| state.to_string()));
        if self.all(occasion)? == state {
            return Ok(false);
        }
        self.forget(occasion)?;
        state
            .first()
            .map_or(Ok(true), |state| self.claim(occasion, state))
    }

    pub fn all(&self, occasion: &str) -> Result<Vec<String>> {
        let sql = "SELECT what FROM said WHERE occasion = ?";
        self.cache.with(|db| Ok(db.column(sql, [occasion])?))
    }

    /// All that is noted on an occasion, which is then forgotten.
    pub fn take(&self, occasion: &str) -> Result<Vec<String>> {
        let noted = self.all(occasion)?;
        if !noted.is_empty() {
            self.forget(occasion)?;
        }
        Ok(noted)
    }

    pub fn forget(&self, occasion: &str) -> Result<()> {
        self.cache.with(|db| {
            db.run("DELETE FROM said WHERE occasion = ?", [occasion])?;
            Ok(())
        })
    }
}
