//! Architecture decision records: Nygard's, MADR 2 to 4, and log4brains.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::note::{self, Note};
use super::source::File;
use super::{Harvest, Item};
use crate::base::text::{clip, one_line};
use crate::model::yaml::{self, Node};
use crate::model::{Kind, Relation, Status, encoding, markdown, name};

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
        file.strip_prefix("adr-")
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    });
    (name::is_markdown(path) || path.ends_with(".rst") || path.ends_with(".adoc"))
        && (is_prefixed || parts.take(2).any(|folder| FOLDERS.contains(&folder)))
}

/// The folders that log4brains and adr-tools are told to use.
pub fn configured_folders(root: &Path) -> Vec<String> {
    let text = |name: &str| {
        crate::base::files::read_settings(root, name)
            .ok()
            .flatten()
            .and_then(|bytes| encoding::plain_text(&bytes).ok())
            .unwrap_or_default()
    };
    let config = yaml::parse_foreign(&text(".log4brains.yml")).unwrap_or_default();
    let adr_dir = text(".adr-dir");
    let projects = config.get("project").into_iter().flat_map(|project| {
        project
            .get("packages")
            .map_or(&[][..], Node::items)
            .iter()
            .chain([project])
    });
    let folders = projects
        .filter_map(|project| project.get("adrFolder")?.text())
        .chain(adr_dir.lines().next());
    folders
        .map(|folder| {
            format!(
                "{}/",
                folder.trim().trim_start_matches("./").trim_end_matches('/')
            )
        })
        .collect()
}

pub fn read(files: &[File], harvest: &mut Harvest) {
    let (siblings, first) = (Siblings::of(files), harvest.items.len());
    // Either of the two records may be the one that says so.
    let mut superseded: HashMap<String, Vec<String>> = HashMap::new();
    for file in files {
        if let Some(reason) = reason_to_skip(file) {
            harvest.skip(&file.path, reason);
            continue;
        }
        let (mut item, stated) = decision(file, harvest);
        for line in stated.lines().chain(
            item.body
                .lines()
                .filter(|line| line.starts_with(['-', '*'])),
        ) {
            let line = line
                .trim_start_matches(['-', '*', ' '])
                .to_lowercase()
                .replace("superced", "supersed");
            for other in siblings.named_in(&line, file) {
                if line.starts_with("superseded") {
                    superseded.entry(other).or_default().push(file.key());
                } else if line.starts_with("supersedes") {
                    superseded.entry(file.key()).or_default().push(other);
                } else {
                    item.links.push((Relation::Related, other));
                }
            }
        }
        harvest.items.push(item);
    }
    let retired: HashSet<&String> = superseded.values().flatten().collect();
    for item in &mut harvest.items[first..] {
        let older = superseded.get(&item.key).into_iter().flatten();
        item.links
            .extend(older.map(|key| (Relation::Supersedes, key.clone())));
        if retired.contains(&item.key) {
            item.status = Some(Status::Superseded);
        }
    }
}

fn reason_to_skip(file: &File) -> Option<&'static str> {
    let stem = file.stem();
    let is_template = stem
        .trim_start_matches(|c: char| !c.is_alphabetic())
        .trim_start_matches("adr-")
        == "template";
    if is_template || ["readme", "index", "toc"].contains(&stem.as_str()) {
        return Some("it is an index or a template, not a decision");
    }
    (!name::is_markdown(&file.path)).then_some("it is not Markdown; convert it first")
}

/// The record, and its status as it was written, which may name other records.
fn decision(file: &File, harvest: &mut Harvest) -> (Item, String) {
    let note = Note::of(file);
    let mut item = note.whole(&Kind::Decision, harvest);
    let first_heading = markdown::headings(&item.body)
        .first()
        .map(|heading| heading.range.start);
    let head = item.body[..first_heading.unwrap_or(item.body.len())].to_owned();
    let value = |key: &str| note.key(key).or_else(|| note::field(&head, key));
    let in_section = || {
        Some(
            item.body[markdown::section(&item.body, "Status")?]
                .trim()
                .to_owned(),
        )
    };
    let stated = value("status").or_else(in_section).unwrap_or_default();
    if let Some((line, text)) = note::field_line(&head, "date")
        && let (Some(date), rest) = note::take_date(&text, file, harvest)
    {
        item.created = Some(date);
        if rest.is_empty() {
            item.body.replace_range(line, "");
        }
    }
    let statuses = stated
        .lines()
        .filter_map(|line| note::status(line, &Kind::Decision));
    item.status = statuses.max_by_key(|status| !status.in_force());
    if item.status.is_none() && !stated.is_empty() {
        let shown = clip(&one_line(&stated), 60).into_owned();
        harvest.doubt(
            &file.path,
            format!("the status \"{shown}\" was not understood, so it is active"),
        );
    }
    item.author = ["deciders", "decision-makers", "authors", "author"]
        .into_iter()
        .find_map(value);
    let tags = note::field(&head, "tags").unwrap_or_default();
    item.tags.extend(
        tags.split([',', ' '])
            .filter(|tag| !tag.is_empty())
            .map(str::to_owned),
    );
    (item, stated)
}

/// Records' keys, by their folder and what others in it call them: a file's name, or the 7 of `ADR-0007`.
struct Siblings(HashMap<(String, String), Vec<String>>);

impl Siblings {
    fn of(files: &[File]) -> Siblings {
        let mut keys: HashMap<_, Vec<String>> = HashMap::new();
        for file in files {
            let number = number(file.stem().trim_start_matches("adr-"));
            for name in [format!("{}.md", file.stem())].into_iter().chain(number) {
                keys.entry((file.folder(), name))
                    .or_default()
                    .push(file.key());
            }
        }
        Siblings(keys)
    }

    /// `line` is in lower case.
    fn named_in(&self, line: &str, file: &File) -> BTreeSet<String> {
        const LONGEST_NAME: usize = 255;
        let mut names: Vec<String> = line
            .split("adr")
            .skip(1)
            .filter_map(|rest| number(rest.trim_start_matches(['-', ' '])))
            .collect();
        for (at, ending) in line.match_indices(".md") {
            // A name may hold spaces, so it could begin at any of them.
            let before =
                &line[line.floor_char_boundary(at.saturating_sub(LONGEST_NAME))..at + ending.len()];
            let starts = before
                .match_indices(|c: char| !c.is_alphanumeric())
                .map(|(at, gap)| at + gap.len());
            names.extend(starts.chain([0]).map(|start| before[start..].to_owned()));
        }
        let keys = names
            .into_iter()
            .filter_map(|name| self.0.get(&(file.folder(), name)))
            .flatten();
        keys.filter(|key| **key != file.key()).cloned().collect()
    }
}

fn number(text: &str) -> Option<String> {
    Some(
        text.split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse::<u32>()
            .ok()?
            .to_string(),
    )
}
