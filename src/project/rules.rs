//! The rules in force, and where a change breaks them.

use anyhow::Result;
use serde::Serialize;

use super::Project;
use crate::anchor::{Passage, Tracker};
use crate::base::text::{clip, one_line};
use crate::doubt::rules::{Breach, Change};
use crate::index::Row;
use crate::model::{Entry, EntryId, REJECTED, markdown};
use crate::store::Stored;

const REASON_BYTES: usize = 300;

/// A breach, with the entry whose rule it is.
#[derive(Clone, Serialize)]
pub struct BrokenRule {
    pub id: EntryId,
    pub title: String,
    /// How the entry's text begins.
    pub reason: String,
    #[serde(flatten)]
    pub breach: Breach,
}

impl Project {
    /// The entries of the project and of this clone whose rules count.
    pub fn with_rules(&self) -> Result<Vec<Stored>> {
        Ok(self.with_binding_rules(&self.index().with_rules(|_| Ok(true))?))
    }

    /// Those of them whose rules these files may break. The others are not read.
    pub fn with_rules_for(&self, code: &Tracker, files: &[String]) -> Result<Vec<Stored>> {
        // They are read only if there is a rule.
        let mut texts: Option<Vec<Passage>> = None;
        let mut has_hidden_code = false;
        let rows = self.index().with_rules(|needle| {
            if texts.is_none() {
                for file in files {
                    has_hidden_code |= code.why_code_is_hidden(file)?.is_some();
                }
                let read = files.iter().filter_map(|file| code.file(file).transpose());
                texts = Some(read.collect::<Result<_>>()?);
            }
            let mut texts = texts.iter().flatten();
            Ok(has_hidden_code || texts.any(|file| file.file_text().contains(needle)))
        })?;
        Ok(self.with_binding_rules(&rows))
    }

    fn with_binding_rules(&self, rows: &[Row]) -> Vec<Stored> {
        let mut entries = self.load_all(rows);
        entries.retain(|stored| !stored.entry.binding_rules().is_empty());
        let confirmed = |stored| self.as_confirmed(self.tracker(), stored).into_owned();
        entries.iter().map(confirmed).collect()
    }
}

impl BrokenRule {
    /// In the order of files and lines. Those that a marker excuses are among them.
    pub fn all_in(change: &Change<'_>, entries: &[Stored]) -> Result<Vec<BrokenRule>> {
        let entries = Vec::from_iter(entries.iter().map(|stored| &stored.entry));
        let mut broken = Vec::new();
        for (entry, breaches) in entries.iter().zip(change.breaches(&entries)?) {
            broken.extend(
                breaches
                    .into_iter()
                    .map(|breach| BrokenRule::of(entry, breach)),
            );
        }
        broken.sort_by_cached_key(|each| (each.breach.file.clone(), each.breach.line));
        Ok(broken)
    }

    pub fn of(entry: &Entry, breach: Breach) -> BrokenRule {
        let is_rejected = |heading: &str, _: &str| heading.eq_ignore_ascii_case(REJECTED);
        let reasons = markdown::without_sections(&entry.prose(), is_rejected);
        BrokenRule {
            id: entry.id.clone(),
            title: entry.title.clone(),
            reason: clip(&one_line(&reasons), REASON_BYTES).into_owned(),
            breach,
        }
    }

    pub fn is_excused(&self) -> bool {
        self.breach.excuse.is_some()
    }
}
