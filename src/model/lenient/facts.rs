//! Where a note may state its title, date, author, status and tags: under one of several keys of
//! its front matter, or on a line of its text such as `- **Status**: accepted`.

use std::ops::Range;

use crate::base::text::one_line;
use crate::model::markdown;
use crate::model::yaml::Node;

pub const TITLE_KEYS: [&str; 2] = ["title", "name"];
pub const DATE_KEYS: [&str; 4] = ["date", "created", "modified", "last_updated"];
pub const AUTHOR_KEYS: [&str; 4] = ["deciders", "decision-makers", "authors", "author"];

/// The value of a key, which may also stand under `metadata`. A list is joined with commas.
pub fn key(front_matter: &Node, name: &str) -> Option<String> {
    let node = match front_matter.get(name) {
        Some(node) => node,
        None => front_matter.get("metadata")?.get(name)?,
    };
    let value = match node.text() {
        Some(text) => text.to_owned(),
        None => node.texts().join(", "),
    };
    (!value.is_empty()).then_some(value)
}

/// The tags in a text that parts them with commas.
pub fn tags(text: &str) -> Vec<String> {
    text.split(',')
        .map(one_line)
        .filter(|tag| !tag.is_empty())
        .collect()
}

/// A line such as `- **Status**: active` or `| Status | active |`.
pub struct LabelledLine {
    /// With its line end.
    pub range: Range<usize>,
    pub value: String,
}

/// The first line outside code that has this label, in any letter case.
pub fn labelled_line(text: &str, label: &str) -> Option<LabelledLine> {
    let mut code = None;
    for (start, line) in markdown::lines(text) {
        let parts = match line.strip_prefix('|') {
            Some(table_row) => table_row.split_once('|'),
            None => line.split_once([':', '：']),
        };
        let Some((written_label, value)) = parts else {
            continue;
        };
        let written_label = written_label.trim_matches([' ', '\t', '-', '*', '_', '>']);
        if !written_label.eq_ignore_ascii_case(label) {
            continue;
        }
        // Most texts have no such line, and so are never parsed.
        let code = code.get_or_insert_with(|| markdown::code_ranges(text, false));
        if !markdown::within(code, start) {
            let value = value.trim_matches([' ', '\t', '\n', '*', '|', '`', '"', '\'']);
            return Some(LabelledLine {
                range: start..start + line.len(),
                value: value.to_owned(),
            });
        }
    }
    None
}

pub fn labelled_value(text: &str, label: &str) -> Option<String> {
    labelled_line(text, label).map(|line| line.value)
}

/// The part of a body in which a labelled line is about the whole note, and not about one section.
pub fn above_first_heading(body: &str) -> &str {
    match markdown::headings(body).first() {
        Some(heading) => &body[..heading.range.start],
        None => body,
    }
}

/// The status that a body states at its top or in a section of that name, as decision records do. A wrong
/// guess would take an entry out of force, so the line must be among the labelled ones that open the text:
/// further down it may well be quoted from elsewhere.
pub fn own_status(body: &str) -> Option<String> {
    let is_opening = |line: &str| {
        let line = line.trim();
        line.is_empty() || line.contains([':', '：', '|']) && !line.ends_with(':')
    };
    let first_prose = markdown::lines(body).find(|(_, line)| !is_opening(line));
    let opening = &body[..first_prose.map_or(body.len(), |(start, _)| start)];
    match labelled_value(above_first_heading(opening), "status") {
        Some(value) => Some(value),
        None => Some(body[markdown::section(body, "Status")?].trim().to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::yaml;

    #[test]
    fn a_label_may_be_dressed_up_but_not_quoted_in_code() {
        for text in [
            "Status: draft",
            "- **Status**: draft",
            "**STATUS:** `draft`",
            "Status：draft",
            "| Status | draft |",
            "```\nStatus: dead\n```\nStatus: draft",
        ] {
            let value = labelled_value(text, "status");
            assert_eq!(value.as_deref(), Some("draft"), "{text}");
        }
        assert_eq!(labelled_value("Exit status: 1", "status"), None);
    }

    #[test]
    fn the_status_of_an_option_is_not_that_of_the_note() {
        assert_eq!(own_status("## Option\n\nStatus: rejected\n"), None);
        let stated = own_status("## Status\n\nAccepted\n\n## Why\n");
        assert_eq!(stated.as_deref(), Some("Accepted"));
    }

    #[test]
    fn a_key_may_be_nested_or_a_list() {
        let front_matter = yaml::parse("authors: [A, B]\nmetadata:\n  date: x\n", 1).unwrap();
        assert_eq!(key(&front_matter, "authors").as_deref(), Some("A, B"));
        assert_eq!(key(&front_matter, "date").as_deref(), Some("x"));
    }
}
