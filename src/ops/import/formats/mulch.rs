//! Mulch: one file of JSON Lines for each domain, and an archive of the same shape.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

use super::jsonl::key_of;
use crate::model::{Kind, Relation, Status};
use crate::ops::import::file::{File, JsonLine};
use crate::ops::import::format::{Format, PointedTo};
use crate::ops::import::item::{Item, Output};
use crate::ops::import::prose::{Titled, titled};

/// The keys that an item has a field for, and those that only serve Mulch's pruning.
const KEYS: &str = "id type classification recorded_at tags relates_to supersedes status owner \
    archived_at archive_reason supersession_demoted_at anchor_decay_demoted_at";

pub struct Mulch;

impl Format for Mulch {
    fn name(&self) -> &'static str {
        "mulch"
    }

    fn owns(&self, path: &str) -> bool {
        (path.contains("/.mulch/expertise/") || path.contains("/.mulch/archive/"))
            && path.ends_with(".jsonl")
    }

    fn folders(&self) -> &'static [&'static str] {
        &[".mulch"]
    }

    fn accepts(&self, file: &PointedTo<'_>) -> bool {
        file.is_json_lines() || file.is_named
    }

    fn read(&self, files: &[File], output: &mut Output) {
        // A record that was restored may still stand in the archive.
        let mut files = Vec::from_iter(files);
        files.sort_by_key(|file| is_archive(file));
        let mut keys = Keys::default();
        let mut records = Vec::new();
        for file in files {
            let mut firsts = HashMap::new();
            for record in file.json_lines(output) {
                if let Some((id, mut item)) = item(&record, file, output) {
                    item.key = keys.add(&file.stem(), &id);
                    let last = records.len();
                    let first = *firsts.entry(id).or_insert(last);
                    records.push((file.stem(), record, item));
                    // A merge keeps both versions of a line. The newer comes first, and so counts.
                    if !is_older(&records[last].2, &records[first].2) {
                        records.swap(first, last);
                    }
                }
            }
        }
        let mut superseded = HashSet::new();
        let mut seen = HashSet::new();
        for (domain, record, item) in &mut records {
            if !seen.insert(item.key.clone()) {
                continue;
            }
            for name in record.texts("relates_to") {
                item.link(Relation::Related, keys.find(domain, &name));
            }
            let holds = item.status.is_none_or(|status| status == Status::Active);
            for name in record.texts("supersedes") {
                let key = keys.find(domain, &name);
                if holds && key != item.key {
                    superseded.insert(key.clone());
                    item.link(Relation::Supersedes, key);
                } else {
                    item.link(Relation::Related, key);
                }
            }
        }
        for (_, _, mut item) in records {
            if superseded.contains(&item.key) {
                item.status = Some(Status::Superseded);
            }
            output.items.push(item);
        }
    }
}

fn is_older(one: &Item, other: &Item) -> bool {
    one.created
        .zip(other.created)
        .is_some_and(|(one, other)| one < other)
}

fn is_archive(file: &File) -> bool {
    file.folder() == "archive"
}

/// Mulch makes an id of a record's name, so two domains may have the same one.
#[derive(Default)]
struct Keys {
    first_domains: HashMap<String, String>,
    /// Domains and ids.
    all: HashSet<(String, String)>,
}

impl Keys {
    fn add(&mut self, domain: &str, id: &str) -> String {
        let first = self.first_domains.entry(id.to_owned());
        first.or_insert_with(|| domain.to_owned());
        self.all.insert((domain.to_owned(), id.to_owned()));
        self.find(domain, id)
    }

    /// `name` is `mx-1a2b3c` or `domain:mx-1a2b3c`. The plain key is the one that the format `jsonl`
    /// gives, which read these files before there was this one.
    fn find(&self, own_domain: &str, name: &str) -> String {
        let (domain, id) = name.split_once(':').unwrap_or((own_domain, name));
        let domain = domain.to_lowercase();
        let is_first = self.first_domains.get(id) == Some(&domain);
        if !is_first && self.all.contains(&(domain.clone(), id.to_owned())) {
            format!("mulch {domain} {id}")
        } else {
            key_of(id)
        }
    }
}

/// With the record's id in Mulch.
fn item(record: &JsonLine, file: &File, output: &mut Output) -> Option<(String, Item)> {
    let their_type = record.text("type").unwrap_or_default();
    // The first of the keys with text is the one that names the record.
    let (kind, text_keys): (Kind, &[&str]) = match their_type {
        "convention" => (Kind::Convention, &["content"]),
        "pattern" => (Kind::Pattern, &["name", "description"]),
        "failure" => (Kind::Lesson, &["description"]),
        "decision" => (Kind::Decision, &["title", "rationale"]),
        _ => (Kind::Context, &["title", "name", "description", "content"]),
    };
    let taken = format!("{KEYS} {}", text_keys.join(" "));
    let mut others = record.other_values(&taken);
    others.retain(|(_, value)| !value.trim().is_empty());
    let mut texts = text_keys.iter().filter_map(|key| record.flat(key));
    // A project's own type may have none of those keys.
    let first_other = || others.first().map(|(key, value)| format!("{key}: {value}"));
    let Some(name) = texts.next().or_else(first_other) else {
        output.skip(&record.place, "the record has no text");
        return None;
    };
    let Titled { title, body } = titled(&name);
    let mut item = Item {
        path: file.path.clone(),
        line: Some(record.place.clone()),
        kind,
        title,
        body: Vec::from_iter([body].into_iter().chain(texts)).join("\n\n"),
        reason: record.flat("archive_reason"),
        created: record.time("recorded_at", output),
        author: record
            .flat("owner")
            .map(|it| it.trim_start_matches('@').to_owned()),
        tags: vec![file.stem()],
        paths: [record.texts("files"), record.texts("dir_anchors")].concat(),
        ..Item::default()
    };
    item.paths.extend(
        record.object["evidence"]["file"]
            .as_str()
            .map(str::to_owned),
    );
    item.tags.extend(record.flat("classification"));
    item.tags.extend(record.texts("tags"));
    if item.kind == Kind::Context {
        item.tags.push(their_type.to_owned());
    }
    match record.flat("status") {
        _ if is_archive(file) => item.status = Some(Status::Archived),
        Some(stated) => item.read_status(&stated, &record.place, output),
        None => {}
    }
    others.sort_by_key(|(key, _)| key != "resolution");
    item.keep(others);
    let id = record
        .flat("id")
        .unwrap_or_else(|| id_in_mulch(their_type, &name));
    item.addendum.push(format!("In Mulch: {id}"));
    Some((id, item))
}

/// The id that Mulch will give a record when it next writes its file.
fn id_in_mulch(their_type: &str, name: &str) -> String {
    let digest = Sha256::digest(format!("{their_type}:{name}"));
    format!("mx-{:02x}{:02x}{:02x}", digest[0], digest[1], digest[2])
}
