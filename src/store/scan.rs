//! The pass over every file's metadata that each read begins with, as `git status` does.

use std::fs::{DirEntry, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;

use super::{Place, Store};
use crate::base::text::digest;
use crate::model::{Problem, ProblemCode, name};

/// The coarsest clock of a file system in use, FAT's.
const CLOCK_TICK: Duration = Duration::from_secs(2);
const MAX_DEPTH: usize = 16;
/// Fewer files than this are not worth starting threads for.
const PARALLEL_FROM: usize = 256;

pub struct Stamp {
    pub name: String,
    /// Differs whenever the file does, unless it is racy.
    pub value: u64,
    /// The file is so new that another write could leave its metadata as it is.
    pub racy: bool,
}

type Found = (Vec<Stamp>, Vec<Problem>);

impl Store {
    /// A stamp for each entry's file, in no order, and what kept files from being seen.
    pub fn scan(&self) -> Found {
        let (mut stamps, problems) = match self.root() {
            Some(_) if self.place.is_link("") => (Vec::new(), vec![self.place.link("")]),
            Some(root) if root.is_dir() => {
                self.place.scan(root, "", SystemTime::now() - CLOCK_TICK)
            }
            _ => Found::default(),
        };
        let on_disk = |name: &str| self.root().is_some_and(|root| root.join(name).exists());
        let in_git = self.in_git.iter().flat_map(|blobs| &blobs.ids);
        let in_git = in_git.filter(|(name, _)| name::is_entry(name) && !on_disk(name));
        stamps.extend(in_git.map(|(name, id)| Stamp {
            name: name.clone(),
            value: digest((name, id)),
            racy: false,
        }));
        (stamps, problems)
    }
}

impl Place {
    fn scan(&self, folder: &Path, prefix: &str, settled: SystemTime) -> Found {
        let mut files = Vec::new();
        let mut folders = Vec::new();
        let mut problems = Vec::new();
        let listing = match folder.read_dir() {
            Ok(listing) => listing,
            Err(error) => {
                return (
                    Vec::new(),
                    vec![self.unreadable(prefix.trim_end_matches('/'), &error)],
                );
            }
        };
        for item in listing.flatten() {
            let (file, Ok(kind)) = (item.file_name(), item.file_type()) else {
                continue;
            };
            let name = [prefix, &file.to_string_lossy()].concat();
            if name[prefix.len()..].starts_with('.') {
                continue;
            } else if file.to_str().is_none() {
                problems.push(
                    Problem::error(
                        ProblemCode::Unreadable,
                        1,
                        "the name is not UTF-8",
                        "rename it",
                    )
                    .at(self.path(&name)),
                );
            } else if kind.is_symlink() || self.is_link(&name) {
                if !self.is_foreign {
                    problems.push(self.link(&name));
                }
            } else if kind.is_dir() && name.matches('/').count() < MAX_DEPTH {
                folders.push((item.path(), name + "/"));
            } else if kind.is_file()
                && (name::is_entry(&name) || self.is_foreign && name::is_markdown(&name))
            {
                files.push((name, item));
            }
        }
        let stamp = |(name, item): (String, DirEntry)| {
            Some(Stamp::of(name, &item.metadata().ok()?, settled))
        };
        let mut stamps: Vec<Stamp> = match files.len() {
            ..PARALLEL_FROM => files.into_iter().filter_map(stamp).collect(),
            _ => files
                .into_par_iter()
                .with_min_len(PARALLEL_FROM / 2)
                .filter_map(stamp)
                .collect(),
        };
        let below: Vec<Found> = folders
            .par_iter()
            .map(|(path, prefix)| self.scan(path, prefix, settled))
            .collect();
        for found in below {
            stamps.extend(found.0);
            problems.extend(found.1);
        }
        (stamps, problems)
    }

    pub(super) fn link(&self, name: &str) -> Problem {
        let message = "this is a symbolic link, and links in the store are not followed";
        Problem::warning(
            ProblemCode::Symlink,
            1,
            message,
            "replace it with the file or folder itself",
        )
        .at(self.path(name))
    }
}

impl Stamp {
    #[cfg(unix)]
    fn of(name: String, metadata: &Metadata, settled: SystemTime) -> Stamp {
        use std::os::unix::fs::MetadataExt;
        // The change time, unlike the modification time, cannot be set back.
        let changed = SystemTime::UNIX_EPOCH
            + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        let value = digest((
            &name,
            metadata.len(),
            metadata.ino(),
            metadata.mtime(),
            metadata.mtime_nsec(),
            changed,
        ));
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
