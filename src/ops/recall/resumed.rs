//! The handoff that a brief resumes from, and the questions and answers beside it.

use anyhow::Result;

use crate::index::Row;
use crate::model::Relation;
use crate::model::handoff::{Body, Section};
use crate::project::handoffs::questions::{Asked, Questions};
use crate::project::handoffs::{self, Chosen, Whose};
use crate::project::{Project, View};
use crate::store::Stored;

/// The sections of a handoff that say what was done, in the order in which they matter.
const RECORD_SECTIONS: [Section; 5] = [
    Section::Implemented,
    Section::Tested,
    Section::Published,
    Section::Pending,
    Section::Decisions,
];

/// It also ends the search among handoffs that follow each other in a circle.
const MOST_ANSWERS_IN_A_ROW: usize = 20;

pub struct Answered {
    pub question: String,
    pub answer: String,
}

/// The handoff to resume from. Its texts are whole, and as people typed them.
pub struct Handoff {
    pub entry: View,
    pub whose: Whose,
    /// Its branch has been merged, so its steps may well be done.
    pub is_left_over: bool,
    pub branch: Option<String>,
    pub summary: String,
    pub earlier_summaries: String,
    pub next_steps: Vec<String>,
    pub earlier_steps: Vec<String>,
    pub questions: Vec<OpenQuestion>,
    /// The texts of the questions that it answers.
    answered: Vec<String>,
    pub records: Vec<Record>,
    /// The handoff that this one follows.
    pub previous: Option<Row>,
    /// The next step of that one, if its writer brought it up to date after this one was written.
    pub later_step: Option<String>,
    /// If this handoff only answers questions, the last one before it that tells of work.
    pub last_work: Option<LastWork>,
}

pub struct LastWork {
    pub entry: View,
    pub summary: String,
    pub records: Vec<Record>,
}

pub struct OpenQuestion {
    pub number: Option<usize>,
    pub text: String,
}

/// A section of a handoff that says what was done.
pub struct Record {
    pub section: Section,
    pub lines: Vec<String>,
}

pub fn read_handoff(project: &Project, chosen: &Chosen) -> Result<Handoff> {
    let stored = &chosen.handoff;
    let body = handoffs::refreshed(project, stored)?;
    let summary = body.summary();
    let mut questions = Vec::new();
    for question in body.open_questions() {
        questions.push(OpenQuestion {
            number: question.number,
            text: question.text,
        });
    }
    let mut records = Vec::new();
    for section in RECORD_SECTIONS {
        let lines = body.lines(section);
        records.push(Record { section, lines });
    }
    let previous = previous_handoff(project, stored)?;
    Ok(Handoff {
        last_work: last_work(project, stored)?,
        later_step: later_step(project, stored, previous.as_ref())?,
        entry: project.view(stored),
        whose: chosen.whose,
        is_left_over: handoffs::is_left_over(project, stored)?,
        branch: stored.entry.branch().map(str::to_owned),
        summary: summary.latest,
        earlier_summaries: summary.earlier,
        next_steps: body.next_steps(),
        earlier_steps: body.earlier_steps(),
        questions,
        answered: body.answered_questions(),
        records,
        previous,
    })
}

/// An answer is written as a handoff, which retires the one that asked. What that one said of the
/// work must not drop out of the brief.
fn last_work(project: &Project, handoff: &Stored) -> Result<Option<LastWork>> {
    let mut current = handoff.clone();
    for _ in 0..MOST_ANSWERS_IN_A_ROW {
        if !only_answers(&current) {
            break;
        }
        let previous = previous_handoff(project, &current)?.and_then(|row| project.load(&row));
        match previous.filter(|it| it.entry.branch() == handoff.entry.branch()) {
            Some(previous) => current = previous,
            None => return Ok(None),
        }
    }
    if current.path == handoff.path || only_answers(&current) {
        return Ok(None);
    }
    let body = Body::new(&current.entry.body);
    let record = |section| Record {
        section,
        lines: body.lines(section),
    };
    Ok(Some(LastWork {
        entry: project.view(&current),
        summary: body.summary().latest,
        records: Vec::from([Section::Implemented, Section::Tested].map(record)),
    }))
}

fn only_answers(handoff: &Stored) -> bool {
    let body = Body::new(&handoff.entry.body);
    let has_answer = !body.answered_questions().is_empty();
    has_answer && body.summary().latest.is_empty() && body.lines(Section::Implemented).is_empty()
}

/// Two people on one branch can each hand off before they pull, and one handoff then retires the
/// other unseen.
fn later_step(
    project: &Project,
    handoff: &Stored,
    previous: Option<&Row>,
) -> Result<Option<String>> {
    let is_later =
        |row: &&Row| row.dated >= handoff.entry.created && row.author != handoff.entry.author;
    let Some(previous) = previous.filter(is_later).and_then(|row| project.load(row)) else {
        return Ok(None);
    };
    if handoffs::is_merged(project, &previous)? {
        return Ok(None);
    }
    let first = Body::new(&previous.entry.body)
        .next_steps()
        .into_iter()
        .next();
    Ok(first.filter(|step| !handoff.entry.body.contains(step)))
}

/// The open questions that the handoff does not show, and the answers that are news to the user.
pub fn other_questions(
    project: &Project,
    handoff: Option<&Handoff>,
) -> Result<(Vec<Asked>, Vec<Answered>)> {
    let resumed = handoff.filter(|handoff| !handoff.is_left_over);
    let questions = Questions::load(project, resumed.map_or(&[], |it| &it.answered))?;
    let is_shown = |asked: &Asked| handoff.is_some_and(|handoff| asked.is_in(&handoff.entry.id));
    let open = questions.open().filter(|asked| !is_shown(asked));

    let me = project.repo.user_name();
    let is_resumed = |asked| is_shown(asked) && resumed.is_some();
    let mut answers = Vec::new();
    for (asked, answer) in questions.newly_answered(resumed.map(|it| it.entry.id.as_str())) {
        if answer.by != me && (asked.by == me || is_resumed(asked)) {
            answers.push(Answered {
                question: asked.text.clone(),
                answer: answer.signed(),
            });
        }
    }
    Ok((open.cloned().collect(), answers))
}

fn previous_handoff(project: &Project, handoff: &Stored) -> Result<Option<Row>> {
    for id in handoff.entry.linked(Relation::Previous) {
        if let Some(row) = project.index().with_id(id)?.pop() {
            return Ok(Some(row));
        }
    }
    Ok(None)
}
