//! The files that anchors are checked against: those of the work tree, or of one commit.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};

use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::git::{Change, FileKind, Oid, Repo, StandIn, real_path};
use crate::model::target::is_inside;
use crate::store::{FOLDER, name_in_store};

const MAX_SOURCE_BYTES: u64 = 8 << 20;

pub struct Snapshot {
    pub(super) repo: Rc<Repo>,
    commit: Option<Oid>,
    /// With neither a commit nor the disk, it has only what is staged.
    is_on_disk: bool,
    /// What git's index has instead, by path. A deleted file has no blob.
    staged: BTreeMap<String, Option<Oid>>,
    files: Listed<Vec<String>>,
    uncommitted: Listed<Vec<String>>,
    off_disk: Listed<BTreeMap<String, Oid>>,
}

/// What git was asked for once. A failure is held too, or a failing git would be started again for
/// each anchor.
type Listed<T> = OnceCell<Result<T, Failure>>;

/// What stands at a path, with `T` for a file that could be read.
#[derive(Clone)]
pub enum Content<T> {
    Present(T),
    Missing,
    Hidden(Obstacle),
}

/// Why a file that is there, or may be, cannot be read although nothing has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NotFetched,
    TooLarge,
    Filtered,
    NotText,
    NotAFile,
    InSubmodule,
}

impl Obstacle {
    pub fn explain(self, path: &str) -> String {
        match self {
            Obstacle::NotFetched => format!("this clone has not fetched {path}"),
            Obstacle::TooLarge => format!("{path} is larger than {} MB", MAX_SOURCE_BYTES >> 20),
            Obstacle::Filtered => format!("{path} is encrypted, or is a Git LFS pointer"),
            Obstacle::NotText => format!("{path} is not text"),
            Obstacle::NotAFile => format!("{path} is not a plain file of this repository"),
            Obstacle::InSubmodule => format!("{path} belongs to a submodule"),
        }
    }
}

impl Snapshot {
    /// With no commit, the work tree.
    pub fn new(repo: &Rc<Repo>, commit: Option<Oid>) -> Snapshot {
        Snapshot {
            repo: Rc::clone(repo),
            commit,
            is_on_disk: commit.is_none(),
            staged: BTreeMap::new(),
            files: OnceCell::new(),
            uncommitted: OnceCell::new(),
            off_disk: OnceCell::new(),
        }
    }

    /// What the next commit would hold. `changes` are against `parent`, if there is one.
    pub fn staged(repo: &Rc<Repo>, parent: Option<Oid>, changes: &[Change]) -> Snapshot {
        let files = changes.iter().filter(|change| !change.is_submodule);
        Snapshot {
            is_on_disk: false,
            staged: files.map(|file| (file.path.clone(), file.new)).collect(),
            ..Snapshot::new(repo, parent)
        }
    }

    /// The commit from which its history runs back.
    pub fn tip(&self) -> Option<Oid> {
        self.commit.or_else(|| self.repo.head())
    }

    pub fn kind(&self, path: &str) -> Result<Option<FileKind>> {
        let path = path.trim_end_matches('/');
        if let Some(staged) = self.staged.get(path) {
            return Ok(staged.map(|_| FileKind::File));
        }
        let mut below = self.staged.range(format!("{path}/")..format!("{path}0"));
        if below.clone().any(|(_, blob)| blob.is_some()) {
            return Ok(Some(FileKind::Folder));
        }
        // A folder goes with its last file.
        if below.next().is_some() && !self.list(path)?.iter().any(|file| is_inside(file, path)) {
            return Ok(None);
        }
        if let Some(commit) = self.commit {
            return Ok(self.repo.find(commit, path)?.map(|file| file.kind));
        }
        if !self.is_on_disk {
            return Ok(None);
        }
        let on_disk = metadata(&self.repo.root().join(path))
            .with_context(|| format!("cannot read {path}"))?;
        match on_disk {
            Some(found) if found.is_dir() => Ok(Some(FileKind::Folder)),
            Some(_) => Ok(Some(FileKind::File)),
            None => self.kind_off_disk(path),
        }
    }

    pub fn has(&self, path: &str) -> Result<bool> {
        Ok(self.kind(path)?.is_some())
    }

