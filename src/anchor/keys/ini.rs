//! INI files, and the like of `.editorconfig` and `.npmrc`.
//!
//! They have no standard. This follows Python's `configparser`, which reads most of those that
//! projects keep, and refuses nothing: a line with no `=` or `:` is a key with no value.

use std::collections::HashMap;

use super::tree::{Member, Value};
use crate::anchor::lines::Span;

/// The entries of one section. A key may stand more than once, and then has all those values.
#[derive(Default)]
struct Section<'a> {
    name: String,
    spans: Vec<Span>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    key: &'a str,
    indent: usize,
    lines: Vec<&'a str>,
    span: Span,
}

pub fn read(text: &str) -> Member {
    let mut members = Vec::new();
    for section in sections(text) {
        let own = members_of(&section.entries);
        if section.spans.is_empty() {
            members.extend(own);
        } else {
            members.push((section.name, Member::new(Value::table(own), section.spans)));
        }
    }
    Member::new(Value::table(members), None)
}

/// The first holds what stands above any header. Sections of one name are one.
fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = vec![Section::default()];
    let mut positions = HashMap::new();
    let (mut current, mut follows_entry) = (0, false);
    for (number, line) in (1..).zip(text.lines()) {
        let content = without_comment(line.trim());
        if content.is_empty() {
            continue;
        }
        let indent = line.len() - line.trim_start().len();
        let open_entry = sections[current]
            .entries
            .last_mut()
            .filter(|_| follows_entry);
        if let Some(entry) = open_entry.filter(|entry| indent > entry.indent) {
            entry.lines.push(content);
            entry.span.1 = number;
        } else if let Some(name) = header(content) {
            // Git writes `[submodule "docs"]`.
            let name = name.trim().replacen(" \"", ".", 1).replace('"', "");
            current = *positions.entry(name.clone()).or_insert(sections.len());
            if current == sections.len() {
                sections.push(Section {
                    name,
                    ..Section::default()
                });
            }
            sections[current].spans.push((number, number));
            follows_entry = false;
            continue;
        } else {
            let (key, value) = split_entry(content);
            let (lines, span) = (vec![value], (number, number));
            sections[current].entries.push(Entry {
                key,
                indent,
                lines,
                span,
            });
        }
        follows_entry = true;
        if let Some(span) = sections[current].spans.last_mut() {
            span.1 = number;
        }
    }
    sections
}

impl Entry<'_> {
    /// A list is the same whether commas or line ends part its items.
    fn items(&self) -> Vec<String> {
        let text = self.lines.join("\n").replace("\\\n", " ");
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let quoted = ['"', '\''].iter().find_map(|&quote| {
            let inside = text.strip_prefix(quote)?.strip_suffix(quote)?;
            (!inside.contains(quote)).then_some(inside)
        });
        // Quotes that keep spaces are there for a reason.
        if let Some(inside) = quoted.filter(|&inside| words(inside) != inside) {
            return vec![inside.to_owned()];
        }
        let lines = quoted.unwrap_or(&text).lines();
        let lines = lines.filter(|line| !line.is_empty()).map(|line| {
            let without_last_comma = line.strip_suffix(',');
            without_last_comma
                .filter(|rest| !rest.is_empty())
                .unwrap_or(line)
        });
        lines.flat_map(|line| line.split(',')).map(words).collect()
    }
}

/// The name in a line such as `[tox]`, which a comment may follow.
fn header(line: &str) -> Option<&str> {
    let inside = line.strip_prefix('[')?;
    let mut ends = inside.match_indices(']').map(|(at, _)| at);
    let end = ends.find(|&at| {
        let after = inside[at + 1..].trim_start();
        after.is_empty() || after.starts_with(['#', ';'])
    })?;
    Some(&inside[..end])
}

fn members_of(entries: &[Entry<'_>]) -> Vec<(String, Member)> {
    let mut by_key: HashMap<&str, (Vec<String>, Vec<Span>)> = HashMap::new();
    for entry in entries {
        let (items, spans) = by_key.entry(entry.key).or_default();
        items.extend(entry.items());
        spans.push(entry.span);
    }
    let mut members = Vec::new();
    for entry in entries {
        if let Some((items, spans)) = by_key.remove(entry.key) {
            let member = Member::new(Value::string(&items.join("\n")), spans);
            members.push((entry.key.to_owned(), member));
        }
    }
    members
}

/// A key may hold a colon if an `=` follows, as `@scope:registry=…` does in `.npmrc`.
fn split_entry(line: &str) -> (&str, &str) {
    let (key, value) = match line.split_once('=') {
        Some((key, value)) if !key.contains(": ") => (key, value),
        _ => line.split_once(':').unwrap_or((line, "")),
    };
    (key.trim(), value.trim())
}

/// After a value, a comment needs a space on either side of its sign, and must be outside quotes.
/// In a list of Python packages, `; python_version < "3.9"` is a condition and no comment.
fn without_comment(line: &str) -> &str {
    if line.starts_with(['#', ';']) {
        return "";
    }
    let last_comparison = line.rfind(['<', '>', '=']);
    let mut in_quotes = false;
    for (at, c) in line.char_indices() {
        in_quotes ^= c == '"';
        let rest = &line[at..];
        let is_comment = c.is_whitespace()
            && (rest[c.len_utf8()..].starts_with("# ")
                || rest[c.len_utf8()..].starts_with("; ") && last_comparison < Some(at));
        if is_comment && !in_quotes {
            return line[..at].trim_end();
        }
    }
    line
}
