//! What the writer of a handoff asks for.

use crate::base::text::one_line;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub topic: Option<String>,
    pub summary: Option<String>,
    pub next: Vec<String>,
    pub questions: Vec<String>,
    pub answered: Vec<String>,
    pub tested: Vec<String>,
    pub runs: Vec<Run>,
    pub local: bool,
    pub dry_run: bool,
    pub allow_secret: bool,
    /// Write one even with nothing to say, because an editor is about to open on it.
    pub always: bool,
}

/// A command that the front end ran. With no status, a signal ended it.
#[derive(Clone, Debug)]
pub struct Run {
    pub command: String,
    pub status: Option<i32>,
}

impl Request {
    /// Someone who only answers a question has no work of their own to name a next step for.
    pub fn only_answers(&self) -> bool {
        let rest = Request {
            answered: Vec::new(),
            ..self.clone()
        };
        !self.answered.is_empty() && !rest.says_anything()
    }

    pub(super) fn says_anything(&self) -> bool {
        let lists = [&self.next, &self.questions, &self.answered, &self.tested];
        self.always
            || self.summary.is_some()
            || !self.runs.is_empty()
            || lists.iter().any(|list| !list.is_empty())
    }
}

pub(super) fn one_line_each(typed: &[String]) -> Vec<String> {
    let lines = typed.iter().map(|text| one_line(text));
    lines.filter(|line| !line.is_empty()).collect()
}
