//! The code that anchors are checked against: the work tree, or one commit.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::git::{Kind, Oid, Repo};
use crate::store::name_in_store;

pub struct Snapshot {
    pub(super) repo: Rc<Repo>,
    commit: Option<Oid>,
    files: OnceCell<Vec<String>>,
}

impl Snapshot {
    /// With no commit, the work tree.
    pub fn new(repo: &Rc<Repo>, commit: Option<Oid>) -> Snapshot {
        Snapshot { repo: Rc::clone(repo), commit, files: OnceCell::new() }
    }

    pub fn kind(&self, path: &str) -> Option<Kind> {
        let path = path.trim_end_matches('/');
        if let Some(commit) = self.commit {
            return Some(self.repo.find(commit, path).ok()??.kind);
        }
        let kind = self.repo.root().join(path).symlink_metadata().ok()?.file_type();
        Some(if kind.is_dir() {
            Kind::Folder
        } else if kind.is_file() {
            Kind::File
        } else {
            Kind::Symlink
        })
    }

    /// Every file outside the store, in order.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let listed = match self.commit {
                Some(commit) => {
                    self.repo.files(commit, "").map(|files| files.into_iter().map(|file| file.path).collect())
                }
                None => self.repo.worktree_files(),
            };
            let mut files: Vec<String> = listed.unwrap_or_default();
            files.retain(|path| name_in_store(path).is_none());
            files.sort();
            files
        })
    }
}
