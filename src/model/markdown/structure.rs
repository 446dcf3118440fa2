//! The structure of an entry's text: headings, code, links.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::lines::{is_conflict_marker, lines};
use crate::base::text::one_line;
use crate::model::secret;

#[derive(Clone, Debug)]
pub struct Heading {
    pub level: usize,
    /// As written, with any inline Markdown.
    pub text: String,
    /// The heading's own lines, with the last line end.
    pub range: Range<usize>,
}

/// The headings that are not inside code, a quotation or a list.
pub fn headings(text: &str) -> Vec<Heading> {
    let mut found = Vec::new();
    let mut depth = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                found.push(Heading {
                    level: level as usize,
                    text: heading_text(&text[range.clone()]),
                    range,
                });
                depth += 1;
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    found
}

/// The first `#` heading.
pub fn title(text: &str) -> Option<Heading> {
    // Nearly every entry opens with its title, which spares parsing the rest. On many Mac
    // keyboards `#` takes Option, which turns the next space into a no-break one.
    let (start, line) = lines(text).find(|(_, line)| !line.trim().is_empty())?;
    let heading = if line.starts_with("# ") || line.starts_with("#\u{a0}") {
        Heading {
            level: 1,
            text: heading_text(line),
            range: start..start + line.len(),
        }
    } else {
        headings(text)
            .into_iter()
            .find(|heading| heading.level == 1)?
    };
    Some(heading).filter(|heading| !heading.text.is_empty())
}

/// The line for a title. One that ends in ` #` gets a second, since Markdown drops the last.
pub fn title_line(title: &str) -> String {
    let line = format!("# {title}");
    if heading_text(&line) == title {
        line
    } else {
        line + " #"
    }
}

fn heading_text(source: &str) -> String {
    let source = source.replace(secret::MARKDOWN_MARKER, "");
    let source = source.trim();
    if let Some((underlined, _)) = source.rsplit_once('\n') {
        return one_line(underlined);
    }
    let text = source.trim_start_matches('#');
    let without_closing_signs = text.trim_end_matches('#');
    if without_closing_signs.ends_with([' ', '\t']) {
        without_closing_signs.trim().to_owned()
    } else {
        text.trim().to_owned()
    }
}

/// What a link calls a heading. Anchors are stored under such names, so this must not change.
pub fn heading_slug(title: &str) -> String {
    let kept = |c: &char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_');
    let slug: String = title
        .to_lowercase()
        .chars()
        .filter(kept)
        .take(200)
        .collect();
    match slug.replace(' ', "-").trim_matches('-') {
        "" => "section".to_owned(),
        slug => slug.to_owned(),
    }
}

/// `name`, then `name-1`, and so on, for headings that repeat.
pub fn numbered(name: String, given: &mut HashMap<String, usize>) -> String {
    let earlier = given.entry(name.clone()).or_default();
    *earlier += 1;
    match *earlier - 1 {
        0 => name,
        count => format!("{name}-{count}"),
    }
}

/// What stands under the heading of this name, up to the next heading of its level or above.
pub fn section(text: &str, name: &str) -> Option<Range<usize>> {
    let all = headings(text);
    let at = all
        .iter()
        .position(|heading| heading.text.eq_ignore_ascii_case(name))?;
    let next = all[at + 1..]
        .iter()
        .find(|heading| heading.level <= all[at].level);
    Some(all[at].range.end..next.map_or(text.len(), |heading| heading.range.start))
}

/// The text without the sections that `is_unwanted` picks by heading and content. Subsections go
/// first.
pub fn without_sections(text: &str, is_unwanted: impl Fn(&str, &str) -> bool) -> String {
    // From the last section back, so that it is known whether one has a subsection left.
    let mut kept = Vec::new();
    let mut level_below = 0;
    let mut end = text.len();
    for heading in headings(text).into_iter().rev() {
        let has_subsection = level_below > heading.level;
        if has_subsection || !is_unwanted(&heading.text, text[heading.range.end..end].trim()) {
            kept.push(&text[heading.range.start..end]);
            level_below = heading.level;
        }
        end = heading.range.start;
    }
    kept.push(&text[..end]);
    kept.into_iter().rev().collect()
}

/// The places of code blocks, and of code spans too if asked for, in order.
pub fn code_ranges(text: &str, spans: bool) -> Vec<Range<usize>> {
    Parser::new(text)
        .into_offset_iter()
        .filter(|(event, _)| {
            matches!(event, Event::Start(Tag::CodeBlock(_)))
                || spans && matches!(event, Event::Code(_))
        })
        .map(|(_, range)| range)
        .collect()
}

/// Whether an offset is in one of these ranges, which are in order.
pub fn within(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges
        .get(ranges.partition_point(|range| range.end <= offset))
        .is_some_and(|range| range.start <= offset)
}

/// The first line, from 0, that is a merge conflict's marker and not quoted in a code block.
pub fn conflict_line(text: &str) -> Option<usize> {
    if !text.contains("<<<<<<<") && !text.contains(">>>>>>>") {
        return None;
    }
    let code = code_ranges(text, false);
    lines(text).position(|(at, line)| is_conflict_marker(line) && !within(&code, at))
}

/// The targets of `[[links]]` outside code, in lower case, each with its line from 0.
pub fn mentions(text: &str) -> Vec<(String, usize)> {
    if !text.contains("[[") {
        return Vec::new();
    }
    let code = code_ranges(text, true);
    let mut found = Vec::new();
    for (number, (start, line)) in lines(text).enumerate() {
        for (at, _) in line.match_indices("[[") {
            if let Some((target, _)) = mention_at_start(&line[at..])
                && !within(&code, start + at)
            {
                found.push((target, number));
            }
        }
    }
    found
}

/// The target of the `[[link]]` with which a text begins, and all that stands between its brackets.
pub fn mention_at_start(text: &str) -> Option<(String, &str)> {
    let rest = text.strip_prefix("[[")?;
    let (inner, _) = rest[..rest.floor_char_boundary(200)].split_once("]]")?;
    let target = inner.split(['|', '#']).next()?.rsplit('/').next()?;
    let is_name = target.starts_with(char::is_alphanumeric)
        && target
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c));
    (is_name && !inner.contains('\n')).then(|| (target.to_lowercase(), inner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_headings_at_the_top_level_count() {
        let text = "# One #\n\n> # Quoted\n\n- # Listed\n\n```\n# Code\n```\n\nTwo\n---\n";
        let found: Vec<String> = headings(text)
            .into_iter()
            .map(|heading| heading.text)
            .collect();
        assert_eq!(found, ["One", "Two"]);
    }

    #[test]
    fn a_title_reads_back_from_its_line() {
        for wanted in ["Use C#", "Issue #", "# signs", "Plain"] {
            assert_eq!(title(&title_line(wanted)).unwrap().text, wanted);
        }
    }

    #[test]
    fn a_section_holds_its_subsections() {
        let text = "## A\none\n### B\ntwo\n## C\n";
        assert_eq!(&text[section(text, "a").unwrap()], "one\n### B\ntwo\n");
        assert_eq!(
            without_sections(text, |heading, _| heading != "B"),
            "## A\none\n### B\ntwo\n"
        );
    }

    #[test]
    fn links_and_conflict_markers_in_code_are_text() {
        let text = "See [[M1-T2|that]] and `[[no]]`.\n```\n<<<<<<< quoted\n```\n>>>>>>> theirs\n";
        assert_eq!(mentions(text), [("m1-t2".to_owned(), 0)]);
        assert_eq!(conflict_line(text), Some(4));
    }
}
