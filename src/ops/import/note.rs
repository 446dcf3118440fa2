//! A Markdown file as one item.

use super::file::File;
use super::item::{Item, Output};
use crate::model::{Kind, lenient, name};

pub struct Note<'a> {
    pub file: &'a File,
    read: lenient::Note<'a>,
    /// Below the front matter.
    pub text: &'a str,
}

impl<'a> Note<'a> {
    pub fn of(file: &'a File) -> Note<'a> {
        let read = lenient::Note::read(&file.path, &file.text);
        Note {
            file,
            text: read.text,
            read,
        }
    }

    /// A value of the front matter.
    pub fn key(&self, name: &str) -> Option<String> {
        self.read.key(name)
    }

    /// What the source's `[[links]]` may call it.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.read.stated_name());
        names.push(name::stem(&self.file.path).to_owned());
        names
    }

    /// The whole file as one entry.
    pub fn to_item(&self, kind: Kind, output: &mut Output) -> Item {
        let path = &self.file.path;
        let content = self.read.content();
        let mut doubts = Vec::new();
        let created = self.read.date(&mut doubts);
        for doubt in doubts {
            output.doubt(path, doubt);
        }
        Item {
            key: self.file.key(),
            path: path.clone(),
            title: content.title,
            body: content.body,
            status: self
                .key("status")
                .and_then(|stated| output.status(path, &stated, &kind)),
            kind,
            created,
            tags: lenient::tags(&self.key("tags").unwrap_or_default()),
            names: self.names(),
            ..Item::default()
        }
    }
}
