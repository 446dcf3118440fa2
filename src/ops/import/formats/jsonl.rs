//! JSON Lines, from our own `export` or from someone's script.

use crate::model::{Kind, NamedKind, name, stays_inside};
use crate::ops::import::file::{File, JsonLine};
use crate::ops::import::format::{Format, PointedTo};
use crate::ops::import::item::{ExportedFile, Item, Output};
use crate::ops::import::prose::titled;

/// The keys that an item has a field for.
const KEYS: &str = "id type type_description title status created author tags store";
const BODY_KEYS: [&str; 3] = ["body", "text", "content"];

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
    let body_key = BODY_KEYS.into_iter().find(|key| record.text(key).is_some());
    let body = body_key
        .and_then(|key| record.text(key))
        .unwrap_or_default();
    let other_key = BODY_KEYS.into_iter().chain(["description"]);
    let other_key = other_key
        .filter(|_| body_key.is_none())
        .find(|key| record.flat(key).is_some());
    let other_text = other_key.map(|key| paragraphs(record, key));
    let title = record
        .flat("title")
        .unwrap_or_else(|| titled(other_text.as_deref().unwrap_or(body)).title);
    if title.trim().is_empty() {
        return None;
    }
    if let Some(description) = record.text("type_description") {
        output.types.insert(kind.clone(), description.to_owned());
    }
    let mut item = Item {
        key: format!("jsonl {kind} {title} {body}"),
        path: file.path.clone(),
        line: Some(record.place.clone()),
        title,
        body: body.to_owned(),
        addendum: Vec::from_iter(other_text),
        kind,
        created: record.time("created", output),
        author: record.flat("author"),
        tags: record.texts("tags"),
        is_private: record.text("store") == Some("local"),
        exported: exported_file(record),
        ..Item::default()
    };
    if let Some(id) = record.text("id") {
        item.key = key_of(id);
        item.second_key = Some(format!("jsonl {} {id}", file.key()));
    }
    item.tags.extend(tag.map(str::to_owned));
    if item.exported.is_none() {
        let status = record.flat("status").unwrap_or_default();
        item.read_status(&status, &record.place, output);
        let mut others = record.other_values(KEYS);
        others.retain(|(key, _)| Some(key.as_str()) != body_key.or(other_key));
        item.keep(others);
    }
    Some(item)
}

pub fn key_of(id: &str) -> String {
    format!("jsonl {id}")
}

/// A text may be a list of its lines.
fn paragraphs(record: &JsonLine, key: &str) -> String {
    match record.list(key) {
        [] => record.flat(key).unwrap_or_default(),
        _ => record.texts(key).join("\n"),
    }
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
