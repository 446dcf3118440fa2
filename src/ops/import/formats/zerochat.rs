//! ZeroChat's plan, log and archives. Labels are kept, and identify a record wherever it has moved.
//!
//! A record is one line, and the lines below it are its text:
//!
//! ```text
//! ## M1 Set up: closed 2026-03-24
//! - [x] M1-T1 Install (2026-03-24)
//! - 2026-03-25 M1-D2 Supersedes M1-D1: use an API (M1-T1)
//! ```

use std::collections::BTreeMap;

use crate::base::remedy::Command;
use crate::model::{Kind, Relation, Status, markdown, name};
use crate::ops::import::file::File;
use crate::ops::import::format::Format;
use crate::ops::import::item::{Item, Output};
use crate::ops::import::prose::{Titled, take_date, titled};

/// A decision's label follows its date, which may take some words: "March 24, 2026".
const MOST_WORDS_TO_LABEL: usize = 5;
/// The tasks that a decision was made for are named among its last words.
const LAST_WORDS: usize = 3;

pub struct ZeroChat;

impl Format for ZeroChat {
    fn name(&self) -> &'static str {
        "zerochat"
    }

    fn owns(&self, path: &str) -> bool {
        path.contains("/.zerochat/") && name::is_markdown(path)
    }

    fn folders(&self) -> &'static [&'static str] {
        &[".zerochat"]
    }

    fn read(&self, files: &[File], output: &mut Output) {
        let mut records = Records::new();
        // Archives first: where a record stands in both, the plan and the log have the last word.
        let (archives, current): (Vec<&File>, Vec<&File>) =
            files.iter().partition(|file| is_archive(file));
        for file in archives.into_iter().chain(current) {
            if file.stem() == "state" {
                let status = Command::memory("status");
                output.skip(&file.path, format!("`{status}` derives this from the plan"));
            } else {
                read_file(file, &mut records, output);
            }
        }
        output.items.extend(records.into_values());
    }
}

/// By key.
type Records = BTreeMap<String, Item>;

fn is_archive(file: &File) -> bool {
    file.folder() == "archive"
}

fn read_file(file: &File, records: &mut Records, output: &mut Output) {
    let mut current: Option<&mut Item> = None;
    let mut loose_lines = String::new();
    for line in markdown::without_comments(&file.text).lines() {
        if line.trim().is_empty() {
            continue;
        }
        let record = milestone(line, file, output)
            .or_else(|| task(line, file, output))
            .or_else(|| decision(line, file, output));
        if let Some(mut record) = record {
            if is_archive(file) && record.kind != Kind::Task {
                record.status = Some(Status::forgotten(&record.kind));
            }
            current = Some(replace(records, record));
        } else if line.starts_with("# ") {
            current = None;
        } else if let Some(record) = &mut current {
            record.body += &format!("\n\n{line}");
        } else {
            loose_lines += &format!("{line}\n");
        }
    }
    if !loose_lines.is_empty() {
        output.items.push(Item {
            key: file.key(),
            path: file.path.clone(),
            kind: Kind::Context,
            title: format!("Notes from {}", file.path),
            body: loose_lines,
            ..Item::default()
        });
    }
}

/// The plan keeps only the heading of an archived milestone, whose text then stays the archive's.
fn replace(records: &mut Records, mut record: Item) -> &mut Item {
    if let Some(earlier) = records.remove(&record.key)
        && record.body.is_empty()
    {
        record.body = earlier.body;
    }
    records.entry(record.key.clone()).or_insert(record)
}

/// `M4`, `M4-T1` or `M4-D1`.
struct Label {
    /// In upper case.
    text: String,
    kind: Kind,
}

