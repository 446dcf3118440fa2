//! Files as commits hold them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;
use gix::objs::{FindExt, FindHeader};
use rayon::prelude::*;

use super::{Oid, Repo, damaged};

/// Parsed trees are kept, since lookups and diffs meet them again. Each time that there are this many
/// more, all are dropped if they have too many items between them, which is about 4 MB.
const CACHED_TREES: usize = 512;
const CACHED_ITEMS: usize = 60_000;
const BLOBS_PER_THREAD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Symlink,
    Submodule,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub path: String,
    pub id: Oid,
    pub kind: FileKind,
}

/// One tree, in git's order.
#[derive(Default)]
pub(super) struct Listing {
    /// All names in a row, which spares a large tree as many allocations.
    names: Vec<u8>,
    pub items: Vec<Item>,
}

pub(super) struct Item {
    name: Range<usize>,
    pub id: Oid,
    pub kind: FileKind,
    pub executable: bool,
}

impl Listing {
    fn read(objects: &gix::OdbHandle, tree: Oid) -> Result<Listing> {
        let mut listing = Listing::default();
        // Git knows the empty tree without storing it.
        if tree.0.is_empty_tree() {
            return Ok(listing);
        }
        for entry in objects.find_tree_iter(&tree.0, &mut Vec::new())? {
            let entry = entry?;
            let kind = match entry.mode {
                mode if mode.is_tree() => FileKind::Folder,
                mode if mode.is_link() => FileKind::Symlink,
                mode if mode.is_commit() => FileKind::Submodule,
                _ => FileKind::File,
            };
            let name = listing.names.len()..listing.names.len() + entry.filename.len();
            listing.names.extend_from_slice(entry.filename);
            listing.items.push(Item {
                name,
                id: Oid(entry.oid.to_owned()),
                kind,
                executable: entry.mode.is_executable(),
            });
        }
        Ok(listing)
    }

    pub fn name(&self, item: &Item) -> &[u8] {
        &self.names[item.name.clone()]
    }

    /// Where an item stands beside a name. Git sorts a folder as if its name ended in a slash.
    pub fn order(&self, item: &Item, name: &[u8], kind: FileKind) -> Ordering {
        gix::objs::tree::name_order(
            self.name(item),
            item.kind == FileKind::Folder,
            name,
            kind == FileKind::Folder,
        )
    }

    fn find(&self, name: &str) -> Option<&Item> {
        for kind in [FileKind::File, FileKind::Folder] {
            let order = |item: &Item| self.order(item, name.as_bytes(), kind);
            if let Ok(index) = self.items.binary_search_by(order) {
                return Some(&self.items[index]);
            }
        }
        None
    }
}

impl Repo {
    /// Whether git leaves objects on the server until they are needed, so that a sound clone may
    /// lack some.
    pub fn is_partial(&self) -> bool {
        let is_promisor = |remote: &String| self.config_flag(&format!("remote.{remote}.promisor"));
        self.config("extensions.partialClone").is_some() || self.remotes().iter().any(is_promisor)
    }

    /// A blob's content, or `None` if this clone lacks it.
    pub fn try_blob(&self, id: Oid) -> Result<Option<Vec<u8>>> {
        match self.inner.try_find_object(id.0) {
            Ok(found) => Ok(found.map(|object| object.detach().data)),
            Err(error) => Err(damaged(format!("cannot read blob {id}"), error)),
        }
    }

    /// As `try_blob`, for a caller that reports a damaged blob as it does a lacking one.
    pub fn blob(&self, id: Oid) -> Option<Vec<u8>> {
        self.try_blob(id).unwrap_or_else(|error| {
            log::warn!("{error:#}");
            None
        })
    }

    /// `None` if it cannot be told. Reading the blob then says why.
    pub fn blob_size(&self, id: Oid) -> Option<u64> {
        Some(self.inner.try_find_header(id.0).ok()??.size())
    }

