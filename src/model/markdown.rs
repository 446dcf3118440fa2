//! The structure of an entry's text: headings, code, links.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::base::text::one_line;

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
    let (mut found, mut depth) = (Vec::new(), 0);
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if let (Tag::Heading { level, .. }, 0) = (tag, depth) {
                    found.push(Heading {
                        level: level as usize,
                        text: heading_text(&text[range.clone()]),
                        range,
                    });
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    found
}

/// The first `#` heading.
pub fn title(text: &str) -> Option<Heading> {
    // Nearly every entry opens with its title, which spares parsing the rest.
    let (start, line) = lines(text).find(|(_, line)| !line.trim().is_empty())?;
    let heading = if line.starts_with("# ") {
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
    let source = source.replace(super::secret::MARKDOWN_MARKER, "");
    let source = source.trim();
    if let Some((underlined, _)) = source.rsplit_once('\n') {
        return one_line(underlined);
    }
    let text = source.trim_start_matches('#');
    let open = text.trim_end_matches('#');
    if open.ends_with([' ', '\t']) {
        open
    } else {
        text
    }
    .trim()
    .to_owned()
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

/// The text without the sections that `is_unwanted` picks by heading and content. Subsections go first.
pub fn without_sections(text: &str, is_unwanted: impl Fn(&str, &str) -> bool) -> String {
    // The sections below, from the last back, each with its level and its heading.
    let mut kept = Vec::<(usize, &str)>::new();
    let mut end = text.len();
    for heading in headings(text).into_iter().rev() {
        let has_subsection = kept.last().is_some_and(|below| below.0 > heading.level);
        if has_subsection || !is_unwanted(&heading.text, text[heading.range.end..end].trim()) {
            kept.push((heading.level, &text[heading.range.start..end]));
        }
        end = heading.range.start;
    }
    [&text[..end]]
        .into_iter()
        .chain(kept.into_iter().rev().map(|section| section.1))
        .collect()
}

/// Another tool's front matter, whatever it holds, and the text below it.
pub fn split_front_matter(text: &str) -> (&str, &str) {
    let mut rules = lines(text).filter(|(_, line)| line.trim_end() == "---");
    match (rules.next(), rules.next()) {
        (Some((open, rule)), Some((close, end)))
            if text[..open].trim().is_empty() && text[open..close].contains(':') =>
        {
            (&text[open + rule.len()..close], &text[close + end.len()..])
        }
        _ => ("", text),
    }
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

pub fn within(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges
        .get(ranges.partition_point(|range| range.end <= offset))
        .is_some_and(|range| range.start <= offset)
}

/// Each line with its offset and its line end.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len()), line))
    })
}

pub fn is_conflict_marker(line: &str) -> bool {
    let rest = line
        .strip_prefix("<<<<<<<")
        .or_else(|| line.strip_prefix(">>>>>>>"));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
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
            let rest = &line[at + 2..];
            let Some((inner, _)) = rest[..rest.floor_char_boundary(200)].split_once("]]") else {
                continue;
            };
            let target = inner.split(['|', '#']).next().unwrap_or_default();
            let target = target.rsplit('/').next().unwrap_or_default();
            let is_name = target.starts_with(char::is_alphanumeric)
                && target
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.".contains(c));
            if is_name && !within(&code, start + at) {
                found.push((target.to_lowercase(), number));
            }
        }
    }
    found
}

/// The text without HTML comments, which hold markers and templates' advice.
pub fn without_comments(text: &str) -> String {
    if !text.contains("<!--") {
        return text.to_owned();
    }
    let code = code_ranges(text, true);
    let (mut kept, mut from) = (String::new(), 0);
    for (start, _) in text.match_indices("<!--") {
        if start < from || within(&code, start) || text[..start].ends_with('\\') {
            continue;
        }
        let Some(length) = text[start..].find("-->") else {
            break;
        };
        kept.push_str(&text[from..start]);
        from = start + length + 3;
        if (kept.is_empty() || kept.ends_with('\n')) && text[from..].starts_with('\n') {
            from += 1;
            // Of the blank lines on both sides of a comment, one is enough.
            if kept.ends_with("\n\n") && text[from..].starts_with('\n') {
                from += 1;
            }
        }
    }
    kept + &text[from..]
}

/// Whether two texts differ only in blank lines, as they do after a formatter or between versions of ours.
pub fn have_same_lines(one: &str, other: &str) -> bool {
    let is_text = |line: &&str| !line.trim().is_empty();
    one.lines()
        .filter(is_text)
        .eq(other.lines().filter(is_text))
}

/// The text without blank lines at either end. The first line keeps its indentation.
pub fn trim_blank_lines(text: &str) -> &str {
    let first = lines(text).find(|(_, line)| !line.trim().is_empty());
    text[first.map_or(text.len(), |(at, _)| at)..].trim_end()
}

/// Someone else's line, such as a commit's subject, made safe to stand in an entry: it can hold no credential,
/// comment, link or hidden character.
pub fn quoted(text: &str) -> String {
    let line = super::secret::redact(&one_line(text));
    crate::base::text::printable(&line)
        .replace("<!--", "<\\!--")
        .replace("[[", "[\\[")
}

/// Someone else's plain line, such as a commit's subject, cut to `bytes` and made to read as it was typed. A word
/// that Markdown would take for markup goes into a code span, or a formatter would turn `__init__` into `**init**`.
pub fn literal(text: &str, bytes: usize) -> String {
    let line = super::secret::redact(&one_line(text));
    let line = crate::base::text::printable(&line);
    let line = crate::base::text::clip(&line, bytes);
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
    // An underscore between two letters or digits is only an underscore.
    let has_loose_underscore = word.contains('_')
        && word.split('_').enumerate().any(|(index, part)| {
            let is_last = index == word.matches('_').count();
            index > 0 && !part.starts_with(char::is_alphanumeric)
                || !is_last && !part.ends_with(char::is_alphanumeric)
        });
    let signs = [
        "*", "`", "<", "\\", "~~", "[[", "](", "][", "]:", "://", "{{", "{%",
    ];
    has_loose_underscore || signs.iter().any(|sign| word.contains(sign))
}

/// Whether a line that begins with this word would be a list, a heading, a quotation, a rule or a checkbox.
fn opens_a_block(word: &str) -> bool {
    let is_number = word
        .strip_suffix(['.', ')'])
        .is_some_and(|number| number.parse::<u32>().is_ok());
    let is_signs = !word.is_empty() && word.chars().all(|c| "-+#=[".contains(c));
    is_number || is_signs || word.starts_with('>') || word.eq_ignore_ascii_case("[x]")
}

/// The marker of the list item that ends a text, such as `-`, if it ends in one.
pub fn last_bullet(text: &str) -> Option<char> {
    let line = text
        .lines()
        .rev()
        .find(|line| !line.starts_with(char::is_whitespace) && !line.is_empty())?;
    line.chars()
        .next()
        .filter(|first| "-*+".contains(*first) && line[1..].starts_with(' '))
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

fn backticks_around(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|c| c != '`')
            .map(|run| run.len() + 1)
            .max()
            .unwrap_or(0)
            .max(least),
    )
}
