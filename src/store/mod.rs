//! A folder of entries: on disk, or as a commit or git's index holds it.

mod blobs;
mod config;
mod confirmations;
mod documents;
mod folder;
mod plan_setting;
mod scan;
mod scope;
mod stored;
mod writer;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use rayon::prelude::*;

use crate::git::{File, FileKind, Oid, Repo};
use crate::model::Problem;
use blobs::Blobs;
use folder::{Content, Folder};

pub use config::{CONFIG, Config};
pub use documents::{DocumentFile, Documents};
pub use scan::{Scan, Stamp};
pub use scope::{FOLDER, LOCAL_FOLDER, Scope, name_in_store};
pub use stored::Stored;
pub use writer::{PRETTIER_SETTINGS, Writer};

/// Fewer files than this are not worth starting threads for.
const PARALLEL_FROM: usize = 16;
/// How many blobs are held in memory at once.
const BATCH: usize = 1024;

#[derive(Clone)]
pub struct Store {
    folder: Folder,
    in_git: Option<Rc<Blobs>>,
    /// The names of the entries that this command has added.
    created: Rc<RefCell<Vec<String>>>,
    /// The names of all files that this command has written or deleted.
    touched: Rc<RefCell<BTreeSet<String>>>,
    confirmations: Rc<RefCell<Option<Listed>>>,
}

/// The names of some files, or why they cannot be listed.
type Listed = Result<Rc<BTreeSet<String>>, Problem>;

/// All that a store holds.
pub struct Loaded {
    pub entries: Vec<Stored>,
    /// The files that could not be read as entries.
    pub unreadable: Vec<Problem>,
}

impl Store {
    fn new(folder: Folder, in_git: Option<Blobs>) -> Store {
        Store {
            folder,
            in_git: in_git.map(Rc::new),
            created: Rc::default(),
            touched: Rc::default(),
            confirmations: Rc::default(),
        }
    }

    /// `shown` is how messages name the root.
    pub fn in_folder(scope: Scope, root: PathBuf, shown: String) -> Store {
        Store::new(Folder::new(scope, Some(root), shown), None)
    }

    /// A folder that has files but not our config is someone's own, and is foreign.
    pub fn brain(root: PathBuf, shown: String) -> Store {
        let mut store = Store::in_folder(Scope::Brain, root.clone(), shown);
        let is_ours = || match store.read(CONFIG) {
            Ok(Some(config)) => String::from_utf8_lossy(&config).contains("format:"),
            Ok(None) => false,
            // As one of ours it refuses every write, and names this fault.
            Err(_) => true,
        };
        // The files may be those of a brain that another process has created since the first look.
        store.folder.is_foreign = !is_ours() && has_visible_files(&root) && !is_ours();
        store
    }

    pub fn in_work_tree(repo: &Rc<Repo>) -> Result<Store> {
        let root = repo.root().join(FOLDER);
        let is_link = root.is_symlink() || !repo.has_symlinks() && root.is_file();
        let mut folder = Folder::new(Scope::Project, Some(root), FOLDER.to_owned());
        if is_link {
            folder.links.insert(String::new());
        }
        if !repo.has_symlinks() {
            for file in repo.staged(FOLDER)? {
                if file.kind == FileKind::Symlink {
                    folder
                        .links
                        .extend(name_in_store(&file.path).map(str::to_owned));
                }
            }
        }
        Ok(Store::new(
            folder,
            Some(Blobs::of(repo, repo.off_disk(FOLDER)?)),
        ))
    }

    pub fn at(repo: &Rc<Repo>, commit: Oid) -> Result<Store> {
        Ok(Store::of_files(repo, repo.files(commit, FOLDER)?))
    }

    pub fn of_files(repo: &Rc<Repo>, files: Vec<File>) -> Store {
        let folder = Folder::new(Scope::Project, None, FOLDER.to_owned());
        Store::new(folder, Some(Blobs::of(repo, files)))
    }

