//! Cline's and Roo's memory banks: whole documents, and Roo's log of decisions.

use super::note::{self, Note};
use super::source::File;
use super::{Harvest, sections};
use crate::model::{Kind, date, name};

pub fn claims(path: &str) -> bool {
    (path.contains("/memory-bank/") || path.contains("/memory_bank/")) && name::is_markdown(path)
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    for file in files {
        match note::kind_by_name(&file.stem()) {
            Kind::Decision => {
                sections::cut(&Note::of(&with_headings(file)), &Kind::Decision, harvest)
            }
            kind => {
                let item = Note::of(file).whole(&kind, harvest);
                harvest.items.push(item);
            }
        }
    }
}

/// A record may be no more than a line that begins with `[2026-03-24 16:00:00]`. Unless it stands right under a
/// heading, it becomes one.
fn with_headings(file: &File) -> File {
    let (mut text, mut is_under_heading) = (String::new(), false);
    for line in file.text.split_inclusive('\n') {
        let stamp = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        if !is_under_heading && stamp.is_some_and(|(stamp, _)| date::parse(stamp).is_ok()) {
            text += "\n## ";
        }
        is_under_heading = line.starts_with("##") || is_under_heading && line.trim().is_empty();
        text += line;
    }
    File {
        path: file.path.clone(),
        text,
    }
}
