//! What the model can tell about the entries. It keeps their vectors complete enough to answer with.
//!
//! A vector is filed under a hash of the text that it was made from, which the index calls the
//! entry's "meaning". So an entry that is renamed, or is on several branches, is embedded once.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Project;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::count;
use crate::index::meaning::{Files, Model, Vectors, install, meaning_of};
use crate::model::Entry;
use crate::store::{Scope, Stored};

/// What one question spends on entries that have no vector yet.
const CATCH_UP_ENTRIES: usize = 16;
const CATCH_UP_TIME: Duration = Duration::from_millis(500);
const PAIRING_CATCH_UP_TIME: Duration = Duration::from_secs(10);
/// Cores wait for each other at the end of a batch, so large ones are faster. A question takes
/// small ones, to keep its time.
const LARGE_BATCH_PER_CORE: usize = 32;
const SMALL_BATCH_PER_CORE: usize = 2;

/// Each entry is compared with every other, so only the newest are.
const MOST_PAIRED: usize = 10_000;
/// The cosine from which two entries likely say the same. Long texts on one subject are close
/// whatever they say, so it rises from a short text's to a long one's.
const PARAPHRASE_COSINES: [f32; 2] = [0.55, 0.8];
const SHORT_AND_LONG_BYTES: [f32; 2] = [200.0, 1000.0];

pub struct Meaning<'a> {
    project: &'a Project,
    files: Files,
}

/// A question compared with the entries.
pub struct Comparison {
    /// Its similarity with each text that has a vector.
    pub similarities: HashMap<i64, f64>,
    /// How many entries still have none.
    pub unembedded: usize,
}

struct Loaded {
    model: Model,
    vectors: Vectors,
}

impl Project {
    /// `None` if no model is installed.
    pub fn meaning(&self) -> Result<Option<Meaning<'_>>> {
        let files = install::current(&self.settings)?;
        Ok(files.map(|files| Meaning {
            project: self,
            files,
        }))
    }

    /// For a command that can do without the model. If one is installed and fails, the user is
    /// warned. `question` follows the words "cannot tell".
    pub fn by_meaning<T>(
        &self,
        question: &str,
        ask: impl FnOnce(Meaning<'_>) -> Result<T>,
    ) -> Option<T> {
        let answer = self
            .meaning()
            .and_then(|meaning| meaning.map(ask).transpose());
        self.or_unknown(question, answer)?
    }
}

