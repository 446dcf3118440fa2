//! What has become of the record that a decision was imported from.

use anyhow::Result;
use serde::Serialize;

use crate::model::in_place::{Role, id_of_record};
use crate::model::{Kind, Status, mark, record};
use crate::project::Project;
use crate::store::{Scope, Stored};

/// How a record differs from the entry that was made of it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Source {
    #[serde(skip)]
    pub path: String,
    /// It has been retired since.
    #[serde(rename = "source_status", skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(rename = "source_change", skip_serializing_if = "Option::is_none")]
    pub change: Option<SourceChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceChange {
    /// It has text that the entry lacks, though the entry was not edited here.
    Changed,
    /// It was moved or deleted.
    Gone,
}

impl Project {
    /// It tells of no difference unless the entry is an imported decision in force.
    pub(in crate::project) fn source_of(&self, stored: &Stored) -> Source {
        let entry = &stored.entry;
        let is_own_decision = entry.kind == Kind::Decision && stored.scope != Scope::Brain;
        match entry.source_here() {
            Some(path) if is_own_decision && entry.status.in_force() => {
                let question = "whether an entry's source still holds";
                let source = self.or_unknown(question, self.compare_with_record(stored, path));
                source.unwrap_or_default()
            }
            _ => Source::default(),
        }
    }

    fn compare_with_record(&self, stored: &Stored, path: &str) -> Result<Source> {
        let mut source = Source {
            path: path.to_owned(),
            ..Source::default()
        };
        match self.index().parts_with_id(&id_of_record(path))?.pop() {
            Some(record) if !record.status.in_force() => source.status = Some(record.status),
            Some(record) if !record.is_copy && mark::is_unedited(&stored.as_written()) => {
                source.change = Some(SourceChange::Changed);
            }
            None if self.has_lost_record(path)? => source.change = Some(SourceChange::Gone),
            _ => {}
        }
        Ok(source)
    }

    /// A team that has deleted the whole folder has moved over to the entries, and needs no warning.
    fn has_lost_record(&self, path: &str) -> Result<bool> {
        if !record::is_record_path(path) || self.tracker().exists(path) {
            return Ok(false);
        }
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let found = self.documents.found()?;
        let mut records = found.files.iter().filter(|file| file.role == Role::Record);
        Ok(records.any(|file| file.path.starts_with(folder)))
    }
}
