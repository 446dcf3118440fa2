//! Finds the entries that say much the same as a new one.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::index::alike::overlap;
use crate::index::terms;
use crate::model::Entry;
use crate::project::Project;
use crate::store::Stored;

const CANDIDATES: usize = 8;
const ALIKE_TEXT: f64 = 0.5;
const ALIKE_TITLE: f64 = 0.7;

pub fn similar(project: &Project, new: &Entry) -> Result<Vec<Stored>> {
    let words = |entry: &Entry| {
        (
            terms::vocabulary(&entry.title),
            terms::vocabulary(&format!("{}\n{}", entry.title, entry.body)),
        )
    };
    let (title, text) = words(new);
    let mut rows = project.index().sharing_words(&text, CANDIDATES)?;
    rows.extend(project.index().sharing_words(&title, CANDIDATES)?);
    let mut seen = BTreeSet::from([new.id.clone()]);
    rows.retain(|row| row.kind.is_knowledge() && seen.insert(row.id.clone()));
    let is_alike = |other: &Stored| {
        let other = words(&other.entry);
        overlap(&title, &other.0) >= ALIKE_TITLE || overlap(&text, &other.1) >= ALIKE_TEXT
    };
    Ok(project
        .load_all(&rows)
        .into_iter()
        .filter(is_alike)
        .take(5)
        .collect())
}
