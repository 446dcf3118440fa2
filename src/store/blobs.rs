//! Files of the project's store that only git holds: all of a revision's, or those that a sparse
//! checkout keeps off the disk.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::folder::Content;
use super::scope::{FOLDER, name_in_store};
use crate::base::remedy::{Command, remedy};
use crate::git::{File, FileKind, Oid, Repo};
use crate::model::{Document, MAX_BYTES, Problem, ProblemCode};

pub struct Blobs {
    repo: Rc<Repo>,
    /// By name in the store.
    pub ids: BTreeMap<String, Oid>,
}

impl Blobs {
    pub fn of(repo: &Rc<Repo>, files: Vec<File>) -> Blobs {
        let mut ids = BTreeMap::new();
        for file in files.iter().filter(|file| file.kind == FileKind::File) {
            if let Some(name) = name_in_store(&file.path) {
                ids.insert(name.to_owned(), file.id);
            }
        }
        Blobs {
            repo: Rc::clone(repo),
            ids,
        }
    }

    /// A file as a checkout would write it.
    pub fn read(&self, name: &str) -> Content {
        let Some(&id) = self.ids.get(name) else {
            return Ok(None);
        };
        if self
            .repo
            .blob_size(id)
            .is_some_and(|size| size > MAX_BYTES as u64)
        {
            return Err(Document::too_large());
        }
        let Some(stored) = self.repo.blob(id) else {
            let message = "this clone lacks the file's content";
            let remedy = remedy!["fetch it with ", Command::git("cat-file -t").value(id)];
            return Err(Problem::error(ProblemCode::Unreadable, 1, message, remedy));
        };
        let path = format!("{FOLDER}/{name}");
        let filter_failed = |error: anyhow::Error| {
            let message = format!("git's filter cannot restore its text: {error:#}");
            let remedy = remedy![
                "at the repository's root, ",
                Command::git("check-attr filter").value(&path),
                " names the filter to fix"
            ];
            Problem::error(ProblemCode::Unreadable, 1, message, remedy)
        };
        if self.repo.is_filtered(&path).map_err(filter_failed)? {
            self.repo
                .smudged(&path, id)
                .map(Some)
                .map_err(filter_failed)
        } else {
            Ok(Some(stored))
        }
    }
}
