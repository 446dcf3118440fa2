//! A change to one of the user's files. It is worked out first, so that it can be shown, and made
//! later.
//!
//! Adding our lines may also change a file's layout, as when a JSON object is spread over several
//! lines. So that a removal gives back the very bytes, the original is saved in git's folder, under
//! a name made from what we wrote: it is found only while the file is as we left it. These copies
//! are a nicety. Without one a removal still works, so their failures are only logged.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::recognize::mentions_us;
use super::target::{Obstacle, Target};
use crate::base::error::Code;
use crate::base::files::write_atomically;
use crate::base::text::short_hash;
use crate::git::Repo;
use crate::model::encoding::{self, Encoding, unix_lines};
use crate::model::{Problem, diff};

/// How many of a file's commits are searched for the version from before our lines.
const SEARCHED_VERSIONS: usize = 20;

#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    /// From the repository's root, where it is inside.
    pub path: String,
    pub diff: String,
    /// The file as the caller named it, which may be a link to `old`.
    #[serde(skip)]
    named: PathBuf,
    #[serde(skip)]
    old: Target,
    #[serde(skip)]
    old_text: String,
    #[serde(skip)]
    encoding: Encoding,
    /// `None` deletes the file.
    #[serde(skip)]
    new: Option<Vec<u8>>,
    /// The file without anything of ours, which a later removal should give back.
    #[serde(skip)]
    original: Option<Vec<u8>>,
}

