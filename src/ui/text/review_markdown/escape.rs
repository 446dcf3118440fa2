//! Makes what people wrote safe to stand in a forge's comment, and still easy to read.

use std::ops::Range;

use crate::base::text::{clip, one_line, printable};
use crate::model::markdown::{self, Block, code_block, code_span};

/// The text may be printed to a job's log, where a line that begins with `::` is a command, and so
/// is `##[` anywhere.
pub fn safe_in_logs(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        let line = printable(line).replace("##[", "## [");
        if line.trim_start().starts_with("::") {
            lines.push(line.replacen("::", ": :", 1));
        } else {
            lines.push(line);
        }
    }
    lines.join("\n")
}

pub fn span(text: &str) -> String {
    code_span(&clip(&safe_in_logs(text), 200))
}

pub fn escaped(text: &str) -> String {
    let line = one_line(&safe_in_logs(text));
    let words: Vec<String> = clip(&line, 300).split(' ').map(escaped_word).collect();
    words.join(" ")
}

/// As `escaped`, with what stands in backticks kept as code.
pub fn prose(text: &str) -> String {
    whole_prose(&clip(&one_line(text), 600))
}

/// An entry's text with its paragraphs, lists and code, and nothing else that Markdown acts on.
/// Every word shows, those in comments and in the targets of links too.
pub fn readable(text: &str) -> String {
    let mut readable = String::new();
    let mut follows_item = false;
    for block in markdown::blocks(&safe_in_logs(text)) {
        let is_item = matches!(block, Block::Item { .. });
        if !readable.is_empty() {
            readable += if is_item && follows_item {
                "\n"
            } else {
                "\n\n"
            };
        }
        follows_item = is_item;
        readable += &match block {
            Block::Heading(words) => format!("**{}**", whole_prose(&words)),
            Block::Paragraph(words) => whole_prose(&words),
            Block::Item {
                marker,
                words,
                is_struck: false,
            } => format!("{marker} {}", whole_prose(&words)),
            Block::Item {
                marker,
                words,
                is_struck: true,
            } => {
                let (struck, rest) = words.split_once("~~").unwrap_or((&words, ""));
                format!("{marker} ~~{}~~ {}", whole_prose(struck), whole_prose(rest))
            }
            Block::Code(code) => code_block("", &code).trim_end().to_owned(),
        };
    }
    readable
}

fn whole_prose(text: &str) -> String {
    let line = one_line(&safe_in_logs(text));
    let mut markdown = String::new();
    for (index, piece) in cut_at_code(&line).into_iter().enumerate() {
        if index % 2 == 1 && !piece.trim().is_empty() {
            markdown += &code_span(piece);
        } else {
            // Two code spans that touched would read as one, and end in the wrong place.
            let words = Vec::from_iter(piece.split(' ').map(escaped_word)).join(" ");
            let before = if words.starts_with('`') || words.is_empty() && index > 0 {
                " "
            } else {
                ""
            };
            let after = if words.ends_with('`') { " " } else { "" };
            markdown += &format!("{before}{words}{after}");
        }
    }
    markdown.trim().to_owned()
}

/// Words and code by turns. A run of backticks that no run of its length closes is among the words.
fn cut_at_code(line: &str) -> Vec<&str> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in line.match_indices('`') {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    let (mut pieces, mut taken) = (Vec::new(), 0);
    for (index, open) in runs.iter().enumerate() {
        if open.start >= taken
            && let Some(close) = runs[index + 1..].iter().find(|run| run.len() == open.len())
        {
            pieces.extend([&line[taken..open.start], &line[open.end..close.start]]);
            taken = close.end;
        }
    }
    pieces.push(&line[taken..]);
    pieces
}

fn escaped_word(word: &str) -> String {
    // A forge links these whatever is escaped, but never inside code.
    let is_reference = word.contains(['@', '#'])
        || word.contains("://")
        || word.contains("www.")
        || word
            .to_ascii_lowercase()
            .trim_start_matches('(')
            .starts_with("gh-")
        || word.starts_with(['!', '%', '~', '/']);
    if is_reference {
        return code_span(word);
    }
    let mut escaped = String::new();
    // On a line of their own, dashes would be a rule.
    if word.starts_with("---") {
        escaped.push('\\');
    }
    for c in word.chars() {
        if "\\`*_[]<>|~&!$:".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped_and_references_become_code() {
        assert_eq!(
            escaped("ask @all\nabout <b> #1"),
            r"ask `@all` about \<b\> `#1`"
        );
    }

    #[test]
    fn a_text_keeps_its_shape_and_hides_nothing() {
        let text = "**Why:** it is\nslow <!-- @x -->\n\n## Rejected\n- `a<b`\n- ~~Q1. How?~~ So\n\n```sh\n<i>\n```";
        assert_eq!(
            readable(text),
            "Why\\: it is slow \\<\\!-- `@x` --\\>\n\n**Rejected**\n\n- `a<b`\n- ~~Q1. How?~~ So\n\n```\n<i>\n```"
        );
    }

    #[test]
    fn stars_and_backticks_that_are_no_markup_stay() {
        assert_eq!(readable("x**2 + y**2"), r"x\*\*2 + y\*\*2");
        assert_eq!(readable("``a`b`` or ` GH-12"), r"``a`b`` or \` `GH-12`");
        assert_eq!(readable("---"), r"\---");
    }

    #[test]
    fn no_line_is_a_command_to_a_job() {
        assert_eq!(
            safe_in_logs(" ::error::x\na::b ##[c]"),
            " : :error::x\na::b ## [c]"
        );
    }
}
