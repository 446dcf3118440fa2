//! The *Next steps* section: a numbered list, with the steps that it replaced below it.

use super::list;
use super::section::{EARLIER, NONE_RECORDED};
use crate::model::markdown::{item_text, without_allow_mark};

pub struct Steps {
    pub next: Vec<String>,
    pub earlier: Vec<String>,
}

pub fn read(section: &str) -> Steps {
    let lines = list::shown_lines(section);
    let (next, earlier) = match lines.iter().position(|line| line == EARLIER) {
        Some(divider) => (&lines[..divider], &lines[divider + 1..]),
        None => (&lines[..], &[][..]),
    };
    let texts = |lines| {
        list::items(lines)
            .into_iter()
            .map(|item| item.text)
            .collect()
    };
    Steps {
        next: texts(next),
        earlier: texts(earlier),
    }
}

pub fn with_next(section: &str, next: &[String]) -> String {
    let mut text = String::new();
    for (index, step) in next.iter().enumerate() {
        text += &format!("{}. {step}\n", index + 1);
    }
    let mut earlier = String::new();
    for line in section.lines() {
        match item_text(line) {
            Some(step) if next.iter().any(|new| new == without_allow_mark(step)) => {}
            Some(step) => earlier += &format!("- {step}\n"),
            None if [EARLIER, NONE_RECORDED, ""].contains(&line) => {}
            None => earlier += &format!("{line}\n"),
        }
    }
    if !earlier.is_empty() {
        text += &format!("\n{EARLIER}\n\n{earlier}");
    }
    text
}
