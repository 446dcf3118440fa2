//! Keeps the entries' vectors complete enough to answer with.
//!
//! A vector is filed under a hash of the text that it was made from, which the index calls the
//! entry's "meaning". So an entry that is renamed, or is on several branches, is embedded once.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use crate::index::meaning::{Files, Model, Vectors};
use crate::model::Entry;
use crate::project::Project;

/// What one `recall` spends on entries that have no vector yet.
const CATCH_UP_ENTRIES: usize = 16;
const CATCH_UP_TIME: Duration = Duration::from_millis(500);

pub struct Meaning<'a> {
    project: &'a Project,
    model: Model,
    vectors: Vectors,
}

/// A question compared with the entries.
pub struct Comparison {
    /// Its similarity with each text that has a vector.
    pub similarities: HashMap<i64, f64>,
    /// How many entries still have none.
    pub unembedded: usize,
}

/// An entry that waits for its vector.
struct Pending {
    meaning: i64,
    entry: Entry,
}

impl<'a> Meaning<'a> {
    pub fn open(project: &'a Project, files: &Files) -> Result<Meaning<'a>> {
        Ok(Meaning {
            project,
            model: Model::load(files)?,
            vectors: Vectors::new(&project.caches(), files)?,
        })
    }

    /// Embeds a few of the entries that lack a vector on the way.
    pub fn compare(&self, question: &str) -> Result<Comparison> {
        let question = self.model.embed(question)?;
        let mut missing = self.project.index().meanings()?;
        let mut similarities = self.vectors.similarities(&question)?;
        missing.retain(|meaning| !similarities.contains_key(meaning));

        let first_few = &missing[..missing.len().min(CATCH_UP_ENTRIES)];
        let deadline = Instant::now() + CATCH_UP_TIME;
        let embedded = self.embed(first_few, |_| Instant::now() < deadline)?;
        if embedded > 0 {
            similarities = self.vectors.similarities(&question)?;
        }
        Ok(Comparison {
            similarities,
            unembedded: missing.len() - embedded,
        })
    }

    /// Embeds every entry that lacks a vector, and returns how many it did. `go_on` is told how
    /// many are done and how many there are.
    pub fn complete(&self, go_on: impl Fn(u64, u64) -> bool) -> Result<usize> {
        let needed = self.project.index().meanings()?;
        let known = self.vectors.known()?;
        let mut missing = needed.clone();
        missing.retain(|meaning| !known.contains(meaning));
        self.vectors.prune(&HashSet::from_iter(needed))?;
        self.embed(&missing, |done| go_on(done as u64, missing.len() as u64))
    }

    /// Each batch is saved as it ends, so an interrupt loses little.
    fn embed(&self, meanings: &[i64], go_on: impl Fn(usize) -> bool) -> Result<usize> {
        let model = &self.model;
        let mut done = 0;
        for batch in meanings.chunks(rayon::current_num_threads() * 2) {
            let vectors = self
                .load(batch)?
                .par_iter()
                .map(|Pending { meaning, entry }| {
                    Ok((*meaning, model.embed_entry(&entry.title, &entry.prose())?))
                })
                .collect::<Result<Vec<_>>>()?;
            self.vectors.put(&vectors)?;
            done += batch.len();
            if !go_on(done) {
                break;
            }
        }
        Ok(done)
    }

    fn load(&self, meanings: &[i64]) -> Result<Vec<Pending>> {
        let mut pending = Vec::new();
        for &meaning in meanings {
            if let Some(row) = self.project.index().with_meaning(meaning)?
                && let Some(stored) = self.project.load(&row)
            {
                let entry = stored.entry;
                pending.push(Pending { meaning, entry });
            }
        }
        Ok(pending)
    }
}
