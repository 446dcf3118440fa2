//! The part of a handoff that people say: steps, questions and tests.

use anyhow::Result;

use super::Request;
use crate::base::error::Code;
use crate::base::text::{clip, one_line};
use crate::model::date;
use crate::model::handoff::{Body, Question, Section};
use crate::model::markdown::code_span;
use crate::project::{Project, handoffs};
use crate::store::Stored;

/// A new handoff begins with what the last one left open.
pub fn carried_over(previous: Option<&Stored>, keep_steps: bool) -> Body {
    let mut body = Body::blank();
    let old = Body::new(previous.map_or("", |handoff| &handoff.entry.body));
    let mut last = old.last_question();
    for question in old.open_questions() {
        last += usize::from(question.number.is_none());
        body.add_question(question.number.unwrap_or(last), &question.text);
    }
    if keep_steps {
        const CARRIED: &str = " (from the last handoff)";
        let marked = |step: &String| format!("{}{CARRIED}", step.trim_end_matches(CARRIED));
        body.set_next_steps(&old.next_steps().iter().map(marked).collect::<Vec<_>>());
    }
    body
}

/// Adds the writer's own words. Returns the highest number that a question has had.
pub fn add_typed(
    project: &Project,
    body: &mut Body,
    request: &Request,
    asked_before: usize,
) -> Result<usize> {
    let lines = |typed: &[String]| -> Vec<String> {
        typed
            .iter()
            .map(|text| one_line(text))
            .filter(|text| !text.is_empty())
            .collect()
    };
    body.add_summary(request.summary.as_deref().unwrap_or_default());
    body.set_next_steps(&lines(&request.next));
    for text in lines(&request.tested) {
        let item = format!("{text} (the writer's word)");
        body.add_item(Section::Tested, &item, &item);
    }
    for run in &request.runs {
        let result = match run.status {
            Some(0) => "passed (exit 0)".to_owned(),
            Some(status) => format!("failed (exit {status})"),
            None => "was killed".to_owned(),
        };
        let command = code_span(&run.command) + " ";
        let at = project.head().map(|head| format!(" at {}", head.short()));
        body.add_item(
            Section::Tested,
            &format!(
                "{command}{result}{} on {}",
                at.unwrap_or_default(),
                date::day(project.now())
            ),
            &command,
        );
    }
    let mut last = body.last_question().max(asked_before);
    for question in body
        .open_questions()
        .iter()
        .filter(|question| question.number.is_none())
    {
        last += 1;
        body.number_question(question, last);
    }
    for typed in &lines(&request.answered) {
        if named(&body.open_questions(), typed).0.is_empty()
            && let Some((text, reply)) = asked_by_another(project, typed)?
        {
            last += 1;
            body.add_question(last, &text);
            answer(body, &format!("{last}:{reply}"), &date::day(project.now()))?;
        } else {
            answer(body, typed, &date::day(project.now()))?;
        }
    }
    for text in lines(&request.questions) {
        if !body.open_questions().iter().any(|open| open.text == text) {
            last += 1;
            body.add_question(last, &text);
        }
    }
    Ok(last)
}

/// The questions that `typed` names, and its reply. It is a number or some words, and may go on with `: the answer`.
fn named<'a>(open: &'a [Question], typed: &'a str) -> (Vec<&'a Question>, &'a str) {
    let matching = |name: &str| -> Vec<_> {
        match name.trim_start_matches(['Q', 'q', '#']).parse() {
            Ok(number) => open
                .iter()
                .filter(|question| question.number == Some(number))
                .collect(),
            Err(_) => open
                .iter()
                .filter(|question| question.text.to_lowercase().contains(&name.to_lowercase()))
                .collect(),
        }
    };
    let (name, reply) = typed
        .split_once(':')
        .filter(|_| matching(typed).is_empty())
        .unwrap_or((typed, ""));
    (matching(name), reply)
}

/// Whoever has no handoff gets someone else's in the brief, and may answer what it asks.
fn asked_by_another(project: &Project, typed: &str) -> Result<Option<(String, String)>> {
    let me = Some(project.repo.user_name());
    let shown = handoffs::choose(project)?.map(|chosen| chosen.handoff.entry);
    let Some(theirs) = shown.filter(|entry| entry.author != me) else {
        return Ok(None);
    };
    let open = Body::new(&theirs.body).open_questions();
    let (found, reply) = named(&open, typed);
    let [question] = found[..] else {
        return Ok(None);
    };
    let asker = theirs.author.as_deref().unwrap_or("someone");
    Ok(Some((
        format!("{} (asked by {asker} in {})", question.text, theirs.id),
        reply.to_owned(),
    )))
}

fn answer(body: &mut Body, typed: &str, day: &str) -> Result<()> {
    let open = body.open_questions();
    let (found, reply) = named(&open, typed);
    let [question] = found[..] else {
        let listed: Vec<String> = open
            .iter()
            .map(|open| format!("Q{} {}", open.number.unwrap_or(0), clip(&open.text, 60)))
            .collect();
        let hint = if open.is_empty() {
            "no question is open".to_owned()
        } else {
            format!("give its number: {}", listed.join("; "))
        };
        let code = if found.is_empty() {
            Code::NotFound
        } else {
            Code::Ambiguous
        };
        return Err(code.because(
            format!("`{}` does not name one open question", clip(typed, 60)),
            hint,
        ));
    };
    body.answer(
        question,
        &format!(
            "Answered {day}{}{reply}",
            if reply.is_empty() { "." } else { ":" }
        ),
    );
    Ok(())
}
