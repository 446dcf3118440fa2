//! Which commits have been reverted, as far as later messages say so.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::message::{self, SHORTEST_ID};
use super::places::parse_id;
use crate::base::cache::Db;
use crate::git::{Commit, Oid};

/// A revert may be reverted, and that again. No real history goes on for this long.
const MAX_IN_A_ROW: usize = 64;

const BY_ID: &str = "SELECT commits.id FROM reverts JOIN commits USING (key)
    WHERE beginning = ? AND instr(?, reverts.id) = 1 ORDER BY commits.id";
/// A squash may drop the id, and a rebase makes it that of no commit here. The revert then means the
/// last commit before it with the title that its subject quotes.
const BY_TITLE: &str = "SELECT revert.id FROM commits own
    JOIN commits revert ON revert.reverted_title = own.title AND revert.committed >= own.committed
    WHERE own.id = ?
    AND NOT EXISTS (SELECT 1 FROM reverts JOIN commits named
        ON named.id >= reverts.id AND named.id < reverts.id || 'g' WHERE reverts.key = revert.key)
    AND NOT EXISTS (SELECT 1 FROM commits later WHERE later.title = own.title
        AND later.committed > own.committed AND later.committed <= revert.committed)
    ORDER BY revert.id";
const MERGES: &str = "SELECT commits.id FROM brought JOIN commits USING (key) WHERE brought.id = ?";

pub struct Reverts<'a> {
    db: &'a Db,
    known: HashMap<Oid, Option<Oid>>,
}

pub fn is_revert(commit: &Commit) -> bool {
    commit.raw_subject.starts_with("Revert \"")
        || !message::reverted_ids(&commit.raw_body).is_empty()
}

impl Reverts<'_> {
    pub fn new(db: &Db) -> Reverts<'_> {
        Reverts {
            db,
            known: HashMap::new(),
        }
    }

    /// The commit that reverted this one or its merge, unless that was reverted in turn.
    pub fn of(&mut self, id: Oid) -> Result<Option<Oid>> {
        self.follow(id, 0)
    }

    fn follow(&mut self, id: Oid, depth: usize) -> Result<Option<Oid>> {
        if let Some(&known) = self.known.get(&id) {
            return Ok(known);
        }
        self.known.insert(id, None);
        if depth == MAX_IN_A_ROW {
            return Ok(None);
        }
        for revert in self.naming(id)? {
            if revert != id && self.follow(revert, depth + 1)?.is_none() {
                self.known.insert(id, Some(revert));
                return Ok(Some(revert));
            }
        }
        Ok(None)
    }

    /// The commits that say they revert this one or its merge.
    fn naming(&self, id: Oid) -> Result<Vec<Oid>> {
        let mut targets = vec![id.to_string()];
        targets.extend(self.db.column::<String>(MERGES, [id.to_string()])?);
        let mut reverts: Vec<String> = Vec::new();
        for target in targets {
            let beginning = target.get(..SHORTEST_ID);
            reverts.extend(
                self.db
                    .column::<String>(BY_ID, params![beginning, target])?,
            );
            reverts.extend(self.db.column::<String>(BY_TITLE, [target])?);
        }
        reverts.iter().map(|id| Ok(parse_id(id)?)).collect()
    }
}
