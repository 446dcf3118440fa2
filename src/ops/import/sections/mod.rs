//! Cuts a file of many entries into them, at whichever headings or bullets its writer used.
//!
//! The file is split into pieces at its headings. A piece with deeper ones below it is a group,
//! which hands its date and its title down to them. A piece that only shows how to write an entry
//! is set aside. Every other piece is one entry, or one for each bullet if its heading names none.

mod piece;

use std::collections::HashMap;

use chrono::{DateTime, Utc};

use super::file::File;
use super::item::{Item, Output};
use super::note::Note;
use super::prose::{Titled, take_date, titled};
use crate::base::text::count;
use crate::model::lenient::{self, Dated};
use crate::model::{Kind, Status, date, markdown, record};
use piece::{Piece, pieces};

/// How far into an opening such as `**2026-03-24** Use REST` a date is looked for.
const BOLD_OPENING_CHARACTERS: usize = 40;

/// A heading that has others below it.
struct Group {
    level: usize,
    title: String,
    date: Option<DateTime<Utc>>,
}

/// One entry, as its piece gives it.
struct Record {
    kind: Kind,
    title: String,
    body: String,
}

pub fn cut(note: &Note<'_>, kind: &Kind, output: &mut Output) {
    let file = note.file;
    let pieces = pieces(note.text);
    let mut items = Vec::new();
    let mut groups: Vec<Group> = Vec::new();
    let mut samples = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        groups.retain(|group| group.level < piece.level);
        let title_line = piece.title_line().trim_start_matches(['-', '*', ' ']);
        let Dated { date, rest: title } = take_date(title_line, file, output);
        let next = pieces.get(index + 1);
        let is_group = next.is_some_and(|next| next.level > piece.level);
        let is_only_structure = is_group || piece.is_roo_record() || piece.level <= 1;

        if is_sample(piece, &title, &groups) {
            let body = piece.body.trim_start_matches('\n');
            samples += &format!("## {}\n\n{body}", piece.heading);
        } else if piece.has_text() || !is_only_structure {
            let opens_file = piece.level <= 1 && index <= 1;
            let records = match listed_records(piece, kind, &title, date) {
                Some(records) => records,
                None if opens_file => vec![introduction(piece, &title, file)],
                None => vec![single_record(piece, kind, &title)],
            };
            let date = date.or_else(|| groups.iter().rev().find_map(|group| group.date));
            for record in records {
                items.push(record.into_item(date, &groups, file, output));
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
    if !samples.is_empty() {
        items.push(template(file, &samples));
    }
    let lacks_status = |item: &&Item| {
        item.kind == Kind::Decision && item.status.is_none() && item.released_status.is_none()
    };
    let lacking = items.iter().filter(lacks_status).count();
    if lacking > 0 {
        let decisions = count(lacking, "decision");
        let reason = format!("no status was found for {decisions}, taken as active");
        output.doubt(&file.path, reason);
    }
    number_repeated_keys(&mut items);
    output.items.extend(items);
}

/// Whether a piece only shows how to write an entry.
fn is_sample(piece: &Piece, title: &str, groups: &[Group]) -> bool {
    is_placeholder(title)
        || groups.iter().any(|group| is_placeholder(&group.title))
        || (title.eq_ignore_ascii_case("format") && piece.is_all_code())
}

fn is_placeholder(title: &str) -> bool {
    title.to_uppercase().contains("YYYY")
        || (title.contains("{{") && title.ends_with("}}"))
        || (title.starts_with('<') && title.ends_with('>'))
}

/// Someone may have begun to fill a sample in, so the samples are kept, out of recall's way.
fn template(file: &File, samples: &str) -> Item {
    Item {
        key: format!("{}#samples", file.key()),
        path: file.path.clone(),
        kind: Kind::Context,
        title: format!("The template in {}", file.path),
        body: without_separators(samples),
        status: Some(Status::Archived),
        ..Item::default()
    }
}

/// One record a bullet, under a heading that names no entry: the file's own, a bare date or a
/// one-word topic.
fn listed_records(
    piece: &Piece,
    kind: &Kind,
    title: &str,
    date: Option<DateTime<Utc>>,
) -> Option<Vec<Record>> {
    let is_one_word = !piece.is_roo_record() && !piece.heading.contains(' ');
    let is_topic = piece.level == 2 && is_one_word && date.is_none();
    let names_no_entry = piece.level <= 1 || title.is_empty() || is_topic;
    if !names_no_entry {
        return None;
    }
    let mut records = Vec::new();
    for bullet in piece.bullets()? {
        let Titled {
            title: own_title,
            mut body,
        } = titled(&bullet);
        if piece.level > 1 {
            add_context(&mut body, title);
        }
        records.push(Record {
            kind: kind.clone(),
            title: own_title,
            body,
        });
    }
    Some(records)
}

fn introduction(piece: &Piece, title: &str, file: &File) -> Record {
    let subject = if title.is_empty() { &file.path } else { title };
    Record {
        kind: Kind::Context,
        title: format!("About {subject}"),
        body: without_separators(&piece.body),
    }
}

fn single_record(piece: &Piece, kind: &Kind, title: &str) -> Record {
    let mut title = title.to_owned();
    let mut body = piece.body.clone();
    if piece.is_roo_record() {
        body = body.replacen(piece.title_line(), "", 1);
    } else if title.is_empty() {
        title = titled(&body).title;
    }
    Record {
        kind: kind.clone(),
        title,
        body: without_separators(&body),
    }
}

impl Record {
    /// `date` is that of its heading, or of a group above it.
    fn into_item(
        mut self,
        date: Option<DateTime<Utc>>,
        groups: &[Group],
        file: &File,
        output: &mut Output,
    ) -> Item {
        let created = date.or_else(|| self.date_in_text(file, output));
        let stated_status = self.stated_status(file);
        for group in groups {
            add_context(&mut self.body, &group.title);
        }
        let day = created.map(date::day).unwrap_or_default();
        let definitions = markdown::missing_definitions(&self.body, &file.text).join("\n");
        let mut item = Item {
            key: format!("{}#{day}#{}", file.key(), self.title.to_lowercase()),
            path: file.path.clone(),
            kind: self.kind,
            title: self.title,
            body: self.body,
            addendum: Vec::from_iter(Some(definitions).filter(|lines| !lines.is_empty())),
            created,
            ..Item::default()
        };
        if item.title.to_uppercase().starts_with("[ARCHIVED]") {
            item.status = Some(Status::forgotten(&item.kind));
        } else if let Some(stated) = stated_status {
            item.read_status(&stated, &file.path, output);
            if lenient::labelled_line(&item.body, "status").is_none() {
                item.released_status = Some(Status::initial(&item.kind));
            }
        }
        item
    }

    fn date_in_text(&self, file: &File, output: &mut Output) -> Option<DateTime<Utc>> {
        let first_line = self.body.lines().next()?;
        let stated = match lenient::labelled_value(&self.body, "date") {
            Some(value) => value,
            None if first_line.starts_with("**") => {
                first_line.chars().take(BOLD_OPENING_CHARACTERS).collect()
            }
            None => return None,
        };
        take_date(&stated, file, output).date
    }

    fn stated_status(&self, file: &File) -> Option<String> {
        let no_front_matter = lenient::Note::read(&file.path, "");
        record::stated_status(&no_front_matter, &self.body)
            .or_else(|| lenient::labelled_value(&self.body, "status"))
    }
}

/// Keeps the words of a heading that the entry stood under.
fn add_context(body: &mut String, heading: &str) {
    if !heading.is_empty() {
        *body += &format!("\n\nUnder: {heading}");
    }
}

/// Two entries with one heading and date are told apart by their order.
fn number_repeated_keys(items: &mut [Item]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for item in items {
        let earlier_uses = uses.entry(item.key.clone()).or_default();
        if *earlier_uses > 0 {
            item.key += &format!("#{earlier_uses}");
        }
        *earlier_uses += 1;
    }
}

/// Without the rules and empty bullets that stand between entries.
fn without_separators(body: &str) -> String {
    let mut end = 0;
    for (start, line) in markdown::lines(body) {
        if !line.trim_matches(['-', '*', '_', ' ', '\n']).is_empty() {
            end = start + line.len();
        }
    }
    markdown::trim_blank_lines(&body[..end]).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(text: &str) -> Vec<Item> {
        let file = File {
            path: "log.md".to_owned(),
            text: text.to_owned(),
        };
        let mut output = Output::default();
        cut(&Note::of(&file), &Kind::Lesson, &mut output);
        output.items
    }

    #[test]
    fn a_group_hands_down_its_date_and_title() {
        let items = items("## Release (2026-03-24)\n### Tags\nCheck them.\n\n---\n");
        assert_eq!(items.len(), 1);
        assert_eq!(items[0].key, "log.md#2026-03-24#tags");
        assert_eq!(items[0].body, "Check them.\n\nUnder: Release");
    }

    #[test]
    fn entries_of_one_name_get_keys_of_their_own() {
        let items = items("## A b\nOne.\n## A b\nTwo.\n## YYYY-MM-DD\nSample.\n");
        let keys: Vec<&str> = items.iter().map(|item| item.key.as_str()).collect();
        assert_eq!(keys, ["log.md##a b", "log.md##a b#1", "log.md#samples"]);
    }
}
