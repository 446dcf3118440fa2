//! A folder of entries: on disk, or as a commit or git's index holds it.

mod config;
mod scan;
mod writer;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::base::files;
use crate::git::{File, FileKind, Oid, Repo, StandIn};
use crate::model::{
    Document, Entry, Hide, MAX_BYTES, Problem, ProblemCode, encoding, markdown, name,
};

pub use config::{CONFIG, Config};
pub use scan::Stamp;
pub use writer::{PRETTIER_SETTINGS, Writer};

/// The project's store, from the repository's root.
pub const FOLDER: &str = ".memory";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Project,
    Local,
    Brain,
}

impl Scope {
    pub const ALL: [Scope; 3] = [Scope::Project, Scope::Local, Scope::Brain];

    pub fn name(self) -> &'static str {
        match self {
            Scope::Project => "project",
            Scope::Local => "local",
            Scope::Brain => "brain",
        }
    }
}

/// An entry with the file that it was read from.
#[derive(Clone, Debug)]
pub struct Stored {
    pub scope: Scope,
    /// From the store's root.
    pub name: String,
    /// From the repository's root, or absolute if it lies outside.
    pub path: String,
    /// Without its credentials, so that any part of it can be shown. Text to be written back is in `as_written`.
    pub entry: Entry,
    pub document: Document,
}

#[derive(Clone)]
pub struct Store {
    place: Place,
    /// Files that only git holds: all of a revision's, or those that a sparse checkout keeps off the disk.
    in_git: Option<Rc<Blobs>>,
    /// The names of the entries that this command has added.
    created: Rc<RefCell<Vec<String>>>,
}

/// The part of a store that threads can share.
#[derive(Clone)]
struct Place {
    scope: Scope,
    root: Option<PathBuf>,
    shown: String,
    /// It is a folder of someone's own Markdown, which is read as plain text and never written to.
    is_foreign: bool,
    /// The links that a scan would not notice: the store's own folder, whose name is empty, and those that git
    /// wrote as text files because the disk has no links.
    links: BTreeSet<String>,
}

struct Blobs {
    repo: Rc<Repo>,
    ids: BTreeMap<String, Oid>,
}

impl Store {
    pub fn in_folder(scope: Scope, root: PathBuf, shown: String) -> Store {
        let place = Place {
            scope,
            root: Some(root),
            shown,
            is_foreign: false,
            links: BTreeSet::new(),
        };
        Store {
            place,
            in_git: None,
            created: Rc::default(),
        }
    }

    pub fn brain(root: PathBuf, shown: String) -> Store {
        let mut store = Store::in_folder(Scope::Brain, root.clone(), shown);
        let is_ours = store
            .read(CONFIG)
            .ok()
            .flatten()
            .is_some_and(|config| config.windows(7).any(|word| word == b"format:"));
        let is_visible =
            |item: std::fs::DirEntry| !item.file_name().as_encoded_bytes().starts_with(b".");
        store.place.is_foreign = !is_ours
            && root
                .read_dir()
                .is_ok_and(|listing| listing.flatten().any(is_visible));
        store
    }

    pub fn is_foreign(&self) -> bool {
        self.place.is_foreign
    }

    pub fn in_work_tree(repo: &Rc<Repo>) -> Result<Store> {
        let root = repo.root().join(FOLDER);
        let mut links = BTreeSet::from_iter(root.is_symlink().then(String::new));
        if !repo.has_symlinks() {
            links.extend(root.is_file().then(String::new));
            let recorded = repo
                .staged(FOLDER)?
                .into_iter()
                .filter(|file| file.kind == FileKind::Symlink);
            links.extend(recorded.filter_map(|file| name_in_store(&file.path).map(str::to_owned)));
        }
        let mut store = Store::in_folder(Scope::Project, root, FOLDER.to_owned());
        store.place.links = links;
        store.in_git = Store::of_files(repo, repo.off_disk(FOLDER)?).in_git;
        Ok(store)
    }

    pub fn at(repo: &Rc<Repo>, commit: Oid) -> Result<Store> {
        Ok(Store::of_files(repo, repo.files(commit, FOLDER)?))
    }

