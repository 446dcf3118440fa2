//! The part of a handoff that people say: a summary, steps, tests and questions.

use anyhow::Result;

use super::request::{Request, Run};
use crate::base::error::Code;
use crate::base::text::{clip, one_line};
use crate::model::date;
use crate::model::handoff::{Body, Question, Section};
use crate::model::markdown::code_span;
use crate::project::{Project, handoffs};
use crate::store::Stored;

const CARRIED_OVER: &str = " (from the last handoff)";
const WRITERS_WORD: &str = " (the writer's word)";

/// A new handoff begins with the questions that the last one left open.
pub fn with_open_questions(previous: &Stored) -> Body {
    let old = Body::new(&previous.entry.body);
    let mut body = Body::blank();
    let mut last = old.last_question();
    for question in old.open_questions() {
        if question.number.is_none() {
            last += 1;
        }
        body.add_question(question.number.unwrap_or(last), &question.text);
    }
    body
}

pub fn carry_over_steps(previous: &Stored, body: &mut Body) {
    let mut steps = Body::new(&previous.entry.body).next_steps();
    for step in &mut steps {
        *step = format!("{}{CARRIED_OVER}", step.trim_end_matches(CARRIED_OVER));
    }
    body.set_next_steps(&steps);
}

/// Adds the writer's own words. `asked_before` is the highest number that a question has had in
/// this line of work, and the result is the highest now.
pub fn add_typed(
    project: &Project,
    body: &mut Body,
    request: &Request,
    asked_before: usize,
) -> Result<usize> {
    if let Some(summary) = &request.summary {
        body.add_summary(summary);
    }
    body.set_next_steps(&one_line_each(&request.next));
    for text in one_line_each(&request.tested) {
        let item = text + WRITERS_WORD;
        body.add_item(Section::Tested, &item, |old| old == item);
    }
    for run in &request.runs {
        add_run(project, body, run);
    }

    let mut last = body.last_question().max(asked_before);
    for question in body.open_questions() {
        if question.number.is_none() {
            last += 1;
            body.number_question(&question, last);
        }
    }
    for typed in one_line_each(&request.answered) {
        let mut answer = Answer::among(&body.open_questions(), &typed);
        if answer.questions.is_empty()
            && let Some(theirs) = answer_to_a_colleague(project, &typed)?
        {
            last += 1;
            body.add_question(last, &theirs.question);
            answer = Answer {
                questions: matching(&body.open_questions(), &last.to_string()),
                reply: theirs.reply,
            };
        }
        answer.write(project, body, &typed)?;
    }
    for text in one_line_each(&request.questions) {
        if !body.open_questions().iter().any(|open| open.text == text) {
            last += 1;
            body.add_question(last, &text);
        }
    }
    Ok(last)
}

fn one_line_each(typed: &[String]) -> Vec<String> {
    let lines = typed.iter().map(|text| one_line(text));
    lines.filter(|line| !line.is_empty()).collect()
}

/// The result of a command takes the place of its earlier one, but never of what someone said of
/// it.
fn add_run(project: &Project, body: &mut Body, run: &Run) {
    let command = code_span(&run.command) + " ";
    let mut item = command.clone();
    item += &match run.status {
        Some(0) => "passed (exit 0)".to_owned(),
        Some(status) => format!("failed (exit {status})"),
        None => "was killed".to_owned(),
    };
    if let Some(head) = project.head() {
        item += &format!(" at {}", head.short());
    }
    item += &format!(" on {}", date::day(project.now()));

    let is_result = |rest: &str| {
        let results = ["passed (exit ", "failed (exit ", "was killed "];
        results.iter().any(|result| rest.starts_with(result)) && !rest.ends_with(WRITERS_WORD)
    };
    body.add_item(Section::Tested, &item, |old| {
        old.strip_prefix(&command).is_some_and(is_result)
    });
}

/// An `--answered`: a question's number or some of its words, and perhaps `: the answer`.
struct Answer {
    /// Those that it could mean.
    questions: Vec<Question>,
    /// What follows the colon.
    reply: String,
}

impl Answer {
    fn among(open: &[Question], typed: &str) -> Answer {
        // The colon may be one of the question's own.
        let as_a_whole = matching(open, typed);
        match typed.split_once(':') {
            Some((name, reply)) if as_a_whole.is_empty() => Answer {
                questions: matching(open, name),
                reply: reply.to_owned(),
            },
            _ => Answer {
                questions: as_a_whole,
                reply: String::new(),
            },
        }
    }

    fn write(&self, project: &Project, body: &mut Body, typed: &str) -> Result<()> {
        let [question] = &self.questions[..] else {
            return Err(self.not_one_question(typed, &body.open_questions()));
        };
        let day = date::day(project.now());
        let note = match self.reply.as_str() {
            "" => format!("Answered {day}."),
            reply => format!("Answered {day}:{reply}"),
        };
        body.answer(question, &note);
        Ok(())
    }

    fn not_one_question(&self, typed: &str, open: &[Question]) -> anyhow::Error {
        let listed =
            |open: &Question| format!("Q{} {}", open.number.unwrap_or(0), clip(&open.text, 60));
        let listed: Vec<String> = open.iter().map(listed).collect();
        let hint = if listed.is_empty() {
            "no question is open".to_owned()
        } else {
            format!("give its number: {}", listed.join("; "))
        };
        let code = if self.questions.is_empty() {
            Code::NotFound
        } else {
            Code::Ambiguous
        };
        code.because(
            format!("`{}` does not name one open question", clip(typed, 60)),
            hint,
        )
    }
}

fn matching(open: &[Question], name: &str) -> Vec<Question> {
    let mut found = open.to_vec();
    match name.trim_start_matches(['Q', 'q', '#']).parse() {
        Ok(number) => found.retain(|question| question.number == Some(number)),
        Err(_) => {
            found.retain(|question| question.text.to_lowercase().contains(&name.to_lowercase()));
        }
    }
    found
}

struct AnswerToColleague {
    /// With who asked it, and where.
    question: String,
    reply: String,
}

/// Whoever has no handoff gets someone else's in the brief, and may answer what it asks.
fn answer_to_a_colleague(project: &Project, typed: &str) -> Result<Option<AnswerToColleague>> {
    let Some(chosen) = handoffs::choose(project)? else {
        return Ok(None);
    };
    let theirs = chosen.handoff.entry;
    if theirs.author == Some(project.repo.user_name()) {
        return Ok(None);
    }
    let answer = Answer::among(&Body::new(&theirs.body).open_questions(), typed);
    let [question] = &answer.questions[..] else {
        return Ok(None);
    };
    let asker = theirs.author.as_deref().unwrap_or("someone");
    Ok(Some(AnswerToColleague {
        question: format!("{} (asked by {asker} in {})", question.text, theirs.id),
        reply: answer.reply,
    }))
}