impl Meaning<'_> {
    /// Embeds a few of the entries that lack a vector on the way.
    pub fn compare(&self, question: &str, with_documents: bool) -> Result<Comparison> {
        let loaded = self.load()?;
        let question = loaded.model.embed(question)?;
        let mut similarities = loaded.vectors.similarities(&question)?;
        let mut missing = self.project.index().meanings(with_documents)?;
        let is_missing = |meaning: &i64| !similarities.contains_key(meaning);
        missing.retain(is_missing);
        // If not all can be embedded now, the newest matter most.
        if missing.len() > SMALL_BATCH_PER_CORE {
            missing = self.project.index().newest_meanings(with_documents)?;
            missing.retain(is_missing);
        }

        let first_few = &missing[..missing.len().min(CATCH_UP_ENTRIES)];
        let deadline = Instant::now() + CATCH_UP_TIME;
        let is_in_time = |_| Instant::now() < deadline;
        let embedded = self.embed(&loaded, first_few, SMALL_BATCH_PER_CORE, is_in_time)?;
        if embedded > 0 {
            similarities = loaded.vectors.similarities(&question)?;
        }
        Ok(Comparison {
            similarities,
            unembedded: missing.len() - embedded,
        })
    }

    /// The entries that may say what this one does in other words, the closest first. It is among
    /// them itself, once it is stored.
    pub fn close_to(&self, entry: &Entry, most: usize) -> Result<Vec<Stored>> {
        let text = format!("{} {}", entry.title, entry.prose());
        let mut close = Vec::from_iter(self.compare(&text, false)?.similarities);
        close.retain(|&(_, cosine)| cosine as f32 >= PARAPHRASE_COSINES[0]);
        close.sort_by(|(one, a), (other, b)| b.total_cmp(a).then(one.cmp(other)));
        let mut found = Vec::new();
        for (meaning, cosine) in close.into_iter().take(most) {
            let mut rows = self.project.index().with_meaning(meaning)?;
            rows.retain(|row| {
                row.status.in_force() && !row.is_copy && row.scope != Scope::Document
            });
            for other in self.project.load_all(&rows) {
                if cosine as f32 >= least_cosine(entry).midpoint(least_cosine(&other.entry)) {
                    found.push(other);
                }
            }
        }
        Ok(found)
    }

    /// The positions of the entries that likely say the same in other words, the lower first. It
    /// is an error if some still lack a vector after a while, since their pairs would be missed.
    pub fn paraphrases(&self, entries: &[&Entry]) -> Result<Vec<(usize, usize)>> {
        let loaded = self.load()?;
        let mut texts = Vec::new();
        for entry in entries.iter().take(MOST_PAIRED) {
            texts.push((
                meaning_of(&entry.title, &entry.prose()),
                least_cosine(entry),
            ));
        }
        let known = loaded.vectors.known()?;
        let mut missing = Vec::from_iter(texts.iter().map(|&(meaning, _)| meaning));
        missing.retain(|meaning| !known.contains(meaning));
        let deadline = Instant::now() + PAIRING_CATCH_UP_TIME;
        let is_in_time = |_| Instant::now() < deadline;
        let left =
            missing.len() - self.embed(&loaded, &missing, LARGE_BATCH_PER_CORE, is_in_time)?;
        if left > 0 {
            return Err(Code::NotFound.because(
                format!(
                    "search by meaning is not ready yet for {}",
                    count(left, "entry")
                ),
                remedy!["run ", Command::memory("reindex")],
            ));
        }
        let dimensions = loaded.model.embed("")?.len();
        loaded.vectors.close_pairs(&texts, dimensions)
    }

    /// Embeds every entry that lacks a vector, and returns how many it did. `go_on` is told how
    /// many are done and how many there are.
    pub fn complete(&self, go_on: impl Fn(u64, u64) -> bool) -> Result<usize> {
        let loaded = self.load()?;
        let needed = self.project.index().newest_meanings(true)?;
        let known = loaded.vectors.known()?;
        let mut missing = needed.clone();
        missing.retain(|meaning| !known.contains(meaning));
        loaded.vectors.prune(&HashSet::from_iter(needed))?;
        let report = |done| go_on(done as u64, missing.len() as u64);
        self.embed(&loaded, &missing, LARGE_BATCH_PER_CORE, report)
    }

    /// Each batch is saved as it ends, so an interrupt loses little.
    fn embed(
        &self,
        loaded: &Loaded,
        meanings: &[i64],
        per_core: usize,
        go_on: impl Fn(usize) -> bool,
    ) -> Result<usize> {
        let mut done = 0;
        for batch in meanings.chunks(rayon::current_num_threads() * per_core) {
            let mut pending = Vec::new();
            for &meaning in batch {
                if let Some(row) = self.project.index().with_meaning(meaning)?.pop()
                    && let Some(Stored { entry, .. }) = self.project.load(&row)
                    // The file may have changed since the index saw it.
                    && meaning_of(&entry.title, &entry.prose()) == meaning
                {
                    pending.push((meaning, entry.prose(), entry.title));
                }
            }
            let texts = pending
                .iter()
                .map(|(_, prose, title)| (title.as_str(), prose.as_str()));
            let vectors = loaded.model.embed_entries(&Vec::from_iter(texts))?;
            let meanings = pending.iter().map(|(meaning, ..)| *meaning);
            loaded.vectors.put(&Vec::from_iter(meanings.zip(vectors)))?;
            done += batch.len();
            if !go_on(done) {
                break;
            }
        }
        Ok(done)
    }

    fn load(&self) -> Result<Loaded> {
        Ok(Loaded {
            model: Model::load(&self.files)?,
            vectors: Vectors::new(&self.project.caches(), &self.files)?,
        })
    }
}

/// What it takes for a text of this length to be a paraphrase. A pair needs the mean of its two.
fn least_cosine(entry: &Entry) -> f32 {
    let ([low, high], [short, long]) = (PARAPHRASE_COSINES, SHORT_AND_LONG_BYTES);
    let bytes = (entry.title.len() + entry.body.len()) as f32;
    low + (high - low) * (bytes.clamp(short, long) - short) / (long - short)
}
