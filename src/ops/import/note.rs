//! A Markdown file with whatever front matter its tool or its writer gave it.

use chrono::{DateTime, Utc};

use super::file::File;
use super::item::{Item, Output};
use super::prose::{take_date, title_by_name};
use crate::model::markdown::{self, Heading};
use crate::model::yaml::{self, Node};
use crate::model::{Kind, lenient, name};

pub struct Note<'a> {
    pub file: &'a File,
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

impl<'a> Note<'a> {
    pub fn of(file: &'a File) -> Note<'a> {
        let (source, text) = markdown::split_front_matter(&file.text);
        let parsed =
            lenient::parse_front_matter(source, 1).or_else(|_| yaml::parse_foreign(source));
        let front_matter = match parsed {
            Ok(node) if !node.fields().is_empty() => FrontMatter::Parsed(node),
            _ => FrontMatter::Broken(source),
        };
        Note {
            file,
            front_matter,
            text,
        }
    }

    /// A value of the front matter.
    pub fn key(&self, name: &str) -> Option<String> {
        match &self.front_matter {
            FrontMatter::Parsed(node) => lenient::key(node, name),
            FrontMatter::Broken(source) => {
                lenient::labelled_value(source, name).filter(|value| !value.is_empty())
            }
        }
    }

    fn any_key(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| self.key(name))
    }

    /// The whole file as one entry.
    pub fn to_item(&self, kind: Kind, output: &mut Output) -> Item {
        let stem = name::stem(&self.file.path);
        let stated_name = self
            .any_key(&lenient::TITLE_KEYS)
            .or_else(|| lenient::labelled_value(self.text, "title"));
        let (title, below_title) = match (self.opening_heading(), &stated_name) {
            (Some(heading), _) => (heading.text, &self.text[heading.range.end..]),
            (None, Some(name)) => (name.clone(), self.text),
            (None, None) => (title_by_name(stem), self.text),
        };
        let mut body = markdown::trim_blank_lines(below_title).to_owned();
        if let Some(description) = self.key("description")
            && !below_title.contains(&description)
        {
            body = format!("{description}\n\n{body}");
        }
        let mut names = Vec::from_iter(stated_name);
        names.push(stem.to_owned());
        Item {
            key: self.file.key(),
            path: self.file.path.clone(),
            title,
            body,
            status: self
                .key("status")
                .and_then(|text| lenient::status(&text, &kind)),
            kind,
            created: self.date(output),
            tags: lenient::tags(&self.key("tags").unwrap_or_default()),
            names,
            ..Item::default()
        }
    }

    /// The title, if only comments stand above it.
    fn opening_heading(&self) -> Option<Heading> {
        let heading = markdown::title(self.text)?;
        let above = markdown::without_comments(&self.text[..heading.range.start]);
        above.trim().is_empty().then_some(heading)
    }

    fn date(&self, output: &mut Output) -> Option<DateTime<Utc>> {
        if let Some(stated) = self.any_key(&lenient::DATE_KEYS)
            && let Some(date) = take_date(&stated, self.file, output).date
        {
            return Some(date);
        }
        take_date(name::stem(&self.file.path), self.file, output).date
    }
}
