//! Labelled values in a table, whose labels are in its header row or in a column.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::mention::clauses;
use super::vocabulary::{self, Label};
use crate::model::date;

pub struct Table {
    /// How many lines it takes.
    pub lines: usize,
    /// Each label with its value. Several rows under one label give one line each.
    pub pairs: Vec<(String, String)>,
}

/// The table that these lines begin with, if they do.
pub fn read(lines: &[&str]) -> Option<Table> {
    let is_table = lines.first()?.trim_start().starts_with('|')
        || lines.get(1).is_some_and(|line| is_rule(line));
    let count = lines.iter().take_while(|line| line.contains('|')).count();
    if !is_table || count == 0 {
        return None;
    }
    // A second rule is under the header of the next table.
    let mut rules = (0..count).filter(|&at| is_rule(lines[at]));
    let count = rules.nth(1).map_or(count, |at| at - 1).max(1);
    let rows = lines[..count].iter().filter(|line| !is_rule(line));
    let rows: Vec<Vec<&str>> = rows.map(|line| cells(line)).collect();

    let mut pairs = Vec::new();
    match rows.split_first() {
        Some((header, below)) if !below.is_empty() && is_header(header) => {
            // A list of options or of other records has a status in each row.
            let is_about_others = below.len() > 1 && vocabulary::label(header[0]).is_none();
            for (column, label) in header.iter().enumerate().filter(|_| !is_about_others) {
                let values = below.iter().filter_map(|row| row.get(column).copied());
                pairs.push(((*label).to_owned(), Vec::from_iter(values).join("\n")));
            }
        }
        _ => {
            for pair in rows.iter().flat_map(|row| row.chunks_exact(2)) {
                pairs.push((pair[0].to_owned(), pair[1].to_owned()));
            }
        }
    }
    Some(Table {
        lines: count,
        pairs,
    })
}

/// Markdown wants a header, so a table with a column of labels often has its first pair there.
fn is_header(row: &[&str]) -> bool {
    let is_label = |cell: &&str| vocabulary::label(cell).is_some();
    let is_value = |cell: &&str| {
        let says_status = clauses(cell).first().and_then(|it| it.statement());
        date::find(cell).is_some() || says_status.is_some_and(|_| !is_relation(cell))
    };
    match row {
        _ if row.iter().any(is_value) => false,
        [first, second] if !is_label(second) => {
            // "Author | Ann" and "Status | Owner" look alike, but only a status can be told.
            vocabulary::label(first) == Some(Label::Status)
        }
        _ => row.iter().any(is_label),
    }
}

/// "Supersedes" and "Superseded by" with nothing after them are labels.
fn is_relation(cell: &str) -> bool {
    let words = vocabulary::plain(cell);
    !cell.contains(|c: char| c.is_ascii_digit() || c == '[')
        && (words.ends_with(" by") || words == "supersedes")
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

fn cells(line: &str) -> Vec<&str> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let line = line.strip_suffix('|').unwrap_or(line);
    line.split('|').map(str::trim).collect()
}

/// The text with its HTML tables, headings, lists of definitions and links as Markdown, and
/// without other tags. It is only good for finding values in.
pub fn html_as_markdown(text: &str) -> String {
    static TAG: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        let link = r#"<a [^>]*href="(?<to>[^"]*)"[^>]*>(?<text>[^<]*)</a>"#;
        let tag = r"[ \t\n]*<(?<name>/?[A-Za-z][A-Za-z0-9]*)(?:[ \n][^<>]*)?/?>";
        Regex::new(&format!("{link}|{tag}"))
    });
    if !text.contains("</") && !text.contains("<br") {
        return text.to_owned();
    }
    // The pattern is fixed, and the tests show that it compiles.
    let Ok(pattern) = TAG.as_ref() else {
        return text.to_owned();
    };
    let mut is_in_row = false;
    let converted = pattern.replace_all(text, |found: &Captures<'_>| {
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        let space = found[0].split('<').next().unwrap_or_default();
        let name = part("name").to_lowercase();
        match name.as_str() {
            "tr" => is_in_row = true,
            "/tr" | "/table" => is_in_row = false,
            _ => {}
        }
        match name.as_str() {
            "" => format!("[{}]({})", part("text"), part("to")),
            "a" if found[0].contains("href=\"") => {
                let to = found[0].split("href=\"").nth(1).unwrap_or_default();
                format!(" []({}) ", to.split('"').next().unwrap_or_default())
            }
            "tr" => "\n\u{1}".to_owned(),
            "td" | "th" => "|".to_owned(),
            "/tr" => "|\u{2}".to_owned(),
            _ if is_in_row => " ".to_owned(),
            "dd" => ": ".to_owned(),
            "h1" | "h2" | "h3" | "h4" => "\n\n## ".to_owned(),
            "br" | "p" | "li" | "dt" | "div" | "/table" => "\n".to_owned(),
            "/h1" | "/h2" | "/h3" | "/h4" => "\n\n".to_owned(),
            _ => space.to_owned(),
        }
    });
    // A row is one line, however its cells were wrapped.
    let parts = converted.split(['\u{1}', '\u{2}']).enumerate();
    parts
        .map(|(at, part)| match at % 2 {
            1 => part.replace('\n', " "),
            _ => part.to_owned(),
        })
        .collect()
}
