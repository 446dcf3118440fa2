//! Cuts a file of many entries into them, at whichever headings or bullets its writer used.

use std::collections::HashMap;

use chrono::{DateTime, Utc};

use super::note::{self, Note};
use super::{Harvest, Item};
use crate::entry::{Status, kind, markdown};

/// Headings that name a part of an entry.
const PARTS: [&str; 17] = [
    "context",
    "decision",
    "rationale",
    "consequences",
    "status",
    "implementation details",
    "implications",
    "alternatives",
    "impact",
    "lesson",
    "problem",
    "solution",
    "shape",
    "trade-off",
    "why",
    "options",
    "outcome",
];

struct Piece {
    level: usize,
    title: String,
    body: String,
}

pub fn cut(note: &Note<'_>, kind: &str, harvest: &mut Harvest) {
    let (file, pieces, first) = (note.file, pieces(note.text), harvest.items.len());
    // The headings above the present one that had no text of their own.
    let mut groups: Vec<(usize, String, Option<DateTime<Utc>>)> = Vec::new();
    let mut samples = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        groups.retain(|group| group.0 < piece.level);
        let is_roo = piece.title.eq_ignore_ascii_case("decision");
        let heading = if is_roo {
            piece.body.lines().find(|line| !line.starts_with('#') && says_something(line)).unwrap_or_default()
        } else {
            &piece.title
        };
        let (own_date, title) = note::take_date(heading.trim_start_matches(['-', '*', ' ']), file, harvest);
        let is_placeholder = |title: &str| {
            title.to_uppercase().contains("YYYY")
                || title.contains("{{") && title.ends_with("}}")
                || title.starts_with('<') && title.ends_with('>')
        };
        let is_sample = title.eq_ignore_ascii_case("format")
            && piece.body.trim_start().starts_with("```")
            && piece.body.trim_end_matches(['-', '\n', ' ']).ends_with("```");
        let has_text = markdown::without_comments(&piece.body)
            .lines()
            .any(|line| !line.starts_with('#') && says_something(line));
        let is_group = pieces.get(index + 1).is_some_and(|next| next.level > piece.level);
        if is_group && piece.level > 1 {
            groups.push((piece.level, title.clone(), own_date));
        }
        if is_sample || is_placeholder(&title) || groups.iter().any(|group| is_placeholder(&group.1)) {
            samples += &format!("## {}\n{}", piece.title, piece.body);
            continue;
        } else if !has_text && (is_group || is_roo || piece.level <= 1) {
            continue;
        }
        let mut add = |title: String, body: String, kind: &str, created: Option<DateTime<Utc>>| {
            let under = groups
                .iter()
                .filter(|group| group.0 < piece.level && !group.1.is_empty())
                .map(|group| format!("\n\nUnder: {}", group.1));
            let stated = note::field(&body, "status");
            let in_text = || {
                note::field(&body, "date").or_else(|| {
                    body.lines()
                        .next()
                        .filter(|line| line.starts_with("**"))
                        .map(|line| line.chars().take(40).collect())
                })
            };
            let created = created
                .or_else(|| groups.iter().rev().find_map(|group| group.2))
                .or_else(|| note::take_date(&in_text()?, file, harvest).0);
            harvest.items.push(Item {
                key: format!(
                    "{}#{}#{}",
                    file.key(),
                    created.map(|time| time.date_naive().to_string()).unwrap_or_default(),
                    title.to_lowercase()
                ),
                path: file.path.clone(),
                status: if title.to_uppercase().starts_with("[ARCHIVED]") {
                    note::status("archived", kind)
                } else {
                    stated.and_then(|text| note::status(&text, kind))
                },
                kind: kind.to_owned(),
                body: [body].into_iter().chain(under).collect(),
                title,
                created,
                ..Item::default()
            });
        };
        match bullets(&piece.body).filter(|_| {
            piece.level <= 1
                || own_date.is_none() && piece.level == 2 && !is_roo && !piece.title.contains(' ')
                || title.is_empty()
        }) {
            Some(bullets) => bullets.iter().map(|text| note::titled(text)).for_each(|(own, body)| {
                add(
                    own,
                    if piece.level > 1 && !title.is_empty() {
                        format!("{body}\n\nUnder: {title}")
                    } else {
                        body
                    },
                    kind,
                    own_date,
                );
            }),
            None if piece.level <= 1 && index <= 1 => add(
                format!("About {}", if title.is_empty() { &file.path } else { &title }),
                tidy(&piece.body),
                kind::CONTEXT,
                own_date,
            ),
            None if is_roo => add(title, tidy(&piece.body.replacen(heading, "", 1)), kind, own_date),
            None if title.is_empty() => add(note::titled(&piece.body).0, tidy(&piece.body), kind, own_date),
            None => add(title, tidy(&piece.body), kind, own_date),
        }
    }
    // Someone may have begun to fill a sample in, so it is kept, out of recall's way.
    harvest.items.extend((!samples.is_empty()).then(|| Item {
        key: format!("{}#samples", file.key()),
        path: file.path.clone(),
        kind: kind::CONTEXT.to_owned(),
        title: format!("The template in {}", file.path),
        body: tidy(&samples),
        status: Some(Status::Archived),
        ..Item::default()
    }));
    // Two entries with one heading and date are told apart by their order.
    let mut uses: HashMap<String, usize> = HashMap::new();
    for item in &mut harvest.items[first..] {
        let earlier = uses.entry(item.key.clone()).and_modify(|count| *count += 1).or_insert(0);
        item.key.extend((*earlier > 0).then(|| format!("#{earlier}")));
    }
}

