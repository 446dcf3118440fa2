//! Architecture decision records: Nygard's, MADR 2 to 4, and log4brains.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::Result;

use crate::base::files::read_settings;
use crate::base::text::{clip, one_line};
use crate::model::yaml::{self, Node};
use crate::model::{Kind, Problem, Relation, Status, encoding, lenient, name};
use crate::ops::import::file::File;
use crate::ops::import::format::Format;
use crate::ops::import::item::{Item, Output};
use crate::ops::import::note::Note;
use crate::ops::import::prose::take_date;

const FOLDERS: [&str; 6] = [
    "adr",
    "adrs",
    "decisions",
    "decision-records",
    "architecture-decisions",
    "architecture-decision-records",
];
const LOG4BRAINS_CONFIG: &str = ".log4brains.yml";
const ADR_TOOLS_CONFIG: &str = ".adr-dir";
const LONGEST_FILE_NAME: usize = 255;

pub struct Adr;

impl Format for Adr {
    fn name(&self) -> &'static str {
        "adr"
    }

    /// Records in other markup are found too, so that the user hears why they are left out.
    fn owns(&self, path: &str) -> bool {
        let is_text = name::is_markdown(path) || path.ends_with(".rst") || path.ends_with(".adoc");
        let is_named_like_one = name::stem(path)
            .strip_prefix("adr-")
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let mut nearest_folders = path.rsplit('/').skip(1).take(2);
        is_text && (is_named_like_one || nearest_folders.any(|folder| FOLDERS.contains(&folder)))
    }

    fn configured_folders(&self, root: &Path, output: &mut Output) -> Vec<String> {
        let mut folders = Vec::new();
        for (config, named) in [
            (LOG4BRAINS_CONFIG, log4brains_folders(root)),
            (ADR_TOOLS_CONFIG, adr_tools_folders(root)),
        ] {
            match named {
                Ok(named) => folders.extend(named),
                Err(error) => output.skip(config, format!("it cannot be read: {error:#}")),
            }
        }
        folders
    }

    fn read(&self, files: &[File], output: &mut Output) {
        let names = RecordNames::of(files);
        let mut items = Vec::new();
        let mut replaced = Replaced::new();
        for file in files {
            if let Some(reason) = reason_to_skip(file) {
                output.skip(&file.path, reason);
                continue;
            }
            let mut record = Record::read(file, output);
            record.find_links(file, &names, &mut replaced);
            items.push(record.item);
        }
        supersede(&mut items, &replaced);
        output.items.extend(items);
    }
}

fn log4brains_folders(root: &Path) -> Result<Vec<String>> {
    let text = config_text(root, LOG4BRAINS_CONFIG)?;
    let config = yaml::parse_foreign(&text).map_err(Problem::into_error)?;
    let mut folders = Vec::new();
    if let Some(project) = config.get("project") {
        let packages = project.get("packages").map_or(&[][..], Node::items);
        for package in packages.iter().chain([project]) {
            if let Some(folder) = package.get("adrFolder").and_then(Node::text) {
                folders.push(folder_from_root(folder));
            }
        }
    }
    Ok(folders)
}

fn adr_tools_folders(root: &Path) -> Result<Vec<String>> {
    let text = config_text(root, ADR_TOOLS_CONFIG)?;
    Ok(text.lines().take(1).map(folder_from_root).collect())
}

/// Empty if there is no such file.
fn config_text(root: &Path, name: &str) -> Result<String> {
    let bytes = read_settings(root, name)?.unwrap_or_default();
    encoding::plain_text(&bytes).map_err(Problem::into_error)
}

fn folder_from_root(written: &str) -> String {
    format!(
        "{}/",
        written
            .trim()
            .trim_start_matches("./")
            .trim_end_matches('/')
    )
}

fn reason_to_skip(file: &File) -> Option<&'static str> {
    let stem = file.stem();
    let without_number = stem.trim_start_matches(|c: char| !c.is_alphabetic());
    let is_template = without_number.trim_start_matches("adr-") == "template";
    if is_template || matches!(stem.as_str(), "readme" | "index" | "toc") {
        Some("it is an index or a template, not a decision")
    } else if !name::is_markdown(&file.path) {
        Some("it is not Markdown; convert it first")
    } else {
        None
    }
}

/// The keys of the older records, by the key of the record that replaces them.
type Replaced = HashMap<String, Vec<String>>;

struct Record {
    item: Item,
    /// The status as it was written, which may name other records.
    stated_status: String,
}

