//! Everyone's open questions. One stays open until any handoff answers it, on any branch.
//!
//! A question is copied into the handoff that follows its own, and into a colleague's that answers
//! it. Each copy is traced back to where it was first asked, so two people who happen to use the
//! same words have two questions.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use crate::model::handoff::Body;
use crate::model::handoff::questions::{Listed, identity, split_asker};
use crate::project::Project;
use crate::project::elsewhere::Work;
use crate::store::Stored;

/// A question, and the handoff that first asked it.
#[derive(Clone, Serialize)]
pub struct Asked {
    pub text: String,
    pub by: String,
    pub handoff: String,
    pub number: Option<usize>,
    /// The branch that has the handoff, if this one does not.
    pub branch: Option<String>,
    /// Each handoff that asks it or has taken it over, and its number there.
    #[serde(skip)]
    pub copies: Vec<(String, Option<usize>)>,
}

#[derive(Clone)]
pub struct Answer {
    pub by: String,
    /// Such as `Answered 2026-03-02: euros`.
    note: String,
    handoff: String,
}

/// The oldest first.
pub struct Questions(Vec<Thread>);

/// One question, and all that became of it.
struct Thread {
    asked: Asked,
    /// The first that was given.
    answer: Option<Answer>,
    /// A handoff in force lists it with no answer.
    is_listed_as_open: bool,
}

/// A handoff, here or elsewhere, as far as questions go.
struct Source<'a> {
    id: &'a str,
    author: &'a str,
    work: Option<&'a Work>,
    dated: Option<i64>,
    in_force: bool,
    follows: &'a [String],
    questions: &'a [Listed],
}

