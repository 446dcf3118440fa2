//! The *Open questions* section. An item is `Q2. Which currency?`, and is struck through once
//! answered.

use super::list;
use crate::model::markdown::{item_text, without_allow_mark};

#[derive(Clone, Debug)]
pub struct Question {
    /// One that was typed in by hand has none yet.
    pub number: Option<usize>,
    pub text: String,
    first_line: String,
}

pub fn open(section: &str) -> Vec<Question> {
    let mut open = Vec::new();
    for item in list::items(&list::shown_lines(section)) {
        if item.text.starts_with("~~") {
            continue;
        }
        let (number, text) = match split_number(&item.text) {
            Some((number, text)) => (Some(number), text),
            None => (None, item.text.as_str()),
        };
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
