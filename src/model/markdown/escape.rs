//! Makes text that was not written as Markdown, such as a path or a commit's subject, read as it
//! was typed.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use super::structure::within;
use crate::base::text::{clip, one_line, printable};
use crate::model::secret;

/// Someone else's line, such as a commit's subject, made safe to stand in an entry: it can hold no
/// credential, comment, link or hidden character.
pub fn quoted(text: &str) -> String {
    let line = secret::redact(&one_line(text));
    printable(&line)
        .replace("<!--", "<\\!--")
        .replace("[[", "[\\[")
}

/// Someone else's plain line, such as a commit's subject, cut to `bytes` and made to read as it was
/// typed. A word that Markdown would take for markup goes into a code span, or a formatter would
/// turn `__init__` into `**init**`.
pub fn literal(text: &str, bytes: usize) -> String {
    let line = secret::redact(&one_line(text));
    let line = printable(&line);
    let line = clip(&line, bytes);
    let spans: Vec<Range<usize>> = Parser::new(&line)
        .into_offset_iter()
        .filter_map(|(event, range)| matches!(event, Event::Code(_)).then_some(range))
        .collect();
    let mut words = Vec::new();
    let mut start = 0;
    let gaps = line
        .match_indices(' ')
        .map(|(at, _)| at)
        .filter(|&at| !within(&spans, at));
    for end in gaps.chain([line.len()]) {
        let word = &line[start..end];
        let outside_code: String = word
            .char_indices()
            .filter(|(at, _)| !within(&spans, start + at))
            .map(|(_, c)| c)
            .collect();
        let is_markup = has_inline_markup(&outside_code) || start == 0 && opens_a_block(word);
        words.push(if is_markup {
            code_span(word)
        } else {
            word.to_owned()
        });
        start = end + 1;
    }
    words.join(" ")
}

fn has_inline_markup(word: &str) -> bool {
    let signs = [
        "*", "`", "<", "\\", "~~", "[[", "](", "][", "]:", "://", "{{", "{%",
    ];
    has_loose_underscore(word) || signs.iter().any(|sign| word.contains(sign))
}

/// An underscore between two letters or digits is only an underscore.
fn has_loose_underscore(word: &str) -> bool {
    word.match_indices('_').any(|(at, _)| {
        !word[..at].ends_with(char::is_alphanumeric)
            || !word[at + 1..].starts_with(char::is_alphanumeric)
    })
}

/// Whether a line that begins with this word would be a list, a heading, a quotation, a rule or a
/// checkbox.
fn opens_a_block(word: &str) -> bool {
    let is_number = word
        .strip_suffix(['.', ')'])
        .is_some_and(|number| number.parse::<u32>().is_ok());
    let is_signs = !word.is_empty() && word.chars().all(|c| "-+#=[".contains(c));
    is_number || is_signs || word.starts_with('>') || word.eq_ignore_ascii_case("[x]")
}

/// A code span that shows `text` whatever backticks it holds.
pub fn code_span(text: &str) -> String {
    let (text, ticks) = (one_line(text), backticks_around(text, 1));
    let pad = if text.starts_with('`') || text.ends_with('`') {
        " "
    } else {
        ""
    };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A code block that `text` cannot close.
pub fn code_block(language: &str, text: &str) -> String {
    let ticks = backticks_around(text, 3);
    format!("{ticks}{language}\n{}\n{ticks}\n", text.trim_end())
}

/// More backticks than the text has in a row, and at least `least`.
fn backticks_around(text: &str, least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_would_be_markup_become_code() {
        assert_eq!(
            literal("1. Fix __init__ in my_file, `a *b*`", 100),
            "`1.` Fix `__init__` in my_file, `a *b*`"
        );
    }

    #[test]
    fn code_cannot_be_closed_from_inside() {
        assert_eq!(code_span("`a``"), "``` `a`` ```");
        assert_eq!(code_block("sh", "```\n"), "````sh\n```\n````\n");
    }
}
