//! The *Open questions* section. An item is `Q2. Which currency?`, and is struck through once
//! answered.

use serde::{Deserialize, Serialize};

use super::list;
use crate::base::text::one_line;
use crate::model::markdown::{item_text, without_allow_mark};

#[derive(Clone, Debug)]
pub struct Question {
    /// One that was typed in by hand has none yet.
    pub number: Option<usize>,
    pub text: String,
    first_line: String,
}

/// A question as one handoff lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub number: Option<usize>,
    pub text: String,
    /// What follows it once it is struck through, such as `Answered 2026-03-02: euros`.
    pub answer: Option<String>,
}

/// Begins the remark that says whose question a colleague has answered.
const ASKED_BY: &str = " (asked by ";

/// A colleague's question, as it stands in the handoff that answers it.
pub fn with_asker(text: &str, asker: &str, handoff: &str) -> String {
    format!("{text}{ASKED_BY}{asker} in {handoff})")
}

/// A question's words, by which it is known from one handoff to the next. Numbers will not do, since
/// each line of work has its own. Formatters change only what is left out here.
pub fn identity(text: &str) -> String {
    let (question, _) = split_asker(text);
    one_line(&question.replace(['\\', '*', '_'], "")).to_lowercase()
}

/// The question itself, and the handoff that it was taken from if it is a colleague's.
pub fn split_asker(text: &str) -> (&str, Option<&str>) {
    let split = text
        .strip_suffix(')')
        .and_then(|it| it.rsplit_once(ASKED_BY));
    match split {
        Some((question, remark)) => (question, remark.rsplit_once(" in ").map(|(_, id)| id)),
        None => (text, None),
    }
}

/// The open ones, and the answered ones.
pub fn all(section: &str) -> Vec<Listed> {
    let mut listed = Vec::new();
    for item in list::items(&list::shown_lines(section)) {
        let (question, answer) = match item.text.strip_prefix("~~") {
            Some(struck) => {
                let end = struck.find("~~ Answered").or_else(|| struck.rfind("~~"));
                let (question, rest) = struck.split_at(end.unwrap_or(struck.len()));
                (
                    question,
                    Some(rest.trim_start_matches('~').trim().to_owned()),
                )
            }
            None => (item.text.as_str(), None),
        };
        let (number, text) = number_and_text(question);
        listed.push(Listed {
            number,
            text: text.to_owned(),
            answer,
        });
    }
    listed
}

fn number_and_text(item: &str) -> (Option<usize>, &str) {
    split_number(item).map_or((None, item), |(number, text)| (Some(number), text))
}

pub fn open(section: &str) -> Vec<Question> {
    let mut open = Vec::new();
    for item in list::items(&list::shown_lines(section)) {
        if item.text.starts_with("~~") {
            continue;
        }
        let (number, text) = number_and_text(&item.text);
        open.push(Question {
            number,
            text: text.to_owned(),
            first_line: item.first_line,
        });
    }
    open
}

pub fn highest_number(section: &str) -> usize {
    let items = section.lines().filter_map(item_text);
    let numbered = items.filter_map(|text| split_number(text.trim_start_matches('~')));
    numbered.map(|(number, _)| number).max().unwrap_or(0)
}

fn split_number(item: &str) -> Option<(usize, &str)> {
    let (number, text) = item.strip_prefix('Q')?.split_once(". ")?;
    // A number that fits in 32 bits leaves room to count on.
    Some((number.parse::<u32>().ok()? as usize, text))
}

/// The section with `rewrite` applied to the text on a question's first line.
pub fn rewritten(section: &str, question: &Question, rewrite: impl Fn(&str) -> String) -> String {
    let mut text = String::new();
    let mut is_done = false;
    for line in section.lines() {
        let shown = without_allow_mark(line);
        if !is_done && shown == question.first_line {
            text += &format!("- {}\n", rewrite(item_text(shown).unwrap_or(shown)));
            is_done = true;
        } else {
            text += &format!("{line}\n");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_told_from_its_question() {
        let section = "- Q1. Cut ~~all~~ fees?\n- ~~Q2. Cut ~~all~~ fees?~~ Answered today: ~~no~~\n- ~~Why?~~\n";
        let read = |listed: Listed| (listed.number, listed.text, listed.answer);
        let text = "Cut ~~all~~ fees?".to_owned();
        assert_eq!(
            Vec::from_iter(all(section).into_iter().map(read)),
            [
                (Some(1), text.clone(), None),
                (Some(2), text, Some("Answered today: ~~no~~".to_owned())),
                (None, "Why?".to_owned(), Some(String::new())),
            ]
        );
    }

    #[test]
    fn a_question_is_known_in_a_colleagues_handoff_and_after_a_formatter() {
        let asked = identity("Keep *both* max_fee (and min)?");
        let copied = with_asker("Keep _both_  max\\_fee (and min)?", "Test User", "7k2m9qxa");
        assert_eq!(identity(&copied), asked);
        assert_ne!(identity("Use C?"), identity("Use C++?"));
    }
}
