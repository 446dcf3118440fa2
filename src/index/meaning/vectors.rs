//! Entries' vectors, cached by what they say. So a branch switch or a changed tag costs nothing.
//!
//! Vectors are costly, so this cache is kept from one build to the next, unless the model or the
//! code that runs it has changed. `build.rs` lists that code.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::params;

use super::files::Files;
use crate::base::cache::{Cache, Folders, damage};
use crate::base::text::stable_digest;

const SCHEMA: &str = "CREATE TABLE vectors(meaning INTEGER PRIMARY KEY, passages)";
/// A stretch after the first is less likely to be what an entry is about.
const LATER_PASSAGE: f32 = 0.95;
/// Vectors that no entry here needs are kept for other branches, up to this many.
const SPARE: usize = 20_000;
const SCALE_BYTES: usize = size_of::<f32>();

pub struct Vectors {
    cache: Cache,
}

/// The hash under which an entry's vectors are cached.
pub fn meaning_of(title: &str, prose: &str) -> i64 {
    stable_digest(&[title.as_bytes(), prose.as_bytes()]) as i64
}

impl Vectors {
    pub fn new(folders: &Folders, model: &Files) -> Result<Vectors> {
        let inputs = format!("{} {}", env!("EMBEDDING_CODE_HASH"), model.identity()?);
        Ok(Vectors {
            cache: Cache::depending_on(folders, "vectors", SCHEMA.to_owned(), &inputs),
        })
    }

    pub fn known(&self) -> Result<HashSet<i64>> {
        let sql = "SELECT meaning FROM vectors";
        let meanings = self.cache.with(|db| Ok(db.column(sql, [])?))?;
        Ok(HashSet::from_iter(meanings))
    }

    /// Stores, for each meaning, the vectors of its stretches.
    pub fn put(&self, entries: &[(i64, Vec<Vec<f32>>)]) -> Result<()> {
        self.cache.with(|db| {
            let transaction = db.write()?;
            for (meaning, passages) in entries {
                let bytes: Vec<u8> = passages.iter().flat_map(|vector| packed(vector)).collect();
                db.run(
                    "REPLACE INTO vectors VALUES (?, ?)",
                    params![meaning, bytes],
                )?;
            }
            Ok(transaction.commit()?)
        })
    }

    /// The cosine of a question with each text's closest stretch.
    pub fn similarities(&self, question: &[f32]) -> Result<HashMap<i64, f64>> {
        let question = packed(question);
        let compare = |row: &rusqlite::Row<'_>| {
            let similarity = closest(&question, row.get_ref("passages")?.as_bytes()?)?;
            Ok((row.get("meaning")?, f64::from(similarity)))
        };
        let sql = "SELECT meaning, passages FROM vectors";
        let similarities = self.cache.with(|db| Ok(db.rows(sql, [], compare)?))?;
        Ok(HashMap::from_iter(similarities))
    }

    /// Takes each text's meaning, and the cosine that it asks of another. Gives the positions of the
    /// texts whose first stretches reach the mean of what the two ask, the lower first. Each is
    /// paired only with the closest after it, or a cluster would give a flood of pairs.
    pub fn close_pairs(
        &self,
        texts: &[(i64, f32)],
        dimensions: usize,
    ) -> Result<Vec<(usize, usize)>> {
        let sql = "SELECT substr(passages, 1, ?) FROM vectors WHERE meaning = ?";
        let length = (SCALE_BYTES + dimensions) as i64;
        let firsts: Vec<Vec<u8>> = self.cache.with(|db| {
            let first = |&(meaning, _): &(i64, f32)| {
                Ok(db.column(sql, [length, meaning])?.pop().unwrap_or_default())
            };
            texts.iter().map(first).collect()
        })?;
        let closest_after = |lower: usize| {
            let margin = |higher: usize| {
                let least = texts[lower].1.midpoint(texts[higher].1);
                Some((higher, cosine(&firsts[lower], &firsts[higher])? - least))
            };
            let margins = (lower + 1..texts.len()).filter_map(margin);
            let (higher, most) = margins.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
            (most >= 0.0).then_some((lower, higher))
        };
        Ok((0..texts.len())
            .into_par_iter()
            .filter_map(closest_after)
            .collect())
    }

    pub fn prune(&self, needed: &HashSet<i64>) -> Result<()> {
        let known = self.known()?;
        let unneeded: Vec<&i64> = known.difference(needed).skip(SPARE).collect();
        let unneeded = serde_json::to_string(&unneeded)?;
        let sql = "DELETE FROM vectors WHERE meaning IN (SELECT value FROM json_each(?))";
        self.cache.with(|db| Ok(db.run(sql, [&unneeded])?))?;
        Ok(())
    }
}

/// A scale of four bytes, and one signed byte for each value.
fn packed(vector: &[f32]) -> Vec<u8> {
    let sizes = vector.iter().map(|value| value.abs());
    let scale = sizes.fold(f32::MIN_POSITIVE, f32::max) / 127.0;
    let mut bytes = scale.to_le_bytes().to_vec();
    for value in vector {
        bytes.push((value / scale).round() as i8 as u8);
    }
    bytes
}

/// `passages` is packed vectors, one after the other.
fn closest(question: &[u8], passages: &[u8]) -> rusqlite::Result<f32> {
    let mut best: f32 = -1.0;
    for (index, passage) in passages.chunks(question.len()).enumerate() {
        let cosine = cosine(passage, question).ok_or_else(|| damage("a vector is cut short"))?;
        let weight = if index == 0 { 1.0 } else { LATER_PASSAGE };
        best = best.max(cosine * weight);
    }
    Ok(best)
}

/// Of two packed unit vectors. There is none if they differ in length.
fn cosine(a: &[u8], b: &[u8]) -> Option<f32> {
    let (a_scale, a) = a.split_first_chunk()?;
    let (b_scale, b) = b.split_first_chunk()?;
    if a.len() != b.len() {
        return None;
    }
    let multiply = |(&a, &b): (&u8, &u8)| i32::from(a as i8) * i32::from(b as i8);
    let product: i32 = a.iter().zip(b).map(multiply).sum();
    Some(product as f32 * f32::from_le_bytes(*a_scale) * f32::from_le_bytes(*b_scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_stretch_counts_and_a_later_one_a_little_less() {
        let (question, other) = (packed(&[0.6, -0.8]), packed(&[0.8, 0.6]));
        let similarity = |passages: [&[u8]; 2]| closest(&question, &passages.concat()).unwrap();
        assert!((similarity([&question, &other]) - 1.0).abs() < 0.01);
        assert!((similarity([&other, &question]) - LATER_PASSAGE).abs() < 0.01);
        assert!(closest(&question, &other[..5]).is_err());
    }
}