impl Edit {
    /// `add` gets the text, which is empty for a missing file. With nothing to change there is no
    /// edit.
    pub fn adding(
        repo: &Repo,
        file: &Path,
        add: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Option<Edit>> {
        let mut edit = Edit::open(repo, file)?;
        let new_text = add(&edit.old_text).with_context(|| edit.path.clone())?;
        if let Some(obstacle) = &edit.old.obstacle {
            // Our lines in a link are no reason to think that all is well.
            if new_text != edit.old_text || matches!(obstacle, Obstacle::DamagedLink(_)) {
                return Err(obstacle.error(repo));
            }
        }
        edit.original = if mentions_us(&edit.old_text) {
            edit.saved_original(repo)
        } else {
            edit.old.content.clone()
        };
        let new = edit.encoding.encode(&new_text);
        Ok(edit.ending_as(Some(new)))
    }

    /// If the file is as we left it, it gets back the very bytes that it had. One left empty is
    /// deleted.
    pub fn removing(
        repo: &Repo,
        file: &Path,
        remove: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Option<Edit>> {
        Edit::taking_out(repo, file, remove, says_nothing)
    }

    /// As `removing`, for a file that we never create, and so never delete.
    pub fn removing_from_theirs(
        repo: &Repo,
        file: &Path,
        remove: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Option<Edit>> {
        Edit::taking_out(repo, file, remove, |_| false)
    }

    fn taking_out(
        repo: &Repo,
        file: &Path,
        remove: impl FnOnce(&str) -> Result<String>,
        is_deleted_as: fn(&str) -> bool,
    ) -> Result<Option<Edit>> {
        let edit = Edit::open(repo, file)?;
        let mut new_text = remove(&edit.old_text).with_context(|| edit.path.clone())?;
        if new_text == edit.old_text {
            return Ok(None);
        }
        // Version 0.1.0 wrote into submodules and links, so those do not stop a removal.
        match &edit.old.obstacle {
            Some(obstacle @ Obstacle::OffDisk(_)) => return Err(obstacle.error(repo)),
            // A line end would be part of the link's target.
            Some(Obstacle::DamagedLink(_)) => new_text.truncate(new_text.trim_end().len()),
            _ => {}
        }
        let new = match edit.saved_original(repo) {
            Some(original) => Some(original),
            None if is_deleted_as(&new_text) => None,
            None => Some(edit.encoding.encode(&new_text)),
        };
        Ok(edit.ending_as(new))
    }

    /// Makes a removal exact in a clone that did not do the adding, and so has no saved copy. If
    /// `add` turns the last committed version without our lines into just the present text, the
    /// file gets that version back.
    pub fn back_to_committed(
        self,
        repo: &Repo,
        add: impl Fn(&str) -> Result<String>,
    ) -> Option<Edit> {
        if self.saved_original(repo).is_some() {
            return Some(self);
        }
        match self.committed_original(repo, add) {
            Ok(Some(original)) => self.ending_as(Some(original)),
            Ok(None) => Some(self),
            Err(error) => {
                log::warn!("{} may not get its old layout back: {error:#}", self.path);
                Some(self)
            }
        }
    }

    pub fn verb(&self) -> &'static str {
        match (&self.old.content, &self.new) {
            (None, _) => "Created",
            (Some(_), None) => "Removed",
            (Some(_), Some(_)) => "Changed",
        }
    }

    /// Fails if the file is no longer the one that this edit was worked out from.
    pub fn verify(&self, repo: &Repo) -> Result<()> {
        if Target::find(repo, &self.named)? == self.old {
            return Ok(());
        }
        Err(Code::Conflict.because(
            format!(
                "{} has changed since it was read, so it was not written",
                self.path
            ),
            "run this again",
        ))
    }

    pub fn apply(&self, repo: &Repo) -> Result<()> {
        self.verify(repo)?;
        let file = &self.old.file;
        if let Some(new) = &self.new {
            if let Some(original) = &self.original {
                self.tolerate(write_atomically(
                    &self.place_of_original(repo, new),
                    original,
                ));
            }
            write_atomically(file, new).with_context(|| format!("cannot write {}", self.path))?;
        } else {
            fs::remove_file(file).with_context(|| format!("cannot delete {}", self.path))?;
            remove_empty_folders_above(file, repo.root());
        }
        if let Some(old) = &self.old.content {
            let used_up = self.place_of_original(repo, old);
            if self.tolerate(fs::remove_file(&used_up)).is_some() {
                remove_empty_folders_above(&used_up, repo.git_dir());
            }
        }
        Ok(())
    }

    fn open(repo: &Repo, file: &Path) -> Result<Edit> {
        let old = Target::find(repo, file)?;
        let (old_text, encoding) = encoding::decode(old.content.as_deref().unwrap_or_default())
            .map_err(|problem| problem.at(&old.path).into_error())?;
        Ok(Edit {
            path: old.path.clone(),
            diff: String::new(),
            named: file.to_owned(),
            old,
            old_text,
            encoding,
            new: None,
            original: None,
        })
    }

    /// `None` if that changes nothing.
    fn ending_as(self, new: Option<Vec<u8>>) -> Option<Edit> {
        let new_bytes = new.as_deref().unwrap_or_default();
        if new_bytes == self.old.content.as_deref().unwrap_or_default() {
            return None;
        }
        // This is only to be shown.
        let new_text = encoding::plain_text(new_bytes)
            .unwrap_or_else(|_| String::from_utf8_lossy(new_bytes).into_owned());
        let diff = diff::unified(&unix_lines(&self.old_text), &new_text);
        Some(Edit { diff, new, ..self })
    }

    fn saved_original(&self, repo: &Repo) -> Option<Vec<u8>> {
        let present = self.old.content.as_ref()?;
        self.tolerate(fs::read(self.place_of_original(repo, present)))
    }

    fn place_of_original(&self, repo: &Repo, with_our_lines: &[u8]) -> PathBuf {
        let name = short_hash([self.path.as_bytes(), with_our_lines].concat(), 20);
        repo.git_dir().join("memory-originals").join(name)
    }

    /// For work on a saved original.
    fn tolerate<T>(&self, result: io::Result<T>) -> Option<T> {
        if let Err(error) = &result
            && error.kind() != ErrorKind::NotFound
        {
            log::warn!("the saved original of {}: {error}", self.path);
        }
        result.ok()
    }

    fn committed_original(
        &self,
        repo: &Repo,
        add: impl Fn(&str) -> Result<String>,
    ) -> Result<Option<Vec<u8>>> {
        let Some(mut earlier) = self.last_committed_without_us(repo)? else {
            return Ok(None);
        };
        // Git may have converted the line ends when it checked the file out.
        if !earlier.contains('\r') {
            earlier = earlier.replace('\n', encoding::line_end(&self.old_text));
        }
        let is_exact = unix_lines(&add(&earlier)?) == unix_lines(&self.old_text);
        Ok(is_exact.then(|| self.encoding.encode(&earlier)))
    }

    fn last_committed_without_us(&self, repo: &Repo) -> Result<Option<String>> {
        let Some(head) = repo.head() else {
            return Ok(None);
        };
        for commit in repo.path_history(head, &[&self.path], Some(SEARCHED_VERSIONS))? {
            let Some(file) = repo.find(commit, &self.path)? else {
                break;
            };
            let bytes = repo
                .blob(file.id)
                .context("this clone lacks an earlier version")?;
            let (text, _) = encoding::decode(&bytes).map_err(Problem::into_error)?;
            if !mentions_us(&text) {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }
}

/// Whether this is no more than we would have begun a new file with.
fn says_nothing(text: &str) -> bool {
    let without_space: String = text.split_whitespace().collect();
    matches!(without_space.as_str(), "" | "{}" | "#!/bin/sh")
}

fn remove_empty_folders_above(file: &Path, top: &Path) {
    for folder in file.ancestors().skip(1) {
        // This fails at the first that holds something.
        if folder == top || fs::remove_dir(folder).is_err() {
            break;
        }
    }
}
