//! BMAD+'s Zecher, the free-form folders in the same place, and its journal.

use crate::model::{Kind, markdown, name};
use crate::ops::import::file::File;
use crate::ops::import::format::{Format, PointedTo};
use crate::ops::import::item::{Item, Output};
use crate::ops::import::note::Note;
use crate::ops::import::prose::{kind_by_name, titled};
use crate::ops::import::sections;

/// The names of the files that hold many entries.
const COLLECTIONS: [&str; 6] = [
    "decisions",
    "lessons",
    "patterns",
    "mistakes",
    "learnings",
    "blockers",
];

pub struct Zecher;

impl Format for Zecher {
    fn name(&self) -> &'static str {
        "zecher"
    }

    fn owns(&self, path: &str) -> bool {
        (path.contains("/.agents/memory/") || path.contains("/.bmad/memory/"))
            && (name::is_markdown(path) || path.ends_with("/journal.ndjson"))
    }

    fn folders(&self) -> &'static [&'static str] {
        &[".agents/memory", ".bmad/memory"]
    }

    fn recognizes(&self, file: &PointedTo<'_>) -> bool {
        is_collection(file.path)
    }

    fn read(&self, files: &[File], output: &mut Output) {
        for file in files {
            if !name::is_markdown(&file.path) {
                read_journal(file, output);
            } else if is_collection(&file.path) {
                sections::cut(&Note::of(file), &kind_by_name(&file.stem()), output);
            } else {
                read_note(file, output);
            }
        }
    }
}

fn is_collection(path: &str) -> bool {
    name::is_markdown(path) && COLLECTIONS.contains(&name::stem(path).to_lowercase().as_str())
}

fn read_note(file: &File, output: &mut Output) {
    let kind = if file.folder() == "sessions" {
        Kind::Handoff
    } else {
        kind_by_name(&file.stem())
    };
    let note = Note::of(file);
    let mut item = note.to_item_without(&["agent"], kind, output);
    item.author = note.key("agent");
    output.items.push(item);
}

fn read_journal(file: &File, output: &mut Output) {
    for event in file.json_lines(output) {
        let [time, agent, task, outcome] =
            ["ts", "agent", "task", "outcome"].map(|key| event.text(key).unwrap_or_default());
        let item = Item {
            key: format!("zecher journal {time} {agent} {task}"),
            path: file.path.clone(),
            kind: Kind::Context,
            title: titled(&format!("{task} ({outcome})")).title,
            body: markdown::code_block("json", &format!("{:#}", event.object)),
            created: event.time("ts", output),
            author: event.text("agent").map(str::to_owned),
            tags: vec!["journal".to_owned()],
            ..Item::default()
        };
        output.items.push(item);
    }
}
