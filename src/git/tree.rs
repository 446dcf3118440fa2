//! Files as commits hold them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result};
use gix::objs::FindExt;
use rayon::prelude::*;

use super::{Oid, Repo};

/// Parsed trees are kept until there are this many, since lookups and diffs meet the same ones again.
const CACHED_TREES: usize = 512;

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

#[derive(Clone, Debug)]
pub struct Change {
    pub path: String,
    pub old: Option<Oid>,
    pub new: Option<Oid>,
}

/// One tree, in git's order.
#[derive(Default)]
pub(super) struct Listing {
    names: Vec<u8>,
    items: Vec<Item>,
}

struct Item {
    name: Range<usize>,
    id: Oid,
    kind: FileKind,
    executable: bool,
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

    fn name(&self, item: &Item) -> &[u8] {
        &self.names[item.name.clone()]
    }

    fn order(&self, item: &Item, name: &[u8], is_folder: bool) -> Ordering {
        gix::objs::tree::name_order(
            self.name(item),
            item.kind == FileKind::Folder,
            name,
            is_folder,
        )
    }

    fn find(&self, name: &str) -> Option<&Item> {
        let search = |is_folder| {
            self.items
                .binary_search_by(|item| self.order(item, name.as_bytes(), is_folder))
                .ok()
        };
        search(false)
            .or_else(|| search(true))
            .map(|index| &self.items[index])
    }
}

impl Repo {
    /// A blob's content, or `None` if a partial clone lacks it.
    pub fn blob(&self, id: Oid) -> Option<Vec<u8>> {
        Some(self.inner.try_find_object(id.0).ok()??.detach().data)
    }

    pub fn blob_size(&self, id: Oid) -> Option<u64> {
        Some(self.inner.try_find_header(id.0).ok()??.size())
    }

    /// The id that these bytes would have as a blob.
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
        let mut pending = Vec::from_iter(
            self.find(commit, folder)?
                .filter(|found| found.kind == FileKind::Folder),
        );
        while let Some(folder) = pending.pop() {
            let listing = self.listing(Some(folder.id))?;
            for item in &listing.items {
                let file = File {
                    path: join(&folder.path, listing.name(item)),
                    id: item.id,
                    kind: item.kind,
                };
                if item.kind == FileKind::Folder {
                    &mut pending
                } else {
                    &mut files
                }
                .push(file);
            }
        }
        Ok(files)
    }

    /// The files that differ between two commits. Only the top-level names that `wanted` accepts are entered.
    pub fn diff(
        &self,
        old: Option<Oid>,
        new: Option<Oid>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        let root = |commit: Option<Oid>| commit.map(|commit| self.root_tree(commit)).transpose();
        let mut changes = Vec::new();
        let mut pending = vec![Change {
            path: String::new(),
            old: root(old)?,
            new: root(new)?,
        }];
        while let Some(folder) = pending.pop() {
            for (change, is_folder) in self.diff_level(&folder)? {
                if !folder.path.is_empty() || wanted(&change.path) {
                    if is_folder {
                        &mut pending
                    } else {
                        &mut changes
                    }
                    .push(change);
                }
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    /// The top-level names that differ between two commits, which is far cheaper than a whole diff.
    pub fn top_level_changes(&self, old: Option<Oid>, new: Oid) -> Result<Vec<String>> {
        let old = old.map(|commit| self.root_tree(commit)).transpose()?;
        let level = self.diff_level(&Change {
            path: String::new(),
            old,
            new: Some(self.root_tree(new)?),
        })?;
        Ok(level.into_iter().map(|(change, _)| change.path).collect())
    }

    fn diff_level(&self, folder: &Change) -> Result<Vec<(Change, bool)>> {
        let old = self.listing(folder.old)?;
        let new = self.listing(folder.new)?;
        let mut olds = old.items.iter().peekable();
        let mut news = new.items.iter().peekable();
        let mut changes = Vec::new();
        loop {
            let order = match (olds.peek(), news.peek()) {
                (Some(a), Some(b)) => old.order(a, new.name(b), b.kind == FileKind::Folder),
                (Some(_), None) => Ordering::Less,
                _ => Ordering::Greater,
            };
            let before = olds.next_if(|_| order.is_le());
            let after = news.next_if(|_| order.is_ge());
            let (name, kind) = match (before, after) {
                (Some(a), Some(b))
                    if (a.id, a.kind, a.executable) == (b.id, b.kind, b.executable) =>
                {
                    continue;
                }
                (Some(item), _) => (old.name(item), item.kind),
                (_, Some(item)) => (new.name(item), item.kind),
                (None, None) => return Ok(changes),
            };
            let old = before.map(|item| item.id);
            let new = after.map(|item| item.id);
            changes.push((
                Change {
                    path: join(&folder.path, name),
                    old,
                    new,
                },
                kind == FileKind::Folder,
            ));
        }
    }

    /// Reads the folders that hold these files on all cores, so that finding the files then costs little.
    pub fn read_ahead<'a>(&self, commit: Oid, paths: impl IntoIterator<Item = &'a str>) {
        let folders: BTreeSet<&str> = paths
            .into_iter()
            .filter_map(|path| Some(path.rsplit_once('/')?.0))
            .collect();
        let found = folders
            .into_iter()
            .filter_map(|folder| self.find(commit, folder).ok()?);
        let unread: Vec<_> = found
            .filter(|found| !self.trees.borrow().contains_key(&found.id))
            .map(|found| (found.id, self.inner.objects.clone()))
            .collect();
        let read = |(tree, objects)| Some((tree, Listing::read(&objects, tree).ok()?));
        for (tree, listing) in unread.into_par_iter().filter_map(read).collect::<Vec<_>>() {
            self.keep(tree, listing);
        }
    }

    fn root_tree(&self, commit: Oid) -> Result<Oid> {
        if let Some((_, tree)) = self.last_root.get().filter(|last| last.0 == commit) {
            return Ok(tree);
        }
        let tree = self
            .inner
            .find_commit(commit.0)
            .and_then(|commit| commit.tree_id());
        let tree = Oid(tree
            .with_context(|| format!("cannot read commit {commit}"))?
            .detach());
        self.last_root.set(Some((commit, tree)));
        Ok(tree)
    }

    fn listing(&self, tree: Option<Oid>) -> Result<Rc<Listing>> {
        let Some(tree) = tree else {
            return Ok(Rc::default());
        };
        if let Some(listing) = self.trees.borrow().get(&tree) {
            return Ok(Rc::clone(listing));
        }
        let listing = Listing::read(&self.inner.objects, tree)
            .with_context(|| format!("cannot read tree {tree}"))?;
        Ok(self.keep(tree, listing))
    }

    fn keep(&self, tree: Oid, listing: Listing) -> Rc<Listing> {
        let mut trees = self.trees.borrow_mut();
        if trees.len() >= CACHED_TREES {
            trees.clear();
        }
        Rc::clone(trees.entry(tree).or_insert(Rc::new(listing)))
    }
}

fn join(folder: &str, name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name);
    if folder.is_empty() {
        name.into_owned()
    } else {
        [folder, "/", &name].concat()
    }
}
