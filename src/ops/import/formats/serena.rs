//! Serena's memories: plain Markdown, one topic a file.

use crate::model::name;
use crate::ops::import::file::File;
use crate::ops::import::format::Format;
use crate::ops::import::item::Output;
use crate::ops::import::note::Note;
use crate::ops::import::prose::kind_by_name;

pub struct Serena;

impl Format for Serena {
    fn name(&self) -> &'static str {
        "serena"
    }

    fn owns(&self, path: &str) -> bool {
        path.contains("/.serena/memories/") && name::is_markdown(path)
    }

    fn folders(&self) -> &'static [&'static str] {
        &[".serena/memories"]
    }

    fn read(&self, files: &[File], output: &mut Output) {
        for file in files {
            let item = Note::of(file).to_item(kind_by_name(&file.stem()), output);
            output.items.push(item);
        }
    }
}
