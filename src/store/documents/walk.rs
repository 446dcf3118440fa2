//! Finds files by their paths anywhere in the work tree, whether git tracks them or not.
//!
//! Listing every folder on each call would cost half a `git status`. But no file comes or goes
//! without changing its folder's metadata. So the folders' stamps are cached with what was found,
//! and only a folder whose stamp has changed is listed again.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use rusqlite::params;

use crate::base::cache::{Cache, Db, Folders, damage};
use crate::base::text::digest;
use crate::git::Repo;
use crate::store::{FOLDER, Stamp};

const SCHEMA: &str =
    "CREATE TABLE walk(only PRIMARY KEY, key, watched, stamps, ignored, files, links)";
const IGNORE_FILE: &str = ".gitignore";
/// Many projects keep these out of git, and agents read the rules in them all the same.
const AGENTS_FOLDERS: [&str; 7] = [
    ".cursor",
    ".claude",
    ".kiro",
    ".clinerules",
    ".windsurf",
    ".roo",
    ".serena",
];
/// For what is so new that it could change again and keep its stamp, or could not be listed.
const UNTRUSTED: u64 = 0;
/// Fewer stamps than this are not worth a thread of their own.
const STAMPS_PER_THREAD: usize = 512;

#[derive(Default)]
pub struct Walked {
    pub files: BTreeSet<String>,
    /// The symbolic links that have the path of a wanted file.
    pub links: BTreeSet<String>,
    /// The folders that could not be listed, each with the cause.
    pub unseen: Vec<(String, String)>,
    /// Each folder that was listed, and each `.gitignore` in one, with its stamp. A folder's path
    /// ends in a slash, unless it is the root.
    watched: Vec<(String, u64)>,
    /// The folders that git ignores.
    ignored: BTreeSet<String>,
}

/// `key` must change whenever the answers of `is_wanted` would.
pub fn walk(
    repo: &Repo,
    caches: &Folders,
    key: u64,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Walked> {
    let outer_rules = repo.outer_ignore_files().map(|path| {
        // It need not exist, and git too passes over one that it cannot read.
        let metadata = path?.metadata().ok()?;
        Some(Stamp::now(String::new(), &metadata).value)
    });
    let key = digest((key, outer_rules)) as i64;
    Cache::new(caches, "documents", SCHEMA.to_owned()).with(|db| {
        let known = Walked::load(db, key)?.unwrap_or_default();
        let changed = known.changed(repo.root());
        if changed.is_empty() && !known.watched.is_empty() {
            return Ok(known);
        }
        let mut walker = Walker::after(known, repo, is_wanted);
        if !walker.catch_up(changed)? {
            walker = Walker::after(Walked::default(), repo, is_wanted);
            walker.list_all(vec![String::new()])?;
        }
        let walked = walker.finish();
        walked.save(db, key)?;
        Ok(walked)
    })
}

impl Walked {
    fn changed(&self, root: &Path) -> Vec<String> {
        let has_changed = |(path, known): &&(String, u64)| {
            *known == UNTRUSTED || stamp(root, path) != Some(*known)
        };
        let changed: Vec<_> = if self.watched.len() < 2 * STAMPS_PER_THREAD {
            self.watched.iter().filter(has_changed).collect()
        } else {
            let all = self.watched.par_iter().with_min_len(STAMPS_PER_THREAD);
            all.filter(has_changed).collect()
        };
        changed.into_iter().map(|(path, _)| path.clone()).collect()
    }

    fn load(db: &Db, key: i64) -> rusqlite::Result<Option<Walked>> {
        let mut rows = db.rows("SELECT * FROM walk WHERE key = ?", [key], |row| {
            let paths = |column| -> rusqlite::Result<Vec<String>> {
                let joined: String = row.get(column)?;
                Ok(joined.split_terminator('\0').map(str::to_owned).collect())
            };
            let (watched, stamps) = (paths("watched")?, row.get::<_, Vec<u8>>("stamps")?);
            let stamps = stamps.as_chunks().0.iter().copied().map(u64::from_le_bytes);
            if stamps.len() != watched.len() {
                return Err(damage("not every folder has a stamp"));
            }
            Ok(Walked {
                files: BTreeSet::from_iter(paths("files")?),
                links: BTreeSet::from_iter(paths("links")?),
                unseen: Vec::new(),
                watched: watched.into_iter().zip(stamps).collect(),
                ignored: BTreeSet::from_iter(paths("ignored")?),
            })
        })?;
        Ok(rows.pop())
    }

    fn save(&self, db: &Db, key: i64) -> rusqlite::Result<()> {
        let watched = joined(self.watched.iter().map(|(path, _)| path));
        let stamps = Vec::from_iter(self.watched.iter().flat_map(|(_, it)| it.to_le_bytes()));
        let [ignored, files, links] = [&self.ignored, &self.files, &self.links].map(joined);
        let sql = "REPLACE INTO walk VALUES (1, ?, ?, ?, ?, ?, ?)";
        db.run(sql, params![key, watched, stamps, ignored, files, links])?;
        Ok(())
    }
}

struct Walker<'a> {
    repo: &'a Repo,
    is_wanted: &'a dyn Fn(&str) -> bool,
    walked: Walked,
    /// Takes the place of `walked.watched` until the walk ends.
    watched: BTreeMap<String, u64>,
    has_asked_git: bool,
    has_new_ignore_file: bool,
}

