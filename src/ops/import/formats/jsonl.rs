//! JSON Lines, from our own `export` or from someone's script.

use serde_json::Value;

use crate::model::{Kind, NamedKind, lenient, name, stays_inside};
use crate::ops::import::file::{File, JsonLine};
use crate::ops::import::format::{Format, PointedTo};
use crate::ops::import::item::{ExportedFile, Item, Output};
use crate::ops::import::prose::titled;

pub struct JsonLines;

impl Format for JsonLines {
    fn name(&self) -> &'static str {
        "jsonl"
    }

    /// A project's other data has the same ending, so the user must point to the file.
    fn owns(&self, _path: &str) -> bool {
        false
    }

    fn accepts(&self, file: &PointedTo<'_>) -> bool {
        file.is_json_lines() || file.is_named
    }

    fn recognizes(&self, file: &PointedTo<'_>) -> bool {
        file.is_json_lines() && file.is_named
    }

    fn read(&self, files: &[File], output: &mut Output) {
        for file in files {
            for record in file.json_lines(output) {
                match item(&record, file, output) {
                    Some(item) => output.items.push(item),
                    None => {
                        let reason = "the record has no title or text, or no usable type";
                        output.skip(&record.place, reason);
                    }
                }
            }
        }
    }
}

fn item(record: &JsonLine, file: &File, output: &mut Output) -> Option<Item> {
    let NamedKind { kind, tag } = Kind::parse(record.text("type").unwrap_or("context"))?;
    let body = ["body", "text", "content"]
        .iter()
        .find_map(|key| record.text(key));
    let body = body.unwrap_or_default();
    let title = match record.text("title") {
        Some(title) => title.to_owned(),
        None => titled(body).title,
    };
    if title.trim().is_empty() {
        return None;
    }
    if let Some(description) = record.text("type_description") {
        output.types.insert(kind.clone(), description.to_owned());
    }
    let key = match record.text("id") {
        Some(id) => format!("jsonl {id}"),
        None => format!("jsonl {kind} {title} {body}"),
    };
    let mut tags = tags(record);
    tags.extend(tag.map(str::to_owned));
    Some(Item {
        key,
        path: file.path.clone(),
        title,
        body: body.to_owned(),
        status: record
            .text("status")
            .and_then(|text| lenient::status(text, &kind)),
        kind,
        created: record.time("created", output),
        author: record.text("author").map(str::to_owned),
        tags,
        is_private: record.text("store") == Some("local"),
        exported: exported_file(record),
        ..Item::default()
    })
}

fn tags(record: &JsonLine) -> Vec<String> {
    if let Some(with_commas) = record.text("tags") {
        return lenient::tags(with_commas);
    }
    let listed = record.list("tags").iter().filter_map(Value::as_str);
    listed.map(str::to_owned).collect()
}

/// A name that could not be an entry's is not used, since the file may be anyone's.
fn exported_file(record: &JsonLine) -> Option<ExportedFile> {
    let name = record.text("name")?;
    let text = record.text("text")?;
    (name::is_entry(name) && stays_inside(name)).then(|| ExportedFile {
        name: name.to_owned(),
        text: text.to_owned(),
    })
}
