//! The pass over every file's metadata that each read begins with, as `git status` does.

use std::fs::{DirEntry, Metadata};
#[cfg(unix)]
use std::hash::BuildHasher;
use std::io::{self, ErrorKind};
use std::iter;
use std::path::Path;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use rayon::prelude::*;

use super::Store;
use super::folder::Folder;
use crate::base::text::digest;
use crate::model::{Problem, ProblemCode, name};

/// The coarsest clock of a file system in use, FAT's.
const CLOCK_TICK: Duration = Duration::from_secs(2);
const MAX_DEPTH: usize = 16;
/// How many names a thread takes at a time. Fewer than this are not worth starting threads for.
const BATCH: usize = 256;

pub struct Stamp {
    pub name: String,
    /// Differs whenever the file does, unless it is racy.
    pub value: u64,
    /// The file is so new that another write could leave its metadata as it is.
    pub racy: bool,
}

#[derive(Default)]
pub struct Scan {
    /// One for each entry's file, in no order.
    pub stamps: Vec<Stamp>,
    /// What kept files from being seen.
    pub problems: Vec<Problem>,
}

/// What some of a folder's names turn out to be.
#[derive(Default)]
struct Batch {
    stamps: Vec<Stamp>,
    /// Each with its name in the store.
    folders: Vec<(String, DirEntry)>,
    problems: Vec<Problem>,
}

impl Scan {
    fn of(batches: Vec<Batch>) -> Scan {
        let mut scan = Scan::default();
        scan.stamps
            .reserve(batches.iter().map(|batch| batch.stamps.len()).sum());
        for batch in batches {
            scan.stamps.extend(batch.stamps);
            scan.problems.extend(batch.problems);
        }
        scan
    }
}

impl Store {
    /// The stamp of one file on disk. Where there is none, `scan` tells why.
    pub fn stamp(&self, name: &str) -> Option<Stamp> {
        Stamp::at(self.root()?, name)
    }

    /// When a file on disk was last written, if the disk says.
    pub fn saved(&self, name: &str) -> Option<DateTime<Utc>> {
        let metadata = self.root()?.join(name).symlink_metadata().ok()?;
        let since_1970 = metadata
            .modified()
            .ok()?
            .duration_since(SystemTime::UNIX_EPOCH)
            .ok()?;
        DateTime::from_timestamp(since_1970.as_secs().try_into().ok()?, 0)
    }

    pub fn scan(&self) -> Scan {
        self.with_those_in_git(self.folder.scan_all())
    }

    /// The part of `scan` that reads the disk, as a job for another thread. Its result must go
    /// through `with_those_in_git`.
    pub fn disk_scanner(&self) -> impl FnOnce() -> Scan + Send + use<> {
        let folder = self.folder.clone();
        move || folder.scan_all()
    }

    /// Adds the entries that only git holds, as in a sparse checkout.
    pub fn with_those_in_git(&self, mut scan: Scan) -> Scan {
        let is_on_disk = |name: &str| self.root().is_some_and(|root| root.join(name).exists());
        for (name, id) in self.in_git.iter().flat_map(|blobs| &blobs.ids) {
            if name::is_entry(name) && !is_on_disk(name) {
                scan.stamps.push(Stamp {
                    name: name.clone(),
                    value: digest((name, id)),
                    racy: false,
                });
            }
        }
        scan
    }
}

impl Folder {
    fn scan_all(&self) -> Scan {
        match &self.root {
            Some(_) if self.is_link("") => Scan {
                stamps: Vec::new(),
                problems: vec![self.link("")],
            },
            Some(root) => Scan::of(self.scan(root, "", SystemTime::now() - CLOCK_TICK)),
            None => Scan::default(),
        }
    }

    /// `prefix` is the folder's name in the store, with its slash. A file that changed after
    /// `settled` is racy.
    ///
    /// Names are looked into batch by batch, as they are listed. Holding all of a large folder's
    /// first would take much fresh memory, which costs more than the listing does.
    fn scan(&self, folder: &Path, prefix: &str, settled: SystemTime) -> Vec<Batch> {
        let mut items = match folder.read_dir() {
            Ok(items) => items,
            Err(error) => return vec![self.look_into(vec![Err(error)], prefix, settled)],
        };
        let mut next_items = || Vec::from_iter(items.by_ref().take(BATCH));
        let look_into = |items| self.look_into(items, prefix, settled);
        let first = next_items();
        let mut batches: Vec<Batch> = if first.len() < BATCH {
            vec![look_into(first)]
        } else {
            let later = iter::repeat_with(next_items).take_while(|items| !items.is_empty());
            let all = iter::once(first).chain(later);
            all.par_bridge().map(look_into).collect()
        };

        let folders = Vec::from_iter(batches.iter_mut().flat_map(|batch| batch.folders.drain(..)));
        let scan_below = |(name, item): &(String, DirEntry)| {
            self.scan(&item.path(), &format!("{name}/"), settled)
        };
        if folders.iter().any(|(_, item)| is_large(item)) {
            batches.par_extend(folders.par_iter().flat_map_iter(scan_below));
        } else {
            batches.extend(folders.iter().flat_map(scan_below));
        }
        batches
    }