    /// Gives `read` the position and content of each blob, on all cores. Where there is no blob, or
    /// one over the limit, the result is the default.
    pub fn map_blobs<T: Default + Send>(
        &self,
        blobs: &[Option<Oid>],
        most_bytes: u64,
        read: impl Fn(usize, &[u8]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let read_some = |(objects, first): (gix::OdbHandle, usize)| {
            let mut results = Vec::new();
            let mut buffer = Vec::new();
            for (position, blob) in blobs.iter().enumerate().skip(first).take(BLOBS_PER_THREAD) {
                let size = |id: &Oid| Some(objects.try_header(&id.0).ok()??.size);
                let Some(id) = blob.filter(|id| size(id) <= Some(most_bytes)) else {
                    results.push(T::default());
                    continue;
                };
                match objects.find_blob(&id.0, &mut buffer) {
                    Ok(found) => results.push(read(position, found.data)),
                    Err(error) => return Err(damaged(format!("cannot read blob {id}"), error)),
                }
            }
            Ok(results)
        };
        let firsts = (0..blobs.len()).step_by(BLOBS_PER_THREAD);
        let shares = Vec::from_iter(firsts.map(|first| (self.inner.objects.clone(), first)));
        let results: Result<Vec<Vec<T>>> = shares.into_par_iter().map(read_some).collect();
        Ok(results?.into_iter().flatten().collect())
    }

    /// The id that these bytes would have as a blob. There is none for bytes that were crafted to
    /// collide under SHA-1, which git refuses too.
    pub fn blob_id(&self, bytes: &[u8]) -> Option<Oid> {
        gix::objs::compute_hash(self.inner.object_hash(), gix::objs::Kind::Blob, bytes)
            .ok()
            .map(Oid)
    }

    /// What a commit holds at a path. The empty path is its root.
    pub fn find(&self, commit: Oid, path: &str) -> Result<Option<File>> {
        let mut id = self.root_tree(commit)?;
        let mut kind = FileKind::Folder;
        for part in path.split('/').filter(|part| !part.is_empty()) {
            if kind != FileKind::Folder {
                return Ok(None);
            }
            let listing = self.listing(Some(id))?;
            let Some(item) = listing.find(part) else {
                return Ok(None);
            };
            (id, kind) = (item.id, item.kind);
        }
        Ok(Some(File {
            path: path.to_owned(),
            id,
            kind,
        }))
    }

    /// Everything but folders that a commit holds under `folder`.
    pub fn files(&self, commit: Oid, folder: &str) -> Result<Vec<File>> {
        let mut files = Vec::new();
        let mut pending = match self.find(commit, folder)? {
            Some(found) if found.kind == FileKind::Folder => vec![found],
            _ => Vec::new(),
        };
        while let Some(folder) = pending.pop() {
            let listing = self.listing(Some(folder.id))?;
            for item in &listing.items {
                let file = File {
                    path: join(&folder.path, listing.name(item)),
                    id: item.id,
                    kind: item.kind,
                };
                if item.kind == FileKind::Folder {
                    pending.push(file);
                } else {
                    files.push(file);
                }
            }
        }
        Ok(files)
    }

    /// Reads the folders that hold these files on all cores, so that finding the files then costs
    /// little. A failure is left for `find` to meet again and report.
    pub fn read_ahead<'a>(&self, commit: Oid, paths: impl IntoIterator<Item = &'a str>) {
        let folders: BTreeSet<&str> = paths
            .into_iter()
            .filter_map(|path| Some(path.rsplit_once('/')?.0))
            .collect();
        let mut unread = Vec::new();
        for folder in folders {
            if let Ok(Some(found)) = self.find(commit, folder)
                && !self.trees.borrow().contains_key(&found.id)
            {
                unread.push((found.id, self.inner.objects.clone()));
            }
        }
        let read: Vec<_> = unread
            .into_par_iter()
            .map(|(tree, objects)| (tree, Listing::read(&objects, tree)))
            .collect();
        for (tree, listing) in read {
            if let Ok(listing) = listing {
                self.keep(tree, listing);
            }
        }
    }

    pub(super) fn root_tree(&self, commit: Oid) -> Result<Oid> {
        if let Some(&tree) = self.roots.borrow().get(&commit) {
            return Ok(tree);
        }
        let tree = self
            .inner
            .find_commit(commit.0)
            .and_then(|commit| commit.tree_id())
            .map_err(|error| unreadable_commit(commit, error))?;
        let tree = Oid(tree.detach());
        let mut roots = self.roots.borrow_mut();
        if roots.len() >= CACHED_TREES {
            roots.clear();
        }
        roots.insert(commit, tree);
        Ok(tree)
    }

    /// No tree has an empty listing.
    pub(super) fn listing(&self, tree: Option<Oid>) -> Result<Rc<Listing>> {
        let Some(tree) = tree else {
            return Ok(Rc::default());
        };
        if let Some(listing) = self.trees.borrow().get(&tree) {
            return Ok(Rc::clone(listing));
        }
        let listing = Listing::read(&self.inner.objects, tree)
            .map_err(|error| damaged(format!("cannot read tree {tree}"), error))?;
        Ok(self.keep(tree, listing))
    }

    fn keep(&self, tree: Oid, listing: Listing) -> Rc<Listing> {
        let mut trees = self.trees.borrow_mut();
        let items = || trees.values().map(|it| it.items.len()).sum::<usize>();
        if trees.len().is_multiple_of(CACHED_TREES) && items() > CACHED_ITEMS {
            trees.clear();
        }
        Rc::clone(trees.entry(tree).or_insert(Rc::new(listing)))
    }
}

pub(super) fn unreadable_commit(id: Oid, cause: impl std::fmt::Display) -> anyhow::Error {
    damaged(format!("cannot read commit {id}"), cause)
}

pub(super) fn join(folder: &str, name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name);
    if folder.is_empty() {
        name.into_owned()
    } else {
        [folder, "/", &name].concat()
    }
}
