//! Reads the files that were found, and gives each item the key that it has in this store.

use std::collections::HashMap;

use anyhow::Result;

use super::file::File;
use super::find::{FilesOfFormat, Search, find};
use super::format::Format;
use super::formats::format_names;
use super::identity::id_of;
use super::item::{Item, Output};
use crate::base::error::Code;
use crate::base::text::one_line;
use crate::model::markdown;
use crate::project::Project;

pub struct Sources(pub Vec<Source>);

/// The files of one format.
pub struct Source {
    pub format: &'static dyn Format,
    /// With those that could not be read.
    pub found: usize,
    pub files: Vec<File>,
}

impl Sources {
    /// Adds the files' items to `output`.
    pub fn read(project: &Project, search: &Search<'_>, output: &mut Output) -> Result<Sources> {
        let mut sources = Vec::new();
        for group in find(project, search, output)? {
            sources.push(read_group(project, &group, output));
        }
        if let Some(path) = search.typed.filter(|_| sources.is_empty()) {
            return Err(nothing_found(path, search.format, output));
        }
        choose_keys(project, &mut output.items)?;
        Ok(Sources(sources))
    }

    pub fn with_file(&self, path: &str) -> Option<&Source> {
        self.0.iter().find(|source| {
            let by_path = |file: &File| file.path.as_str().cmp(path);
            source.files.binary_search_by(by_path).is_ok()
        })
    }
}

fn read_group(project: &Project, group: &FilesOfFormat, output: &mut Output) -> Source {
    let mut files = Vec::new();
    for (path, place) in &group.files {
        match File::read(path, &place.path) {
            Ok(file) => files.push(file),
            Err(reason) => output.skip(path, reason.to_string()),
        }
    }
    let first_item = output.items.len();
    group.format.read(&files, output);
    for item in &mut output.items[first_item..] {
        if let Some(place) = group.files.get(&item.path) {
            item.is_private |= place.is_private;
            item.is_outside = !place.path.starts_with(project.repo.root());
            item.file_on_disk.clone_from(&place.path);
            item.named_format = (place.is_named && !item.is_outside).then(|| group.format.name());
        }
    }
    Source {
        format: group.format,
        found: group.files.len(),
        files,
    }
}

/// Two files may each number their records from 1. The first to be imported keeps the plain keys.
fn choose_keys(project: &Project, items: &mut [Item]) -> Result<()> {
    let mut paths_by_key: HashMap<String, String> = HashMap::new();
    for item in items {
        let Some(second_key) = item.second_key.take() else {
            continue;
        };
        let is_taken = !project.index().with_id(&id_of(&second_key))?.is_empty()
            || is_anothers_key(project, item)?
            || *paths_by_key
                .entry(item.key.clone())
                .or_insert(item.path.clone())
                != item.path;
        if is_taken {
            item.key = second_key;
        }
    }
    Ok(())
}

/// An entry from another file is the same record only if that file was copied or renamed.
fn is_anothers_key(project: &Project, item: &Item) -> Result<bool> {
    let rows = project.index().with_id(&id_of(&item.key))?;
    Ok(project.load_all(&rows).iter().any(|stored| {
        let entry = stored.as_written();
        let source = entry.source().unwrap_or(&item.path);
        let is_moved = !item.is_outside && !project.repo.root().join(source).exists();
        let is_same = entry.title == one_line(&item.title)
            && (is_moved || markdown::have_same_lines(&entry.body, &item.body));
        source != item.path && !is_same
    }))
}

fn nothing_found(path: &str, format: Option<&str>, output: &Output) -> anyhow::Error {
    let names = format_names().join(", ");
    let (mut message, remedy) = match format {
        Some(format) => (
            format!("{path} has no file of the kind that the format {format} reads"),
            format!("name the file itself, or another format: {names}"),
        ),
        None => (
            format!("nothing in {path} is in a format that git-memory recognizes"),
            format!("name it with --from: {names}"),
        ),
    };
    for remark in &output.skipped {
        message += &format!("; skipped {}: {}", remark.path, remark.reason);
    }
    Code::NotFound.because(message, remedy)
}
