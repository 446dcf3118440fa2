//! An entry with the file that it was read from.

use super::documents::InPlace;
use super::scope::Scope;
use crate::model::{Document, Entry, Problem, name};

#[derive(Clone, Debug)]
pub struct Stored {
    pub scope: Scope,
    /// From the store's root.
    pub name: String,
    /// From the repository's root, or absolute if it lies outside.
    pub path: String,
    /// Without its credentials, so that any part of it can be shown. Text to be written back is in
    /// `as_written`.
    pub entry: Entry,
    /// It is empty for the part of a document that is read in place.
    pub document: Document,
    pub in_place: Option<InPlace>,
}

impl Stored {
    /// The entry with any credentials that its file holds, for changing or hashing its text. It is
    /// never shown.
    pub fn as_written(&self) -> Entry {
        // It parsed when it was loaded, and every edit of a document checks that it still does.
        Entry::parse(&self.name, &self.document).unwrap_or_else(|_| self.entry.clone())
    }

    pub fn faults(&self) -> Vec<Problem> {
        self.entry
            .faults(&self.document)
            .into_iter()
            .map(|problem| problem.at(&self.path))
            .collect()
    }

    /// Where the part of a document begins.
    pub fn line(&self) -> Option<usize> {
        self.in_place.as_ref().map(|in_place| in_place.line)
    }

    /// Its path, and for the part of a document `:LINE`.
    pub fn place(&self) -> String {
        match self.line() {
            Some(line) => format!("{}:{line}", self.path),
            None => self.path.clone(),
        }
    }

    /// What its file holds.
    pub fn bytes(&self) -> Vec<u8> {
        match &self.in_place {
            Some(in_place) => in_place.bytes.to_vec(),
            None => self.document.to_bytes(),
        }
    }

    pub fn slug(&self) -> String {
        name::slug_of(&self.name, &self.entry.id)
    }

    /// What a `[[link]]` may call it, in lower case.
    pub fn names(&self) -> Vec<String> {
        // The sections of one file would all have its name.
        if self.in_place.is_some() && self.name != self.path {
            return vec![self.entry.id.to_string()];
        }
        let mut names = vec![
            self.entry.id.to_string(),
            self.slug(),
            name::stem(&self.name).to_lowercase(),
        ];
        names.extend(self.entry.label.as_ref().map(|label| label.to_lowercase()));
        names
    }
}
