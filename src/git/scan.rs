//! Going through the files of many commits, at the price of what differs between them.

use std::collections::HashSet;
use std::time::SystemTime;

use anyhow::Result;
use gix::objs::{Find, FindHeader};
use rayon::prelude::*;

use super::tree::join;
use super::{File, FileKind, Oid, Repo, damaged};

/// Neighbours are often stored as changes to each other, which one thread then unpacks once.
const BLOBS_PER_TASK: usize = 128;

/// The files and folders that `files_beyond` has given.
#[derive(Clone, Default)]
pub struct Listed(HashSet<(String, Oid), foldhash::fast::RandomState>);

pub enum Scanned<T> {
    Read(T),
    /// It is too large, or was no longer wanted.
    Skipped,
    /// This clone does not have it.
    Lacking,
}

impl Repo {
    /// When a pack last came or went. What the clone lacked may be there once this has changed.
    pub fn packs_changed(&self) -> Option<SystemTime> {
        let packs = self.inner.objects.store_ref().path().join("pack");
        // A repository need not have any.
        packs.metadata().and_then(|it| it.modified()).ok()
    }

    /// What a commit holds, folders too, apart from what is already listed. A folder that is listed
    /// is not read again.
    pub fn files_beyond(&self, commit: Oid, listed: &mut Listed) -> Result<Vec<File>> {
        let mut files = Vec::new();
        let mut pending = vec![(String::new(), self.root_tree(commit)?)];
        while let Some((folder, tree)) = pending.pop() {
            let listing = self.listing(Some(tree))?;
            for item in &listing.items {
                let (path, id, kind) = (join(&folder, listing.name(item)), item.id, item.kind);
                if listed.0.insert((path.clone(), id)) {
                    pending.extend((kind == FileKind::Folder).then(|| (path.clone(), id)));
                    files.push(File { path, id, kind });
                }
            }
        }
        Ok(files)
    }

    /// Gives `read` each file with its content, on all cores. `most_bytes` is asked just before a
    /// file is read, so that a search can stop early by answering 0. Unlike `map_blobs`, this goes
    /// on past what the clone lacks.
    pub fn scan<T: Send>(
        &self,
        files: &[&File],
        most_bytes: impl Fn(&File) -> u64 + Sync,
        read: impl Fn(&File, &[u8]) -> T + Sync,
    ) -> Result<Vec<Scanned<T>>> {
        let scan_one = |objects: &gix::OdbHandle, file: &File, buffer: &mut Vec<u8>| {
            let unreadable = |error| damaged(format!("cannot read blob {}", file.id), error);
            let limit = most_bytes(file);
            if limit == 0 {
                return Ok(Scanned::Skipped);
            }
            match objects.try_header(&file.id.0).map_err(unreadable)? {
                None => return Ok(Scanned::Lacking),
                Some(header) if header.size > limit => return Ok(Scanned::Skipped),
                Some(_) => {}
            }
            let found = objects.try_find(&file.id.0, buffer).map_err(unreadable)?;
            Ok(found.map_or(Scanned::Lacking, |it| Scanned::Read(read(file, it.data))))
        };
        let tasks = files.chunks(BLOBS_PER_TASK);
        let tasks = Vec::from_iter(tasks.map(|some| (self.inner.objects.clone(), some)));
        let run = |(objects, some): (gix::OdbHandle, &[&File])| {
            let mut buffer = Vec::new();
            let each = some.iter().map(|it| scan_one(&objects, it, &mut buffer));
            each.collect::<Result<Vec<_>>>()
        };
        let results: Result<Vec<_>> = tasks.into_par_iter().map(run).collect();
        Ok(results?.into_iter().flatten().collect())
    }
}
