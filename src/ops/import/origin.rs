//! The keys that say what an entry's `source` alone does not: that the file is outside the
//! repository, and how to read one that a plain `import` does not find. Version 0.1 wrote neither.

use super::identity::id_of;
use super::item::Item;
use crate::model::{Document, Entry, Kind, Problem};

const FORMAT: &str = "source_format";

pub fn write(item: &Item, document: &mut Document) -> Result<(), Problem> {
    if item.is_outside {
        document.set_yaml(Entry::FROM_OUTSIDE, "true")?;
    } else {
        document.remove(Entry::FROM_OUTSIDE)?;
    }
    document.set_or_remove(FORMAT, item.named_format)
}

/// The name of the format in which to read an entry's source again, if that is a file in the
/// repository which someone named. Without the key, only decisions and JSON Lines can be told.
pub fn named_format(entry: &Entry) -> Option<&str> {
    let source = entry.source_here()?;
    if let Some(stated) = entry.fields.get(FORMAT) {
        return stated.text();
    }
    let source = source.to_lowercase();
    if source.ends_with(".jsonl") || source.ends_with(".ndjson") {
        return Some("jsonl");
    }
    (entry.kind == Kind::Decision && entry.id == id_of(&source)).then_some("adr")
}
