//! Serena's memories: plain Markdown, one topic a file.

use super::Harvest;
use super::note::{self, Note};
use super::source::File;
use crate::model::name;

pub fn claims(path: &str) -> bool {
    path.contains("/.serena/memories/") && name::is_markdown(path)
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    for file in files {
        let item = Note::of(file).whole(&note::kind_by_name(&file.stem()), harvest);
        harvest.items.push(item);
    }
}