impl Label {
    /// Brackets and other signs may stand around it.
    fn parse(word: &str) -> Option<Label> {
        let text = word
            .trim_matches(|c: char| !c.is_ascii_alphanumeric())
            .to_uppercase();
        let (milestone, last_part) = text.split_once('-').unwrap_or((&text, &text));
        let is_numbered = |part: &str, letter: char| {
            let number = part.strip_prefix(letter);
            number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let kinds = [
            ('M', Kind::Milestone),
            ('T', Kind::Task),
            ('D', Kind::Decision),
        ];
        let (_, kind) = kinds
            .into_iter()
            .find(|(letter, _)| is_numbered(last_part, *letter))?;
        is_numbered(milestone, 'M').then_some(Label { text, kind })
    }
}

fn key_of(label: &str) -> String {
    format!("zerochat {label}")
}

/// Reads `LABEL words`, if the label is one of this kind.
fn record(text: &str, kind: Kind, file: &File) -> Option<Item> {
    let (word, text) = text.trim().split_once(' ')?;
    let label = Label::parse(word)?;
    if label.kind != kind {
        return None;
    }
    let Titled { title, body } = titled(text);
    let mut item = Item {
        key: key_of(&label.text),
        path: file.path.clone(),
        kind,
        title,
        body,
        ..Item::default()
    };
    if let Some((milestone, _)) = label.text.split_once('-') {
        item.link(Relation::Milestone, key_of(milestone));
    }
    item.label = Some(label.text);
    Some(item)
}

fn milestone(line: &str, file: &File, output: &mut Output) -> Option<Item> {
    let text = line.strip_prefix("##")?.trim_start_matches('#');
    let Some(ending) = text.to_ascii_lowercase().rfind(": closed") else {
        return record(text, Kind::Milestone, file);
    };
    let mut milestone = record(&text[..ending], Kind::Milestone, file)?;
    milestone.status = Some(Status::Closed);
    milestone.closed = take_date(&text[ending..], file, output).date;
    Some(milestone)
}

fn task(line: &str, file: &File, output: &mut Output) -> Option<Item> {
    const DROPPED: &str = "(dropped:";
    let bullet = line.trim().strip_prefix(['-', '*'])?.trim_start();
    let (tick, mut text) = bullet.strip_prefix('[')?.split_once(']')?;
    if tick.trim().is_empty() {
        return record(text, Kind::Task, file);
    }
    if let Some(ending) = text.to_ascii_lowercase().rfind(DROPPED) {
        let reason = text[ending + DROPPED.len()..].trim();
        let mut task = record(&text[..ending], Kind::Task, file)?;
        task.status = Some(Status::Dropped);
        task.reason = Some(reason.strip_suffix(')').unwrap_or(reason).to_owned());
        return Some(task);
    }
    let mut closed = None;
    if let Some(bracket) = text.rfind('(') {
        let ending = take_date(&text[bracket..], file, output);
        if ending.date.is_some() && ending.rest.is_empty() {
            closed = ending.date;
            text = &text[..bracket];
        }
    }
    let mut task = record(text, Kind::Task, file)?;
    task.status = Some(Status::Done);
    task.closed = closed;
    Some(task)
}

fn decision(line: &str, file: &File, output: &mut Output) -> Option<Item> {
    let bullet = line.strip_prefix(['-', '*'])?;
    let (date, text) = bullet
        .match_indices(' ')
        .take(MOST_WORDS_TO_LABEL)
        .map(|(space, _)| bullet.split_at(space))
        .find(|(_, text)| begins_with_decision_label(text))?;
    let mut decision = record(text, Kind::Decision, file)?;
    decision.created = take_date(date, file, output).date;

    let words: Vec<&str> = text.split_whitespace().skip(1).collect();
    for (index, word) in words.iter().enumerate() {
        let Some(other) = Label::parse(word) else {
            continue;
        };
        // Replacement is prose, and often partial. Only the plain opening "Supersedes M1-D1:"
        // retires the older decision.
        let is_replaced =
            index == 1 && words[0].eq_ignore_ascii_case("supersedes") && word.ends_with([':', '.']);
        let relation = match other.kind {
            Kind::Decision if is_replaced => Relation::Supersedes,
            Kind::Decision => Relation::Related,
            Kind::Task if index + LAST_WORDS >= words.len() => Relation::Task,
            _ => continue,
        };
        decision.link(relation, key_of(&other.text));
    }
    Some(decision)
}

fn begins_with_decision_label(text: &str) -> bool {
    let label = text.split_whitespace().next().and_then(Label::parse);
    label.is_some_and(|label| label.kind == Kind::Decision)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_tells_its_kind() {
        let kind = |word| Label::parse(word).map(|label| label.kind);
        assert_eq!(kind("M4"), Some(Kind::Milestone));
        assert_eq!(kind("(m4-t1),"), Some(Kind::Task));
        assert_eq!(kind("M4-D12:"), Some(Kind::Decision));
        for word in ["T1", "M4-X1", "MD-T1", "Mail"] {
            assert_eq!(kind(word), None, "{word}");
        }
    }
}