    fn look_into(
        &self,
        items: Vec<io::Result<DirEntry>>,
        prefix: &str,
        settled: SystemTime,
    ) -> Batch {
        let mut batch = Batch::default();
        batch.stamps.reserve(items.len());
        for item in items {
            match item {
                Ok(item) => self.sort_in(item, prefix, settled, &mut batch),
                Err(error) => {
                    let folder = prefix.trim_end_matches('/');
                    batch.problems.extend(self.unless_absent(folder, &error));
                }
            }
        }
        batch
    }

    fn sort_in(&self, item: DirEntry, prefix: &str, settled: SystemTime, batch: &mut Batch) {
        let file = item.file_name();
        if file.as_encoded_bytes().starts_with(b".") {
            return;
        }
        let Some(file) = file.to_str() else {
            let name = [prefix, &file.to_string_lossy()].concat();
            let problem = Problem::error(
                ProblemCode::Unreadable,
                1,
                "the name is not UTF-8",
                "rename it",
            );
            return batch.problems.push(problem.at(self.path(&name)));
        };
        let name = [prefix, file].concat();
        let kind = match item.file_type() {
            Ok(kind) => kind,
            Err(error) => return batch.problems.extend(self.unless_absent(&name, &error)),
        };
        if kind.is_symlink() || self.is_link(&name) {
            if !self.is_foreign {
                batch.problems.push(self.link(&name));
            }
        } else if kind.is_dir() && name.matches('/').count() >= MAX_DEPTH {
            let message = format!("folders more than {MAX_DEPTH} deep are not read");
            let problem = Problem::warning(ProblemCode::Limit, 1, message, "move its entries up");
            batch.problems.push(problem.at(self.path(&name)));
        } else if kind.is_dir() {
            batch.folders.push((name, item));
        } else if kind.is_file()
            && (name::is_entry(&name) || self.is_foreign && name::is_markdown(&name))
        {
            match item.metadata() {
                Ok(metadata) => batch.stamps.push(Stamp::of(name, &metadata, settled)),
                Err(error) => batch.problems.extend(self.unless_absent(&name, &error)),
            }
        }
    }

    /// A store need not exist yet, and a checkout may remove a file while we look. Those are no
    /// faults.
    fn unless_absent(&self, name: &str, error: &io::Error) -> Option<Problem> {
        let is_absent = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        (!is_absent).then(|| self.unreadable(name, error))
    }
}

/// Whether a folder may hold enough files to be worth threads. On most file systems its size grows
/// with their number, and elsewhere it says nothing.
fn is_large(folder: &DirEntry) -> bool {
    const SMALL_FOLDER_BYTES: std::ops::RangeInclusive<u64> = 1..=8192;
    !folder
        .metadata()
        .is_ok_and(|metadata| SMALL_FOLDER_BYTES.contains(&metadata.len()))
}

impl Stamp {
    pub(super) fn at(root: &Path, name: &str) -> Option<Stamp> {
        let metadata = root.join(name).symlink_metadata().ok()?;
        Some(Stamp::now(name.to_owned(), &metadata))
    }

    pub(super) fn now(name: String, metadata: &Metadata) -> Stamp {
        Stamp::of(name, metadata, SystemTime::now() - CLOCK_TICK)
    }

    #[cfg(unix)]
    fn of(name: String, metadata: &Metadata, settled: SystemTime) -> Stamp {
        use std::os::unix::fs::MetadataExt;
        // The change time, unlike the modification time, cannot be set back.
        let changed = SystemTime::UNIX_EPOCH
            + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        let numbers = [
            metadata.len() as i64,
            metadata.ino() as i64,
            metadata.mtime(),
            metadata.mtime_nsec(),
            metadata.ctime(),
            metadata.ctime_nsec(),
        ];
        // It is several times as fast as `digest`, which counts with 10,000 files.
        let value = foldhash::quality::FixedState::default().hash_one((&name, numbers));
        Stamp {
            name,
            value,
            racy: changed >= settled,
        }
    }

    #[cfg(not(unix))]
    fn of(name: String, metadata: &Metadata, settled: SystemTime) -> Stamp {
        let modified = metadata.modified().ok();
        let value = digest((&name, metadata.len(), modified, metadata.created().ok()));
        Stamp {
            name,
            value,
            racy: modified.is_none_or(|time| time >= settled),
        }
    }
}
