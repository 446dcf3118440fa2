//! Which paths a citation may mean. Here a folder's path ends in a slash.

use std::collections::{BTreeSet, HashMap};

use super::sorts::{file_name, folder_of};
use crate::git::{File, FileKind};

/// Paths, to be found by how they end.
#[derive(Default)]
pub struct Layout {
    by_name: HashMap<String, BTreeSet<String>, foldhash::fast::RandomState>,
}

impl Layout {
    pub fn add(&mut self, path: String) {
        let name = file_name(&path).to_owned();
        self.by_name.entry(name).or_default().insert(path);
    }

    /// Those that end as the citation does, in order.
    pub fn matching<'a>(&'a self, cited: &'a str) -> impl Iterator<Item = &'a String> {
        let namesakes = self.by_name.get(file_name(cited)).into_iter().flatten();
        namesakes.filter(move |path| ends_as(path, cited))
    }

    pub fn has(&self, path: &str) -> bool {
        let namesakes = self.by_name.get(file_name(path));
        namesakes.is_some_and(|paths| paths.contains(path))
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.by_name.values().flatten()
    }
}

pub fn path_of(file: &File) -> String {
    match file.kind {
        FileKind::Folder | FileKind::Submodule => format!("{}/", file.path.trim_end_matches('/')),
        FileKind::File | FileKind::Symlink => file.path.clone(),
    }
}

pub fn ends_as(path: &str, cited: &str) -> bool {
    let end = cited.trim_start_matches("../");
    let path = if end.ends_with('/') {
        path
    } else {
        path.trim_end_matches('/')
    };
    let start = path.strip_suffix(end);
    start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Whether a path is the cited one, as seen from the citing file or from a folder above it.
pub fn is_exactly(path: &str, cited: &str, file: &str) -> bool {
    let mut places = folders_above(file).filter_map(|folder| joined(folder, cited));
    places.any(|place| place.trim_end_matches('/') == path.trim_end_matches('/'))
}

/// From the file's own to the root, which is empty.
pub fn folders_above(file: &str) -> impl Iterator<Item = &str> {
    let above = |folder: &&str| !folder.is_empty();
    std::iter::successors(Some(folder_of(file)), move |folder| {
        Some(*folder).filter(above).map(folder_of)
    })
}

/// `None` if it leads out of the repository, or to its root.
pub fn joined(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            _ => parts.push(part),
        }
    }
    let slash = if path.ends_with('/') { "/" } else { "" };
    (!parts.is_empty()).then(|| parts.join("/") + slash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_citation_matches_whole_parts_at_the_end() {
        assert!(ends_as("cmd/cli/commands/", "cli/commands"));
        assert!(ends_as("docs/a.md", "../docs/a.md"));
        assert!(!ends_as("mycli/commands/", "cli/commands"));
        assert!(!ends_as("bin/test", "test/"));
    }

    #[test]
    fn a_path_is_read_from_each_folder_above_its_file() {
        let file = "web/.cursor/rules/a.mdc";
        assert!(is_exactly("web/src/", "src", file) && is_exactly("src/", "src/", file));
        assert!(!is_exactly("api/src/", "src", file));
        assert_eq!(joined("a", "../../b"), None);
    }
}
