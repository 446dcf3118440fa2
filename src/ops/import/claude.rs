//! Claude Code's memory. Notes about the user are personal, and go to the local store.

use super::note::Note;
use super::source::File;
use super::{Harvest, Item};
use crate::model::{Kind, name};

pub fn claims(path: &str) -> bool {
    (path.contains("/.claude/memory/")
        || path.contains("/.claude/projects/") && path.contains("/memory/"))
        && name::is_markdown(path)
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    let theirs = |file: &File| {
        Note::of(file)
            .key("type")
            .unwrap_or_else(|| {
                file.stem()
                    .split(['_', '-'])
                    .next()
                    .unwrap_or_default()
                    .to_owned()
            })
            .to_lowercase()
    };
    for file in files {
        let note = Note::of(file);
        let is_index = file.stem() == "memory";
        let is_link = |line: &str| line.starts_with(['-', '*']) && line.contains(".md)");
        if is_index
            && note
                .text
                .lines()
                .all(|line| is_link(line) || line.starts_with('#') || line.trim().is_empty())
        {
            harvest.skip(&file.path, "it is only an index of the other notes");
            continue;
        }
        let kind = if ["user", "feedback"].contains(&theirs(file).as_str()) {
            Kind::Preference
        } else {
            Kind::Context
        };
        // An index sums up the personal notes too.
        let is_private = theirs(file) == "user"
            || is_index
                && (note.text.contains("](user")
                    || files.iter().any(|other| theirs(other) == "user"));
        let item = note.whole(&kind, harvest);
        harvest.items.push(Item { is_private, ..item });
    }
}