/// The text above the first heading, and each heading with its text and its parts.
fn pieces(text: &str) -> Vec<Piece> {
    // A rule right under a paragraph reads as a heading's underline, which nobody means here.
    let mut headings = markdown::headings(text);
    headings.retain(|heading| text[heading.range.start..].trim_start().starts_with('#'));
    let end_of = |index: usize| headings.get(index).map_or(text.len(), |heading| heading.range.start);
    let mut pieces = vec![Piece { level: 0, title: String::new(), body: text[..end_of(0)].to_owned() }];
    for (index, heading) in headings.iter().enumerate() {
        let name = heading.text.trim_matches(['*', ':', ' ']).to_lowercase();
        let is_part_of = |last: &Piece| {
            let is_beside_roo = heading.level == last.level
                && name != "decision"
                && last.title.eq_ignore_ascii_case("decision");
            last.level > 1 && PARTS.contains(&name.as_str()) && (heading.level > last.level || is_beside_roo)
                || last.level > 2 && heading.level > last.level
        };
        match pieces.last_mut().filter(|last| is_part_of(last)) {
            Some(last) => last.body += &text[heading.range.start..end_of(index + 1)],
            None => pieces.push(Piece {
                level: heading.level,
                title: heading.text.clone(),
                body: text[heading.range.end..end_of(index + 1)].to_owned(),
            }),
        }
    }
    pieces
}

/// The items, if the text is nothing but a list and they are not the fields of one entry.
fn bullets(text: &str) -> Option<Vec<String>> {
    let mut items: Vec<String> = Vec::new();
    for line in markdown::without_comments(text).lines().filter(|line| says_something(line)) {
        match line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")) {
            Some(item) => items.push(item.to_owned()),
            None => *items.last_mut().filter(|_| line.starts_with([' ', '\t']))? += &format!("\n{line}"),
        }
    }
    Some(items).filter(|_| !PARTS.iter().any(|part| note::field(text, part).is_some()))
}

fn says_something(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// Without the rules and empty bullets that stand between entries.
fn tidy(body: &str) -> String {
    let end = markdown::lines(body)
        .filter(|(_, line)| !line.trim_matches(['-', '*', '_', ' ', '\n']).is_empty())
        .last();
    markdown::trim_blank_lines(&body[..end.map_or(0, |(at, line)| at + line.len())]).to_owned()
}
