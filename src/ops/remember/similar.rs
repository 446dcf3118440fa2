//! Finds the entries that say much the same as a new one.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::index::alike::overlap;
use crate::index::terms;
use crate::model::Entry;
use crate::project::Project;
use crate::store::Stored;

/// How many entries the index offers for the title, and again for the whole text.
const CANDIDATES: usize = 8;
const MOST_SHOWN: usize = 5;
/// The shares of words in common from which two entries count as alike.
const ALIKE_TEXT: f64 = 0.5;
const ALIKE_TITLE: f64 = 0.7;

struct Words {
    title: BTreeSet<String>,
    /// With the title's.
    text: BTreeSet<String>,
}

impl Words {
    fn of(entry: &Entry) -> Words {
        Words {
            title: terms::vocabulary(&entry.title),
            text: terms::vocabulary(&format!("{}\n{}", entry.title, entry.body)),
        }
    }

    fn are_like(&self, other: &Words) -> bool {
        overlap(&self.title, &other.title) >= ALIKE_TITLE
            || overlap(&self.text, &other.text) >= ALIKE_TEXT
    }
}

pub fn similar(project: &Project, new: &Entry) -> Result<Vec<Stored>> {
    let words = Words::of(new);
    let mut rows = project.index().sharing_words(&words.text, CANDIDATES)?;
    rows.extend(project.index().sharing_words(&words.title, CANDIDATES)?);
    let mut seen = BTreeSet::from([new.id.clone()]);
    rows.retain(|row| row.kind.is_knowledge() && seen.insert(row.id.clone()));

    let mut similar = project.load_all(&rows);
    similar.retain(|other| words.are_like(&Words::of(&other.entry)));
    let question = "which entries say the same in other words";
    let close = project.by_meaning(question, |meaning| meaning.close_to(new, CANDIDATES));
    for other in close.unwrap_or_default() {
        let id = &other.entry.id;
        let is_known = *id == new.id || similar.iter().any(|known| known.entry.id == *id);
        if other.entry.kind.is_knowledge() && !is_known {
            similar.push(other);
        }
    }
    similar.truncate(MOST_SHOWN);
    Ok(similar)
}
