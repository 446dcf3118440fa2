//! Our block in a Markdown file of instructions. It is laid out as Prettier and markdownlint want it, and a file
//! that they accepted before is still accepted with it.

use std::ops::Range;

use anyhow::Result;
use pulldown_cmark::{Event, Parser, Tag};

use super::block::HTML;
use super::part::same_words;
use crate::model::{encoding, markdown};

const LONGEST_INTRODUCTION: usize = 4000;
/// For a file that holds nothing else, since linters want a title on the first line.
const TITLE: &str = "# Instructions for agents";

/// Adds the block. One that is there already stays where it stands, and keeps what someone has typed in it.
pub fn add(text: &str, lines: &str) -> Result<String> {
    let line_end = encoding::line_end(text);
    let blocks = HTML.find(text)?;
    let Some(block) = blocks.first() else {
        return Ok(insert(text, place_for_block(text), lines, line_end));
    };
    let is_current = blocks.len() == 1 && is_spaced(text, block);
    if is_current || is_changed(text, lines)? {
        return Ok(text.to_owned());
    }
    let rest = remove(text, lines)?;
    Ok(insert(
        &rest,
        with_spacing(text, block).start.min(rest.len()),
        lines,
        line_end,
    ))
}

/// Takes the block out. Lines that someone has typed in it stay.
pub fn remove(text: &str, lines: &str) -> Result<String> {
    let mut rest = text.to_owned();
    while let Some(block) = HTML.find(&rest)?.pop() {
        let inside = HTML.inside(&rest, &block);
        let typed = if is_ours(inside, lines) {
            String::new()
        } else {
            typed_lines(inside, lines)
        };
        let range = if typed.is_empty() {
            with_spacing(&rest, &block)
        } else {
            block
        };
        rest.replace_range(range, &typed);
    }
    Ok(rest)
}

/// Whether a block holds anything but `lines`.
pub fn is_changed(text: &str, lines: &str) -> Result<bool> {
    Ok(HTML
        .find(text)?
        .iter()
        .any(|block| !is_ours(HTML.inside(text, block), lines)))
}

fn is_ours(inside: &str, lines: &str) -> bool {
    inside.trim().is_empty()
        || same_words(inside, lines)
        || same_words(inside, &format!("{TITLE}\n{lines}"))
}

fn typed_lines(inside: &str, lines: &str) -> String {
    let mut typed = String::new();
    let mut follows_ours = false;
    for line in inside.split_inclusive('\n') {
        if line.trim().is_empty() {
            if !typed.is_empty() && !follows_blank_line(&typed, typed.len()) {
                typed += line;
            }
            continue;
        }
        let is_underline = follows_ours && same_words(line, "");
        let mut our_lines = lines.lines().chain([TITLE]).filter(|ours| !ours.is_empty());
        follows_ours = is_underline || our_lines.any(|ours| same_words(ours, line));
        if !follows_ours {
            typed += line;
        }
    }
    if follows_blank_line(&typed, typed.len()) {
        typed.truncate(typed.len() - last_line(&typed).len());
    }
    typed
}

/// Hosts drop the end of a long file. The block goes below the title and a short introduction, which would
/// otherwise fall under our heading.
fn place_for_block(text: &str) -> usize {
    let body = end_of_front_matter(text);
    let headings = markdown::headings(&text[body..]);
    let (top, sections) = match headings.split_first() {
        Some((title, sections)) if title.level == 1 => (body + title.range.end, sections),
        _ => (body, &headings[..]),
    };
    let first_section = sections
        .first()
        .map_or(text.len(), |heading| body + heading.range.start);
    if first_section > LONGEST_INTRODUCTION {
        return if top > LONGEST_INTRODUCTION {
            body
        } else {
            top
        };
    }
    // A heading may be indented.
    if first_section == text.len() {
        first_section
    } else {
        text[..first_section].rfind('\n').map_or(0, |at| at + 1)
    }
}

fn end_of_front_matter(text: &str) -> usize {
    let mut lines = markdown::lines(text);
    if lines
        .next()
        .is_none_or(|(_, line)| line.trim_end() != "---")
    {
        return 0;
    }
    lines
        .find(|(_, line)| line.trim_end() == "---")
        .map_or(0, |(at, line)| at + line.len())
}

