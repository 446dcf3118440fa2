//! Cline's and Roo's memory banks: whole documents, and Roo's log of decisions.

use crate::model::{Kind, date, name};
use crate::ops::import::file::File;
use crate::ops::import::format::Format;
use crate::ops::import::item::Output;
use crate::ops::import::note::Note;
use crate::ops::import::prose::kind_by_name;
use crate::ops::import::sections;

pub struct MemoryBank;

impl Format for MemoryBank {
    fn name(&self) -> &'static str {
        "memory-bank"
    }

    fn owns(&self, path: &str) -> bool {
        let is_in_bank = path.contains("/memory-bank/") || path.contains("/memory_bank/");
        is_in_bank && name::is_markdown(path)
    }

    fn folders(&self) -> &'static [&'static str] {
        &["memory-bank"]
    }

    fn read(&self, files: &[File], output: &mut Output) {
        for file in files {
            let kind = kind_by_name(&file.stem());
            if kind == Kind::Decision {
                let log = File {
                    path: file.path.clone(),
                    text: with_headings(&file.text),
                };
                sections::cut(&Note::of(&log), &kind, output);
            } else {
                let item = Note::of(file).to_item(kind, output);
                output.items.push(item);
            }
        }
    }
}

/// A record may be no more than a line that begins with `[2026-03-24 16:00:00]`. Unless it stands
/// right under a heading, it becomes one.
fn with_headings(log: &str) -> String {
    let mut text = String::new();
    let mut is_under_heading = false;
    for line in log.split_inclusive('\n') {
        if !is_under_heading && begins_with_time(line) {
            text += "\n## ";
        }
        text += line;
        if !line.trim().is_empty() {
            is_under_heading = line.starts_with("##");
        }
    }
    text
}

fn begins_with_time(line: &str) -> bool {
    let in_brackets = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    in_brackets.is_some_and(|(time, _)| date::parse(time).is_ok())
}
