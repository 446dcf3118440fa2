//! Cuts a file of many entries into them, at whichever headings or bullets its writer used.

use std::collections::HashMap;

use chrono::{DateTime, Utc};

use super::note::{self, Note};
use super::source::File;
use super::{Harvest, Item};
use crate::model::{Kind, Status, markdown};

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

/// A heading that has others below it.
struct Group {
    level: usize,
    title: String,
    date: Option<DateTime<Utc>>,
}

/// One entry's title and text, as its piece gives them.
struct Record<'a> {
    kind: &'a Kind,
    title: String,
    body: String,
}

pub fn cut(note: &Note<'_>, kind: &Kind, harvest: &mut Harvest) {
    let file = note.file;
    let pieces = pieces(note.text);
    let first = harvest.items.len();
    let mut groups: Vec<Group> = Vec::new();
    let mut samples = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        groups.retain(|group| group.level < piece.level);
        let (date, title) = note::take_date(
            piece.heading().trim_start_matches(['-', '*', ' ']),
            file,
            harvest,
        );
        let is_group = pieces
            .get(index + 1)
            .is_some_and(|next| next.level > piece.level);
        if piece.is_sample(&title) || groups.iter().any(|group| is_placeholder(&group.title)) {
            samples += &format!(
                "## {}\n\n{}",
                piece.title,
                piece.body.trim_start_matches('\n')
            );
        } else if piece.has_text() || !(is_group || piece.is_roo() || piece.level <= 1) {
            let records = piece
                .listed_records(kind, &title, date.is_some())
                .unwrap_or_else(|| {
                    let is_introduction = piece.level <= 1 && index <= 1;
                    vec![if is_introduction {
                        piece.introduction(&title, file)
                    } else {
                        piece.record(kind, &title)
                    }]
                });
            for record in records {
                let item = record.into_item(date, &groups, file, harvest);
                harvest.items.push(item);
            }
        }
        if is_group && piece.level > 1 {
            groups.push(Group {
                level: piece.level,
                title,
                date,
            });
        }
    }
    // Someone may have begun to fill a sample in, so it is kept, out of recall's way.
    if !samples.is_empty() {
        harvest.items.push(Item {
            key: format!("{}#samples", file.key()),
            path: file.path.clone(),
            kind: Kind::Context,
            title: format!("The template in {}", file.path),
            body: tidy(&samples),
            status: Some(Status::Archived),
            ..Item::default()
        });
    }
    // Two entries with one heading and date are told apart by their order.
    let mut uses: HashMap<String, usize> = HashMap::new();
    for item in &mut harvest.items[first..] {
        let earlier = uses
            .entry(item.key.clone())
            .and_modify(|count| *count += 1)
            .or_insert(0);
        if *earlier > 0 {
            item.key += &format!("#{earlier}");
        }
    }
}

impl Piece {
    /// Roo heads every record `Decision`, and states it in the first line.
    fn is_roo(&self) -> bool {
        self.title.eq_ignore_ascii_case("decision")
    }

    fn heading(&self) -> &str {
        if self.is_roo() {
            self.body
                .lines()
                .find(|line| is_prose(line))
                .unwrap_or_default()
        } else {
            &self.title
        }
    }

    fn has_text(&self) -> bool {
        markdown::without_comments(&self.body).lines().any(is_prose)
    }

    /// Whether it only shows how to write an entry.
    fn is_sample(&self, title: &str) -> bool {
        let is_fenced = self.body.trim_start().starts_with("```")
            && self
                .body
                .trim_end_matches(['-', '\n', ' '])
                .ends_with("```");
        is_placeholder(title) || title.eq_ignore_ascii_case("format") && is_fenced
    }

