//! What the reader of a format makes of its files.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::model::{Kind, Relation, Status, record, secret};

/// An entry to be.
#[derive(Clone, Default)]
pub struct Item {
    /// What identifies it in its source. The id is derived from this, so it must never change.
    pub key: String,
    /// The source file, whose history stands in for a missing date or author.
    pub path: String,
    pub kind: Kind,
    pub title: String,
    pub body: String,
    pub status: Option<Status>,
    pub reason: Option<String>,
    pub created: Option<DateTime<Utc>>,
    pub closed: Option<DateTime<Utc>>,
    pub author: Option<String>,
    pub tags: Vec<String>,
    pub label: Option<String>,
    pub links: Vec<ItemLink>,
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
    pub fn link(&mut self, relation: Relation, key: String) {
        self.links.push(ItemLink { relation, key });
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

    /// What a stated status means. One that is not understood is noted.
    pub fn status(&mut self, path: &str, stated: &str, kind: &Kind) -> Option<Status> {
        let status = record::foreign_status(stated, kind);
        if status.is_none() && !stated.trim().is_empty() {
            self.doubt(path, record::not_understood(stated, kind));
        }
        status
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