    /// With one version of one file.
    pub fn of_blob(repo: &Rc<Repo>, path: &str, id: Oid) -> Store {
        let (path, kind) = (path.to_owned(), FileKind::File);
        Store::of_files(repo, vec![File { path, id, kind }])
    }

    pub fn scope(&self) -> Scope {
        self.folder.scope
    }

    pub fn is_foreign(&self) -> bool {
        self.folder.is_foreign
    }

    pub fn root(&self) -> Option<&Path> {
        self.folder.root.as_deref()
    }

    /// A file's path as messages give it.
    pub fn path(&self, name: &str) -> String {
        self.folder.path(name)
    }

    /// The problem with a symbolic link of this name.
    pub fn link(&self, name: &str) -> Problem {
        self.folder.link(name)
    }

    pub fn created(&self) -> Vec<String> {
        self.created.borrow().clone()
    }

    /// Whether this command has written or deleted the file.
    pub fn has_touched(&self, name: &str) -> bool {
        self.touched.borrow().contains(name)
    }

    pub fn exists(&self) -> bool {
        let is_in_git = self
            .in_git
            .as_ref()
            .is_some_and(|blobs| !blobs.ids.is_empty());
        is_in_git || self.root().is_some_and(Path::is_dir)
    }

    /// The names of all entries that can be seen, in order.
    pub fn names(&self) -> Vec<String> {
        sorted_names(self.scan().stamps)
    }

    /// A file's bytes, or `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        self.folder.read(name, self.blob(name))
    }

    pub fn load(&self, name: &str) -> Result<Option<Stored>, Problem> {
        self.folder.load(name, self.blob(name))
    }

    pub fn parse(&self, name: &str, bytes: &[u8]) -> Result<Stored, Problem> {
        self.folder.parse(name, bytes)
    }

    /// Reads files on all cores, and passes each through `then`. The results are in the order of
    /// the names.
    pub fn load_each<T: Send>(
        &self,
        names: &[impl AsRef<str> + Sync],
        then: impl Fn(Result<Option<Stored>, Problem>) -> T + Sync,
    ) -> Vec<T> {
        let folder = &self.folder;
        let load = |(name, blob): (&str, Content)| then(folder.load(name, blob));
        let mut results = Vec::with_capacity(names.len());
        for batch in names.chunks(BATCH) {
            // The repository cannot be shared between threads, so its blobs are read first.
            let names = batch.iter().map(AsRef::as_ref);
            let files: Vec<_> = names.map(|name| (name, self.blob(name))).collect();
            if files.len() < PARALLEL_FROM {
                results.extend(files.into_iter().map(load));
            } else {
                results.par_extend(files.into_par_iter().map(load));
            }
        }
        results
    }

    pub fn load_all(&self) -> Loaded {
        let Scan {
            stamps,
            mut problems,
        } = self.scan();
        let mut entries = Vec::new();
        for loaded in self.load_each(&sorted_names(stamps), |loaded| loaded) {
            match loaded {
                Ok(found) => entries.extend(found),
                Err(problem) => problems.push(problem),
            }
        }
        Loaded {
            entries,
            unreadable: problems,
        }
    }

    fn blob(&self, name: &str) -> Content {
        match &self.in_git {
            Some(blobs) => blobs.read(name),
            None => Ok(None),
        }
    }
}

fn sorted_names(stamps: Vec<Stamp>) -> Vec<String> {
    let mut names: Vec<String> = stamps.into_iter().map(|stamp| stamp.name).collect();
    names.sort();
    names
}

/// A folder that cannot be listed shows none here, and the scan then reports it.
fn has_visible_files(folder: &Path) -> bool {
    let Ok(listing) = folder.read_dir() else {
        return false;
    };
    listing
        .flatten()
        .any(|item| !item.file_name().as_encoded_bytes().starts_with(b"."))
}