    /// One record a bullet, under a heading that names no entry: the file's own, a bare date or a one-word topic.
    fn listed_records<'a>(
        &self,
        kind: &'a Kind,
        title: &str,
        is_dated: bool,
    ) -> Option<Vec<Record<'a>>> {
        let is_topic = !is_dated && self.level == 2 && !self.is_roo() && !self.title.contains(' ');
        let bullets =
            bullets(&self.body).filter(|_| self.level <= 1 || title.is_empty() || is_topic)?;
        let under = if self.level > 1 && !title.is_empty() {
            format!("\n\nUnder: {title}")
        } else {
            String::new()
        };
        Some(
            bullets
                .iter()
                .map(|text| note::titled(text))
                .map(|(title, body)| Record {
                    kind,
                    title,
                    body: body + &under,
                })
                .collect(),
        )
    }

    fn introduction(&self, title: &str, file: &File) -> Record<'static> {
        let title = format!(
            "About {}",
            if title.is_empty() { &file.path } else { title }
        );
        Record {
            kind: &Kind::Context,
            title,
            body: tidy(&self.body),
        }
    }

    fn record<'a>(&self, kind: &'a Kind, title: &str) -> Record<'a> {
        if self.is_roo() {
            return Record {
                kind,
                title: title.to_owned(),
                body: tidy(&self.body.replacen(self.heading(), "", 1)),
            };
        }
        let title = if title.is_empty() {
            note::titled(&self.body).0
        } else {
            title.to_owned()
        };
        Record {
            kind,
            title,
            body: tidy(&self.body),
        }
    }
}

impl Record<'_> {
    /// With no date in its own heading, it takes that of a group, or one from its text.
    fn into_item(
        self,
        date: Option<DateTime<Utc>>,
        groups: &[Group],
        file: &File,
        harvest: &mut Harvest,
    ) -> Item {
        let Record {
            kind,
            title,
            mut body,
        } = self;
        let bold_opening = || {
            Some(
                body.lines()
                    .next()
                    .filter(|line| line.starts_with("**"))?
                    .chars()
                    .take(40)
                    .collect(),
            )
        };
        let created = date
            .or_else(|| groups.iter().rev().find_map(|group| group.date))
            .or_else(|| {
                note::take_date(
                    &note::field(&body, "date").or_else(bold_opening)?,
                    file,
                    harvest,
                )
                .0
            });
        let status = if title.to_uppercase().starts_with("[ARCHIVED]") {
            note::status("archived", kind)
        } else {
            note::field(&body, "status").and_then(|text| note::status(&text, kind))
        };
        for group in groups.iter().filter(|group| !group.title.is_empty()) {
            body += &format!("\n\nUnder: {}", group.title);
        }
        let day = created
            .map(|time| time.date_naive().to_string())
            .unwrap_or_default();
        Item {
            key: format!("{}#{day}#{}", file.key(), title.to_lowercase()),
            path: file.path.clone(),
            kind: kind.to_owned(),
            title,
            body,
            status,
            created,
            ..Item::default()
        }
    }
}

/// The text above the first heading, and each heading with its text and its parts.
fn pieces(text: &str) -> Vec<Piece> {
    // A rule right under a paragraph reads as a heading's underline, which nobody means here.
    let mut headings = markdown::headings(text);
    headings.retain(|heading| text[heading.range.start..].trim_start().starts_with('#'));
    let end_of = |index: usize| {
        headings
            .get(index)
            .map_or(text.len(), |heading| heading.range.start)
    };
    let mut pieces = vec![Piece {
        level: 0,
        title: String::new(),
        body: text[..end_of(0)].to_owned(),
    }];
    for (index, heading) in headings.iter().enumerate() {
        let name = heading.text.trim_matches(['*', ':', ' ']).to_lowercase();
        let is_part_of = |last: &Piece| {
            let is_beside_roo = heading.level == last.level && name != "decision" && last.is_roo();
            last.level > 1
                && PARTS.contains(&name.as_str())
                && (heading.level > last.level || is_beside_roo)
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
    for line in markdown::without_comments(text)
        .lines()
        .filter(|line| says_something(line))
    {
        match line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")) {
            Some(item) => items.push(item.to_owned()),
            None => {
                *items.last_mut().filter(|_| line.starts_with([' ', '\t']))? += &format!("\n{line}")
            }
        }
    }
    Some(items).filter(|_| !PARTS.iter().any(|part| note::field(text, part).is_some()))
}

fn is_placeholder(title: &str) -> bool {
    title.to_uppercase().contains("YYYY")
        || title.contains("{{") && title.ends_with("}}")
        || title.starts_with('<') && title.ends_with('>')
}

fn is_prose(line: &str) -> bool {
    !line.starts_with('#') && says_something(line)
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
