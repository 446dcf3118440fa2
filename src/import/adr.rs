//! Architecture decision records: Nygard's, MADR 2 to 4, and log4brains.

use std::path::Path;

use super::Harvest;
use super::note::{self, Note};
use super::source::File;
use crate::entry::yaml::{self, Node};
use crate::entry::{Relation, Status, encoding, kind, markdown, name};
use crate::text::{clip, one_line};

const FOLDERS: [&str; 6] = [
    "adr",
    "adrs",
    "decisions",
    "decision-records",
    "architecture-decisions",
    "architecture-decision-records",
];

pub fn claims(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let is_prefixed = parts.next().is_some_and(|file| {
        file.strip_prefix("adr-").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    });
    (name::is_markdown(path) || path.ends_with(".rst") || path.ends_with(".adoc"))
        && (is_prefixed || parts.take(2).any(|folder| FOLDERS.contains(&folder)))
}

/// The folders that log4brains and adr-tools are told to use.
pub fn configured_folders(root: &Path) -> Vec<String> {
    let text = |name: &str| {
        std::fs::read(root.join(name))
            .ok()
            .and_then(|bytes| encoding::plain_text(&bytes).ok())
            .unwrap_or_default()
    };
    let config = yaml::parse_foreign(&text(".log4brains.yml")).unwrap_or_default();
    let adr_dir = text(".adr-dir");
    let projects = config
        .get("project")
        .into_iter()
        .flat_map(|project| project.get("packages").map_or(&[][..], Node::items).iter().chain([project]));
    let folders =
        projects.filter_map(|project| project.get("adrFolder")?.text()).chain(adr_dir.lines().next());
    folders
        .map(|folder| format!("{}/", folder.trim().trim_start_matches("./").trim_end_matches('/')))
        .collect()
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    let first = harvest.items.len();
    let mut supersessions = Vec::new();
    for file in files {
        let stem = file.stem();
        if ["readme", "index", "toc"].contains(&stem.as_str())
            || stem.trim_start_matches(|c: char| !c.is_alphabetic()).trim_start_matches("adr-") == "template"
        {
            harvest.skip(&file.path, "it is an index or a template, not a decision");
            continue;
        }
        if !name::is_markdown(&file.path) {
            harvest.skip(&file.path, "it is not Markdown; convert it first");
            continue;
        }
        let note = Note::of(file);
        let mut item = note.whole(kind::DECISION, harvest);
        let head = item.body
            [..markdown::headings(&item.body).first().map_or(item.body.len(), |heading| heading.range.start)]
            .to_owned();
        let in_section =
            |name| markdown::section(&item.body, name).map(|section| item.body[section].trim().to_owned());
        let stated = note
            .key("status")
            .or_else(|| note::field(&head, "status"))
            .or_else(|| in_section("Status"))
            .unwrap_or_default();
        if let Some((line, text)) = note::field_line(&head, "date")
            && let (Some(date), rest) = note::take_date(&text, file, harvest)
        {
            item.created = Some(date);
            item.body.replace_range(if rest.is_empty() { line } else { 0..0 }, "");
        }
        item.status = stated
            .lines()
            .filter_map(|line| note::status(line, kind::DECISION))
            .max_by_key(|status| !status.in_force());
        if item.status.is_none() && !stated.is_empty() {
            harvest.doubt(
                &file.path,
                format!(
                    "the status \"{}\" was not understood, so it is active",
                    clip(&one_line(&stated), 60)
                ),
            );
        }
        item.author = ["deciders", "decision-makers", "authors", "author"]
            .iter()
            .find_map(|key| note.key(key).or_else(|| note::field(&head, key)));
        item.tags.extend(
            note::field(&head, "tags")
                .iter()
                .flat_map(|tags| tags.split([',', ' ']))
                .filter(|tag| !tag.is_empty())
                .map(str::to_owned),
        );
        for line in
            stated.lines().chain(item.body.lines().filter(|line| line.starts_with(['-', '*']))).map(|line| {
                line.trim_start_matches(['-', '*', ' ']).to_lowercase().replace("superced", "supersed")
            })
        {
            for other in files.iter().filter(|other| {
                other.path != file.path && other.folder() == file.folder() && names(&line, other)
            }) {
                if line.starts_with("superseded") {
                    supersessions.push((other.key(), file.key()));
                } else if line.starts_with("supersedes") {
                    supersessions.push((file.key(), other.key()));
                } else {
                    item.links.push((Relation::Related, other.key()));
                }
            }
        }
        harvest.items.push(item);
    }
    for (newer, older) in supersessions {
        for item in &mut harvest.items[first..] {
            if item.key == newer {
                item.links.push((Relation::Supersedes, older.clone()));
            }
            item.status = if item.key == older { Some(Status::Superseded) } else { item.status };
        }
    }
}

/// By its file, or as `ADR-0007`.
fn names(line: &str, file: &File) -> bool {
    let stem = file.stem();
    let digits = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok();
    let number = digits(stem.trim_start_matches("adr-"));
    line.contains(&format!("{stem}.md"))
        || number.is_some()
            && line.split("adr").skip(1).any(|rest| digits(rest.trim_start_matches(['-', ' '])) == number)
}
