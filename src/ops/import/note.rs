//! What the Markdown formats share: loose front matter, `Name: value` lines, dates and statuses in prose.

use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use regex::Regex;

use super::source::File;
use super::{Harvest, Item};
use crate::base::text::{clip, one_line};
use crate::model::yaml::{self, Node};
use crate::model::{Kind, Status, date, markdown, name};

pub struct Note<'a> {
    pub file: &'a File,
    front: Node,
    front_text: &'a str,
    /// Below the front matter.
    pub text: &'a str,
}

impl<'a> Note<'a> {
    pub fn of(file: &'a File) -> Note<'a> {
        let (front_text, text) = markdown::split_front_matter(&file.text);
        Note {
            file,
            front: yaml::parse_foreign(front_text).unwrap_or_default(),
            front_text,
            text,
        }
    }

    /// From the front matter, also under `metadata`, and line by line where it is not valid YAML.
    pub fn key(&self, name: &str) -> Option<String> {
        let parsed = self
            .front
            .get(name)
            .or_else(|| self.front.get("metadata")?.get(name));
        let loose = || field(self.front_text, name).filter(|_| self.front.fields().is_empty());
        parsed
            .map(|node| {
                node.text()
                    .map_or_else(|| node.texts().join(", "), str::to_owned)
            })
            .or_else(loose)
            .filter(|value| !value.is_empty())
    }

    /// The whole file as one entry.
    pub fn whole(&self, kind: &Kind, harvest: &mut Harvest) -> Item {
        let heading = markdown::title(self.text).filter(|heading| {
            markdown::without_comments(&self.text[..heading.range.start])
                .trim()
                .is_empty()
        });
        let named = self
            .key("title")
            .or_else(|| self.key("name"))
            .or_else(|| field(self.text, "title"));
        let body = heading
            .as_ref()
            .map_or(self.text, |heading| &self.text[heading.range.end..]);
        let description = self
            .key("description")
            .filter(|description| !body.contains(description));
        let stem = name::stem(&self.file.path);
        let dated = ["date", "created", "modified", "last_updated"]
            .iter()
            .find_map(|key| self.key(key));
        Item {
            key: self.file.key(),
            path: self.file.path.clone(),
            kind: kind.to_owned(),
            title: heading
                .map(|heading| heading.text)
                .or(named.clone())
                .unwrap_or_else(|| words_of(stem)),
            body: description
                .into_iter()
                .chain([markdown::trim_blank_lines(body).to_owned()])
                .collect::<Vec<_>>()
                .join("\n\n"),
            status: self.key("status").and_then(|text| status(&text, kind)),
            created: dated
                .and_then(|text| take_date(&text, self.file, harvest).0)
                .or_else(|| take_date(stem, self.file, harvest).0),
            tags: self
                .key("tags")
                .iter()
                .flat_map(|tags| tags.split(','))
                .map(one_line)
                .filter(|tag| !tag.is_empty())
                .collect(),
            names: named.into_iter().chain([stem.to_owned()]).collect(),
            ..Item::default()
        }
    }
}

/// The value of a line such as `- **Status**: active` or `| Status | active |`, outside code.
pub fn field(text: &str, name: &str) -> Option<String> {
    field_line(text, name).map(|(_, value)| value)
}

pub fn field_line(text: &str, name: &str) -> Option<(std::ops::Range<usize>, String)> {
    let code = markdown::code_ranges(text, false);
    markdown::lines(text).find_map(|(at, line)| {
        let (key, value) = line
            .strip_prefix('|')
            .map_or_else(|| line.split_once([':', '：']), |row| row.split_once('|'))?;
        let is_it = key
            .trim_matches([' ', '\t', '-', '*', '_', '>'])
            .eq_ignore_ascii_case(name)
            && !markdown::within(&code, at);
        is_it.then(|| {
            (
                at..at + line.len(),
                value
                    .trim_matches([' ', '\t', '\n', '*', '|', '`', '"', '\''])
                    .to_owned(),
            )
        })
    })
}

/// The first date in a text, and the text without it. One that could be read two ways is reported.
pub fn take_date(
    text: &str,
    file: &File,
    harvest: &mut Harvest,
) -> (Option<DateTime<Utc>>, String) {
    static DATE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let month = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?";
        let ordinal = "[0-9]{1,2}(?:st|nd|rd|th)?";
        let day = [
            "[0-9]{4}[-/.年][0-9]{1,2}[-/.月][0-9]{1,2}日?",
            "[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}",
            r"^(?:19|20)[0-9]{6}\b",
            &format!("{month} {ordinal},? [0-9]{{4}}"),
            &format!("{ordinal}[ -]{month}[ -][0-9]{{4}}"),
        ]
        .join("|");
        let time = "[ T][0-9]{1,2}:[0-9]{2}(?::[0-9.]+)?(?:Z|[+-][0-9:]{4,5})?";
        Regex::new(&format!(r"(?i)[\[(]?((?:{day})(?:{time})?)[\])]?")).ok()
    });
    let Some(found) = DATE.as_ref().and_then(|pattern| pattern.captures(text)) else {
        return (None, text.to_owned());
    };
    let rest = text.replacen(&found[0], " ", 1);
    match date::parse(&found[1]) {
        Ok(time) => (
            Some(time),
            one_line(rest.trim_matches([' ', '-', '—', '–', ':', '：', ',', '_'])),
        ),
        Err(error) => {
            harvest.doubt(
                &file.path,
                format!(
                    "{}, so it was not taken as the entry's date",
                    error.describe(&found[1])
                ),
            );
            (None, text.to_owned())
        }
    }
}

