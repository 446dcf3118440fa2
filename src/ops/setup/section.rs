//! Our block in a Markdown file of instructions. It is laid out as Prettier and markdownlint want
//! it, and a file that they accepted before is still accepted with it.

use std::ops::Range;

use anyhow::Result;
use pulldown_cmark::{Event, Parser, Tag};

use crate::model::{encoding, markdown};
use crate::project::agent_texts::{MARKERS, TITLE, Versions, same_words};

const LONGEST_INTRODUCTION: usize = 4000;

pub fn is_in(text: &str) -> bool {
    MARKERS.are_in(text)
}

/// Adds the block, or renews one that an earlier version wrote. One that is there already stays
/// where it stands, and keeps what someone has typed in it.
pub fn add(text: &str, lines: &Versions) -> Result<String> {
    let line_end = encoding::line_end(text);
    let blocks = MARKERS.find(text)?;
    let Some(block) = blocks.first() else {
        let place = place_for_block(text);
        return Ok(insert(text, place, &lines.current, line_end));
    };
    if is_changed(text, lines)? {
        return Ok(text.to_owned());
    }
    if blocks.len() == 1 && is_spaced(text, block) {
        return Ok(renew(text, block, lines));
    }
    let rest = remove(text, lines)?;
    let old_place = with_spacing(text, block).start.min(rest.len());
    Ok(insert(&rest, old_place, &lines.current, line_end))
}

/// Replaces earlier lines, and nothing around them. A block that has the file's title keeps it.
fn renew(text: &str, block: &Range<usize>, lines: &Versions) -> String {
    let inside = MARKERS.inside(text, block);
    let titled = lines.with_title();
    let mut forms = [lines, &titled].into_iter();
    let Some(form) = forms.find(|form| form.is_outdated(inside)) else {
        return text.to_owned();
    };
    let styled = Style::of(text).applied_to(&form.current);
    let styled = styled.trim_end().replace('\n', encoding::line_end(text));
    let renewed = text[block.clone()].replacen(inside.trim(), &styled, 1);
    [&text[..block.start], &renewed, &text[block.end..]].concat()
}

/// Takes the block out. Lines that someone has typed in it stay.
pub fn remove(text: &str, lines: &Versions) -> Result<String> {
    let mut rest = text.to_owned();
    while let Some(block) = MARKERS.find(&rest)?.pop() {
        let typed = typed_lines(MARKERS.inside(&rest, &block), lines);
        if typed.is_empty() {
            rest.replace_range(with_spacing(&rest, &block), "");
        } else {
            rest.replace_range(block, &typed);
        }
    }
    Ok(rest)
}

/// Whether a block holds anything but a version of `lines`.
pub fn is_changed(text: &str, lines: &Versions) -> Result<bool> {
    let mut blocks = MARKERS.find(text)?.into_iter();
    Ok(blocks.any(|block| !is_ours(MARKERS.inside(text, &block), lines)))
}

fn is_ours(inside: &str, lines: &Versions) -> bool {
    inside.trim().is_empty() || lines.include(inside) || lines.with_title().include(inside)
}

/// The lines inside a block that are not ours, with one blank line between their paragraphs.
fn typed_lines(inside: &str, lines: &Versions) -> String {
    let mut typed = String::new();
    // A formatter may have wrapped our lines anew, so that only the whole is known again.
    if is_ours(inside, lines) {
        return typed;
    }
    let mut follows_ours = false;
    for line in inside.split_inclusive('\n') {
        if line.trim().is_empty() {
            if !typed.is_empty() && !ends_with_blank_line(&typed) {
                typed += line;
            }
            continue;
        }
        let is_our_underline = follows_ours && same_words(line, "");
        let our_lines = lines.all().flat_map(str::lines).chain([TITLE]);
        let mut our_lines = our_lines.filter(|ours| !ours.is_empty());
        let is_our_line = is_our_underline || our_lines.any(|ours| same_words(ours, line));
        if !is_our_line {
            typed += line;
        }
        follows_ours = is_our_line;
    }
    if ends_with_blank_line(&typed) {
        typed.truncate(typed.len() - last_line(&typed).len());
    }
    typed
}

/// Hosts drop the end of a long file, so the block goes near the top: below the title and a short
/// introduction, which would otherwise fall under our heading. Before a long introduction, it goes
/// right below the title.
fn place_for_block(text: &str) -> usize {
    let start = end_of_front_matter(text);
    let mut headings = markdown::headings(&text[start..]).into_iter().peekable();
    let below_title = match headings.next_if(|first| first.level == 1) {
        Some(title) => start + title.range.end,
        None => start,
    };
    let first_section = headings.next().map(|heading| start + heading.range.start);

    if below_title > LONGEST_INTRODUCTION {
        start
    } else if first_section.unwrap_or(text.len()) > LONGEST_INTRODUCTION {
        below_title
    } else if let Some(heading) = first_section {
        // A heading may be indented.
        text[..heading]
            .rfind('\n')
            .map_or(0, |line_end| line_end + 1)
    } else {
        text.len()
    }
}

fn end_of_front_matter(text: &str) -> usize {
    let mut rules = markdown::lines(text).filter(|(_, line)| line.trim_end() == "---");
    match (rules.next(), rules.next()) {
        (Some((0, _)), Some((closing, line))) => closing + line.len(),
        _ => 0,
    }
}

