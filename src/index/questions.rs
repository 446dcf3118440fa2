//! The questions that handoffs list, so that an answer is found however old its handoff is.

use std::collections::HashMap;

use anyhow::Result;

use super::corpus::Key;
use super::entries::Index;
use super::row::{Row, select};
use crate::model::handoff::questions::Listed;

/// The questions that are open in a handoff in force, and those in `?1`.
const WANTED: &str = "identity IN (
    SELECT value FROM json_each(?1)
    UNION SELECT identity FROM questions JOIN entries USING (key)
        WHERE answer IS NULL AND in_force AND NOT has_successor)";

/// A handoff, and some of its questions.
pub struct Asking {
    pub row: Row,
    /// The ids of the handoffs that it follows.
    pub follows: Vec<String>,
    pub questions: Vec<Listed>,
}

impl Index {
    /// The handoffs that list a question which one in force leaves open, or which has one of these
    /// identities. Each comes with those of its questions.
    pub fn questions(&self, identities: &[String]) -> Result<Vec<Asking>> {
        let identities = serde_json::to_string(identities)?;
        self.read(|db| {
            let sql = format!(
                "SELECT key, number, text, answer FROM questions WHERE {WANTED} ORDER BY position"
            );
            let found = db.rows(&sql, [&identities], |row| {
                let listed = Listed {
                    number: row.get::<_, Option<u32>>("number")?.map(|n| n as usize),
                    text: row.get("text")?,
                    answer: row.get("answer")?,
                };
                Ok((row.get::<_, Key>("key")?, listed))
            })?;
            let mut by_handoff: HashMap<Key, Vec<Listed>> = HashMap::new();
            for (key, listed) in found {
                by_handoff.entry(key).or_default().push(listed);
            }
            let keys = serde_json::to_string(&Vec::from_iter(by_handoff.keys()))?;
            let condition = "key IN (SELECT value FROM json_each(?)) AND scope != 'brain'";
            let mut found = Vec::new();
            for row in select(db, condition, [keys])? {
                let sql = "SELECT target FROM retirements WHERE key = ?";
                found.push(Asking {
                    follows: db.rows(sql, [row.key], |link| link.get(0))?,
                    questions: by_handoff.remove(&row.key).unwrap_or_default(),
                    row,
                });
            }
            Ok(found)
        })
    }
}
