//! Which files are records, told by their paths alone.

use crate::model::yaml::{self, Node};
use crate::model::{Problem, name};

/// The files at a project's root in which log4brains and adr-tools are told where the records are.
pub const FOLDER_SETTINGS: [&str; 2] = [".log4brains.yml", ".adr-dir"];

/// `_` may stand for `-`.
const FOLDERS: [&str; 9] = [
    "adr",
    "adrs",
    "decisions",
    "decision-log",
    "decision-records",
    "architecture-decisions",
    "architectural-decisions",
    "architecture-decision-records",
    "architectural-decision-records",
];
const OTHER_MARKUP: [&str; 3] = ["adoc", "asciidoc", "rst"];
const INDEXES: [&str; 4] = ["readme", "index", "toc", "sidebar"];
const TEMPLATES: [&str; 8] = [
    "template",
    "templates",
    "vorlage",
    "modele",
    "plantilla",
    "modelo",
    "modello",
    "sjabloon",
];
/// The other words in a template's name. `use-a-template.md` is a record.
const BESIDE_TEMPLATE: [&str; 12] = [
    "adr", "madr", "decision", "record", "bare", "minimal", "short", "long", "full", "xxx", "xxxx",
    "nnnn",
];

/// Whether a path from the root is a record's, by its folder or its name, in any letter case.
pub fn is_record_path(path: &str) -> bool {
    is_among_records(path) && !is_index_or_template(path)
}

/// Whether a path is a record's in a configured folder. `""` is the root.
pub fn is_record_in(folder: &str, path: &str) -> bool {
    is_among_records_in(folder, path) && !is_index_or_template(path)
}

/// As `is_record_path`, with indexes and templates.
pub fn is_among_records(path: &str) -> bool {
    let is_named_like_one = || after_adr(name::stem(path)).is_some_and(starts_with_digit);
    let mut nearest_folders = path.rsplit('/').skip(1).take(2);
    is_text(path) && (nearest_folders.any(is_record_folder) || is_named_like_one())
}

/// As `is_record_in`, with indexes and templates.
pub fn is_among_records_in(folder: &str, path: &str) -> bool {
    let is_inside = match folder.trim_end_matches('/') {
        // The root has many other documents.
        "" => !path.contains('/') && number_in(name::stem(path)).is_some(),
        folder => path
            .strip_prefix(folder)
            .is_some_and(|rest| rest.starts_with('/')),
    };
    is_inside && is_text(path)
}

/// The folders that one of `FOLDER_SETTINGS` names: from the root, which is `""`, with no closing `/`.
pub fn configured_folders(settings_name: &str, text: &str) -> Result<Vec<String>, Problem> {
    if settings_name != FOLDER_SETTINGS[0] {
        let named = text.lines().take(1).filter(|line| !line.trim().is_empty());
        return Ok(named.map(folder_from_root).collect());
    }
    let settings = yaml::parse_foreign(text)?;
    let Some(project) = settings.get("project") else {
        return Ok(Vec::new());
    };
    let packages = project.get("packages").map_or(&[][..], Node::items);
    let named = packages.iter().chain([project]);
    let named = named.filter_map(|package| package.get("adrFolder")?.text());
    Ok(named.map(folder_from_root).collect())
}

fn folder_from_root(written: &str) -> String {
    let parts = written.trim().split(['/', '\\']);
    Vec::from_iter(parts.filter(|part| !matches!(*part, "" | "."))).join("/")
}

/// The folder in which a record is numbered, and its name there. A record with pictures may be the
/// README of a folder of its own.
pub(super) fn folder_and_name(path: &str) -> (&str, &str) {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let (above, folder_name) = folder.rsplit_once('/').unwrap_or(("", folder));
    let stem = name::stem(file);
    // `2024/` only groups records.
    let is_a_records_folder = number_in(folder_name).is_some() && words(folder_name).count() > 0;
    if is_a_records_folder && is_one_of(stem, &INDEXES) {
        (above, folder_name)
    } else {
        (folder, stem)
    }
}

/// The 7 of `0007-title` or `ADR-7`.
pub(super) fn number_in(name: &str) -> Option<u32> {
    let name = after_adr(name).unwrap_or(name);
    name.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// Whether two files have the same number or the same name, in whichever folders.
pub fn are_named_alike(one: &str, other: &str) -> bool {
    let ((_, one), (_, other)) = (folder_and_name(one), folder_and_name(other));
    one.eq_ignore_ascii_case(other) || number_in(one).is_some_and(|it| number_in(other) == Some(it))
}

pub fn is_index_or_template(path: &str) -> bool {
    let (folder, name) = folder_and_name(path);
    let is_template = |word: &str| is_one_of(word, &TEMPLATES);
    is_one_of(name.trim_start_matches('_'), &INDEXES)
        || folder.rsplit('/').next().is_some_and(is_template)
        || words(name).any(is_template)
            && words(name).all(|word| is_template(word) || is_one_of(word, &BESIDE_TEMPLATE))
}

/// Whether a file is in a markup that records are written in.
pub fn is_text(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    name::is_markdown(path) || is_one_of(ending, &OTHER_MARKUP)
}

fn is_record_folder(name: &str) -> bool {
    let plain = |byte: u8| match byte {
        b'_' => b'-',
        _ => byte.to_ascii_lowercase(),
    };
    FOLDERS
        .iter()
        .any(|folder| folder.bytes().eq(name.bytes().map(plain)))
}

fn after_adr(name: &str) -> Option<&str> {
    let (prefix, rest) = name.split_at_checked(3)?;
    prefix
        .eq_ignore_ascii_case("adr")
        .then(|| rest.trim_start_matches(['-', '_', ' ']))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_known_by_its_folder_or_its_name() {
        for path in [
            "Doc/ADR/0001-files.MD",
            "docs/decision_records/api/queue.adoc",
            "notes/ADR007-queue.rst",
            "adr/0005-use-a-template.md",
            "adr/0006-pictures/README.md",
        ] {
            assert!(is_record_path(path), "{path}");
        }
        for path in [
            "adr/README.md",
            "adr/2024/index.md",
            "adr/0000-ADR-template-minimal.md",
            "adr/templates/long.md",
            "adr/picture.png",
            "docs/adrift.md",
            "日本語.md",
        ] {
            assert!(!is_record_path(path), "{path}");
        }
    }

    #[test]
    fn at_the_root_only_numbered_files_are_records() {
        let folders = configured_folders(".log4brains.yml", "project:\n  adrFolder: ./\n");
        assert_eq!(folders.unwrap(), [""]);
        assert!(is_record_in("", "20260324-cache.md"));
        for path in ["README.md", "CHANGELOG.md", "docs/1-start.md"] {
            assert!(!is_record_in("", path), "{path}");
        }
        assert!(is_record_in("notes", "notes/cache.md"));
        assert!(!is_record_in("notes", "notes-old/cache.md"));
    }
}
