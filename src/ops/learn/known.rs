//! Whether an entry, a draft or a document says already what a candidate says.
//!
//! Hiding something new is the worse mistake, since a repeat costs only a glance. So it takes
//! nearly the same words, in one passage, and a candidate that says the opposite is never hidden.

use std::collections::BTreeSet;

use anyhow::Result;

use super::candidate::{Candidate, Source};
use super::gist::Gist;
use crate::index::Filter;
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
    title: Gist,
    /// Each paragraph or item, together with the title.
    passages: Vec<Gist>,
    body: String,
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
            let words = Gist::of(&candidate.quote).words;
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
            let whole = Gist::of(&candidate.quote);
            let sentences =
                Vec::from_iter(sentences_of(&candidate.quote).into_iter().map(Gist::of));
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
        let paragraphs = entry.body.split("\n\n");
        let items = paragraphs.flat_map(|paragraph| paragraph.split("\n- "));
        // A long paragraph may deny one thing and ask for another, so its lines count alone too.
        let passages =
            items.flat_map(|item| item.lines().chain(item.contains('\n').then_some(item)));
        let with_title = |passage| Gist::of(&format!("{} {passage}", entry.title));
        Said {
            title: Gist::of(&entry.title),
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

    fn has(&self, quote: &Gist) -> bool {
        self.passages.iter().any(|passage| covers(passage, quote))
    }

    /// Whether a sentence states the entry's claim, and little else.
    fn is_titled(&self, sentence: &Gist) -> bool {
        let length = self.title.words.len();
        length >= FEWEST_TITLE_WORDS
            && sentence.words.len() <= 2 * length
            && covers(sentence, &self.title)
    }
}

fn covers(whole: &Gist, part: &Gist) -> bool {
    let shared = part.words.intersection(&whole.words).count();
    whole.is_negative == part.is_negative
        && shared >= FEWEST_SHARED_WORDS
        && shared as f64 >= COVERED * part.words.len() as f64
}