impl Record {
    /// Newer templates have their facts in front matter, and older ones on lines below the title.
    fn read(file: &File, output: &mut Output) -> Record {
        let note = Note::of(file);
        let mut item = note.to_item(Kind::Decision, output);
        let top = lenient::above_first_heading(&item.body).to_owned();
        let stated_status = note
            .key("status")
            .or_else(|| lenient::stated_status(&item.body))
            .unwrap_or_default();

        if let Some(line) = lenient::labelled_line(&top, "date") {
            let dated = take_date(&line.value, file, output);
            item.created = dated.date.or(item.created);
            if dated.date.is_some() && dated.rest.is_empty() {
                item.body.replace_range(line.range, "");
            }
        }
        item.status = lenient::status_of_lines(&stated_status, &Kind::Decision);
        if item.status.is_none() && !stated_status.is_empty() {
            let status = one_line(&stated_status);
            let shown = clip(&status, 60);
            let reason = format!("the status \"{shown}\" was not understood, so it is active");
            output.doubt(&file.path, reason);
        }
        item.author = lenient::AUTHOR_KEYS
            .iter()
            .find_map(|key| note.key(key).or_else(|| lenient::labelled_value(&top, key)));
        // log4brains parts its tags with spaces too.
        if let Some(tags) = lenient::labelled_value(&top, "tags") {
            item.tags.extend(lenient::tags(&tags.replace(' ', ",")));
        }
        Record {
            item,
            stated_status,
        }
    }

    /// Other records are named in the status, or in a list such as MADR's "Links". Either of two
    /// records may be the one to say that the newer replaces the older.
    fn find_links(&mut self, file: &File, names: &RecordNames, replaced: &mut Replaced) {
        let bullets = self
            .item
            .body
            .lines()
            .filter(|line| line.starts_with(['-', '*']));
        let mut related = Vec::new();
        for line in self.stated_status.lines().chain(bullets) {
            let line = line
                .trim_start_matches(['-', '*', ' '])
                .to_lowercase()
                .replace("superced", "supersed");
            for other in names.keys_named_in(&line, file) {
                if line.starts_with("superseded") {
                    replaced.entry(other).or_default().push(file.key());
                } else if line.starts_with("supersedes") {
                    replaced.entry(file.key()).or_default().push(other);
                } else {
                    related.push(other);
                }
            }
        }
        for other in related {
            self.item.link(Relation::Related, other);
        }
    }
}

fn supersede(items: &mut [Item], replaced: &Replaced) {
    let retired: HashSet<&String> = replaced.values().flatten().collect();
    for item in items {
        if let Some(older_keys) = replaced.get(&item.key) {
            for older in older_keys {
                item.link(Relation::Supersedes, older.clone());
            }
        }
        if retired.contains(&item.key) {
            item.status = Some(Status::Superseded);
        }
    }
}

/// What the other records in its folder may call a record.
#[derive(PartialEq, Eq, Hash)]
enum Name {
    /// In lower case, with `.md`.
    File(String),
    /// The 7 of `ADR-0007`.
    Number(u32),
}

struct RecordNames {
    keys_by_folder: HashMap<String, HashMap<Name, Vec<String>>>,
}

impl RecordNames {
    fn of(files: &[File]) -> RecordNames {
        let mut keys_by_folder: HashMap<_, HashMap<_, Vec<_>>> = HashMap::new();
        for file in files {
            let keys = keys_by_folder.entry(file.folder()).or_default();
            let stem = file.stem();
            let mut names = vec![Name::File(format!("{stem}.md"))];
            names.extend(leading_number(stem.trim_start_matches("adr-")));
            for name in names {
                keys.entry(name).or_default().push(file.key());
            }
        }
        RecordNames { keys_by_folder }
    }

    /// The other records that a line of `file`, in lower case, names.
    fn keys_named_in(&self, line: &str, file: &File) -> BTreeSet<String> {
        let mut named = BTreeSet::new();
        let Some(keys) = self.keys_by_folder.get(&file.folder()) else {
            return named;
        };
        for name in possible_names(line) {
            if let Some(found) = keys.get(&name) {
                named.extend(found.iter().cloned());
            }
        }
        named.remove(&file.key());
        named
    }
}

fn possible_names(line: &str) -> Vec<Name> {
    let mut names = Vec::new();
    for after in line.split("adr").skip(1) {
        names.extend(leading_number(after.trim_start_matches(['-', ' '])));
    }
    for (dot, ending) in line.match_indices(".md") {
        let earliest = line.floor_char_boundary(dot.saturating_sub(LONGEST_FILE_NAME));
        let longest = &line[earliest..dot + ending.len()];
        names.push(Name::File(longest.to_owned()));
        // A file's name may hold spaces and signs, so it could begin after any of them.
        for (at, sign) in longest.match_indices(|c: char| !c.is_alphanumeric()) {
            names.push(Name::File(longest[at + sign.len()..].to_owned()));
        }
    }
    names
}

fn leading_number(text: &str) -> Option<Name> {
    let digits = text.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok().map(Name::Number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_named_by_number_or_file_within_its_folder() {
        let files = ["a/0001-x y.md", "a/adr-2-z.md", "b/0002-z.md"].map(|path| File {
            path: path.to_owned(),
            text: String::new(),
        });
        let names = RecordNames::of(&files);
        let named = |line, file| Vec::from_iter(names.keys_named_in(line, &files[file]));
        assert_eq!(named("adr-0002, as adr 1 says", 0), ["a/adr-2-z.md"]);
        assert_eq!(named("see [it](./0001-x y.md)", 1), ["a/0001-x y.md"]);
        assert!(named("adr 1", 2).is_empty());
    }
}
