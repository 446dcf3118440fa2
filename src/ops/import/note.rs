//! A Markdown file as one item.

use super::file::File;
use super::item::{Item, Output};
use crate::model::{Kind, Status, lenient, name, record, yaml};

/// Keys that an item has a field for, and those that only serve a tool or a site's generator.
const KEYS_NOT_KEPT: &str = "title name description date created modified last_updated updated tags id \
    type memory_type node_type originSessionId layout parent grand_parent nav_order has_children \
    sidebar_position sidebar_label slug permalink weight";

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

    /// The values of the front matter that neither an item nor the caller has a place for.
    pub fn other_values(&self, taken: &[&str]) -> Vec<(String, String)> {
        let is_taken = |key: &str| {
            let mut known = KEYS_NOT_KEPT.split(' ').chain(taken.iter().copied());
            record::is_status_label(key) || known.any(|known| yaml::same_key(known, key))
        };
        let mut pairs = self.read.pairs();
        pairs.retain(|(key, _)| !is_taken(key));
        pairs
    }

    /// The status in the front matter, or else at the top of `body`.
    pub fn stated_status(&self, body: &str) -> Option<String> {
        record::stated_status(&self.read, body)
    }

    /// The whole file as one entry.
    pub fn to_item(&self, kind: Kind, output: &mut Output) -> Item {
        self.to_item_without(&[], kind, output)
    }

    /// As `to_item`, for a format that reads the `taken` keys itself.
    pub fn to_item_without(&self, taken: &[&str], kind: Kind, output: &mut Output) -> Item {
        let path = &self.file.path;
        let content = self.read.content();
        let mut doubts = Vec::from_iter(self.read.doubt());
        let mut item = Item {
            key: self.file.key(),
            path: path.clone(),
            title: content.title,
            body: content.body,
            kind,
            created: self.read.date(&mut doubts),
            tags: lenient::tags(&self.key("tags").unwrap_or_default()),
            names: self.names(),
            ..Item::default()
        };
        for doubt in doubts {
            output.doubt(path, doubt);
        }
        item.keep(self.other_values(taken));
        if !taken.contains(&"status") {
            self.read_status(&mut item, output);
        }
        item
    }

    fn read_status(&self, item: &mut Item, output: &mut Output) {
        let path = &self.file.path;
        let is_decision = item.kind == Kind::Decision;
        // In other notes, a status in the text is that of the work which they describe.
        let body = if is_decision { item.body.as_str() } else { "" };
        match self.stated_status(body) {
            Some(stated) => item.read_status(&stated, path, output),
            None if is_decision => output.doubt(path, record::NO_STATUS),
            None => {}
        }
        if self.key("status").is_none() {
            item.released_status = Some(Status::initial(&item.kind));
        }
    }
}
