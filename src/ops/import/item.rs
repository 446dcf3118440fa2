//! What the reader of a format makes of its files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::base::text::clip;
use crate::model::{EntryId, Kind, Relation, Status, lenient, record, secret};

/// An entry to be.
#[derive(Clone, Default)]
pub struct Item {
    /// What identifies it in its source. The id is derived from this, so it must never change.
    pub key: String,
    /// The key to take if another source's entry has the first.
    pub second_key: Option<String>,
    /// The source file, whose history stands in for a missing date or author.
    pub path: String,
    /// `FILE:LINE`, for a record that is one line.
    pub line: Option<String>,
    pub file_on_disk: PathBuf,
    /// The format that it was read in, if it is in the work tree and a plain `import` does not find it.
    pub named_format: Option<&'static str>,
    /// Its id in this store, which need not be the one that its key gives.
    pub chosen_id: Option<EntryId>,
    /// The path that its entry was imported from, if the file has moved since.
    pub former_path: Option<String>,
    pub kind: Kind,
    pub title: String,
    pub body: String,
    /// Paragraphs below the body, for the source's values that an entry has no field for. Entries
    /// from version 0.1 lack them, and are known by the body alone.
    pub addendum: Vec<String>,
    pub status: Option<Status>,
    /// The status that version 0.1 read in the source, where that may have been another.
    pub released_status: Option<Status>,
    pub reason: Option<String>,
    pub created: Option<DateTime<Utc>>,
    pub closed: Option<DateTime<Utc>>,
    pub author: Option<String>,
    pub tags: Vec<String>,
    pub label: Option<String>,
    pub links: Vec<ItemLink>,
    /// The keys of other items that version 0.1 linked it to by mistake.
    pub released_links: Vec<String>,
    /// Files and folders that it is about, apart from those that its text names.
    pub paths: Vec<String>,
    /// The files that it applies to.
    pub globs: Vec<String>,
    /// The source is not in the work tree, so nothing can link to it.
    pub is_outside: bool,
    /// What the source's `[[links]]` call it.
    pub names: Vec<String>,
    /// It goes to the local store.
    pub is_private: bool,
    /// With this, the file is taken as it is, and not made from the fields above.
    pub exported: Option<ExportedFile>,
}

#[derive(Clone)]
pub struct ItemLink {
    pub relation: Relation,
    /// The other item's key.
    pub key: String,
}

/// An entry's file from our own `export`.
#[derive(Clone)]
pub struct ExportedFile {
    /// From the store's root.
    pub name: String,
    pub text: String,
}

/// Everything that has been read so far, and what has to be said about it.
#[derive(Default)]
pub struct Output {
    pub items: Vec<Item>,
    pub skipped: Vec<Remark>,
    pub doubts: Vec<Remark>,
    /// Descriptions of the source's own types.
    pub types: BTreeMap<Kind, String>,
}

#[derive(Clone, Serialize)]
pub struct Remark {
    /// A file, or `FILE:LINE`.
    pub path: String,
    pub reason: String,
}

impl Item {
    /// Where a remark says that it is.
    pub fn place(&self) -> &str {
        self.line.as_deref().unwrap_or(&self.path)
    }

    pub fn is_whole_file(&self) -> bool {
        self.key == self.path.to_lowercase()
    }

    /// Whether it is known by its file, or a heading there, and not by an id that its source gives it.
    pub fn is_keyed_by_file(&self) -> bool {
        let rest = self.key.strip_prefix(&self.path.to_lowercase());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
    }

    pub fn link(&mut self, relation: Relation, key: String) {
        self.links.push(ItemLink { relation, key });
    }

    /// Takes a stated status. One that is not understood is noted at `place`.
    pub fn read_status(&mut self, stated: &str, place: &str, output: &mut Output) {
        self.status = record::foreign_status(stated, &self.kind);
        let as_released = lenient::status(stated, &self.kind);
        self.released_status = Some(as_released.unwrap_or(Status::initial(&self.kind)));
        if self.status.is_none() && !stated.trim().is_empty() {
            output.doubt(place, record::not_understood(stated, &self.kind));
        }
    }

    /// For a task that its source holds back, with one of the tags that `Task::urgency` knows.
    pub fn hold(&mut self, tag: &str, place: &str, output: &mut Output) {
        self.tags.push(tag.to_owned());
        let title = clip(&self.title, 60);
        let reason = format!("\"{title}\" is open with the tag {tag}, so it is handed out last");
        output.doubt(place, reason);
    }

    /// Keeps named values as a list below the body. One of several lines gets a section.
    pub fn keep(&mut self, values: impl IntoIterator<Item = (String, String)>) {
        let (mut bullets, mut sections) = (Vec::new(), Vec::new());
        for (name, value) in values {
            let (name, value) = (lenient::title_by_name(&name), value.trim());
            if value.contains('\n') {
                sections.push(format!("## {name}\n\n{value}"));
            } else if !value.is_empty() {
                bullets.push(format!("- **{name}**: {value}"));
            }
        }
        if !bullets.is_empty() {
            self.addendum.push(bullets.join("\n"));
        }
        self.addendum.extend(sections);
    }
}

impl Output {
    /// Notes something that is left out.
    pub fn skip(&mut self, path: &str, reason: impl AsRef<str>) {
        self.skipped.push(Remark::new(path, reason.as_ref()));
    }

    /// Notes a value that was not understood, in an item that is imported without it.
    pub fn doubt(&mut self, path: &str, reason: impl AsRef<str>) {
        self.doubts.push(Remark::new(path, reason.as_ref()));
    }
}

impl Remark {
    fn new(path: &str, reason: &str) -> Remark {
        Remark {
            path: path.to_owned(),
            // A reason may quote the source.
            reason: secret::redact(reason),
        }
    }
}
