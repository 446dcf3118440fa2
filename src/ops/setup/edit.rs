//! A change to one of the user's files. It is worked out first, so that it can be shown, and made later.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::target::{Obstacle, Target};
use crate::base::error::Code;
use crate::base::files::write_atomically;
use crate::base::text::short_hash;
use crate::git::Repo;
use crate::model::Problem;
use crate::model::encoding::{self, Encoding};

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
    new: Option<Vec<u8>>,
    /// The file without anything of ours, which a later removal should give back.
    #[serde(skip)]
    original: Option<Vec<u8>>,
}

impl Edit {
    /// `add` gets the text, which is empty for a missing file. With nothing to change there is no edit.
    pub fn adding(
        repo: &Repo,
        file: &Path,
        add: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Option<Edit>> {
        let (mut edit, text, encoding) = Edit::open(repo, file)?;
        let new = add(&text).with_context(|| edit.path.clone())?;
        if let Some(obstacle) = &edit.old.obstacle
            && (new != text || matches!(obstacle, Obstacle::DamagedLink(_)))
        {
            return Err(obstacle.error(repo));
        }
        edit.original = if mentions_us(&text) {
            edit.saved_original(repo)
        } else {
            edit.old.content.clone()
        };
        Ok(edit.ending_as(Some(encoding.encode(&new))))
    }

    /// If the file is as we left it, it gets back the very bytes that it had. One left empty is deleted.
    pub fn removing(
        repo: &Repo,
        file: &Path,
        remove: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Option<Edit>> {
        let (edit, text, encoding) = Edit::open(repo, file)?;
        let mut new = remove(&text).with_context(|| edit.path.clone())?;
        if new == text {
            return Ok(None);
        }
        // Version 0.1.0 wrote into submodules and links, so those do not stop a removal.
        match &edit.old.obstacle {
            Some(obstacle @ Obstacle::OffDisk(_)) => return Err(obstacle.error(repo)),
            // A line end would be part of the link's target.
            Some(Obstacle::DamagedLink(_)) => new.truncate(new.trim_end().len()),
            _ => {}
        }
        let is_empty =
            ["", "{}", "#!/bin/sh"].contains(&new.split_whitespace().collect::<String>().as_str());
        let new = edit
            .saved_original(repo)
            .or_else(|| (!is_empty).then(|| encoding.encode(&new)));
        Ok(edit.ending_as(new))
    }

    /// Makes a removal exact in a clone that did not do the adding, and so has no saved copy. If `add` turns the
    /// last committed version without our lines into just the present text, the file gets that version back.
    pub fn back_to_committed(
        self,
        repo: &Repo,
        add: impl Fn(&str) -> Result<String>,
    ) -> Option<Edit> {
        if self.saved_original(repo).is_some() {
            return Some(self);
        }
        let restored = self
            .committed_original(repo, add)
            .or_else(|| self.new.clone());
        self.ending_as(restored)
    }

    fn is_creation(&self) -> bool {
        self.old.content.is_none()
    }

    pub fn verb(&self) -> &'static str {
        if self.is_creation() {
            "Created"
        } else if self.new.is_none() {
            "Removed"
        } else {
            "Changed"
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
                // Without this copy a removal still works, and only layout may differ.
                let _ = write_atomically(&self.place_of_original(repo, new), original);
            }
            write_atomically(file, new).with_context(|| format!("cannot write {}", self.path))?;
        } else {
            fs::remove_file(file).with_context(|| format!("cannot delete {}", self.path))?;
            let mut folders = file
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != repo.root());
            let _ = folders.try_for_each(fs::remove_dir);
        }
        if let Some(old) = &self.old.content {
            let used_up = self.place_of_original(repo, old);
            let _ = fs::remove_file(&used_up)
                .and_then(|()| fs::remove_dir(used_up.parent().unwrap_or(&used_up)));
        }
        Ok(())
    }

    fn open(repo: &Repo, file: &Path) -> Result<(Edit, String, Encoding)> {
        let old = Target::find(repo, file)?;
        let (text, encoding) = encoding::decode(old.content.as_deref().unwrap_or_default())
            .map_err(|problem: Problem| problem.at(&old.path).into_error())?;
        let edit = Edit {
            path: old.path.clone(),
            diff: String::new(),
            named: file.to_owned(),
            old,
            new: None,
            original: None,
        };
        Ok((edit, text, encoding))
    }

    fn ending_as(self, new: Option<Vec<u8>>) -> Option<Edit> {
        let text = |bytes: &Option<Vec<u8>>| {
            encoding::plain_text(bytes.as_deref().unwrap_or_default()).unwrap_or_default()
        };
        let diff = crate::model::diff::unified(&text(&self.old.content), &text(&new));
        let differs =
            new.as_deref().unwrap_or_default() != self.old.content.as_deref().unwrap_or_default();
        differs.then_some(Edit { diff, new, ..self })
    }

    fn saved_original(&self, repo: &Repo) -> Option<Vec<u8>> {
        fs::read(self.place_of_original(repo, self.old.content.as_ref()?)).ok()
    }

    /// The name holds a digest of what we wrote, so a copy is found only while the file is as we left it.
    fn place_of_original(&self, repo: &Repo, ours: &[u8]) -> PathBuf {
        repo.git_dir()
            .join("memory-originals")
            .join(short_hash([self.path.as_bytes(), ours].concat(), 20))
    }

    /// History that cannot be read, as in a shallow clone, costs only the exact layout.
    fn committed_original(
        &self,
        repo: &Repo,
        add: impl Fn(&str) -> Result<String>,
    ) -> Option<Vec<u8>> {
        let (present, encoding) = encoding::decode(self.old.content.as_ref()?).ok()?;
        for commit in repo
            .path_history(repo.head()?, &[&self.path], Some(SEARCHED_VERSIONS))
            .ok()?
        {
            let file = repo.find(commit, &self.path).ok()??;
            let (mut earlier, _) = encoding::decode(&repo.blob(file.id)?).ok()?;
            if mentions_us(&earlier) {
                continue;
            }
            // Git may have converted the line ends when it checked the file out.
            if !earlier.contains('\r') {
                earlier = earlier.replace('\n', encoding::line_end(&present));
            }
            let is_exact =
                encoding::unix_lines(&add(&earlier).ok()?) == encoding::unix_lines(&present);
            return is_exact.then(|| encoding.encode(&earlier));
        }
        None
    }
}

pub fn mentions_us(text: &str) -> bool {
    text.contains("git-memory") || text.contains("git memory hook")
}
