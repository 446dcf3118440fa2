//! Whether an entry, a draft or a document says already what a candidate says.
//!
//! Hiding something new is the worse mistake, since a repeat costs only a glance. So it takes
//! nearly the same words, in one passage, and a candidate that says the opposite is never hidden.

use std::collections::BTreeSet;

use anyhow::Result;

use super::candidate::{Candidate, Source};
use crate::base::text::is_among;
use crate::index::{Filter, terms};
use crate::model::Entry;
use crate::model::markdown::sentences_of;
use crate::project::Project;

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
    drafts: Vec<Said>,
}

/// What one entry says, ready to be compared with many candidates.
struct Said {
    title: Words,
    /// Each paragraph or item, together with the title.
    passages: Vec<Words>,
    body: String,
}

struct Words {
    words: BTreeSet<String>,
    is_negative: bool,
}

impl<'a> Known<'a> {
    pub fn of(project: &'a Project) -> Result<Known<'a>> {
        let inbox = project.inbox();
        let drafts = inbox.waiting()?.into_iter().chain(inbox.dismissed()?);
        Ok(Known {
            project,
            settled: inbox.settled_candidates()?,
            drafts: drafts.map(|draft| Said::of(draft.entry())).collect(),
        })
    }

    /// Those of the candidates that are new. They come together, so that each document is read
    /// once for them all.
    pub fn new_among(&self, mut candidates: Vec<Candidate>) -> Result<Vec<Candidate>> {
        candidates.retain(|candidate| !candidate.ids().any(|id| self.settled.contains(id)));
        let filter = Filter {
            documents: true,
            ..Filter::default()
        };
        let mut rows = Vec::new();
        for candidate in &candidates {
            let words = terms::vocabulary(&candidate.quote);
            rows.extend(
                self.project
                    .index()
                    .sharing_words_among(&words, &filter, COMPARED)?,
            );
        }
        rows.retain(|row| row.kind.is_knowledge());
        rows.sort_by(|a, b| (a.scope, &a.name).cmp(&(b.scope, &b.name)));
        rows.dedup_by(|a, b| (a.scope, &a.name) == (b.scope, &b.name));
        let stored = Vec::from_iter(
            self.project
                .load_all(&rows)
                .iter()
                .map(|it| Said::of(&it.entry)),
        );

        candidates.retain(|candidate| {
            let whole = Words::of(&candidate.quote);
            let sentences =
                Vec::from_iter(sentences_of(&candidate.quote).into_iter().map(Words::of));
            !stored.iter().chain(&self.drafts).any(|said| {
                said.cites(candidate)
                    || said.has(&whole)
                    || sentences.iter().any(|it| said.is_titled(it))
            })
        });
        Ok(candidates)
    }
}

impl Said {
    fn of(entry: &Entry) -> Said {
        let passages = entry
            .body
            .split("\n\n")
            .flat_map(|paragraph| paragraph.split("\n- "));
        let with_title = |passage| Words::of(&format!("{} {passage}", entry.title));
        Said {
            title: Words::of(&entry.title),
            passages: passages.chain([""]).map(with_title).collect(),
            body: entry.body.clone(),
        }
    }

    fn cites(&self, candidate: &Candidate) -> bool {
        match &candidate.source {
            Source::Commit { commit } => self.body.contains(&commit[..SHORT_HASH_LENGTH]),
            Source::Transcript { .. } => false,
        }
    }

    fn has(&self, quote: &Words) -> bool {
        self.passages.iter().any(|passage| passage.cover(quote))
    }

    /// Whether a sentence states the entry's claim, and little else.
    fn is_titled(&self, sentence: &Words) -> bool {
        let length = self.title.words.len();
        length >= FEWEST_TITLE_WORDS
            && sentence.words.len() <= 2 * length
            && sentence.cover(&self.title)
    }
}

impl Words {
    fn of(text: &str) -> Words {
        Words {
            words: terms::vocabulary(text),
            is_negative: is_negative(text),
        }
    }

    fn cover(&self, part: &Words) -> bool {
        let shared = part.words.intersection(&self.words).count();
        self.is_negative == part.is_negative
            && shared >= FEWEST_SHARED_WORDS
            && shared as f64 >= COVERED * part.words.len() as f64
    }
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
