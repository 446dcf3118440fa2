//! Cline's and Roo's memory banks: whole documents, and Roo's log of decisions.

use super::note::{self, Note};
use super::source::File;
use super::{Harvest, sections};
use crate::entry::{kind, name};

pub fn claims(path: &str) -> bool {
    (path.contains("/memory-bank/") || path.contains("/memory_bank/")) && name::is_markdown(path)
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    for file in files {
        match note::kind_by_name(&file.stem()) {
            kind::DECISION => sections::cut(&Note::of(file), kind::DECISION, harvest),
            kind => {
                let item = Note::of(file).whole(kind, harvest);
                harvest.items.push(item);
            }
        }
    }
}
