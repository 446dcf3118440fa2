//! Whether a conversation was held in this repository.
//!
//! Another project's words must never be offered here, so whatever is in doubt is left out.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::git::{Oid, Repo, real_path};
use crate::project::slashed;

/// Folders in which people and agents keep worktrees that come and go.
const WORKTREE_FOLDERS: [&str; 2] = ["worktrees", ".worktrees"];

/// Where a conversation began.
#[derive(Clone, Serialize, Deserialize)]
pub enum Origin {
    Folder {
        path: String,
        commit: Option<String>,
    },
    /// Older versions of Gemini CLI give only the SHA-256 of the folder's path.
    Hashed(String),
}

pub struct Ownership<'a> {
    repo: &'a Repo,
    /// The worktrees and the folders that the user added, the deepest first.
    roots: Vec<PathBuf>,
    answers: RefCell<HashMap<String, bool>>,
}

impl<'a> Ownership<'a> {
    pub fn new(repo: &'a Repo, also_in: &[PathBuf]) -> Result<Ownership<'a>> {
        let mut roots = repo.other_worktrees()?;
        roots.push(real_path(repo.root()));
        roots.extend(also_in.iter().map(|folder| real_path(folder)));
        roots.sort_by_key(|root| std::cmp::Reverse(root.as_os_str().len()));
        Ok(Ownership {
            repo,
            roots,
            answers: RefCell::default(),
        })
    }

    /// The folder in which a conversation of ours began.
    pub fn home_of(&self, origin: &Origin) -> Option<String> {
        match origin {
            Origin::Folder { path, commit } => {
                let is_ours = self.has(path) || self.was_a_checkout(path, commit.as_deref());
                is_ours.then(|| path.clone())
            }
            Origin::Hashed(hash) => {
                let mut roots = self.roots.iter().map(|root| root.to_string_lossy());
                roots.find(|root| sha256(root) == *hash).map(Into::into)
            }
        }
    }

    /// Whether an agent that began in `home`, which is ours, is still in this repository.
    pub fn has_stayed(&self, home: &str, folder: &str) -> bool {
        let path = Path::new(home).join(folder);
        // In a worktree that is gone, nothing is left to look at.
        let is_in_removed_home = path.starts_with(home) && is_gone(Path::new(home));
        folder == home || self.has(&path.to_string_lossy()) || is_in_removed_home
    }

    /// The tracked file that an agent in `folder` meant, as a path from the root.
    pub fn file(&self, home: &str, folder: &str, named: &str) -> Result<Option<String>> {
        let whole = Path::new(folder).join(named);
        let real = real_path(&whole);
        let from_roots = self.roots.iter().map(|root| real.strip_prefix(root));
        // A worktree that is gone is no longer among the roots.
        for inside in from_roots.chain([whole.strip_prefix(home)]).flatten() {
            let inside = slashed(inside);
            if self.repo.tracked(&inside)?.is_some() {
                return Ok(Some(inside));
            }
        }
        Ok(None)
    }

    fn has(&self, folder: &str) -> bool {
        let mut answers = self.answers.borrow_mut();
        let answer = answers.entry(folder.to_owned());
        *answer.or_insert_with(|| self.look_at(Path::new(folder)))
    }

    fn look_at(&self, folder: &Path) -> bool {
        if !folder.is_absolute() {
            return false;
        }
        let folder = real_path(folder);
        let Some(root) = self.roots.iter().find(|root| folder.starts_with(root)) else {
            return false;
        };
        let mut below_root = folder.ancestors().take_while(|each| each != root);
        // A submodule, or a project that is kept inside this one.
        if below_root.clone().any(|each| !is_gone(&each.join(".git"))) {
            return false;
        }
        // A folder that is gone may have been such a project too.
        let holds_worktrees =
            |each: &Path| WORKTREE_FOLDERS.iter().any(|name| each.ends_with(name));
        let is_ours_to_keep = |each: &Path| {
            let is_near_root = each.ancestors().take(3).any(|above| above == root);
            holds_worktrees(each) && is_near_root && !is_gone(each.parent().unwrap_or(root))
        };
        !is_gone(&folder) || is_gone(root) || folder == *root || below_root.any(is_ours_to_keep)
    }

    /// Codex removes the worktrees that it makes, but says which commit each began at.
    fn was_a_checkout(&self, folder: &str, commit: Option<&str>) -> bool {
        let commit = commit.and_then(Oid::parse);
        commit.is_some_and(|commit| is_gone(Path::new(folder)) && self.repo.has(commit))
    }
}

fn is_gone(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

fn sha256(text: &str) -> String {
    let bytes = Sha256::digest(text);
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
