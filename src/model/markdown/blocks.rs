//! A text as a row of plain blocks, for showing it where its own markup cannot be trusted.

use pulldown_cmark::{Event, Parser, Tag};

use super::lines::{item_text, lines};
use super::structure::{code_ranges, headings};

/// Words are as they were typed, on one line, and without the stars of bold text.
#[derive(Debug, PartialEq, Eq)]
pub enum Block {
    Heading(String),
    Paragraph(String),
    Item {
        /// With its indentation.
        marker: String,
        words: String,
        /// It began with `~~`, which `words` lacks.
        is_struck: bool,
    },
    /// Also a table, which reads well enough as it was typed.
    Code(String),
}

pub fn blocks(text: &str) -> Vec<Block> {
    let text = without_bold(text);
    let (code, headings) = (code_ranges(&text, false), headings(&text));
    let mut blocks = Vec::new();
    // Where the last block ends, if it was taken whole.
    let mut taken = 0;
    let mut may_go_on = false;
    for (start, line) in lines(&text) {
        let (content, end) = (line.trim(), start + line.trim_end().len());
        if start < taken || content.is_empty() {
            may_go_on = false;
        } else if let Some(range) = code.iter().find(|it| it.start < end && start < it.end) {
            taken = range.end;
            blocks.push(Block::Code(without_fence(&text[start..range.end])));
        } else if let Some(heading) = headings.iter().find(|it| it.range.start == start) {
            taken = heading.range.end;
            let typed = text[heading.range.clone()]
                .trim()
                .trim_matches(['#', '=', '-']);
            blocks.push(Block::Heading(typed.trim().to_owned()));
        } else if let Some(words) = item_text(content) {
            let indent = if line.starts_with([' ', '\t']) {
                "   "
            } else {
                ""
            };
            let sign = content.split_whitespace().next().unwrap_or("-");
            let struck = words.strip_prefix("~~").filter(|rest| rest.contains("~~"));
            blocks.push(Block::Item {
                marker: format!("{indent}{sign}"),
                words: struck.unwrap_or(words).to_owned(),
                is_struck: struck.is_some(),
            });
            may_go_on = true;
        } else if content.starts_with('|') {
            let rows =
                lines(&text[start..]).take_while(|(_, row)| row.trim_start().starts_with('|'));
            let rows = Vec::from_iter(rows);
            taken = rows.last().map_or(end, |(at, row)| start + at + row.len());
            let rows = Vec::from_iter(rows.iter().map(|(_, row)| row.trim()));
            blocks.push(Block::Code(rows.join("\n")));
        } else {
            match blocks.last_mut().filter(|_| may_go_on) {
                Some(Block::Paragraph(words) | Block::Item { words, .. }) => {
                    *words += &format!(" {content}");
                }
                _ => blocks.push(Block::Paragraph(content.to_owned())),
            }
            may_go_on = true;
        }
    }
    blocks
}

fn without_bold(text: &str) -> String {
    let mut stars = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        // Markdown also finds bold text in `x**2 + y**2`, and in globs.
        let is_at_edge =
            |next: Option<char>| next.is_none_or(|c| c.is_whitespace() || "(),.:;!?".contains(c));
        if event == Event::Start(Tag::Strong)
            && text[range.clone()].starts_with("**")
            && is_at_edge(text[..range.start].chars().next_back())
            && is_at_edge(text[range.end..].chars().next())
        {
            stars.extend([range.start, range.start + 1, range.end - 2, range.end - 1]);
        }
    }
    stars.sort_unstable();
    let kept = text
        .char_indices()
        .filter(|(at, _)| stars.binary_search(at).is_err());
    kept.map(|(_, c)| c).collect()
}

/// A fence that names more than a language stays, since those words would be lost.
fn without_fence(block: &str) -> String {
    let is_fence = |line: &&str| {
        line.trim().starts_with("```") && line.split_whitespace().count() == 1 && line.len() < 30
    };
    let mut lines = Vec::from_iter(block.lines());
    if lines.len() > 1 && lines.first().is_some_and(is_fence) {
        lines.remove(0);
        lines.pop_if(|last| is_fence(&&**last));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::markdown::awkward_text;

    #[test]
    fn a_table_keeps_its_rows() {
        let table = "| a | b |\n|---|---|\n| 1 | 2 |";
        let paragraph = |words: &str| Block::Paragraph(words.to_owned());
        assert_eq!(
            blocks(&format!("Before\n{table}\nAfter")),
            [
                paragraph("Before"),
                Block::Code(table.to_owned()),
                paragraph("After")
            ]
        );
    }

    proptest! {
        #[test]
        fn no_letter_is_lost_but_the_name_of_a_fences_language(text in awkward_text()) {
            prop_assume!(!text.contains("```"));
            let mut shown = String::new();
            for block in blocks(&text) {
                let (Block::Heading(words)
                | Block::Paragraph(words)
                | Block::Item { words, .. }
                | Block::Code(words)) = block;
                shown += &words;
            }
            let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
            prop_assert_eq!(letters(&shown), letters(&text));
        }
    }
}
