//! Entries' vectors, cached by what they say. So a branch switch or a changed tag costs nothing.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rusqlite::params;

use super::Files;
use crate::base::cache::{Cache, Folders};

/// A stretch after the first is less likely to be what an entry is about.
const LATER_PASSAGE: f32 = 0.95;
/// Vectors that no entry here needs are kept for other branches, up to this many.
const SPARE: usize = 20_000;

pub struct Vectors {
    cache: Cache,
}

impl Vectors {
    pub fn new(folders: &Folders, model: &Files) -> Result<Vectors> {
        let schema = format!(
            "CREATE TABLE vectors(meaning INTEGER PRIMARY KEY, passages) /* {} */",
            model.identity()?
        );
        Ok(Vectors {
            cache: Cache::new(folders, "vectors", schema),
        })
    }

    pub fn known(&self) -> Result<HashSet<i64>> {
        self.cache.with(|db| {
            Ok(db
                .column("SELECT meaning FROM vectors", [])?
                .into_iter()
                .collect())
        })
    }

    pub fn put(&self, entries: &[(i64, Vec<Vec<f32>>)]) -> Result<()> {
        self.cache.with(|db| {
            let transaction = db.write()?;
            for (meaning, passages) in entries {
                db.run(
                    "REPLACE INTO vectors VALUES (?, ?)",
                    params![
                        meaning,
                        passages
                            .iter()
                            .flat_map(|vector| packed(vector))
                            .collect::<Vec<u8>>()
                    ],
                )?;
            }
            Ok(transaction.commit()?)
        })
    }

    /// The cosine of a question with each text's closest stretch.
    pub fn similarities(&self, question: &[f32]) -> Result<HashMap<i64, f64>> {
        let packed = packed(question);
        let cosine = |(index, passage): (usize, &[u8])| {
            let product: i32 = passage[4..]
                .iter()
                .zip(&packed[4..])
                .map(|(&a, &b)| i32::from(a as i8) * i32::from(b as i8))
                .sum();
            product as f32
                * scale(passage)
                * scale(&packed)
                * if index == 0 { 1.0 } else { LATER_PASSAGE }
        };
        let closest = |row: &rusqlite::Row<'_>| {
            let passages = row.get_ref(1)?.as_bytes()?.chunks_exact(packed.len());
            Ok((
                row.get(0)?,
                f64::from(passages.enumerate().map(cosine).fold(-1.0, f32::max)),
            ))
        };
        self.cache.with(|db| {
            Ok(db
                .rows("SELECT meaning, passages FROM vectors", [], closest)?
                .into_iter()
                .collect())
        })
    }

    pub fn prune(&self, needed: &HashSet<i64>) -> Result<()> {
        let unneeded: Vec<i64> = self
            .known()?
            .difference(needed)
            .copied()
            .skip(SPARE)
            .collect();
        let sql = "DELETE FROM vectors WHERE meaning IN (SELECT value FROM json_each(?))";
        self.cache
            .with(|db| Ok(db.run(sql, [serde_json::to_string(&unneeded)?]).map(drop)?))
    }
}

/// A scale, and one signed byte for each value.
fn packed(vector: &[f32]) -> Vec<u8> {
    let scale = vector
        .iter()
        .map(|value| value.abs())
        .fold(f32::MIN_POSITIVE, f32::max)
        / 127.0;
    scale
        .to_le_bytes()
        .into_iter()
        .chain(
            vector
                .iter()
                .map(|value| (value / scale).round() as i8 as u8),
        )
        .collect()
}

fn scale(packed: &[u8]) -> f32 {
    f32::from_le_bytes(packed.first_chunk().copied().unwrap_or_default())
}
