//! The documents that are read in place: decision records and instruction files.

mod about;
mod lookup;
mod source;

use std::collections::HashMap;

use anyhow::Result;

use super::Project;
use crate::index::Row;
use crate::model::in_place::Role;
use crate::store::{DocumentFile, Stored};

pub use about::Tie;
pub use lookup::read_only;
pub use source::{Source, SourceChange};

pub struct InstructionFile {
    pub path: String,
    /// With `\n` line ends.
    pub text: String,
}

impl Project {
    /// In the order of their paths.
    pub fn document_files(&self) -> Result<Vec<DocumentFile>> {
        let found = self.documents.found()?;
        for problem in &found.problems {
            self.report(problem.clone());
        }
        Ok(found.files.clone())
    }

    /// Each record and each section, retired ones too, with the status that is in effect. They are
    /// in the order of their files and lines.
    pub fn documents(&self) -> Result<Vec<Stored>> {
        let mut parts = self.load_all(&self.index().document_parts()?);
        parts.sort_by_cached_key(|part| (part.path.clone(), part.line()));
        Ok(parts)
    }

    /// Each file is read once, however many of its parts are wanted.
    pub(super) fn load_parts(&self, rows: &[&Row]) -> Vec<Stored> {
        let Some(found) = self.or_unknown("which documents there are", self.documents.found())
        else {
            return Vec::new();
        };
        let mut files = Vec::from_iter(rows.iter().filter_map(|row| found.file_of_part(&row.name)));
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        let mut by_name = HashMap::new();
        for loaded in self.documents.load_each(&found, &files, |parts| parts) {
            match loaded {
                Ok(parts) => by_name.extend(parts.into_iter().map(|it| (it.name.clone(), it))),
                Err(problem) => self.report(problem),
            }
        }
        let in_effect = |row: &&Row| {
            let mut part = by_name.remove(&row.name)?;
            part.entry.status = row.status;
            Some(part)
        };
        rows.iter().filter_map(in_effect).collect()
    }

    /// The documents that are no decision records. They are not read.
    pub fn instruction_documents(&self) -> Result<Vec<DocumentFile>> {
        let mut files = self.document_files()?;
        files.retain(|file| file.role == Role::Instructions);
        Ok(files)
    }

    /// The user is told of those that cannot be read.
    pub fn instruction_files(&self) -> Result<Vec<InstructionFile>> {
        let mut files = Vec::new();
        for file in self.instruction_documents()? {
            match self.documents.text(&file) {
                Ok(text) => files.push(InstructionFile {
                    path: file.path,
                    text,
                }),
                Err(problem) => self.report(problem),
            }
        }
        Ok(files)
    }
}
