//! The code that anchors are checked against: the work tree, or one commit.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::git::{FileKind, Oid, Repo, StandIn, real_path};
use crate::model::target::is_inside;
use crate::store::{FOLDER, name_in_store};

const MAX_SOURCE_BYTES: u64 = 8 << 20;

pub struct Snapshot {
    pub(super) repo: Rc<Repo>,
    commit: Option<Oid>,
    files: OnceCell<Vec<String>>,
    uncommitted: OnceCell<Vec<String>>,
    off_disk: OnceCell<BTreeMap<String, Oid>>,
}

pub enum Content {
    Bytes(Vec<u8>),
    Missing,
    /// It is there or may be, but cannot be read: a partial clone lacks it, it is too large, or only a filter
    /// could restore it.
    Hidden,
}

impl Snapshot {
    /// With no commit, the work tree.
    pub fn new(repo: &Rc<Repo>, commit: Option<Oid>) -> Snapshot {
        let (files, uncommitted, off_disk) = Default::default();
        Snapshot {
            repo: Rc::clone(repo),
            commit,
            files,
            uncommitted,
            off_disk,
        }
    }

    /// The commit from which its history runs back.
    pub fn tip(&self) -> Option<Oid> {
        self.commit.or_else(|| self.repo.head())
    }

    pub fn kind(&self, path: &str) -> Option<FileKind> {
        let path = path.trim_end_matches('/');
        if let Some(commit) = self.commit {
            return Some(self.repo.find(commit, path).ok()??.kind);
        }
        match self.repo.root().join(path).metadata() {
            Ok(found) => Some(if found.is_dir() {
                FileKind::Folder
            } else {
                FileKind::File
            }),
            Err(_) if self.off_disk().contains_key(path) => Some(FileKind::File),
            Err(_) => self
                .off_disk()
                .range(format!("{path}/")..)
                .next()
                .filter(|next| is_inside(next.0, path))
                .map(|_| FileKind::Folder),
        }
    }

    /// Another repository's files are seen only while they are checked out.
    pub fn is_in_submodule(&self, path: &str) -> bool {
        let is_submodule = |folder: &str| {
            self.tip()
                .and_then(|tip| self.repo.find(tip, folder).ok()?)
                .is_some_and(|found| found.kind == FileKind::Submodule)
        };
        path.match_indices('/')
            .any(|(at, _)| is_submodule(&path[..at]))
    }

    pub fn read(&self, path: &str) -> Content {
        match self.read_bytes(path) {
            Content::Bytes(bytes) if StandIn::of(&bytes).is_some() => Content::Hidden,
            content => content,
        }
    }

    /// As `read`, with an LFS pointer or encrypted bytes left as they are.
    pub fn read_bytes(&self, path: &str) -> Content {
        let blob = |id: Oid| {
            let bytes = self
                .repo
                .blob_size(id)
                .filter(|&size| size <= MAX_SOURCE_BYTES)
                .and_then(|_| self.repo.blob(id));
            bytes.map_or(Content::Hidden, Content::Bytes)
        };
        let absent = || {
            if self.is_in_submodule(path) {
                Content::Hidden
            } else {
                Content::Missing
            }
        };
        if let Some(commit) = self.commit {
            return match self.repo.find(commit, path) {
                Ok(Some(file)) if file.kind == FileKind::File => blob(file.id),
                Ok(Some(file)) if file.kind == FileKind::Folder => Content::Missing,
                Ok(None) => absent(),
                _ => Content::Hidden,
            };
        }
        let file = real_path(&self.repo.root().join(path));
        match file.metadata() {
            // A link may lead anywhere.
            Ok(_)
                if !file.starts_with(self.repo.root())
                    || file.starts_with(self.repo.common_dir()) =>
            {
                Content::Hidden
            }
            Ok(found) if found.is_dir() => Content::Missing,
            Ok(found) if !found.is_file() || found.len() > MAX_SOURCE_BYTES => Content::Hidden,
            Ok(_) => std::fs::read(file).map_or(Content::Hidden, Content::Bytes),
            Err(_) => self
                .off_disk()
                .get(path)
                .map_or_else(absent, |&id| blob(id)),
        }
    }

    /// Every file outside the store, in order. In the work tree, some may have been deleted.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let listed = match self.commit {
                Some(commit) => self
                    .repo
                    .files(commit, "")
                    .map(|files| files.into_iter().map(|file| file.path).collect()),
                None => self.repo.worktree_files(),
            };
            let mut files: Vec<String> = listed.unwrap_or_default();
            files.retain(|path| name_in_store(path).is_none());
            files.sort();
            files
        })
    }

    /// The files that differ from the tip.
    pub fn uncommitted(&self) -> &[String] {
        self.uncommitted.get_or_init(|| {
            if self.commit.is_some() {
                Vec::new()
            } else {
                self.repo.dirty_outside(FOLDER).unwrap_or_default()
            }
        })
    }

    fn off_disk(&self) -> &BTreeMap<String, Oid> {
        self.off_disk.get_or_init(|| {
            self.repo
                .off_disk("")
                .unwrap_or_default()
                .into_iter()
                .map(|file| (file.path, file.id))
                .collect()
        })
    }
}
