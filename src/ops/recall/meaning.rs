//! Keeps the entries' vectors complete enough to answer with.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use crate::index::meaning::{Files, Model, Vectors};
use crate::project::Project;
use crate::store::Stored;

/// What one `recall` spends on entries that have no vector yet.
const CATCH_UP_ENTRIES: usize = 16;
const CATCH_UP_TIME: Duration = Duration::from_millis(500);

pub struct Meaning<'a> {
    project: &'a Project,
    model: Model,
    vectors: Vectors,
}

impl<'a> Meaning<'a> {
    pub fn open(project: &'a Project, files: &Files) -> Result<Meaning<'a>> {
        Ok(Meaning {
            project,
            model: Model::load(files)?,
            vectors: Vectors::new(&project.caches(), files)?,
        })
    }

    /// The question's similarity with each text that has a vector, and how many entries still have none.
    pub fn compare(&self, question: &str) -> Result<(HashMap<i64, f64>, usize)> {
        let question = self.model.embed(question)?;
        let needed = self.project.index().meanings()?;
        let mut similarities = self.vectors.similarities(&question)?;
        let missing: Vec<i64> = needed
            .into_iter()
            .filter(|meaning| !similarities.contains_key(meaning))
            .collect();
        let deadline = Instant::now() + CATCH_UP_TIME;
        let embedded = self.embed(&missing[..missing.len().min(CATCH_UP_ENTRIES)], |_| {
            Instant::now() < deadline
        })?;
        if embedded > 0 {
            similarities = self.vectors.similarities(&question)?;
        }
        Ok((similarities, missing.len() - embedded))
    }

    /// Embeds every entry that lacks a vector, and returns how many. `go_on` gets those done and in all.
    pub fn complete(&self, go_on: impl Fn(u64, u64) -> bool) -> Result<usize> {
        let needed = self.project.index().meanings()?;
        let known = self.vectors.known()?;
        let missing: Vec<i64> = needed
            .iter()
            .copied()
            .filter(|meaning| !known.contains(meaning))
            .collect();
        self.vectors.prune(&HashSet::from_iter(needed))?;
        self.embed(&missing, |done| go_on(done as u64, missing.len() as u64))
    }

    /// Each batch is saved as it ends, so an interrupt loses little.
    fn embed(&self, meanings: &[i64], go_on: impl Fn(usize) -> bool) -> Result<usize> {
        let mut done = 0;
        for batch in meanings.chunks(rayon::current_num_threads() * 2) {
            let load = |&meaning: &i64| {
                Ok(self
                    .project
                    .index()
                    .with_meaning(meaning)?
                    .and_then(|row| Some((meaning, self.project.load(&row)?))))
            };
            let entries: Vec<(i64, Stored)> = batch
                .iter()
                .filter_map(|meaning| load(meaning).transpose())
                .collect::<Result<_>>()?;
            let model = &self.model;
            let embed = |(meaning, Stored { entry, .. }): &(i64, Stored)| {
                Ok((*meaning, model.embed_entry(&entry.title, &entry.prose())?))
            };
            self.vectors
                .put(&entries.par_iter().map(embed).collect::<Result<Vec<_>>>()?)?;
            done += batch.len();
            if !go_on(done) {
                break;
            }
        }
        Ok(done)
    }
}