/// Puts in the block and one blank line, which `with_spacing` finds again.
fn insert(text: &str, offset: usize, lines: &str, line_end: &str) -> String {
    let (above, below) = text.split_at(offset);
    let lines = if text.trim().is_empty() {
        format!("{TITLE}\n\n{lines}")
    } else {
        Style::of(text).applied_to(lines)
    };
    let block = format!(
        "{}\n\n{}\n\n{}",
        MARKERS.open,
        lines.trim_end(),
        MARKERS.close
    );
    let spaced = if text.is_empty() {
        format!("{block}\n")
    } else if above.is_empty() || (ends_with_blank_line(above) && !below.is_empty()) {
        format!("{block}\n\n")
    } else if above.ends_with('\n') {
        format!("\n{block}\n")
    } else {
        // The file has no final line end. Leaving it so tells a removal to take away the one that
        // is added here.
        format!("\n\n{block}")
    };
    [above, &spaced.replace('\n', line_end), below].concat()
}

/// The block, and the blank line that was added with it.
fn with_spacing(text: &str, block: &Range<usize>) -> Range<usize> {
    let above = &text[..block.start];
    let has_blank_above = ends_with_blank_line(above);
    if let Some(next_line) = text[block.end..].split_inclusive('\n').next()
        && next_line.trim().is_empty()
        && (has_blank_above || above.is_empty())
    {
        block.start..block.end + next_line.len()
    } else if has_blank_above && is_spaced(text, block) {
        MARKERS.with_line_end(text, block.start - last_line(above).len()..block.end)
    } else {
        block.clone()
    }
}

/// Version 0.1.0 put no blank lines in the block or around it.
fn is_spaced(text: &str, block: &Range<usize>) -> bool {
    let inside = MARKERS.inside(text, block);
    let first_line = inside.lines().next().unwrap_or_default();
    first_line.trim().is_empty() && !inside.trim().is_empty()
}

fn ends_with_blank_line(text: &str) -> bool {
    !text.is_empty() && last_line(text).trim().is_empty()
}

fn last_line(text: &str) -> &str {
    text.split_inclusive('\n').next_back().unwrap_or_default()
}

/// Linters want one way of writing headings, bullets and bold text throughout a file: the first
/// that it uses.
#[derive(Default)]
struct Style<'a> {
    first_heading: Option<&'a str>,
    bullet: Option<&'a str>,
    bold: Option<&'a str>,
}

impl Style<'_> {
    fn of(text: &str) -> Style<'_> {
        let body = &text[end_of_front_matter(text)..];
        let mut style = Style::default();
        for (event, range) in Parser::new(body).into_offset_iter() {
            let source = body[range].trim();
            match event {
                Event::Start(Tag::Heading { .. }) => {
                    style.first_heading = style.first_heading.or(Some(source));
                }
                Event::Start(Tag::List(None)) => style.bullet = style.bullet.or(source.get(..1)),
                Event::Start(Tag::Strong) => style.bold = style.bold.or(source.get(..2)),
                _ => {}
            }
        }
        style
    }

    fn applied_to(&self, lines: &str) -> String {
        let mut styled = String::new();
        for line in lines.replace("**", self.bold.unwrap_or("**")).lines() {
            if let Some(name) = line.strip_prefix("# ") {
                styled += &self.heading(name, "#", "=");
            } else if let Some(name) = line.strip_prefix("## ") {
                styled += &self.heading(name, "##", "-");
            } else if let Some(item) = line.strip_prefix("- ") {
                styled += &format!("{} {item}", self.bullet.unwrap_or("-"));
            } else {
                styled += line;
            }
            styled.push('\n');
        }
        styled
    }

    fn heading(&self, name: &str, marks: &str, underline: &str) -> String {
        let model = self.first_heading.unwrap_or_default();
        if model.contains('\n') {
            format!("{name}\n{}", underline.repeat(name.len()))
        } else if model.ends_with(" #") || model.ends_with("##") {
            format!("{marks} {name} {marks}")
        } else {
            format!("{marks} {name}")
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LINES: &str = "## Ours\n\n- **One** thing.\n";
    const EARLIER: &str = "## Ours\n\n- **Another** thing.\n";
    const USERS_LINES: [&str; 11] = [
        "", "", "# T", "## S", " ## S", "T", "===", "---", "* é", "__b__", " ",
    ];

    proptest! {
        #[test]
        fn adding_twice_changes_nothing_and_removing_gives_back_every_byte(
            lines in prop::collection::vec(prop::sample::select(USERS_LINES.to_vec()), 0..8),
            line_end in prop::sample::select(vec!["\n", "\r\n"]),
        ) {
            let text = lines.join(line_end);
            let ours = Versions::new(LINES, &[EARLIER]);
            let added = add(&text, &ours).unwrap();
            prop_assert!(!is_changed(&added, &ours).unwrap());
            prop_assert_eq!(&add(&added, &ours).unwrap(), &added);
            prop_assert_eq!(&remove(&added, &ours).unwrap(), &text);

            let outdated = add(&text, &Versions::new(EARLIER, &[])).unwrap();
            let renewed = add(&outdated, &ours).unwrap();
            prop_assert!(renewed.contains("One") && !renewed.contains("Another"));
            prop_assert_eq!(&remove(&renewed, &ours).unwrap(), &text);
            prop_assert_eq!(&remove(&outdated, &ours).unwrap(), &text);
        }
    }
}
