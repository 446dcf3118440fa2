//! BMAD+'s Zecher, the free-form folders in the same place, and its journal.

use super::note::{self, Note};
use super::source::File;
use super::{Harvest, Item, sections};
use crate::model::{Kind, date, markdown, name};

const MANY_ENTRIES: [&str; 6] = [
    "decisions",
    "lessons",
    "patterns",
    "mistakes",
    "learnings",
    "blockers",
];

pub fn claims(path: &str) -> bool {
    (path.contains("/.agents/memory/") || path.contains("/.bmad/memory/"))
        && (name::is_markdown(path) || path.ends_with("/journal.ndjson"))
}

pub fn holds_many(path: &str) -> bool {
    name::is_markdown(path) && MANY_ENTRIES.contains(&name::stem(path))
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    for file in files {
        let (note, stem) = (Note::of(file), file.stem());
        if !name::is_markdown(&file.path) {
            journal(file, harvest);
        } else if holds_many(&file.key()) {
            sections::cut(&note, &note::kind_by_name(&stem), harvest);
        } else {
            let item = note.whole(
                &if file.folder() == "sessions" {
                    Kind::Handoff
                } else {
                    note::kind_by_name(&stem)
                },
                harvest,
            );
            harvest.items.push(Item {
                author: note.key("agent"),
                ..item
            });
        }
    }
}

fn journal(file: &File, harvest: &mut Harvest) {
    for (_, event) in file.records(harvest) {
        let text = |key: &str| event[key].as_str().unwrap_or_default();
        let (title, _) = note::titled(&format!("{} ({})", text("task"), text("outcome")));
        harvest.items.push(Item {
            key: format!(
                "zecher journal {} {} {}",
                text("ts"),
                text("agent"),
                text("task")
            ),
            path: file.path.clone(),
            kind: Kind::Context,
            title,
            body: markdown::code_block("json", &format!("{event:#}")),
            created: date::parse(text("ts")).ok(),
            author: event["agent"].as_str().map(str::to_owned),
            tags: vec!["journal".to_owned()],
            ..Item::default()
        });
    }
}
