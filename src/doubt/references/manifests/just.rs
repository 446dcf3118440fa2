//! Justfiles.

use super::{Scripts, blocks};

pub fn read(scripts: &mut Scripts, text: &str) {
    // A comment does not go on after a backslash.
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let text = Vec::from_iter(lines).join("\n").replace("\\\n", " ");
    for (head, body) in blocks(&text) {
        let head = without_attributes(head);
        let (first, rest) = first_word(head.trim_start_matches('@'));
        let second = first_word(rest.trim_start_matches('?').trim_start()).0;
        match (first, unquoted(rest, ':').map(|colon| &rest[colon..])) {
            ("", _) => {}
            (_, Some(end)) if !end.starts_with(":=") => {
                let rest = &rest[..unquoted(rest, '#').unwrap_or(rest.len())];
                let has_commands = rest.trim() != ":" || !body.is_empty();
                let body = has_commands.then(|| format!("{rest}\n{body}"));
                scripts.define(first, &body.unwrap_or_default());
            }
            ("alias" | "mod", _) => scripts.define(second, ""),
            ("import", None) => scripts.include(rest.split(['\'', '"']).nth(1).unwrap_or("*")),
            // A parameter's default may go on for several lines.
            (_, None) => scripts.allow(first),
            _ => {}
        }
    }
}

fn without_attributes(mut head: &str) -> &str {
    while let Some(end) = unquoted(head, ']').filter(|_| head.starts_with('[')) {
        head = head[end + 1..].trim_start();
    }
    head
}

fn first_word(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
    text.split_at(end.unwrap_or(text.len()))
}

/// Where a character first stands outside strings, before any comment.
fn unquoted(text: &str, wanted: char) -> Option<usize> {
    let mut quote = None;
    for (at, c) in text.char_indices() {
        match quote {
            Some(open) => quote = quote.filter(|_| c != open),
            None if c == wanted => return Some(at),
            None if c == '#' => break,
            None => quote = "'\"`".contains(c).then_some(c),
        }
    }
    None
}
