//! The repository. This is the only module that knows gix or starts git.
//!
//! Objects, refs, config and the index are read in process. Git itself is started for what it does
//! better or alone: work tree status, per-path history, reftable refs, and every write.

mod command;
mod filters;
mod history;
mod ignore;
mod index;
mod lfs;
mod open;
mod own;
mod refs;
mod tree;
mod worktree;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

pub use filters::StandIn;
pub use history::Commit;
pub use ignore::Ignored;
pub use own::{Own, path_setting, set_setting};
use refs::Branch;

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
pub use tree::{Change, File, FileKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Oid(gix::ObjectId);

impl Oid {
    pub fn parse(hex: &str) -> Option<Oid> {
        gix::ObjectId::from_hex(hex.trim().as_bytes())
            .ok()
            .filter(|id| !id.is_null())
            .map(Oid)
    }

    pub fn short(&self) -> String {
        self.0.to_hex_with_len(8).to_string()
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl serde::Serialize for Oid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub struct Repo {
    inner: gix::Repository,
    root: PathBuf,
    git_dir: PathBuf,
    common_dir: PathBuf,
    trees: RefCell<HashMap<Oid, Rc<tree::Listing>>>,
    /// The commit last looked into, and its tree.
    last_root: Cell<Option<(Oid, Oid)>>,
    default_branch: OnceCell<Option<Branch>>,
    head: RefCell<refs::Head>,
    shallow_boundary: Vec<Oid>,
    /// A command asks for some refs hundreds of times, and should get one answer.
    references: RefCell<HashMap<String, Option<Oid>>>,
    reftable: RefCell<Option<Rc<refs::Table>>>,
    filters: filters::Filters,
}

impl Repo {
    /// Finds the repository as git would from this folder, with git's environment variables and `-c` settings.
    pub fn discover(from: &Path) -> Result<Repo> {
        let inner = open::open(from)?;
        let root = inner
            .workdir()
            .context("this repository has no work tree")?;
        let repo = Repo {
            root: precomposed(&inner, real_path(root)),
            git_dir: real_path(inner.git_dir()),
            common_dir: real_path(inner.common_dir()),
            shallow_boundary: read_shallow_boundary(&inner)?,
            inner,
            head: RefCell::default(),
            trees: RefCell::default(),
            last_root: Cell::default(),
            default_branch: OnceCell::new(),
            references: RefCell::default(),
            reftable: RefCell::default(),
            filters: filters::Filters::default(),
        };
        repo.reread_references()?;
        Ok(repo)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// This worktree's own git folder.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    pub fn config(&self, key: &str) -> Option<String> {
        self.inner
            .config_snapshot()
            .string(key)
            .map(|value| value.to_string())
    }

    pub fn config_flag(&self, key: &str) -> bool {
        self.inner.config_snapshot().boolean(key).unwrap_or(false)
    }

    pub fn config_number(&self, key: &str) -> Option<i64> {
        self.inner.config_snapshot().integer(key)
    }

    /// Whether the disk holds symbolic links. Where it does not, git writes a link as a small text file.
    pub fn has_symlinks(&self) -> bool {
        self.inner
            .config_snapshot()
            .boolean("core.symlinks")
            .unwrap_or(true)
    }

    /// A path with its accents spelled as git spells them. macOS may hand them over as separate characters.
    pub fn precomposed(&self, path: PathBuf) -> PathBuf {
        precomposed(&self.inner, path)
    }

    /// The name that git would give a commit's author, for an `author` key. It is never an address, since entries
    /// are published.
    pub fn user_name(&self) -> String {
        let names = [
            std::env::var("GIT_AUTHOR_NAME").ok(),
            self.config("author.name"),
            self.config("user.name"),
        ];
        without_address(
            &names
                .into_iter()
                .flatten()
                .find(|name| !name.trim().is_empty())
                .unwrap_or_default(),
        )
    }

    pub fn is_own(&self, commit: &Commit) -> bool {
        let emails = [
            std::env::var("GIT_AUTHOR_EMAIL").ok(),
            self.config("author.email"),
            self.config("user.email"),
        ];
        emails
            .iter()
            .flatten()
            .any(|email| email.eq_ignore_ascii_case(&commit.email))
            || commit.author == self.user_name()
    }

    /// The commits at which a shallow clone's history is cut off.
    pub fn shallow_boundary(&self) -> Vec<Oid> {
        self.shallow_boundary.clone()
    }

    /// The other parent of the merge that is about to be committed.
    pub fn merge_head(&self) -> Option<Oid> {
        Oid::parse(
            std::fs::read_to_string(self.git_dir.join("MERGE_HEAD"))
                .ok()?
                .lines()
                .next()?,
        )
    }

    pub fn is_rebasing(&self) -> bool {
        ["rebase-merge", "rebase-apply/rebasing"]
            .iter()
            .any(|name| self.git_dir.join(name).exists())
    }

    /// Whether git is replaying commits: a rebase, `am`, or a run of cherry-picks.
    pub fn is_replaying(&self) -> bool {
        [
            "rebase-merge",
            "rebase-apply",
            "CHERRY_PICK_HEAD",
            "sequencer",
        ]
        .iter()
        .any(|name| self.git_dir.join(name).exists())
    }
}

/// The absolute path with links resolved. It need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    gix::path::realpath(path).unwrap_or_else(|_| path.to_owned())
}

/// A person's name with any e-mail address reduced to what stands before the `@`.
pub fn without_address(name: &str) -> String {
    let words: Vec<&str> = name
        .split_whitespace()
        .filter(|word| !word.contains('@'))
        .collect();
    let local_part = || {
        name.split('@')
            .next()
            .unwrap_or_default()
            .trim_matches(['<', ' '])
            .to_owned()
    };
    let name = if words.is_empty() {
        local_part()
    } else {
        words.join(" ")
    };
    if name.is_empty() {
        "unknown".to_owned()
    } else {
        name
    }
}

fn precomposed(repository: &gix::Repository, path: PathBuf) -> PathBuf {
    if repository
        .config_snapshot()
        .boolean("core.precomposeUnicode")
        == Some(true)
    {
        gix::utils::str::precompose_path(path.into()).into_owned()
    } else {
        path
    }
}

fn read_shallow_boundary(repository: &gix::Repository) -> Result<Vec<Oid>> {
    match repository.shallow_commits() {
        Ok(Some(commits)) => Ok(commits.iter().copied().map(Oid).collect()),
        Ok(None) => Ok(Vec::new()),
        Err(error) => Err(damaged(
            "cannot read where this shallow clone is cut off",
            error,
        )),
    }
}

/// The failure to read something that a sound repository has.
fn damaged(what: impl fmt::Display, cause: impl fmt::Display) -> anyhow::Error {
    Code::Git.because(
        format!("{what}: {cause:#}"),
        remedy![
            "check the repository with ",
            Command::git("status"),
            " and ",
            Command::git("fsck")
        ],
    )
}