    pub fn of_files(repo: &Rc<Repo>, files: Vec<File>) -> Store {
        let files = files.into_iter().filter(|file| file.kind == FileKind::File);
        let ids = files
            .filter_map(|file| Some((name_in_store(&file.path)?.to_owned(), file.id)))
            .collect();
        let place = Place {
            scope: Scope::Project,
            root: None,
            shown: FOLDER.to_owned(),
            is_foreign: false,
            links: BTreeSet::new(),
        };
        Store {
            place,
            in_git: Some(Rc::new(Blobs {
                repo: Rc::clone(repo),
                ids,
            })),
            created: Rc::default(),
        }
    }

    pub fn scope(&self) -> Scope {
        self.place.scope
    }

    pub fn root(&self) -> Option<&Path> {
        self.place.root.as_deref()
    }

    pub fn path(&self, name: &str) -> String {
        self.place.path(name)
    }

    /// The problem with a symbolic link of this name.
    pub fn link(&self, name: &str) -> Problem {
        self.place.link(name)
    }

    pub fn created(&self) -> Vec<String> {
        self.created.borrow().clone()
    }

    pub fn exists(&self) -> bool {
        self.root().is_some_and(Path::is_dir)
            || self
                .in_git
                .as_ref()
                .is_some_and(|blobs| !blobs.ids.is_empty())
    }

    /// The names of all entries, in order.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.scan().0.into_iter().map(|stamp| stamp.name).collect();
        names.sort();
        names
    }

    /// A file's bytes, or `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        self.place.read(name, self.blob(name))
    }

    pub fn load(&self, name: &str) -> Result<Option<Stored>, Problem> {
        self.read(name)?
            .map(|bytes| self.parse(name, &bytes))
            .transpose()
    }

    pub fn parse(&self, name: &str, bytes: &[u8]) -> Result<Stored, Problem> {
        self.place.parse(name, bytes)
    }

    /// Reads files on all cores, and passes each through `then`. The results are in the order of the names.
    pub fn load_each<T: Send>(
        &self,
        names: &[impl AsRef<str> + Sync],
        then: impl Fn(Result<Option<Stored>, Problem>) -> T + Sync,
    ) -> Vec<T> {
        let place = &self.place;
        let load = |(name, blob): (&str, _)| {
            then(
                place
                    .read(name, blob)
                    .and_then(|bytes| bytes.map(|bytes| place.parse(name, &bytes)).transpose()),
            )
        };
        let mut results = Vec::with_capacity(names.len());
        for chunk in names.chunks(1024) {
            let files: Vec<_> = chunk
                .iter()
                .map(|name| (name.as_ref(), self.blob(name.as_ref())))
                .collect();
            match files.len() {
                ..16 => results.extend(files.into_iter().map(load)),
                _ => results.par_extend(files.into_par_iter().map(load)),
            }
        }
        results
    }

    /// Every entry, and the files that could not be read as one.
    pub fn load_all(&self) -> (Vec<Stored>, Vec<Problem>) {
        let (stamps, mut problems) = self.scan();
        let mut names: Vec<String> = stamps.into_iter().map(|stamp| stamp.name).collect();
        names.sort();
        let loaded = self.load_each(&names, |loaded| loaded).into_iter();
        let entries = loaded
            .filter_map(|loaded| loaded.map_err(|problem| problems.push(problem)).ok()?)
            .collect();
        (entries, problems)
    }

    fn blob(&self, name: &str) -> Option<Result<Vec<u8>, Problem>> {
        let Blobs { repo, ids } = &**self.in_git.as_ref()?;
        let id = *ids.get(name)?;
        if repo
            .blob_size(id)
            .is_some_and(|size| size > MAX_BYTES as u64)
        {
            return Some(Err(Document::too_large()));
        }
        let Some(stored) = repo.blob(id) else {
            let hint = format!("fetch it with `git cat-file -t {id}`");
            return Some(Err(Problem::error(
                ProblemCode::Unreadable,
                1,
                "this clone lacks the file's content",
                hint,
            )));
        };
        let path = self.path(name);
        let text = repo.is_filtered(&path).and_then(|is_filtered| {
            if is_filtered {
                repo.smudged(&path, id)
            } else {
                Ok(stored)
            }
        });
        Some(text.map_err(|error| {
            let hint = format!(
                "at the repository's root, `git check-attr filter {}` names the filter to mend",
                shell_words::quote(&path)
            );
            Problem::error(
                ProblemCode::Unreadable,
                1,
                format!("git's filter cannot restore its text: {error:#}"),
                hint,
            )
        }))
    }
}

