//! What an importer has to say about its format.

use std::path::{Path, PathBuf};

use super::file::File;
use super::item::Output;
use crate::model::name;
use crate::project::Project;

/// A `path` here is in lower case, and begins with `/`.
pub trait Format {
    /// For `--from` and in reports.
    fn name(&self) -> &'static str;

    /// Whether this is a place where the format keeps its files.
    fn owns(&self, path: &str) -> bool;

    /// Adds the items of all the format's files, which come in the order of their paths.
    fn read(&self, files: &[File], output: &mut Output);

    /// Folders in the work tree to search even if git ignores them, as people often have it do.
    fn folders(&self) -> &'static [&'static str] {
        &[]
    }

    /// Where the tool keeps this project's files on this machine.
    fn folders_on_machine(&self, _project: &Project, _output: &mut Output) -> Vec<Folder> {
        Vec::new()
    }

    /// The folders in which the project's settings put this format's text files, from the root.
    fn configured_folders(&self, _root: &Path, _output: &mut Output) -> Vec<String> {
        Vec::new()
    }

    /// Whether to read a file that the user has pointed to, having named this format.
    fn accepts(&self, file: &PointedTo<'_>) -> bool {
        file.is_markdown()
    }

    /// Whether to read a file that the user has pointed to, if no format was named or owns it.
    fn recognizes(&self, _file: &PointedTo<'_>) -> bool {
        false
    }

    /// Whether a file that someone once named can be read again without the rest of its folder.
    fn reads_files_alone(&self) -> bool {
        true
    }

    /// Whether it takes only a path in which no other format has files, unless it is named.
    fn is_last_resort(&self) -> bool {
        false
    }
}

pub struct Folder {
    pub place: PathBuf,
    /// What its files' paths begin with. It is the same on every machine, since ids come from it.
    pub shown: String,
    /// Its entries go to the local store.
    pub is_private: bool,
}

/// A file at or under the path that the user typed.
pub struct PointedTo<'a> {
    pub path: &'a str,
    /// The user typed this very file, and not a folder above it.
    pub is_named: bool,
}

impl PointedTo<'_> {
    /// Cursor's rules and MDX are Markdown too.
    pub fn is_markdown(&self) -> bool {
        name::is_markdown(self.path) || self.path.ends_with(".mdc") || self.path.ends_with(".mdx")
    }

    pub fn is_json_lines(&self) -> bool {
        self.path.ends_with(".jsonl") || self.path.ends_with(".ndjson")
    }
}
