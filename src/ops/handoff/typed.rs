//! The part of a handoff that people say: a summary, steps and tests.

use super::request::{Request, Run, one_line_each};
use crate::model::date;
use crate::model::handoff::tested::{WRITERS_WORD, command_run_in};
use crate::model::handoff::{Body, Section};
use crate::model::markdown::code_span;
use crate::project::Project;
use crate::store::Stored;

const CARRIED_OVER: &str = " (from the last handoff)";

pub fn carry_over_steps(previous: &Stored, body: &mut Body) {
    let mut steps = Body::new(&previous.entry.body).next_steps();
    for step in &mut steps {
        *step = format!("{}{CARRIED_OVER}", step.trim_end_matches(CARRIED_OVER));
    }
    body.set_next_steps(&steps);
}

/// Adds the writer's own words, apart from questions.
pub fn add_typed(project: &Project, body: &mut Body, request: &Request) {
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
}

/// The result of a command takes the place of its earlier one, but never of what someone said of
/// it.
fn add_run(project: &Project, body: &mut Body, run: &Run) {
    let command = code_span(&run.command);
    let mut item = format!("{command} ");
    item += &match run.status {
        Some(0) => "passed (exit 0)".to_owned(),
        Some(status) => format!("failed (exit {status})"),
        None => "was killed".to_owned(),
    };
    if let Some(head) = project.head() {
        item += &format!(" at {}", head.short());
    }
    item += &format!(" on {}", date::day(project.now()));

    body.add_item(Section::Tested, &item, |old| {
        command_run_in(old) == Some(&command)
    });
}
