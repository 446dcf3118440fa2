//! Another tool's Markdown file, with whatever front matter its tool or its writer gave it.

use chrono::{DateTime, Utc};

use super::{DATE_KEYS, TITLE_KEYS, key, labelled_value, parse_front_matter};
use crate::base::text::one_line;
use crate::model::markdown::{self, Heading};
use crate::model::yaml::{self, Node, Value};
use crate::model::{date, encoding, name};

pub struct Note<'a> {
    path: &'a str,
    whole: &'a str,
    front_matter: FrontMatter<'a>,
    /// Below the front matter.
    pub text: &'a str,
}

enum FrontMatter<'a> {
    Parsed(Node),
    /// The store would ask its writer to mend it. A source is never changed, so each line counts
    /// for what it says.
    Broken(&'a str),
}

pub struct Content {
    pub title: String,
    /// From 1. The first line, if no heading gives the title.
    pub title_line: usize,
    pub body: String,
}

impl<'a> Note<'a> {
    pub fn read(path: &'a str, whole: &'a str) -> Note<'a> {
        let (source, text) = markdown::split_front_matter(whole);
        let parsed = parse_front_matter(source, 1).or_else(|_| yaml::parse_foreign(source));
        let front_matter = match parsed {
            Ok(node) if !node.fields().is_empty() => FrontMatter::Parsed(node),
            _ => FrontMatter::Broken(source),
        };
        Note {
            path,
            whole,
            front_matter,
            text,
        }
    }

    /// A value of the front matter. A list is joined with commas.
    pub fn key(&self, name: &str) -> Option<String> {
        match &self.front_matter {
            FrontMatter::Parsed(node) => key(node, name),
            FrontMatter::Broken(source) => {
                labelled_value(source, name).filter(|value| !value.is_empty())
            }
        }
    }

    pub fn any_key(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| self.key(name))
    }

    /// The keys of the front matter with their values, those under `metadata` included.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let mut pairs = Vec::new();
        match &self.front_matter {
            FrontMatter::Parsed(node) => {
                let nested = node.get("metadata").map_or(&[][..], Node::fields);
                for field in node.fields().iter().chain(nested) {
                    if field.key != "metadata" || nested.is_empty() {
                        pairs.push((field.key.clone(), flat(&field.node)));
                    }
                }
            }
            FrontMatter::Broken(source) => {
                for (name, _) in source.lines().filter_map(|line| line.split_once(':')) {
                    let name = name.trim();
                    pairs.push((name.to_owned(), self.key(name).unwrap_or_default()));
                }
            }
        }
        pairs.retain(|(_, value)| !value.is_empty());
        pairs
    }

    /// Says so if values of the front matter may have been missed.
    pub fn doubt(&self) -> Option<String> {
        let FrontMatter::Broken(source) = &self.front_matter else {
            return None;
        };
        let has_value = |line: &str| !line.trim().is_empty() && !line.trim().starts_with('#');
        let doubt = "its front matter is not YAML, so only its plain `key: value` lines were read";
        source.lines().any(has_value).then(|| doubt.to_owned())
    }

    /// What the note calls itself, apart from any heading.
    pub fn stated_name(&self) -> Option<String> {
        self.any_key(&TITLE_KEYS)
            .or_else(|| labelled_value(self.text, "title"))
    }

    pub fn content(&self) -> Content {
        let (title, title_line, below_title) = match self.opening_heading() {
            Some(heading) => {
                let start = self.whole.len() - self.text.len() + heading.range.start;
                let line = encoding::line_at(self.whole.as_bytes(), start);
                (heading.text, line, &self.text[heading.range.end..])
            }
            None => {
                let by_name = || title_by_name(name::stem(self.path));
                (self.stated_name().unwrap_or_else(by_name), 1, self.text)
            }
        };
        let mut body = markdown::trim_blank_lines(below_title).to_owned();
        if let Some(description) = self.key("description")
            && !below_title.contains(&description)
        {
            body = format!("{description}\n\n{body}");
        }
        Content {
            title,
            title_line,
            body,
        }
    }

    /// The title, if only comments stand above it.
    fn opening_heading(&self) -> Option<Heading> {
        let heading = markdown::title(self.text)?;
        let above = markdown::without_comments(&self.text[..heading.range.start]);
        above.trim().is_empty().then_some(heading)
    }

    /// From the front matter, or else from the file's name.
    pub fn date(&self, doubts: &mut Vec<String>) -> Option<DateTime<Utc>> {
        self.any_key(&DATE_KEYS)
            .and_then(|stated| take_date(&stated, doubts).date)
            .or_else(|| take_date(name::stem(self.path), doubts).date)
    }
}

/// A value as one text, however it is nested.
fn flat(node: &Node) -> String {
    match &node.value {
        Value::List(items) => Vec::from_iter(items.iter().map(flat)).join(", "),
        Value::Map(fields) => {
            let pair = |field: &yaml::Field| format!("{}: {}", field.key, flat(&field.node));
            Vec::from_iter(fields.iter().map(pair)).join("; ")
        }
        _ => node.text().unwrap_or_default().to_owned(),
    }
}

pub struct Dated {
    pub date: Option<DateTime<Utc>>,
    /// The text without the date, and without the signs that set it off.
    pub rest: String,
}

/// Takes the first date out of a text. One that could be read two ways is reported, and stays in.
pub fn take_date(text: &str, doubts: &mut Vec<String>) -> Dated {
    if let Some(found) = date::find(text) {
        match date::parse(found.written) {
            Ok(date) => {
                let rest = format!(
                    "{} {}",
                    &text[..found.range.start],
                    &text[found.range.end..]
                );
                let rest = rest.trim_matches([' ', '-', '—', '–', ':', '：', ',', '_']);
                return Dated {
                    date: Some(date),
                    rest: one_line(rest),
                };
            }
            Err(error) => {
                let cause = error.describe(found.written);
                doubts.push(format!("{cause}, so it was not taken as the entry's date"));
            }
        }
    }
    Dated {
        date: None,
        rest: text.to_owned(),
    }
}

/// "Code style" for `code_style`.
pub fn title_by_name(stem: &str) -> String {
    let words = one_line(&stem.replace(['-', '_'], " "));
    let mut characters = words.chars();
    match characters.next() {
        Some(first) => first.to_uppercase().chain(characters).collect(),
        None => "Untitled".to_owned(),
    }
}
