//! Where a text's relative links lead, and how to keep them when the text moves.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag};
use regex::Regex;

/// The path from the root that a link in the file at `from` leads to. `None` for an address, for a
/// place in the same file, and for what is outside the root.
pub fn linked_path(from: &str, destination: &str) -> Option<String> {
    resolved(from, &percent_decoded(path_of(destination)?))
}

/// A relative destination in the file at `from`, as it is written from the root. It may begin with
/// `../`, as links to a forge's issues do.
pub fn link_from_root(from: &str, destination: &str) -> String {
    let end = destination.find(['#', '?']).unwrap_or(destination.len());
    let mut parts = Vec::from_iter(from.split('/').map(percent_encoded));
    parts.pop();
    for part in destination[..end].split('/') {
        let goes_up = part == ".." && parts.pop_if(|last| last != "..").is_some();
        if !goes_up && part != "." {
            parts.push(part.to_owned());
        }
    }
    parts.join("/") + &destination[end..]
}

/// The text with each relative destination of a link or a picture replaced, in Markdown and in HTML.
pub fn with_relative_links(text: &str, mut rewrite: impl FnMut(&str) -> Option<String>) -> String {
    with_destinations(text, |written| {
        is_relative(written).then(|| rewrite(written))?
    })
}

/// Whether a destination is a path from the folder of the file that holds it.
pub fn is_relative(destination: &str) -> bool {
    // A site's generator fills in `{{ base }}`.
    path_of(destination).is_some_and(|path| !path.starts_with(['/', '{']))
}

/// As `with_relative_links`, for every destination.
pub fn with_destinations(text: &str, mut rewrite: impl FnMut(&str) -> Option<String>) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for range in destinations(text) {
        if range.start >= copied
            && let Some(new) = rewrite(&text[range.clone()])
        {
            result += &text[copied..range.start];
            result += &new;
            copied = range.end;
        }
    }
    result + &text[copied..]
}

/// The lines of `whole` that define the `[references]` which a part of it uses and lacks.
pub fn missing_definitions(part: &str, whole: &str) -> Vec<String> {
    let mut labels = Vec::new();
    if part.contains('[') && whole.contains("]:") {
        let note_label = |link: BrokenLink<'_>| {
            labels.push(link.reference.to_string());
            None
        };
        Parser::new_with_broken_link_callback(part, Options::empty(), Some(note_label)).count();
    }
    let mut lines = Vec::new();
    if !labels.is_empty() {
        let parser = Parser::new(whole);
        let defined = parser.reference_definitions();
        for definition in labels.iter().filter_map(|label| defined.get(label)) {
            let line = whole[definition.span.clone()].trim().to_owned();
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    lines
}

/// In order, and not in code.
fn destinations(text: &str) -> Vec<Range<usize>> {
    // With footnotes, `[^1]: Word` is not taken for a link's definition.
    let mut events = Parser::new_ext(text, Options::ENABLE_FOOTNOTES).into_offset_iter();
    let mut found = Vec::new();
    for (event, range) in events.by_ref() {
        match event {
            Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. })
                if link_type == LinkType::Inline =>
            {
                let opening = text[range.clone()].rfind("](");
                found.extend(
                    opening.map(|at| destination(text, range.start + at + 2..range.end - 1)),
                );
            }
            Event::Html(_) | Event::InlineHtml(_) => found.extend(in_attributes(text, range)),
            _ => {}
        }
    }
    for (_, definition) in events.reference_definitions().iter() {
        let span = definition.span.clone();
        let opening = text[span.clone()].find("]:");
        found.extend(opening.map(|at| destination(text, span.start + at + 2..span.end)));
    }
    found.sort_by_key(|range| range.start);
    found
}

/// The destination with which this part of a text begins. A title may follow it.
fn destination(text: &str, within: Range<usize>) -> Range<usize> {
    let rest = text[within.clone()].trim_start();
    let (rest, length) = match rest.strip_prefix('<') {
        Some(inside) => (inside, inside.find('>')),
        None => (rest, rest.find(char::is_whitespace)),
    };
    let start = within.end - rest.len();
    start..start + length.unwrap_or(rest.len())
}

