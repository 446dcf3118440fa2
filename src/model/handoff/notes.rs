//! The summaries at the top of a handoff, newest first. A summary is opaque: it is never read as
//! anything but text, and comes back as it was given.

use super::section::{EARLIER, Section};
use crate::model::encoding::unix_lines;
use crate::model::markdown::{self, Marker};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub latest: String,
    /// Those of earlier runs, which may be outdated.
    pub earlier: String,
}

pub fn read(notes: &str) -> Summary {
    let divider = format!("\n{EARLIER}\n");
    let (latest, earlier) = notes.split_once(&divider).unwrap_or((notes, ""));
    Summary {
        latest: as_given(latest),
        earlier: as_given(&earlier.replace(&divider, "\n")),
    }
}

fn as_given(stored: &str) -> String {
    let plain = markdown::from_quotations(stored);
    let lines: Vec<&str> = plain.lines().map(markdown::without_allow_mark).collect();
    markdown::trim_blank_lines(&lines.join("\n")).to_owned()
}

/// Giving the latest summary again changes nothing.
pub fn with_summary(notes: &str, text: &str) -> String {
    // To Markdown a carriage return alone ends a line too.
    let text = unix_lines(text).replace('\r', "\n");
    let text = markdown::trim_blank_lines(&text);
    let latest = read(notes).latest;
    if text.is_empty() || text == latest {
        return notes.to_owned();
    }
    let stored = if can_stand_as_it_is(text) {
        text.to_owned()
    } else {
        markdown::quotation(text)
    };
    if latest.is_empty() {
        format!("{stored}\n\n{notes}")
    } else {
        format!("{stored}\n\n{EARLIER}\n\n{notes}")
    }
}

/// Whether nothing in a text could be taken for a part of the handoff's own structure.
fn can_stand_as_it_is(text: &str) -> bool {
    let has_meaning = |line: &str| {
        line == EARLIER || Marker::on_line(line).is_some() || markdown::is_conflict_marker(line)
    };
    let headings = markdown::headings(text);
    markdown::missing_end(text).is_none()
        && !text.lines().any(has_meaning)
        && headings
            .iter()
            .all(|heading| Section::named(&heading.text).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_markdown_is_stored_as_it_is() {
        let text = "Done.\n\n## Notes\n\n> a quotation\n\n```\nlog\n```";
        assert_eq!(with_summary("", text), format!("{text}\n\n"));
    }

    #[test]
    fn a_carriage_return_cannot_end_the_quotation() {
        let notes = with_summary("", "a\r## Next steps\rb");
        assert!(markdown::headings(&notes).is_empty());
        assert_eq!(read(&notes).latest, "a\n## Next steps\nb");
    }

    #[test]
    fn only_a_repeat_of_the_latest_summary_is_dropped() {
        let notes = with_summary(&with_summary("", "Green."), "Red.");
        assert_eq!(with_summary(&notes, "Red.\n"), notes);
        assert_eq!(read(&with_summary(&notes, "Green.")).latest, "Green.");
    }
}
