//! Claude Code's memory. Notes about the user are personal, and go to the local store.

use super::claude_folders;
use crate::model::{Kind, name};
use crate::ops::import::file::File;
use crate::ops::import::format::{Folder, Format};
use crate::ops::import::item::Output;
use crate::ops::import::note::Note;
use crate::project::Project;

pub struct Claude;

impl Format for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn owns(&self, path: &str) -> bool {
        let is_in_home = path.contains("/.claude/projects/") && path.contains("/memory/");
        let is_in_project =
            path.contains("/.claude/memory/") || path.contains("/.claude/agent-memory");
        (is_in_project || is_in_home) && name::is_markdown(path)
    }

    fn folders(&self) -> &'static [&'static str] {
        &[
            ".claude/memory",
            ".claude/agent-memory",
            ".claude/agent-memory-local",
        ]
    }

    fn folders_on_machine(&self, project: &Project, output: &mut Output) -> Vec<Folder> {
        claude_folders::of(project, output)
    }

    fn read(&self, files: &[File], output: &mut Output) {
        let notes: Vec<Note<'_>> = files.iter().map(Note::of).collect();
        let has_personal_notes = notes.iter().any(|note| type_of(note) == "user");
        for note in &notes {
            let is_index = note.file.stem() == "memory";
            if is_index && has_only_links(note.text) {
                output.skip(&note.file.path, "it is only an index of the other notes");
                continue;
            }
            let their_type = type_of(note);
            let kind = match their_type.as_str() {
                "user" | "feedback" => Kind::Preference,
                _ => Kind::Context,
            };
            // An index sums up the personal notes too.
            let sums_up_user = is_index && (has_personal_notes || note.text.contains("](user"));
            let mut item = note.to_item(kind, output);
            let is_local = note.file.path.contains(".claude/agent-memory-local/");
            item.is_private = their_type == "user" || sums_up_user || is_local;
            output.items.push(item);
        }
    }
}

/// The type that Claude gave a note, which also begins the file's name.
fn type_of(note: &Note<'_>) -> String {
    if let Some(stated) = note.key("type") {
        return stated.to_lowercase();
    }
    let stem = note.file.stem();
    stem.split(['_', '-']).next().unwrap_or(&stem).to_owned()
}

fn has_only_links(text: &str) -> bool {
    text.lines().all(|line| {
        let is_link = line.starts_with(['-', '*']) && line.contains(".md)");
        is_link || line.starts_with('#') || line.trim().is_empty()
    })
}
