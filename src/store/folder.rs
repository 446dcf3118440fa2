//! The part of a store that threads can share: where its files are, and how one is read.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use super::scope::Scope;
use super::stored::Stored;
use crate::base::files;
use crate::git::StandIn;
use crate::model::{
    Document, Entry, Hide, MAX_BYTES, Problem, ProblemCode, encoding, markdown, name,
};

/// A file's bytes, or `None` if there is no such file.
pub type Content = Result<Option<Vec<u8>>, Problem>;

#[derive(Clone)]
pub struct Folder {
    pub scope: Scope,
    /// A store that only git holds has none.
    pub root: Option<PathBuf>,
    /// The root as messages name it.
    pub shown: String,
    /// It is a folder of someone's own Markdown, which is read as plain text.
    pub is_foreign: bool,
    /// The links that a scan would not notice: the store's own folder, whose name is empty, and
    /// those that git wrote as text files because the disk has no links.
    pub links: BTreeSet<String>,
}

impl Folder {
    pub fn new(scope: Scope, root: Option<PathBuf>, shown: String) -> Folder {
        Folder {
            scope,
            root,
            shown,
            is_foreign: false,
            links: BTreeSet::new(),
        }
    }

    pub fn path(&self, name: &str) -> String {
        if name.is_empty() {
            self.shown.clone()
        } else {
            format!("{}/{name}", self.shown)
        }
    }

    pub fn is_link(&self, name: &str) -> bool {
        self.links.contains("") || self.links.contains(name)
    }

    /// The file on disk, or else what git holds of it.
    pub fn read(&self, name: &str, in_git: Content) -> Content {
        let bytes = match self.read_from_disk(name)? {
            Some(bytes) => Some(bytes),
            None => in_git.map_err(|problem| problem.at(self.path(name)))?,
        };
        if let Some(stand_in) = bytes.as_deref().and_then(StandIn::of) {
            // The file may well be right. This clone cannot tell.
            let message = format!("cannot be read: {}", stand_in.cause());
            let problem = Problem::warning(ProblemCode::Filtered, 1, message, stand_in.remedy());
            return Err(problem.at(self.path(name)));
        }
        Ok(bytes)
    }

    pub fn load(&self, name: &str, in_git: Content) -> Result<Option<Stored>, Problem> {
        match self.read(name, in_git)? {
            Some(bytes) => self.parse(name, &bytes).map(Some),
            None => Ok(None),
        }
    }

    pub fn parse(&self, name: &str, bytes: &[u8]) -> Result<Stored, Problem> {
        let path = self.path(name);
        let document = if self.is_foreign {
            plain_document(name, bytes)
        } else {
            Document::read(bytes)
        };
        let document = document.map_err(|problem| problem.at(&path))?;
        let mut entry = Entry::parse(name, &document).map_err(|problem| problem.at(&path))?;
        entry.hide_credentials(&document, Hide::Unmarked);
        Ok(Stored {
            scope: self.scope,
            name: name.to_owned(),
            path,
            entry,
            document,
            in_place: None,
        })
    }

    pub fn unreadable(&self, name: &str, error: &io::Error) -> Problem {
        let message = format!("cannot be read: {error}");
        Problem::error(ProblemCode::Unreadable, 1, message, "check its permissions")
            .at(self.path(name))
    }

    pub fn link(&self, name: &str) -> Problem {
        let message = "this is a symbolic link, and links in the store are not followed";
        let remedy = "replace it with the file or folder itself";
        Problem::warning(ProblemCode::Symlink, 1, message, remedy).at(self.path(name))
    }

    fn read_from_disk(&self, name: &str) -> Content {
        match &self.root {
            // One byte more than an entry may have, so that a huge file is refused quickly.
            Some(root) if !self.is_link(name) => {
                files::read_plain(&root.join(name), MAX_BYTES as u64 + 1)
                    .map_err(|error| self.unreadable(name, &error))
            }
            _ => Ok(None),
        }
    }
}

/// Someone's own note as context. Its front matter is another tool's, and means nothing to us.
fn plain_document(name: &str, bytes: &[u8]) -> Result<Document, Problem> {
    let text = encoding::plain_text(bytes)?;
    let (_, text) = markdown::split_front_matter(&text);
    let stem = name::stem(name).to_lowercase();
    let is_entry_point =
        !name.contains('/') && ["readme", "index", "memory"].contains(&stem.as_str());
    Document::read(format!("---\ntype: context\npinned: {is_entry_point}\n---\n{text}").as_bytes())
}