impl Place {
    fn path(&self, name: &str) -> String {
        if name.is_empty() {
            self.shown.clone()
        } else {
            format!("{}/{name}", self.shown)
        }
    }

    fn is_link(&self, name: &str) -> bool {
        self.links.contains("") || self.links.contains(name)
    }

    fn read(
        &self,
        name: &str,
        blob: Option<Result<Vec<u8>, Problem>>,
    ) -> Result<Option<Vec<u8>>, Problem> {
        let on_disk = match &self.root {
            // One byte more than an entry may have, so that a huge file is refused quickly.
            Some(root) if !self.is_link(name) => {
                files::read_plain(&root.join(name), MAX_BYTES as u64 + 1)
                    .map_err(|error| self.unreadable(name, &error))?
            }
            _ => None,
        };
        let bytes = on_disk
            .map(Ok)
            .or(blob)
            .transpose()
            .map_err(|problem| problem.at(self.path(name)))?;
        match bytes.as_deref().and_then(StandIn::of) {
            // The file may well be right. This clone cannot tell.
            Some(stand_in) => {
                let message = format!("cannot be read: {}", stand_in.cause());
                Err(
                    Problem::warning(ProblemCode::Filtered, 1, message, stand_in.remedy())
                        .at(self.path(name)),
                )
            }
            None => Ok(bytes),
        }
    }

    fn parse(&self, name: &str, bytes: &[u8]) -> Result<Stored, Problem> {
        let path = self.path(name);
        let plain = || -> Result<Document, Problem> {
            let text = encoding::plain_text(bytes)?;
            let is_entry_point = !name.contains('/')
                && ["readme", "index", "memory"]
                    .contains(&name::stem(name).to_lowercase().as_str());
            Document::read(
                format!(
                    "---\ntype: context\npinned: {is_entry_point}\n---\n{}",
                    markdown::split_front_matter(&text).1
                )
                .as_bytes(),
            )
        };
        let document = if self.is_foreign {
            plain()
        } else {
            Document::read(bytes)
        }
        .map_err(|problem| problem.at(&path))?;
        let mut entry = Entry::parse(name, &document).map_err(|problem| problem.at(&path))?;
        entry.hide_credentials(&document, Hide::Unmarked);
        Ok(Stored {
            scope: self.scope,
            name: name.to_owned(),
            path,
            entry,
            document,
        })
    }

    fn unreadable(&self, name: &str, error: &std::io::Error) -> Problem {
        Problem::error(
            ProblemCode::Unreadable,
            1,
            format!("cannot be read: {error}"),
            "check its permissions",
        )
        .at(self.path(name))
    }
}

impl Stored {
    /// The entry with any credentials that its file holds, for changing or hashing its text. It is never shown.
    pub fn as_written(&self) -> Entry {
        // It parsed when it was loaded, and every edit of a document checks that it still does.
        Entry::parse(&self.name, &self.document).unwrap_or_else(|_| self.entry.clone())
    }

    pub fn faults(&self) -> Vec<Problem> {
        self.entry
            .faults(&self.document)
            .into_iter()
            .map(|problem| problem.at(&self.path))
            .collect()
    }

    pub fn slug(&self) -> String {
        name::slug_of(&self.name, &self.entry.id)
    }

    /// What a `[[link]]` may call it, in lower case.
    pub fn names(&self) -> Vec<String> {
        let label = self.entry.label.as_ref().map(|label| label.to_lowercase());
        [
            self.entry.id.to_string(),
            self.slug(),
            name::stem(&self.name).to_lowercase(),
        ]
        .into_iter()
        .chain(label)
        .collect()
    }
}

/// The name in the project's store of a path from the repository's root.
pub fn name_in_store(path: &str) -> Option<&str> {
    path.strip_prefix(FOLDER)?.strip_prefix('/')
}
