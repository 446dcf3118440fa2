//! Tags.

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::{Oid, Repo};

pub struct Tag {
    pub name: String,
    /// When it was made, or for a lightweight tag when its commit was.
    pub time: DateTime<Utc>,
}

impl Repo {
    /// Those in the history of `tip`, the newest first.
    pub fn tags_behind(&self, tip: Oid) -> Result<Vec<Tag>> {
        let listed = self.run([
            "for-each-ref",
            "--sort=-version:refname",
            "--sort=-creatordate",
            "--format=%(refname:strip=2) %(creatordate:unix)",
            &format!("--merged={tip}"),
            "refs/tags",
        ])?;
        // The oldest tags have no date, and so no place in time.
        let dated = listed.lines().filter_map(|line| {
            let (name, seconds) = line.split_once(' ')?;
            Some(Tag {
                name: name.to_owned(),
                time: DateTime::from_timestamp(seconds.parse().ok()?, 0)?,
            })
        });
        Ok(dated.collect())
    }
}
