//! The questions that a handoff asks, takes over and answers.

use anyhow::Result;

use super::request::{Request, one_line_each};
use crate::base::error::Code;
use crate::base::text::clip;
use crate::model::date;
use crate::model::handoff::questions::{identity, with_asker};
use crate::model::handoff::{Body, Question};
use crate::project::handoffs::questions::{Asked, Questions};
use crate::project::{Project, handoffs};
use crate::store::Stored;

/// How many of other handoffs' questions an error offers.
const LISTED_QUESTIONS: usize = 10;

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

/// Adds the writer's answers and questions. `body` has its questions from the `earlier` handoff.
/// `asked_before` is the highest number that a question has had in this line of work, and the result
/// is the highest now.
pub fn add_typed(
    project: &Project,
    body: &mut Body,
    request: &Request,
    earlier: Option<&Stored>,
    asked_before: usize,
) -> Result<usize> {
    let mut last = body.last_question().max(asked_before);
    for question in body.open_questions() {
        if question.number.is_none() {
            last += 1;
            body.number_question(&question, last);
        }
    }
    for typed in one_line_each(&request.answered) {
        last = add_answer(project, body, earlier, &typed, last)?;
    }
    let mut known = body.questions();
    if let Some(earlier) = earlier {
        Questions::close_answered(project, earlier, body)?;
        known.extend(Body::new(&earlier.entry.body).questions());
    }
    for text in one_line_each(&request.questions) {
        let again = format!("{text} (asked again");
        let is_open = |open: &Question| open.text == text || open.text.starts_with(&again);
        if body.open_questions().iter().any(is_open) {
            continue;
        }
        last += 1;
        // Within a line of work, questions are known by their words. So the old answer would close
        // this one too.
        if known
            .iter()
            .any(|old| identity(&old.text) == identity(&text))
        {
            let day = date::day(project.now());
            body.add_question(last, &format!("{again} on {day}, as Q{last})"));
        } else {
            body.add_question(last, &text);
        }
    }
    Ok(last)
}

/// Answers one of the handoff's own questions, or else takes in anyone's with its answer. `last` is
/// the highest number that a question has had, and so is the result.
fn add_answer(
    project: &Project,
    body: &mut Body,
    earlier: Option<&Stored>,
    typed: &str,
    last: usize,
) -> Result<usize> {
    let own = body.open_questions();
    let (meant, reply) = named_in(typed, |name| own_matching(&own, name));
    match meant[..] {
        [question] => {
            body.answer(question, &answer_note(project, reply));
            return Ok(last);
        }
        [_, _, ..] => return Err(not_one_question(Code::Ambiguous, typed, &own, &[])),
        [] => {}
    }

    let questions = Questions::load(project, &[])?;
    let is_own = |asked: &Asked| earlier.is_some_and(|earlier| asked.is_in(&earlier.entry.id));
    let copy_of = |asked: &Asked| with_asker(&asked.text, &asked.by, &asked.handoff);
    // What the text answers already may not be written yet.
    let answered = body.answered_questions();
    let is_answered = |asked: &Asked| {
        let is_same = |text: &String| {
            *text == copy_of(asked) || is_own(asked) && identity(text) == identity(&asked.text)
        };
        answered.iter().any(is_same)
    };
    let anyones = Vec::from_iter(questions.open().filter(|asked| !is_answered(asked)));
    let in_brief = handoffs::choose(project)?.map(|chosen| chosen.handoff.entry.id);
    let (meant, reply) = named_in(typed, |name| {
        anyones_matching(&anyones, name, in_brief.as_deref())
    });
    let [asked] = meant[..] else {
        must_be_unanswered(&questions, typed)?;
        let (code, mut listed) = match meant[..] {
            [] => (Code::NotFound, anyones),
            _ => (Code::Ambiguous, meant),
        };
        listed.retain(|asked| !is_own(asked));
        return Err(not_one_question(code, typed, &own, &listed));
    };
    let note = answer_note(project, reply);
    let is_same = |question: &&Question| identity(&question.text) == identity(&asked.text);
    if let Some(question) = own.iter().find(is_same).filter(|_| is_own(asked)) {
        body.answer(question, &note);
        return Ok(last);
    }
    let number = last + 1;
    body.add_question(number, &copy_of(asked));
    for question in own_matching(&body.open_questions(), &number.to_string()) {
        body.answer(question, &note);
    }
    Ok(number)
}

fn must_be_unanswered(questions: &Questions, typed: &str) -> Result<()> {
    let (name, _) = typed.split_once(':').unwrap_or((typed, ""));
    match questions
        .newly_answered(None)
        .find(|(asked, _)| asked.is_called(name))
    {
        Some((_, answer)) => Err(Code::NotFound.because(
            format!("{name} is no longer open. {}", clip(&answer.signed(), 300)),
            "if you disagree, ask it again with --question",
        )),
        None => Ok(()),
    }
}

/// An `--answered` is a question's number or some of its words, and perhaps `: the answer`. Returns
/// the questions that it could mean, and what follows the colon.
fn named_in<T>(typed: &str, matching: impl Fn(&str) -> Vec<T>) -> (Vec<T>, &str) {
    // The colon may be one of the question's own.
    let as_a_whole = matching(typed);
    match typed.split_once(':') {
        Some((name, reply)) if as_a_whole.is_empty() => (matching(name), reply),
        _ => (as_a_whole, ""),
    }
}

fn answer_note(project: &Project, reply: &str) -> String {
    let day = date::day(project.now());
    match reply {
        "" => format!("Answered {day}."),
        reply => format!("Answered {day}:{reply}"),
    }
}

fn is_named(name: &str, number: Option<usize>, text: &str) -> bool {
    match name.trim_start_matches(['Q', 'q', '#']).parse() {
        Ok(wanted) => number == Some(wanted),
        Err(_) => text.to_lowercase().contains(&name.to_lowercase()),
    }
}

fn own_matching<'a>(open: &'a [Question], name: &str) -> Vec<&'a Question> {
    let is_meant = |question: &&Question| is_named(name, question.number, &question.text);
    open.iter().filter(is_meant).collect()
}

/// The brief shows one handoff's questions with bare numbers, so those come first.
fn anyones_matching<'a>(open: &[&'a Asked], name: &str, in_brief: Option<&str>) -> Vec<&'a Asked> {
    let is_in_brief = |asked: &&Asked| {
        let mut copies = asked.copies.iter();
        copies.any(|(id, number)| {
            Some(id.as_str()) == in_brief && is_named(name, *number, &asked.text)
        })
    };
    let mut meant = open.to_vec();
    if meant.iter().any(is_in_brief) {
        meant.retain(is_in_brief);
    } else {
        meant.retain(|asked| asked.is_called(name) || is_named(name, asked.number, &asked.text));
    }
    meant
}

fn not_one_question(code: Code, typed: &str, own: &[Question], others: &[&Asked]) -> anyhow::Error {
    let mut listed = Vec::new();
    for question in own {
        listed.push(format!(
            "Q{} {}",
            question.number.unwrap_or(0),
            clip(&question.text, 60)
        ));
    }
    for asked in others.iter().take(LISTED_QUESTIONS) {
        listed.push(format!("{} {}", asked.name(), clip(&asked.text, 60)));
    }
    let hint = if listed.is_empty() {
        "no question is open".to_owned()
    } else {
        format!(
            "give its number or some of its words: {}",
            listed.join("; ")
        )
    };
    code.because(
        format!("`{}` does not name one open question", clip(typed, 60)),
        hint,
    )
}