    /// Another repository's files are seen only while they are checked out.
    pub fn is_in_submodule(&self, path: &str) -> Result<bool> {
        let Some(tip) = self.tip() else {
            return Ok(false);
        };
        for (slash, _) in path.match_indices('/') {
            let folder = self.repo.find(tip, &path[..slash])?;
            if folder.is_some_and(|found| found.kind == FileKind::Submodule) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn read(&self, path: &str) -> Result<Content<Vec<u8>>> {
        Ok(match self.read_unfiltered(path)? {
            Content::Present(bytes) if StandIn::of(&bytes).is_some() => {
                Content::Hidden(Obstacle::Filtered)
            }
            content => content,
        })
    }

    /// As `read`, with an LFS pointer or encrypted bytes left as they are.
    pub fn read_unfiltered(&self, path: &str) -> Result<Content<Vec<u8>>> {
        let content = match (self.staged.get(path), self.commit) {
            (Some(&Some(blob)), _) => self.read_blob(blob),
            (Some(None), _) => Ok(Content::Missing),
            (None, Some(commit)) => self.read_committed(commit, path),
            (None, None) if self.is_on_disk => self.read_from_disk(path),
            (None, None) => Ok(Content::Missing),
        };
        content.with_context(|| format!("cannot read {path}"))
    }

    /// Every file outside the store, in order. In the work tree, some may have been deleted.
    pub fn files(&self) -> Result<&Vec<String>> {
        list_once(&self.files, || self.list(""))
    }

    /// Those of `files` that are in a folder, and maybe others.
    pub fn files_in(&self, folder: &str) -> Result<Vec<String>> {
        match self.commit {
            Some(_) => self.list(folder),
            None => self.files().cloned(),
        }
    }

    fn list(&self, committed_folder: &str) -> Result<Vec<String>> {
        let mut files: Vec<String> = match self.commit {
            Some(commit) => {
                let files = self.repo.files(commit, committed_folder)?;
                files.into_iter().map(|file| file.path).collect()
            }
            None if self.is_on_disk => self.repo.worktree_files()?,
            None => Vec::new(),
        };
        files.retain(|path| !self.staged.contains_key(path));
        let staged = self.staged.iter().filter(|(_, blob)| blob.is_some());
        files.extend(staged.map(|(path, _)| path.clone()));
        files.retain(|path| name_in_store(path).is_none());
        files.sort();
        Ok(files)
    }

    /// The files outside the store that differ from the tip, in order.
    pub fn uncommitted(&self) -> Result<&Vec<String>> {
        list_once(&self.uncommitted, || {
            if !self.is_on_disk {
                return Ok(self.staged.keys().cloned().collect());
            }
            let mut files = self.repo.dirty_outside(FOLDER)?;
            files.sort();
            files.dedup();
            Ok(files)
        })
    }

    /// Has git start on `uncommitted`, which is soon to be asked.
    pub fn expect_uncommitted(&self) {
        if self.is_on_disk && self.uncommitted.get().is_none() {
            self.repo.start_dirty_outside(FOLDER);
        }
    }

    fn read_committed(&self, commit: Oid, path: &str) -> Result<Content<Vec<u8>>> {
        match self.repo.find(commit, path)? {
            Some(file) if file.kind == FileKind::File => self.read_blob(file.id),
            Some(file) if file.kind == FileKind::Folder => Ok(Content::Missing),
            Some(_) => Ok(Content::Hidden(Obstacle::NotAFile)),
            None => self.absent(path),
        }
    }

    fn read_from_disk(&self, path: &str) -> Result<Content<Vec<u8>>> {
        let file = real_path(&self.repo.root().join(path));
        let Some(found) = metadata(&file)? else {
            return match self.off_disk()?.get(path) {
                Some(&id) => self.read_blob(id),
                None => self.absent(path),
            };
        };
        // A link may lead anywhere.
        let is_ours =
            file.starts_with(self.repo.root()) && !file.starts_with(self.repo.common_dir());
        Ok(if is_ours && found.is_dir() {
            Content::Missing
        } else if !is_ours || !found.is_file() {
            Content::Hidden(Obstacle::NotAFile)
        } else if found.len() > MAX_SOURCE_BYTES {
            Content::Hidden(Obstacle::TooLarge)
        } else {
            Content::Present(std::fs::read(file)?)
        })
    }

    fn read_blob(&self, id: Oid) -> Result<Content<Vec<u8>>> {
        if self.repo.blob_size(id) > Some(MAX_SOURCE_BYTES) {
            return Ok(Content::Hidden(Obstacle::TooLarge));
        }
        match self.repo.try_blob(id)? {
            Some(bytes) => Ok(Content::Present(bytes)),
            None if self.repo.is_partial() => Ok(Content::Hidden(Obstacle::NotFetched)),
            None => Err(Code::Git.because(
                format!("the repository lacks blob {id}"),
                remedy!["check it with ", Command::git("fsck")],
            )),
        }
    }

    fn absent(&self, path: &str) -> Result<Content<Vec<u8>>> {
        if self.is_in_submodule(path)? {
            Ok(Content::Hidden(Obstacle::InSubmodule))
        } else {
            Ok(Content::Missing)
        }
    }

    fn kind_off_disk(&self, path: &str) -> Result<Option<FileKind>> {
        let off_disk = self.off_disk()?;
        if off_disk.contains_key(path) {
            return Ok(Some(FileKind::File));
        }
        match off_disk.range(format!("{path}/")..).next() {
            Some((next, _)) if is_inside(next, path) => Ok(Some(FileKind::Folder)),
            _ => Ok(None),
        }
    }

    /// The files that a sparse checkout keeps off the disk.
    fn off_disk(&self) -> Result<&BTreeMap<String, Oid>> {
        list_once(&self.off_disk, || {
            let files = self.repo.off_disk("")?;
            Ok(files.into_iter().map(|file| (file.path, file.id)).collect())
        })
    }
}

fn list_once<T>(listed: &Listed<T>, list: impl FnOnce() -> Result<T>) -> Result<&T> {
    match listed.get_or_init(|| list().map_err(|error| Failure::of(&error))) {
        Ok(found) => Ok(found),
        Err(failure) => Err(failure.clone().into()),
    }
}

/// `None` if nothing is there, or can be: an anchor's text need not be a name that the disk takes.
fn metadata(file: &Path) -> std::io::Result<Option<Metadata>> {
    let error = match file.metadata() {
        Ok(found) => return Ok(Some(found)),
        Err(error) => error,
    };
    match error.kind() {
        ErrorKind::NotFound
        | ErrorKind::NotADirectory
        | ErrorKind::InvalidFilename
        | ErrorKind::InvalidInput => Ok(None),
        // Links that go round in a circle lead to nothing, as a broken one does.
        kind if kind != ErrorKind::PermissionDenied && file.is_symlink() => Ok(None),
        _ => Err(error),
    }
}
