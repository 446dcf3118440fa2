//! The repository. This is the only module that knows gix or starts git.
//!
//! Objects, refs, config and the index are read in process. Git itself is started for what it does
//! better or alone: work tree status, per-path history, reftable refs, and every write.

mod blame;
mod branches;
mod command;
mod config;
mod diff;
mod filters;
mod history;
mod ignore;
mod index;
mod introductions;
mod lfs;
mod oid;
mod open;
mod operations;
mod other_repo;
mod path_walk;
mod refs;
mod scan;
mod staging;
mod tags;
mod tree;
mod worktree;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

pub use blame::{Blamed, Spaces};
pub use branches::Branch;
pub use config::{path_setting, set_setting, without_address};
pub use diff::Change;
pub use filters::StandIn;
pub use history::{Commit, Node};
pub use ignore::Ignored;
pub use introductions::Introductions;
pub use oid::Oid;
pub use other_repo::OtherRepo;
pub use path_walk::{PathWalk, Step};
pub use refs::BranchRefs;
pub use scan::{Listed, Scanned};
pub use tree::{File, FileKind};
pub use worktree::Worktree;

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};

/// A command comes back to the newest few commits and their trees again and again.
const OBJECT_CACHE_BYTES: usize = 256 << 10;

pub struct Repo {
    inner: gix::Repository,
    root: PathBuf,
    git_dir: PathBuf,
    common_dir: PathBuf,
    trees: RefCell<HashMap<Oid, Rc<tree::Listing>>>,
    /// The trees of the commits that were looked into of late.
    roots: RefCell<HashMap<Oid, Oid>>,
    default_branch: OnceCell<Option<branches::Branch>>,
    refs: RefCell<refs::Known>,
    shallow_boundary: Vec<Oid>,
    filters: filters::Filters,
    started_status: RefCell<Option<worktree::StartedStatus>>,
    unseen_folders: RefCell<BTreeSet<String>>,
}

impl Repo {
    /// Finds the repository as git would from this folder, with its variables and `-c` settings.
    pub fn discover(from: &Path) -> Result<Repo> {
        let mut inner = open::open(from)?;
        inner.object_cache_size_if_unset(OBJECT_CACHE_BYTES);
        let root = inner
            .workdir()
            .context("this repository has no work tree")?;
        let repo = Repo {
            root: precomposed(&inner, real_path(root)),
            git_dir: real_path(inner.git_dir()),
            common_dir: real_path(inner.common_dir()),
            shallow_boundary: read_shallow_boundary(&inner)?,
            inner,
            trees: RefCell::default(),
            roots: RefCell::default(),
            default_branch: OnceCell::new(),
            refs: RefCell::default(),
            filters: filters::Filters::default(),
            started_status: RefCell::default(),
            unseen_folders: RefCell::default(),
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

    /// A path with its accents as git spells them. macOS may hand them over as separate characters.
    pub fn precomposed(&self, path: PathBuf) -> PathBuf {
        precomposed(&self.inner, path)
    }

    /// The commits at which a shallow clone's history is cut off.
    pub fn shallow_boundary(&self) -> Vec<Oid> {
        self.shallow_boundary.clone()
    }
}

/// The absolute path with links resolved. It need not exist. One whose links cannot be followed
/// stays as it is, and whatever opens it then fails with the reason.
pub fn real_path(path: &Path) -> PathBuf {
    gix::path::realpath(path).unwrap_or_else(|error| {
        log::debug!("cannot resolve {}: {error}", path.display());
        path.to_owned()
    })
}

fn precomposed(repository: &gix::Repository, path: PathBuf) -> PathBuf {
    let config = repository.config_snapshot();
    if config.boolean("core.precomposeUnicode") == Some(true) {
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
        // With `:#`, gix would print its errors' inner structure over several lines.
        format!("{what}: {cause}"),
        remedy![
            "check the repository with ",
            Command::git("status"),
            " and ",
            Command::git("fsck")
        ],
    )
}