impl<'a> Walker<'a> {
    fn after(mut walked: Walked, repo: &'a Repo, is_wanted: &'a dyn Fn(&str) -> bool) -> Self {
        Walker {
            repo,
            is_wanted,
            watched: walked.watched.drain(..).collect(),
            walked,
            has_asked_git: false,
            has_new_ignore_file: false,
        }
    }

    fn finish(self) -> Walked {
        Walked {
            watched: self.watched.into_iter().collect(),
            ..self.walked
        }
    }

    /// Returns whether that sufficed. Once the rules for ignoring have changed, nothing that is
    /// known still holds.
    fn catch_up(&mut self, changed: Vec<String>) -> Result<bool> {
        if self.watched.is_empty() || changed.iter().any(|path| path.ends_with(IGNORE_FILE)) {
            return Ok(false);
        }
        let is_unchanged = |path: &String| {
            let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
            changed
                .binary_search_by(|it| it.as_str().cmp(folder))
                .is_err()
        };
        self.walked.files.retain(is_unchanged);
        self.walked.links.retain(is_unchanged);
        self.list_all(changed)?;
        Ok(!self.has_new_ignore_file)
    }

    fn list_all(&mut self, mut pending: Vec<String>) -> Result<()> {
        while let Some(folder) = pending.pop() {
            for below in self.list(&folder) {
                if !self.watched.contains_key(&below) && !self.is_ignored(&below)? {
                    pending.push(below);
                }
            }
        }
        Ok(())
    }

    /// Notes the wanted files of one folder, and returns the folders in it.
    fn list(&mut self, folder: &str) -> Vec<String> {
        let root = self.repo.root();
        // The stamp is taken first, so that a change during the listing shows next time.
        let Some(own_stamp) = stamp(root, folder) else {
            self.forget(folder);
            return Vec::new();
        };
        let items = root.join(folder).read_dir().and_then(|items| {
            let named = items.map(|item| item.and_then(|it| Ok((it.file_name(), it.file_type()?))));
            named.collect::<Result<Vec<_>, _>>()
        });
        let items = match items {
            Ok(items) => items,
            Err(error) => {
                self.watched.insert(folder.to_owned(), UNTRUSTED);
                if error.kind() != ErrorKind::NotFound {
                    let unseen = (folder.to_owned(), error.to_string());
                    self.walked.unseen.push(unseen);
                }
                return Vec::new();
            }
        };
        // A submodule or a work tree inside this one is a project of its own.
        if !folder.is_empty() && items.iter().any(|(name, _)| name == ".git") {
            self.forget(folder);
            self.watched.insert(folder.to_owned(), own_stamp);
            return Vec::new();
        }
        self.watched.insert(folder.to_owned(), own_stamp);

        let mut folders = Vec::new();
        for (name, kind) in items {
            // No path of ours can name a file whose name is not UTF-8.
            let Some(name) = name.to_str() else { continue };
            let path = [folder, name].concat();
            if kind.is_dir() {
                if ![".git", FOLDER, "node_modules"].contains(&name) {
                    folders.push(path + "/");
                }
            } else if name == IGNORE_FILE {
                if let Entry::Vacant(unknown) = self.watched.entry(path) {
                    let own = stamp(root, unknown.key()).unwrap_or(UNTRUSTED);
                    unknown.insert(own);
                    self.has_new_ignore_file = true;
                }
            } else if kind.is_file() && (self.is_wanted)(&path) {
                self.walked.files.insert(path);
            } else if kind.is_symlink() && (self.is_wanted)(&path) {
                self.walked.links.insert(path);
            }
        }
        folders
    }

    /// With all that is below it.
    fn forget(&mut self, folder: &str) {
        let from = folder.to_owned();
        let below = self.watched.range(from.clone()..).map(|(path, _)| path);
        for path in Vec::from_iter(below.take_while(|it| it.starts_with(folder)).cloned()) {
            self.watched.remove(&path);
        }
        for paths in [&mut self.walked.files, &mut self.walked.links] {
            let below = paths.range(from.clone()..);
            for path in Vec::from_iter(below.take_while(|it| it.starts_with(folder)).cloned()) {
                paths.remove(&path);
            }
        }
    }

    /// Git is asked only about a folder that is new, and at most once.
    fn is_ignored(&mut self, folder: &str) -> Result<bool> {
        if !self.walked.ignored.contains(folder) && !self.has_asked_git {
            self.walked.ignored = BTreeSet::from_iter(self.repo.ignored_folders()?);
            self.has_asked_git = true;
        }
        let is_an_agents = folder.split('/').any(|it| AGENTS_FOLDERS.contains(&it));
        Ok(self.walked.ignored.contains(folder) && !is_an_agents)
    }
}

/// There is none for what is gone. Nor is there for a folder that has become a link, which is not
/// followed.
fn stamp(root: &Path, path: &str) -> Option<u64> {
    let name = path.trim_end_matches('/');
    let metadata = root.join(name).symlink_metadata().ok()?;
    if name != path && !metadata.is_dir() {
        return None;
    }
    let stamp = Stamp::now(String::new(), &metadata);
    Some(if stamp.racy { UNTRUSTED } else { stamp.value })
}

fn joined<'a>(paths: impl IntoIterator<Item = &'a String>) -> String {
    let ended = paths.into_iter().flat_map(|path| [path, "\0"]);
    ended.collect()
}