/// Puts in the block and one blank line, which `with_spacing` finds again.
fn insert(text: &str, offset: usize, lines: &str, line_end: &str) -> String {
    let (above, below) = text.split_at(offset);
    let lines = if text.trim().is_empty() {
        format!("{TITLE}\n\n{lines}")
    } else {
        in_style_of(text, lines)
    };
    let block = format!("{}\n\n{}\n\n{}", HTML.open, lines.trim_end(), HTML.close);
    let spaced = if text.is_empty() {
        format!("{block}\n")
    } else if above.is_empty() || follows_blank_line(text, offset) && !below.is_empty() {
        format!("{block}\n\n")
    } else if above.ends_with('\n') {
        format!("\n{block}\n")
    } else {
        // The file has no final line end. Leaving it so tells a removal to take away the one that is added here.
        format!("\n\n{block}")
    };
    [above, &spaced.replace('\n', line_end), below].concat()
}

/// The block, and the blank line that was added with it.
fn with_spacing(text: &str, block: &Range<usize>) -> Range<usize> {
    let next_line = text[block.end..]
        .split_inclusive('\n')
        .next()
        .filter(|line| line.trim().is_empty());
    let has_blank_above = follows_blank_line(text, block.start);
    match next_line {
        Some(blank) if has_blank_above || block.start == 0 => block.start..block.end + blank.len(),
        _ if has_blank_above && is_spaced(text, block) => {
            let start = block.start - last_line(&text[..block.start]).len();
            HTML.with_line_end(text, start..block.end)
        }
        _ => block.clone(),
    }
}

/// Version 0.1.0 put no blank lines in the block or around it.
fn is_spaced(text: &str, block: &Range<usize>) -> bool {
    let inside = HTML.inside(text, block);
    !inside.trim().is_empty()
        && inside
            .lines()
            .next()
            .is_some_and(|line| line.trim().is_empty())
}

fn follows_blank_line(text: &str, offset: usize) -> bool {
    offset > 0 && last_line(&text[..offset]).trim().is_empty()
}

fn last_line(text: &str) -> &str {
    text.split_inclusive('\n').next_back().unwrap_or_default()
}

/// Linters want one way of writing headings, bullets and bold text throughout a file: the first that it uses.
fn in_style_of(text: &str, lines: &str) -> String {
    let body = &text[end_of_front_matter(text)..];
    let (mut heading, mut bullet, mut bold) = (None, None, None);
    for (event, range) in Parser::new(body).into_offset_iter() {
        let source = body[range].trim();
        match event {
            Event::Start(Tag::Heading { .. }) => heading = heading.or(Some(source)),
            Event::Start(Tag::List(None)) => bullet = bullet.or(source.get(..1)),
            Event::Start(Tag::Strong) => bold = bold.or(source.get(..2)),
            _ => {}
        }
    }
    let mut styled = String::new();
    for line in lines.replace("**", bold.unwrap_or("**")).lines() {
        styled += &match (line.split_once(' '), heading) {
            (Some(("##", name)), Some(first)) if first.contains('\n') => {
                format!("{name}\n{}\n", "-".repeat(name.len()))
            }
            (Some(("##", name)), Some(first)) if first.ends_with(" #") || first.ends_with("##") => {
                format!("## {name} ##\n")
            }
            (Some(("-", item)), _) => format!("{} {item}\n", bullet.unwrap_or("-")),
            _ => format!("{line}\n"),
        };
    }
    styled
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LINES: &str = "## Ours\n\n- **One** thing.\n";

    proptest! {
        #[test]
        fn adding_twice_changes_nothing_and_removing_gives_back_every_byte(
            lines in prop::collection::vec(
                prop::sample::select(vec!["", "", "# T", "## S", " ## S", "T", "===", "---", "* é", "__b__", " "]),
                0..8,
            ),
            line_end in prop::sample::select(vec!["\n", "\r\n"]),
        ) {
            let text = lines.join(line_end);
            let added = add(&text, LINES).unwrap();
            prop_assert!(!is_changed(&added, LINES).unwrap());
            prop_assert_eq!(&add(&added, LINES).unwrap(), &added);
            prop_assert_eq!(remove(&added, LINES).unwrap(), text);
        }
    }
}