/// By a handoff's id and a question's identity. Version 0.1 lets one handoff ask the same twice, and
/// only the numbers tell those apart.
type Listings<'a> = HashMap<(&'a str, String), Vec<(&'a Source<'a>, &'a Listed)>>;

impl Asked {
    /// What `--answered` takes for it, wherever it was asked.
    pub fn name(&self) -> String {
        name_of(&self.handoff, self.number)
    }

    /// By its own name, or that of a copy.
    pub fn is_called(&self, name: &str) -> bool {
        self.copies
            .iter()
            .any(|(handoff, number)| name_of(handoff, *number) == name)
    }

    pub fn is_in(&self, handoff: &str) -> bool {
        self.copies.iter().any(|(id, _)| id == handoff)
    }
}

fn name_of(handoff: &str, number: Option<usize>) -> String {
    match number {
        Some(number) => format!("{handoff}/{number}"),
        None => handoff.to_owned(),
    }
}

impl Answer {
    /// With who gave it, and where.
    pub fn signed(&self) -> String {
        let note = if self.note.is_empty() {
            "Answered."
        } else {
            &self.note
        };
        format!("{note} ({}, in {})", self.by, self.handoff)
    }
}

impl Questions {
    /// Those that are open somewhere, and those with the texts in `also`.
    pub fn load(project: &Project, also: &[String]) -> Result<Questions> {
        let mut sources = Vec::from_iter(project.elsewhere().all().flat_map(Source::all_of));
        let mut wanted = Vec::from_iter(also.iter().map(|text| identity(text)));
        let listed = sources.iter().flat_map(|source| source.questions);
        wanted.extend(listed.map(|question| identity(&question.text)));
        let here = project.index().questions(&wanted)?;
        sources.extend(here.iter().map(|asking| Source {
            id: &asking.row.id,
            author: asking.row.author.as_deref().unwrap_or("someone"),
            work: None,
            dated: asking.row.dated.map(|time| time.timestamp()),
            in_force: asking.row.status.in_force(),
            follows: &asking.follows,
            questions: &asking.questions,
        }));
        sources.sort_by_key(|source| (source.dated, source.in_force));
        Ok(Questions::among(&sources))
    }

    /// The sources are oldest first.
    fn among(sources: &[Source<'_>]) -> Questions {
        let each_listed = || {
            sources
                .iter()
                .flat_map(|source| source.questions.iter().rev().map(move |it| (source, it)))
        };
        let mut listings = Listings::new();
        for (source, question) in each_listed().filter(|(_, it)| !is_borrowed(it)) {
            let listing = listings.entry((source.id, identity(&question.text)));
            listing.or_default().push((source, question));
        }
        let mut threads: Vec<Thread> = Vec::new();
        let mut positions = HashMap::new();
        for (source, question) in each_listed() {
            let (asker, original) = origin(&listings, source, question);
            let key = (
                split_asker(&original.text).1.unwrap_or(asker.id),
                identity(&question.text),
                original.number,
            );
            let position = *positions.entry(key).or_insert_with(|| {
                threads.push(asker.thread(original));
                threads.len() - 1
            });
            let thread = &mut threads[position];
            if !is_borrowed(question) {
                thread
                    .asked
                    .copies
                    .push((source.id.to_owned(), question.number));
            }
            match &question.answer {
                Some(note) => thread.answer = thread.answer.take().or(Some(source.answer(note))),
                None => thread.is_listed_as_open |= source.in_force,
            }
        }
        Questions(threads)
    }

    /// Strikes through the questions of a handoff that were answered in another. `body` is its
    /// text, or has taken its questions over.
    pub fn close_answered(project: &Project, handoff: &Stored, body: &mut Body) -> Result<()> {
        let open = body.open_questions();
        if open.is_empty() {
            return Ok(());
        }
        let texts = Vec::from_iter(open.iter().map(|question| question.text.clone()));
        let Questions(threads) = Questions::load(project, &texts)?;
        for question in open {
            let is_copy = |(id, number): &(String, Option<usize>)| {
                handoff.entry.id == **id && (number.is_none() || *number == question.number)
            };
            let is_same = |Thread { asked, .. }: &&Thread| {
                asked.copies.iter().any(is_copy)
                    && identity(&asked.text) == identity(&question.text)
            };
            if let Some(answer) = threads
                .iter()
                .find(is_same)
                .and_then(|it| it.answer.as_ref())
            {
                body.answer(&question, &answer.signed());
            }
        }
        Ok(())
    }

    /// The newest first.
    pub fn open(&self) -> impl Iterator<Item = &Asked> {
        let threads = self.0.iter().rev();
        let open = threads.filter(|thread| thread.is_listed_as_open && thread.answer.is_none());
        open.map(|thread| &thread.asked)
    }

    /// Those whose answer the handoff that asks has not taken in yet, and those that were answered
    /// in the handoff `latest`. A colleague who answers on the same branch retires the handoff that
    /// asks.
    pub fn newly_answered(&self, latest: Option<&str>) -> impl Iterator<Item = (&Asked, &Answer)> {
        let listed = self.0.iter().rev().filter(move |thread| {
            let is_in_latest = |answer: &Answer| Some(answer.handoff.as_str()) == latest;
            thread.is_listed_as_open || thread.answer.as_ref().is_some_and(is_in_latest)
        });
        listed.filter_map(|thread| Some((&thread.asked, thread.answer.as_ref()?)))
    }
}

/// Whether it is a colleague's, and stands in this handoff only to be answered.
fn is_borrowed(question: &Listed) -> bool {
    question.answer.is_some() && split_asker(&question.text).1.is_some()
}

/// Follows a copy back as far as this clone can.
fn origin<'a>(
    listings: &Listings<'a>,
    source: &'a Source<'a>,
    copy: &'a Listed,
) -> (&'a Source<'a>, &'a Listed) {
    let words = identity(&copy.text);
    // Of the versions of one handoff, this branch's comes first.
    let listed_in = |id: &'a str, number: Option<usize>| {
        let all = listings.get(&(id, words.clone()))?.iter().copied();
        let alike = all.filter(|(_, it)| it.number.zip(number).is_none_or(|(a, b)| a == b));
        alike.min_by_key(|(source, listed)| (listed.number, source.work.is_some()))
    };
    let earlier =
        |&(source, question): &(&'a Source<'a>, &'a Listed)| match split_asker(&question.text) {
            (_, Some(asker)) => listed_in(asker, None),
            (_, None) => source
                .follows
                .iter()
                .find_map(|id| listed_in(id, question.number)),
        };
    let start = if is_borrowed(copy) {
        Some((source, copy))
    } else {
        listed_in(source.id, copy.number)
    };
    // Links that were typed by hand may go round in a circle.
    let line = std::iter::successors(start, earlier).take(listings.len() + 1);
    line.last().unwrap_or((source, copy))
}

impl<'a> Source<'a> {
    fn all_of(work: &'a Work) -> impl Iterator<Item = Source<'a>> {
        let asking = work
            .notes
            .handoffs
            .iter()
            .filter(|it| !it.questions.is_empty());
        asking.map(|handoff| Source {
            id: &handoff.id,
            author: &handoff.author,
            work: Some(work),
            dated: handoff.dated,
            in_force: work.notes.is_in_force(handoff),
            follows: &handoff.retires,
            questions: &handoff.questions,
        })
    }

    fn thread(&self, question: &Listed) -> Thread {
        Thread {
            asked: Asked {
                text: question.text.clone(),
                by: self.author.to_owned(),
                handoff: self.id.to_owned(),
                number: question.number,
                branch: self.work.and_then(|work| work.place().branch),
                copies: Vec::new(),
            },
            answer: None,
            is_listed_as_open: false,
        }
    }

    fn answer(&self, note: &str) -> Answer {
        Answer {
            by: self.author.to_owned(),
            note: note.to_owned(),
            handoff: self.id.to_owned(),
        }
    }
}