/// A status in prose is told by how it begins. "Completed" decisions are still in force.
pub fn status(text: &str, kind: &Kind) -> Option<Status> {
    let lower = text
        .split("~~")
        .step_by(2)
        .collect::<String>()
        .to_lowercase();
    let first = lower
        .split(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty())?;
    match first {
        "not" | "declined" | "rolled" | "reverted" | "withdrawn" | "abandoned" => {
            Some(Status::forgotten(kind))
        }
        "replaced" => Status::parse("superseded", kind),
        "on" if lower.contains("hold") => Status::parse("proposed", kind),
        "fixed" | "resolved" | "closed" if *kind != Kind::Issue && kind.is_knowledge() => None,
        _ => Status::parse(first, kind),
    }
}

/// The type that a file's name suggests.
pub fn kind_by_name(stem: &str) -> Kind {
    let cues = [
        ("decision", Kind::Decision),
        ("lesson", Kind::Lesson),
        ("mistake", Kind::Lesson),
        ("learning", Kind::Lesson),
        ("pattern", Kind::Pattern),
        ("convention", Kind::Convention),
        ("style", Kind::Convention),
        ("completion", Kind::Convention),
        ("preference", Kind::Preference),
        ("blocker", Kind::Issue),
        ("issue", Kind::Issue),
    ];
    cues.into_iter()
        .find(|cue| stem.contains(cue.0))
        .map_or(Kind::Context, |cue| cue.1)
}

/// A title and a text for a record that is one run of prose. The text is left out if the title holds it all.
pub fn titled(text: &str) -> (String, String) {
    let first = text.trim().lines().next().unwrap_or_default();
    let sentence = first
        .split_inclusive(". ")
        .next()
        .filter(|sentence| sentence.len() >= 20)
        .unwrap_or(first);
    let title = clip(&one_line(sentence), 120).into_owned();
    let body = if title == one_line(text) {
        String::new()
    } else {
        text.trim().to_owned()
    };
    (title, body)
}

fn words_of(stem: &str) -> String {
    let spaced = one_line(&stem.replace(['-', '_'], " "));
    let mut characters = spaced.chars();
    characters.next().map_or_else(
        || "Untitled".to_owned(),
        |first| first.to_uppercase().chain(characters).collect(),
    )
}
