//! Any text that the user points to: one entry a file. An agent's rule keeps its globs as anchors.

use crate::model::{Kind, record};
use crate::ops::import::file::File;
use crate::ops::import::format::{Format, PointedTo};
use crate::ops::import::item::Output;
use crate::ops::import::note::Note;
use crate::ops::import::prose::kind_by_name;

/// Where Cursor, Claude Code, Copilot and Kiro say which files a rule is for.
const GLOB_KEYS: [&str; 4] = ["globs", "paths", "applyTo", "fileMatchPattern"];

pub struct Markdown;

impl Format for Markdown {
    fn name(&self) -> &'static str {
        "markdown"
    }

    fn owns(&self, _path: &str) -> bool {
        false
    }

    fn accepts(&self, file: &PointedTo<'_>) -> bool {
        self.recognizes(file) || file.is_named
    }

    fn recognizes(&self, file: &PointedTo<'_>) -> bool {
        let is_plain_text = file.path.ends_with(".txt") || is_rules_file(file.path);
        file.is_markdown() || record::is_text(file.path) || file.is_named && is_plain_text
    }

    fn is_last_resort(&self) -> bool {
        true
    }

    fn read(&self, files: &[File], output: &mut Output) {
        for file in files {
            let Some(converted) = record::to_markdown(&file.path, &file.text) else {
                read_file(file, output);
                continue;
            };
            for doubt in converted.doubts {
                output.doubt(&file.path, doubt);
            }
            let file = File {
                path: file.path.clone(),
                text: converted.markdown,
            };
            read_file(&file, output);
        }
    }
}

fn read_file(file: &File, output: &mut Output) {
    let note = Note::of(file);
    let globs = GLOB_KEYS.iter().find_map(|key| note.key(key));
    let stated_type = note.key("type");
    let named = stated_type.as_deref().and_then(Kind::parse);
    let kind = named.map(|named| named.kind);
    let kind = kind.filter(|kind| kind.is_knowledge() && !kind.is_custom());
    let unknown_type = stated_type.filter(|_| kind.is_none());
    let kind = kind.unwrap_or_else(|| {
        if globs.is_some() || is_rules_file(&file.key()) {
            Kind::Convention
        } else {
            kind_by_name(&file.stem())
        }
    });
    let mut item = note.to_item_without(&["status", "author", "alwaysApply"], kind, output);
    item.author = note.key("author");
    item.tags.extend(unknown_type);
    item.globs = each_glob(&globs.unwrap_or_default());
    match note.stated_status(&item.body) {
        Some(stated) => item.read_status(&stated, &file.path, output),
        None if item.kind == Kind::Decision => output.doubt(&file.path, record::NO_STATUS),
        None => {}
    }
    output.items.push(item);
}

/// `path` is in lower case.
fn is_rules_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    [
        "agents.md",
        "claude.md",
        "gemini.md",
        "copilot-instructions.md",
    ]
    .contains(&name)
        || name.ends_with(".mdc")
        || name.starts_with('.') && name.ends_with("rules")
}

/// Commas part globs, unless they are in braces. A pattern with no folder holds in any, and one for
/// every file is no anchor.
fn each_glob(written: &str) -> Vec<String> {
    let mut depth = 0;
    let globs = written.split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    let globs = globs.map(|glob| glob.trim_matches([' ', '"', '\'', '[', ']']));
    let globs = globs.map(|glob| glob.trim_start_matches("./").trim_start_matches('/'));
    globs
        .filter(|glob| !glob.starts_with('!') && glob.contains(char::is_alphanumeric))
        .map(|glob| {
            let is_for_any_folder = glob.contains('*') && !glob.contains('/');
            format!("{}{glob}", if is_for_any_folder { "**/" } else { "" })
        })
        .collect()
}
