//! Remembers what has been said, so that hooks do not repeat themselves.

use anyhow::Result;
use rusqlite::params;

use crate::base::cache::Cache;
use crate::project::Project;

const KEPT_SECONDS: i64 = 14 * 24 * 60 * 60;

pub struct Once {
    cache: Cache,
    now: i64,
}

impl Once {
    pub fn new(project: &Project) -> Once {
        let schema =
            "CREATE TABLE said(occasion, what, time, PRIMARY KEY(occasion, what)) WITHOUT ROWID"
                .to_owned();
        Once {
            cache: Cache::new(&project.caches(), "said", schema),
            now: project.now().timestamp(),
        }
    }

    pub fn lasts(&self) -> bool {
        self.cache.lasts()
    }

    pub fn was_claimed(&self, occasion: &str, what: &str) -> Result<bool> {
        self.cache.with(|db| {
            Ok(!db
                .column::<i64>(
                    "SELECT time FROM said WHERE occasion = ? AND what = ?",
                    [occasion, what],
                )?
                .is_empty())
        })
    }

    pub fn forget(&self, occasion: &str) -> Result<()> {
        self.cache.with(|db| {
            Ok(db
                .run("DELETE FROM said WHERE occasion = ?", [occasion])
                .map(drop)?)
        })
    }

    /// True for the first caller alone, among parallel ones too.
    pub fn claim(&self, occasion: &str, what: &str) -> Result<bool> {
        if self.was_claimed(occasion, what)? {
            return Ok(false);
        }
        self.cache.with(|db| {
            db.run("DELETE FROM said WHERE time < ?", [self.now - KEPT_SECONDS])?;
            Ok(db.run(
                "INSERT OR IGNORE INTO said VALUES (?, ?, ?)",
                params![occasion, what, self.now],
            )? == 1)
        })
    }
}