fn in_attributes(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    static PATTERN: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        Regex::new(r#"([-:A-Za-z]+) *= *(?:"([^"]*)"|'([^']*)'|([^ \t\r\n"'<>`]+))"#)
    });
    // The pattern is fixed, and the tests below show that it compiles.
    let attributes = PATTERN
        .iter()
        .flat_map(|it| it.captures_iter(&text[within.clone()]));
    let mut found = Vec::new();
    for attribute in attributes {
        let quoted = attribute.get(2).or(attribute.get(3));
        let Some(value) = quoted.or(attribute.get(4)) else {
            continue;
        };
        let range = within.start + value.start()..within.start + value.end();
        let tag = || open_tag(&text[..range.start]);
        // As in `data-src` and `xlink:href`.
        let name = attribute[1].to_lowercase();
        match name.rsplit(['-', ':']).next() {
            _ if quoted.is_none() && tag().is_none() => {}
            Some("href" | "src" | "poster") => found.push(range),
            Some("srcset") => found.extend(in_source_set(text, range)),
            _ if name == "data" && tag().is_some_and(|it| it.eq_ignore_ascii_case("object")) => {
                found.push(range);
            }
            _ => {}
        }
    }
    found
}

/// The name of the tag within which a text ends. A tag may go on over several lines.
fn open_tag(text: &str) -> Option<&str> {
    let tag = text[text.rfind(['<', '>'])?..].strip_prefix('<')?;
    tag.split_whitespace().next()
}

/// The pictures in `a.png 1x, b.png 2x`. A bare comma may be part of an address.
fn in_source_set(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let mut start = within.start;
    let picture = |candidate: &str| {
        let range = destination(text, start..start + candidate.len());
        start += candidate.len() + ", ".len();
        range
    };
    text[within.clone()].split(", ").map(picture).collect()
}

/// Without the place in the file. `None` for an address, and for a place in the same file.
fn path_of(destination: &str) -> Option<&str> {
    let path = destination.split(['#', '?']).next()?;
    let has_scheme = path.split('/').next()?.contains(':');
    (!path.is_empty() && !has_scheme && !path.starts_with("//")).then_some(path)
}

fn percent_encoded(name: &str) -> String {
    let encoded = |c: char| match c {
        ' ' | '%' | '(' | ')' | '<' | '>' | '#' | '?' | '"' | '\'' => format!("%{:02X}", c as u32),
        _ => c.to_string(),
    };
    name.chars().map(encoded).collect()
}

fn resolved(from: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    if path.starts_with('/') {
        parts.clear();
    }
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let code = part.get(..2).and_then(|it| u8::from_str_radix(it, 16).ok());
        bytes.push(code.unwrap_or(b'%'));
        bytes.extend(part[code.map_or(0, |_| 2)..].bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moved(text: &str) -> String {
        with_relative_links(text, |to| Some(link_from_root("my docs/adr/1.md", to)))
    }

    #[test]
    fn every_kind_of_relative_link_moves() {
        for (written, from_root) in [
            (
                "[a](./2.md#why 'Title')",
                "[a](my%20docs/adr/2.md#why 'Title')",
            ),
            (
                "[![a](../a(1).png)](<b c/>)",
                "[![a](my%20docs/a(1).png)](<my%20docs/adr/b c/>)",
            ),
            ("[a]\n\n[a]: ../../src/a.rs", "[a]\n\n[a]: src/a.rs"),
            ("<img src=\"../../a.png\">", "<img src=\"a.png\">"),
            ("<img\nsrc=../../a.png alt=a>", "<img\nsrc=a.png alt=a>"),
            ("<video poster='../../a.png'>", "<video poster='a.png'>"),
            ("<object data=\"../../a.svg\">", "<object data=\"a.svg\">"),
            (
                "<img srcset='../../a 1x, ../../b 2x'>",
                "<img srcset='a 1x, b 2x'>",
            ),
            (
                "<p data=\"a\" title='src=b'>src=c</p>",
                "<p data=\"a\" title='src=b'>src=c</p>",
            ),
            ("[a](../../../../issues/1)", "[a](../../issues/1)"),
        ] {
            assert_eq!(moved(written), from_root);
        }
    }

    #[test]
    fn addresses_and_code_stay() {
        let text = "[a](https://x.test) [b](#why) [c](/a.md) `[d](d.md)` [e]()\n\n[^1]: Word\n";
        assert_eq!(moved(text), text);
    }

    #[test]
    fn a_part_gets_the_definitions_that_it_uses() {
        let whole = "See [it][A].\n\n[a]: a.md\n[b]: b.md\n";
        assert_eq!(missing_definitions("See [it][A].", whole), ["[a]: a.md"]);
    }
}
