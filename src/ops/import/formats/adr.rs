//! Architecture decision records. `model::record` reads them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;

use crate::base::files::read_settings;
use crate::model::record::{self, FOLDER_SETTINGS, Names, Record, RecordLink, RecordRelation};
use crate::model::{Kind, Problem, Relation, Status, encoding, lenient, markdown, stays_inside};
use crate::ops::import::file::File;
use crate::ops::import::format::{Format, PointedTo};
use crate::ops::import::item::{Item, Output};
use crate::ops::import::note::Note;

pub struct Adr;

impl Format for Adr {
    fn name(&self) -> &'static str {
        "adr"
    }

    /// Indexes and templates are found too, so that the user hears why they are left out.
    fn owns(&self, path: &str) -> bool {
        record::is_among_records(path)
    }

    fn configured_folders(&self, root: &Path, output: &mut Output) -> Vec<String> {
        let mut folders = Vec::new();
        for settings in FOLDER_SETTINGS {
            match folders_named_in(root, settings) {
                Ok(named) => {
                    for folder in &named {
                        note_if_elsewhere(root, settings, folder, output);
                    }
                    folders.extend(named);
                }
                Err(error) => output.skip(settings, format!("it cannot be read: {error:#}")),
            }
        }
        folders
    }

    fn accepts(&self, file: &PointedTo<'_>) -> bool {
        file.is_markdown() || record::is_text(file.path)
    }

    fn read(&self, files: &[File], output: &mut Output) {
        let mut records = Vec::new();
        for file in files {
            if !record::is_index_or_template(&file.path) {
                records.push((file, Record::read(&file.path, &file.text)));
            } else {
                output.skip(&file.path, "it is an index or a template, not a decision");
            }
        }
        let mut items = Vec::from_iter(records.iter().map(|(file, record)| item(file, record)));
        link(&records, &mut items, output);
        for ((file, record), item) in records.iter().zip(&items) {
            // A newer record may have settled what this one leaves open.
            let is_settled = item.status != record.status;
            for doubt in &record.doubts {
                if !is_settled || Some(doubt) != record.status_doubt.as_ref() {
                    output.doubt(&file.path, doubt);
                }
            }
        }
        output.items.extend(items);
    }
}

/// An absolute path has lost its first `/` by now, and so names nothing.
fn note_if_elsewhere(root: &Path, settings: &str, folder: &str, output: &mut Output) {
    if !folder.is_empty() && (!stays_inside(folder) || !root.join(folder).exists()) {
        let reason = format!("it names {folder}, which is no folder in this work tree");
        output.skip(settings, reason);
    }
}

fn folders_named_in(root: &Path, settings: &str) -> Result<Vec<String>> {
    let bytes = read_settings(root, settings)?.unwrap_or_default();
    encoding::plain_text(&bytes)
        .and_then(|text| record::configured_folders(settings, &text))
        .map_err(Problem::into_error)
}

fn item(file: &File, record: &Record) -> Item {
    let note = Note::of(file);
    let mut item = Item {
        key: file.key(),
        path: file.path.clone(),
        kind: Kind::Decision,
        title: record.title.clone(),
        body: record.body.clone(),
        status: record.status,
        created: record.created,
        author: record.author.clone(),
        tags: record.tags.clone(),
        names: note.names(),
        released_status: Some(released_status(&note, &record.body)),
        ..Item::default()
    };
    item.keep(note.other_values(&lenient::AUTHOR_KEYS));
    item
}

/// Version 0.1 looked in fewer places, and knew only English.
fn released_status(note: &Note<'_>, body: &str) -> Status {
    let stated = note
        .key("status")
        .or_else(|| lenient::labelled_value(lenient::above_first_heading(body), "status"))
        .or_else(|| Some(body[markdown::section(body, "Status")?].to_owned()));
    lenient::status_of_lines(&stated.unwrap_or_default(), &Kind::Decision).unwrap_or_default()
}

/// `items` are those of `records`, in the same order.
fn link(records: &[(&File, Record)], items: &mut [Item], output: &mut Output) {
    let paths = || records.iter().map(|(file, _)| file.path.as_str());
    let names = Names::of(paths());
    let places: HashMap<&str, usize> = paths().zip(0..).collect();
    for (this, (file, record)) in records.iter().enumerate() {
        if record.supersedes_unknown(&file.path, &names) {
            let reason = "it supersedes a record that was not found, or that shares its number";
            output.doubt(&file.path, reason);
        }
        for RecordLink { relation, path } in record.links(&file.path, &names) {
            let Some(&other) = places.get(path.as_str()) else {
                continue;
            };
            let (newer, older) = match relation {
                RecordRelation::SupersededBy => (other, this),
                RecordRelation::Supersedes if !records[other].1.is_partly_superseded() => {
                    (this, other)
                }
                _ => {
                    items[this].link(Relation::Related, records[other].0.key());
                    continue;
                }
            };
            items[newer].link(Relation::Supersedes, records[older].0.key());
            items[older].status = Some(Status::Superseded);
        }
    }
    note_released_mistakes(records, &names, &places, items);
}

/// Version 0.1 looked a number up in every folder of the same name. What it retired that way must not
/// pass for an edit, or no update would mend it.
fn note_released_mistakes(
    records: &[(&File, Record)],
    names: &Names,
    places: &HashMap<&str, usize>,
    items: &mut [Item],
) {
    let mut folders = BTreeMap::new();
    for (file, _) in records {
        folders.extend(
            file.path
                .rsplit_once('/')
                .map(|(path, _)| (path, file.folder())),
        );
    }
    for (this, (file, record)) in records.iter().enumerate() {
        let own_folder = file.path.rsplit_once('/').map(|(path, _)| path);
        let namesakes = folders.iter().filter(|(_, name)| **name == file.folder());
        for (folder, _) in namesakes.filter(|(path, _)| Some(**path) != own_folder) {
            for link in record.links(&format!("{folder}/as-if-here.md"), names) {
                let (newer, older) = match (link.relation, places.get(link.path.as_str())) {
                    (RecordRelation::Supersedes, Some(&other)) => (this, other),
                    (RecordRelation::SupersededBy, Some(&other)) => (other, this),
                    _ => continue,
                };
                items[newer].released_links.push(records[older].0.key());
                items[older].released_status = Some(Status::Superseded);
            }
        }
    }
}
