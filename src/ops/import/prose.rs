//! Dates, titles and types that have to be picked out of running text and file names.

use super::file::File;
use super::item::Output;
use crate::base::text::{clip, one_line};
use crate::model::Kind;
use crate::model::lenient::{self, Dated};

const SHORTEST_SENTENCE: usize = 20;
const MAX_TITLE_BYTES: usize = 120;

/// Takes the first date out of a text. One that could be read two ways is reported, and stays in.
pub fn take_date(text: &str, file: &File, output: &mut Output) -> Dated {
    let mut doubts = Vec::new();
    let dated = lenient::take_date(text, &mut doubts);
    for doubt in doubts {
        output.doubt(&file.path, doubt);
    }
    dated
}

pub struct Titled {
    pub title: String,
    /// Empty if the title holds it all.
    pub body: String,
}

/// Gives a record that is one run of prose a title: its first sentence, or else its first line.
pub fn titled(text: &str) -> Titled {
    let first_line = text.trim().lines().next().unwrap_or_default();
    let opening = match first_line.split_inclusive(". ").next() {
        // A shorter one more likely ends in an abbreviation.
        Some(sentence) if sentence.len() >= SHORTEST_SENTENCE => sentence,
        _ => first_line,
    };
    let title = clip(&one_line(opening), MAX_TITLE_BYTES).into_owned();
    let body = if title == one_line(text) {
        String::new()
    } else {
        text.trim().to_owned()
    };
    Titled { title, body }
}

/// The type that a file's name, in lower case, suggests.
pub fn kind_by_name(stem: &str) -> Kind {
    let cues = [
        ("decision", Kind::Decision),
        ("lesson", Kind::Lesson),
        ("mistake", Kind::Lesson),
        ("learning", Kind::Lesson),
        ("pattern", Kind::Pattern),
        ("convention", Kind::Convention),
        ("style", Kind::Convention),
        ("completion", Kind::Convention),
        ("preference", Kind::Preference),
        ("blocker", Kind::Issue),
        ("issue", Kind::Issue),
    ];
    for (cue, kind) in cues {
        if stem.contains(cue) {
            return kind;
        }
    }
    Kind::Context
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::date;

    #[test]
    fn a_date_leaves_a_heading_unless_it_is_in_doubt() {
        let file = File {
            path: "log.md".to_owned(),
            text: String::new(),
        };
        let mut output = Output::default();
        let dated = take_date("[2026-03-24] — Use REST", &file, &mut output);
        assert_eq!(dated.date.map(date::day).as_deref(), Some("2026-03-24"));
        assert_eq!(dated.rest, "Use REST");
        let doubtful = take_date("03/04/2026 Use REST", &file, &mut output);
        assert_eq!(doubtful.rest, "03/04/2026 Use REST");
        assert_eq!(output.doubts.len(), 1);
    }

    #[test]
    fn a_title_loses_none_of_the_text() {
        let short = titled("Use tabs, e.g. here");
        assert_eq!((&*short.title, &*short.body), ("Use tabs, e.g. here", ""));
        let text = "The clocks drift at night. So sync them.";
        let long = titled(text);
        assert_eq!(
            (&*long.title, &*long.body),
            ("The clocks drift at night.", text)
        );
    }
}
