//! Makes a text that was written as a file of its own into one part of a longer document.
//!
//! Much in Markdown holds for a whole file: the levels of headings, the labels of links and
//! footnotes, and whatever is left open. Each step here deals with one of them. It asks the parser
//! where they are and changes only those bytes, so the rest stays as its author wrote it.

mod html;
mod labels;
mod mentions;
mod outline;

use std::ops::Range;

use pulldown_cmark::{OffsetIter, Options, Parser};

use super::containment::closed;
use super::escape::code_block;
use super::lines::trim_blank_lines;
use super::links::{percent_decoded, with_destinations};
use crate::base::text::printable;
use outline::Outline;

/// A tag that becomes text can bare the next fault. No text that was written to be read needs this
/// many rounds.
const MAX_REPAIRS: usize = 8;

/// What a text needs to know of the document that it goes into.
pub trait Surroundings {
    /// The name of its place, which no other text has. It has only letters, digits, `-` and `_`.
    fn name(&self) -> &str;

    /// The level that its highest headings get.
    fn top_level(&self) -> usize;

    /// Where a link or a picture leads from the new place, if that must be written otherwise.
    fn destination(&self, written: &str) -> Option<String>;

    /// The Markdown that takes the place of `[[target]]` or `[[target|words]]`.
    fn mention(&self, target: &str, words: Option<&str>) -> Option<String>;
}

/// The text as it can stand below a heading and above another.
pub fn embedded(text: &str, around: &impl Surroundings) -> String {
    let text = printable(text);
    let text = trim_blank_lines(&text);
    let Some(text) = contained(text, around.top_level()) else {
        return code_block("", text).trim_end().to_owned();
    };
    let mut outline = Outline::of(&text, around.name());
    let text = with_destinations(&text, |written| {
        let slug = written.strip_prefix('#').map(percent_decoded);
        let to_heading = slug.and_then(|slug| outline.link_to(&slug));
        to_heading.or_else(|| around.destination(written))
    });
    let text = labels::prefixed(&text, around.name());
    let text = mentions::linked(&text, around);
    outline.demote(&text, around.top_level())
}

/// A place that `#name` leads to. Forges make the ids of headings from their words, each in its own
/// way, and number those that repeat. GitHub and GitLab both keep `name`. GitLab drops the `id`,
/// which is there for the previews of editors.
pub fn link_target(name: &str) -> String {
    format!("<a id=\"{name}\" name=\"{name}\"></a>")
}

/// The text with nothing left open, if that can be done.
fn contained(text: &str, top_level: usize) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..MAX_REPAIRS {
        let repairs = html::repairs(&text, top_level);
        if repairs.is_empty() {
            return Some(closed(&text));
        }
        text = edited(&text, repairs);
    }
    None
}

/// Reads a text as forges do.
fn events(text: &str) -> OffsetIter<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    Parser::new_ext(text, options).into_offset_iter()
}

/// A part of a text, and what takes its place.
type Edit = (Range<usize>, String);

/// Of edits that overlap, only the first is made.
fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (String::new(), 0);
    for (range, new) in edits {
        if range.start >= copied {
            result += &text[copied..range.start];
            result += &new;
            copied = range.end;
        }
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests;
