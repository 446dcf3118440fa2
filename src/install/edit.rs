//! A change to one of the user's files. It is worked out first, so that it can be shown, and made later.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::entry::Problem;
use crate::entry::encoding::{self, Encoding};
use crate::error::Code;
use crate::git::{Repo, real_path};
use crate::project::slashed;
use crate::store::write_atomically;
use crate::text::short_hash;

#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    /// From the repository's root, where it is inside.
    pub path: String,
    pub diff: String,
    #[serde(skip)]
    file: PathBuf,
    #[serde(skip)]
    old: Option<Vec<u8>>,
    #[serde(skip)]
    new: Option<Vec<u8>>,
    /// `old` holds nothing of ours, and is what a later removal should give back.
    #[serde(skip)]
    keeps_original: bool,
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
        edit.keeps_original = !text.contains("git-memory") && !text.contains("git memory hook");
        Ok(edit.ending_as(Some(encoding.encode(&new))))
    }

    /// If the file is as we left it, it gets back the very bytes that it had. One left empty is deleted.
    pub fn removing(
        repo: &Repo,
        file: &Path,
        remove: impl FnOnce(&str) -> Result<String>,
    ) -> Result<Option<Edit>> {
        let (edit, text, encoding) = Edit::open(repo, file)?;
        let new = remove(&text).with_context(|| edit.path.clone())?;
        if new == text {
            return Ok(None);
        }
        let original = edit.old.as_ref().and_then(|ours| fs::read(edit.original(repo, ours)).ok());
        let is_empty = ["", "{}", "#!/bin/sh"].contains(&new.trim());
        Ok(edit.ending_as(original.or_else(|| (!is_empty).then(|| encoding.encode(&new)))))
    }

    pub fn is_creation(&self) -> bool {
        self.old.is_none()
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

    pub fn apply(&self, repo: &Repo) -> Result<()> {
        if let Some(ours) = &self.old {
            let original = self.original(repo, ours);
            let _ = fs::remove_file(&original)
                .and_then(|()| fs::remove_dir(original.parent().unwrap_or(&original)));
        }
        let Some(new) = &self.new else {
            fs::remove_file(&self.file).with_context(|| format!("cannot delete {}", self.path))?;
            let mut folders = self.file.ancestors().skip(1).take_while(|folder| *folder != repo.root());
            let _ = folders.try_for_each(fs::remove_dir);
            return Ok(());
        };
        if let Some(old) = self.old.as_ref().filter(|_| self.keeps_original) {
            // Without this copy a removal still works, and only layout may differ.
            let _ = write_atomically(&self.original(repo, new), old);
        }
        write_atomically(&self.file, new).with_context(|| format!("cannot write {}", self.path))
    }

    fn open(repo: &Repo, file: &Path) -> Result<(Edit, String, Encoding)> {
        let shown = |path: &Path| slashed(path.strip_prefix(repo.root()).unwrap_or(path));
        let (path, real) = (shown(file), real_path(file));
        // A clone can carry a link, and we would write wherever it points.
        if !real.starts_with(repo.root()) || real.starts_with(repo.common_dir()) {
            return Err(Code::Invalid
                .because(format!("{path} leads outside the work tree"), "replace the link with a file"));
        }
        let old = match fs::read(&real) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
            read => Some(read.with_context(|| format!("cannot read {path}"))?),
        };
        let (text, encoding) = encoding::decode(old.as_deref().unwrap_or_default())
            .map_err(|problem: Problem| problem.at(&path).into_error())?;
        Ok((
            Edit {
                path: shown(&real),
                diff: String::new(),
                file: real,
                old,
                new: None,
                keeps_original: false,
            },
            text,
            encoding,
        ))
    }

    fn ending_as(self, new: Option<Vec<u8>>) -> Option<Edit> {
        let text = |bytes: &Option<Vec<u8>>| {
            encoding::plain_text(bytes.as_deref().unwrap_or_default()).unwrap_or_default()
        };
        let diff = crate::diff::unified(&text(&self.old), &text(&new));
        (new.as_deref().unwrap_or_default() != self.old.as_deref().unwrap_or_default()).then_some(Edit {
            diff,
            new,
            ..self
        })
    }

    fn original(&self, repo: &Repo, ours: &[u8]) -> PathBuf {
        repo.git_dir().join("memory-originals").join(short_hash([self.path.as_bytes(), ours].concat(), 20))
    }
}
