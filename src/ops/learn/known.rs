//! Whether an entry, a draft or a document says already what a candidate says.
//!
//! Hiding something new is the worse mistake, since a repeat costs only a glance. So it takes
//! nearly the same words, in one passage, and a candidate that says the opposite is never hidden.

use std::collections::BTreeSet;

use anyhow::Result;

use super::candidate::{Candidate, Source};
use crate::base::text::{is_among, one_line};
use crate::index::{Filter, terms};
use crate::model::Entry;
use crate::model::markdown::sentences_of;
use crate::project::Project;
use crate::project::inbox::Draft;

/// How many entries and sections the index offers for each candidate.
const COMPARED: usize = 8;
/// The share of a candidate's words that a passage must have, or of a title's that the candidate
/// must have.
const COVERED: f64 = 0.7;
const FEWEST_SHARED_WORDS: usize = 2;
const FEWEST_TITLE_WORDS: usize = 3;
const SHORT_HASH_LENGTH: usize = 7;

/// What need not be offered again.
pub struct Known<'a> {
    project: &'a Project,
    settled: BTreeSet<String>,
    /// Those that wait, and those that were dismissed.
    drafts: Vec<Draft>,
}

impl<'a> Known<'a> {
    pub fn of(project: &'a Project) -> Result<Known<'a>> {
        let inbox = project.inbox();
        let mut drafts = inbox.waiting()?;
        drafts.extend(inbox.dismissed()?);
        Ok(Known {
            project,
            settled: inbox.settled_candidates()?,
            drafts,
        })
    }

    pub fn has(&self, candidate: &Candidate) -> Result<bool> {
        if candidate.ids().any(|id| self.settled.contains(id)) {
            return Ok(true);
        }
        let words = terms::vocabulary(&candidate.quote);
        let filter = Filter {
            documents: true,
            ..Filter::default()
        };
        let rows = self
            .project
            .index()
            .sharing_words_among(&words, &filter, COMPARED)?;
        let stored = self.project.load_all(&rows);
        let entries = stored
            .iter()
            .map(|it| &it.entry)
            .filter(|it| it.kind.is_knowledge());
        let mut entries = entries.chain(self.drafts.iter().map(Draft::entry));
        Ok(entries.any(|entry| cites(entry, candidate) || says(entry, &candidate.quote, &words)))
    }
}

fn cites(entry: &Entry, candidate: &Candidate) -> bool {
    match &candidate.source {
        Source::Commit { commit } => entry.body.contains(&commit[..SHORT_HASH_LENGTH]),
        Source::Transcript { .. } => false,
    }
}

fn says(entry: &Entry, quote: &str, words: &BTreeSet<String>) -> bool {
    let title = terms::vocabulary(&entry.title);
    let agrees = |passage: &str| is_negative(passage) == is_negative(quote);
    // The quote states the entry's claim, in a sentence that says little else.
    let has_title = |sentence: &str| {
        let words = terms::vocabulary(sentence);
        let agrees = is_negative(sentence) == is_negative(&entry.title);
        agrees && covers(&words, &title) && words.len() <= 2 * title.len()
    };
    if title.len() >= FEWEST_TITLE_WORDS && sentences_of(quote).into_iter().any(has_title) {
        return true;
    }
    let passages = entry
        .body
        .split("\n\n")
        .flat_map(|paragraph| paragraph.split("\n- "));
    passages.chain([""]).any(|passage| {
        let passage = one_line(&format!("{} {passage}", entry.title));
        agrees(&passage) && covers(&terms::vocabulary(&passage), words)
    })
}

fn covers(whole: &BTreeSet<String>, part: &BTreeSet<String>) -> bool {
    let shared = part.intersection(whole).count();
    shared >= FEWEST_SHARED_WORDS && shared as f64 >= COVERED * part.len() as f64
}

/// Whether a text forbids or denies something. An opening "no" only answers the agent.
pub fn is_negative(text: &str) -> bool {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.any(|word| {
        is_among(
            word,
            "not never dont doesnt cant cannot shouldnt mustnt avoid stop",
        )
    })
}
