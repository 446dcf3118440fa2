//! Everyone's open questions. One stays open until any handoff answers it, on any branch.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use crate::model::handoff::Body;
use crate::model::handoff::questions::{Listed, identity};
use crate::project::Project;
use crate::project::elsewhere::Work;

/// A question, and the handoff that lists it.
#[derive(Clone, Serialize)]
pub struct Asked {
    pub text: String,
    /// Who asked it first. A handoff takes over the questions of the one that it follows.
    pub by: String,
    pub handoff: String,
    pub number: Option<usize>,
    /// The branch that has the handoff, if this one does not.
    pub branch: Option<String>,
}

#[derive(Clone)]
pub struct Answer {
    pub by: String,
    /// Such as `Answered 2026-03-02: euros`.
    note: String,
    handoff: String,
}

#[derive(Default)]
pub struct Questions {
    /// Those that a handoff in force leaves open, each once, the newest first.
    listed_as_open: Vec<Asked>,
    /// By the question's identity. The first answer that was given.
    answers: HashMap<String, Answer>,
}

/// A handoff, here or elsewhere, as far as questions go.
struct Source<'a> {
    id: &'a str,
    author: &'a str,
    branch: Option<&'a str>,
    dated: Option<i64>,
    in_force: bool,
    questions: &'a [Listed],
}

impl Asked {
    /// What `--answered` takes for it, wherever it was asked.
    pub fn name(&self) -> String {
        match self.number {
            Some(number) => format!("{}/{number}", self.handoff),
            None => self.handoff.clone(),
        }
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
    /// `answer_to` will know the open ones, and those with the texts in `also`.
    pub fn load(project: &Project, also: &[String]) -> Result<Questions> {
        let mut sources = Vec::from_iter(project.elsewhere().all().flat_map(Source::all_of));
        let mut wanted = Vec::from_iter(also.iter().map(|text| identity(text)));
        let listed = sources.iter().flat_map(|source| source.questions);
        wanted.extend(listed.map(|question| identity(&question.text)));
        let here = project.index().questions(&wanted)?;
        sources.extend(here.iter().map(|(row, questions)| Source {
            id: &row.id,
            author: row.author.as_deref().unwrap_or("someone"),
            branch: None,
            dated: row.dated.map(|time| time.timestamp()),
            in_force: row.status.in_force(),
            questions,
        }));
        sources.sort_by_key(|source| (source.dated, source.in_force));
        Ok(Questions::among(&sources))
    }

    /// The sources are oldest first.
    fn among(sources: &[Source<'_>]) -> Questions {
        let mut found = Questions::default();
        let mut askers = HashMap::new();
        let mut open = Vec::new();
        for source in sources {
            for question in source.questions.iter().rev() {
                let identity = identity(&question.text);
                if let Some(note) = &question.answer {
                    found
                        .answers
                        .entry(identity)
                        .or_insert_with(|| source.answer(note));
                    continue;
                }
                let asker = *askers.entry(identity.clone()).or_insert(source.author);
                if source.in_force {
                    open.push((identity, source.asked(question, asker)));
                }
            }
        }
        let mut seen = HashSet::new();
        for (identity, asked) in open.into_iter().rev() {
            if seen.insert(identity) {
                found.listed_as_open.push(asked);
            }
        }
        found
    }

    /// Strikes through the questions in a handoff's text that were answered in another.
    pub fn close_answered(project: &Project, body: &mut Body) -> Result<()> {
        let open = body.open_questions();
        if open.is_empty() {
            return Ok(());
        }
        let texts = Vec::from_iter(open.iter().map(|question| question.text.clone()));
        let questions = Questions::load(project, &texts)?;
        for question in open {
            if let Some(answer) = questions.answer_to(&question.text) {
                body.answer(&question, &answer.signed());
            }
        }
        Ok(())
    }

    pub fn answer_to(&self, text: &str) -> Option<&Answer> {
        self.answers.get(&identity(text))
    }

    /// The newest first.
    pub fn open(&self) -> impl Iterator<Item = &Asked> {
        let listed = self.listed_as_open.iter();
        listed.filter(|asked| self.answer_to(&asked.text).is_none())
    }

    /// Those whose answer the handoff that asks has not taken in yet.
    pub fn newly_answered(&self) -> impl Iterator<Item = (&Asked, &Answer)> {
        let listed = self.listed_as_open.iter();
        listed.filter_map(|asked| Some((asked, self.answer_to(&asked.text)?)))
    }
}

impl<'a> Source<'a> {
    fn all_of(work: &'a Work) -> impl Iterator<Item = Source<'a>> {
        work.notes.handoffs.iter().map(|handoff| Source {
            id: &handoff.id,
            author: &handoff.author,
            branch: work.place.branch.as_deref(),
            dated: handoff.dated,
            in_force: work.notes.is_in_force(handoff),
            questions: &handoff.questions,
        })
    }

    fn asked(&self, question: &Listed, asker: &str) -> Asked {
        Asked {
            text: question.text.clone(),
            by: asker.to_owned(),
            handoff: self.id.to_owned(),
            number: question.number,
            branch: self.branch.map(str::to_owned),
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
