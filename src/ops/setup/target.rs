//! The file that a path in the work tree really stands for, and whether it may be written as text.
//!
//! What lies on the disk can mislead. Without `core.symlinks` a link is a small text file, a filter may have left a
//! pointer or ciphertext in a file's place, and a sparse checkout leaves files out.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use shell_words::quote;

use crate::base::error::Code;
use crate::git::{FileKind, Repo, StandIn};
use crate::project::slashed;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// With every link on the way followed.
    pub file: PathBuf,
    /// The same, from the repository's root.
    pub path: String,
    /// `None` if there is no such file.
    pub content: Option<Vec<u8>>,
    pub obstacle: Option<Obstacle>,
}

/// Why a file cannot simply be written. Each holds the path at fault, which may be a folder on the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NotAFile(String),
    NotAFolder(String),
    OffDisk(String),
    Submodule(String),
    /// A link that is checked out as text, and that something has written into.
    DamagedLink(String),
}

impl Target {
    pub fn find(repo: &Repo, file: &Path) -> Result<Target> {
        let mut walk = Walk {
            repo,
            reached: PathBuf::new(),
            links: 0,
            obstacle: None,
        };
        walk.follow(file)?;
        let Walk {
            reached,
            mut obstacle,
            ..
        } = walk;
        // A clone can carry a link, and we would write wherever it points.
        if !reached.starts_with(repo.root()) || reached.starts_with(repo.common_dir()) {
            let message = format!("{} leads outside the work tree", shown(repo, file));
            return Err(Code::Invalid.because(message, "replace the link with a file"));
        }
        let path = shown(repo, &reached);
        let content = match fs::metadata(&reached) {
            Ok(metadata) if metadata.is_file() => {
                let bytes = fs::read(&reached).with_context(|| format!("cannot read {path}"))?;
                refuse_stand_in(&path, &bytes)?;
                Some(bytes)
            }
            // Reading a pipe would wait for ever.
            Ok(_) => {
                obstacle = Some(Obstacle::NotAFile(path.clone()));
                None
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                match repo.tracked(&path)?.filter(|tracked| tracked.is_skipped) {
                    // Git's copy tells whether the file needs a change at all.
                    Some(tracked) => {
                        let off_disk = obstacle.insert(Obstacle::OffDisk(path.clone()));
                        Some(repo.blob(tracked.id).ok_or_else(|| off_disk.error(repo))?)
                    }
                    None => None,
                }
            }
            Err(error) => return Err(error).with_context(|| format!("cannot read {path}")),
        };
        Ok(Target {
            file: reached,
            path,
            content,
            obstacle,
        })
    }
}

impl Obstacle {
    pub fn error(&self, repo: &Repo) -> anyhow::Error {
        let again = "and run this again";
        let (message, hint) = match self {
            Obstacle::NotAFile(path) => (
                format!("{path} is not a regular file"),
                format!("move it away, {again}"),
            ),
            Obstacle::NotAFolder(path) => (
                format!("{path} is not a folder"),
                format!("move it away, {again}"),
            ),
            Obstacle::OffDisk(path) if repo.is_sparse() => {
                // Cone mode takes only folders, and never leaves out a file at the root.
                let pattern = path
                    .rsplit_once('/')
                    .map_or(format!("/{path}"), |(folder, _)| folder.to_owned());
                (
                    format!("{path} is tracked, but the sparse checkout keeps it off the disk"),
                    format!(
                        "run `git sparse-checkout add {}` at the repository's root, {again}",
                        quote(&pattern)
                    ),
                )
            }
            Obstacle::OffDisk(path) => (
                format!("{path} is tracked, but is marked skip-worktree and is not on the disk"),
                format!(
                    "check it out with `git restore --ignore-skip-worktree-bits -- {}`, {again}",
                    quote(&format!(":/{path}"))
                ),
            ),
            Obstacle::Submodule(path) => (
                format!(
                    "{path} is another repository, so a change there would not be committed with this one"
                ),
                "make the change in that repository, or move the file into this one".to_owned(),
            ),
            Obstacle::DamagedLink(path) => (
                format!("git records {path} as a link, but it holds text and not just a path"),
                format!("leave only the link's target in it, with no line end, {again}"),
            ),
        };
        Code::Invalid.because(message, hint)
    }
}

/// Goes along a path one name at a time, as the system would in a clone that has real links.
struct Walk<'a> {
    repo: &'a Repo,
    reached: PathBuf,
    links: usize,
    obstacle: Option<Obstacle>,
}

impl Walk<'_> {
    fn follow(&mut self, path: &Path) -> Result<()> {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => drop(self.reached.pop()),
                Component::Prefix(_) | Component::RootDir => self.reached.push(part),
                Component::Normal(name) => {
                    self.check_folder()?;
                    self.reached.push(name);
                    self.follow_link()?;
                }
            }
        }
        Ok(())
    }

    fn follow_link(&mut self) -> Result<()> {
        let Some(target) = self.link_target()? else {
            return Ok(());
        };
        self.links += 1;
        if self.links > MAX_LINKS {
            let message = format!(
                "the link {} leads round in a circle",
                shown(self.repo, &self.reached)
            );
            return Err(Code::Invalid.because(message, "replace the link with a file"));
        }
        self.reached.pop();
        self.follow(&target)
    }

    fn link_target(&mut self) -> Result<Option<PathBuf>> {
        if self.reached.is_symlink() {
            return Ok(Some(fs::read_link(&self.reached)?));
        }
        let Some(path) = self.path_inside() else {
            return Ok(None);
        };
        let Some(link) = self
            .repo
            .tracked(&path)?
            .filter(|tracked| tracked.kind == FileKind::Symlink)
        else {
            return Ok(None);
        };
        let recorded = self.repo.blob(link.id);
        let target = if self.reached.is_file() {
            let on_disk = fs::read(&self.reached).with_context(|| format!("cannot read {path}"))?;
            // Where git makes real links, other content means that the user has replaced the link with a file.
            if self.repo.has_symlinks() && recorded.as_ref() != Some(&on_disk) {
                return Ok(None);
            }
            on_disk
        } else if link.is_skipped && !self.reached.exists() {
            recorded.ok_or_else(|| Obstacle::OffDisk(path.clone()).error(self.repo))?
        } else {
            return Ok(None);
        };
        match String::from_utf8(target) {
            Ok(target) if !target.is_empty() && !target.contains(['\n', '\0']) => {
                Ok(Some(target.into()))
            }
            _ => {
                self.obstacle = Some(Obstacle::DamagedLink(path));
                Ok(None)
            }
        }
    }

    /// Looks at the folder that is about to be entered.
    fn check_folder(&mut self) -> Result<()> {
        let Some(path) = self.path_inside() else {
            return Ok(());
        };
        let is_submodule = self
            .repo
            .tracked(&path)?
            .is_some_and(|tracked| tracked.kind == FileKind::Submodule);
        if is_submodule || self.reached.join(".git").exists() {
            self.obstacle.get_or_insert(Obstacle::Submodule(path));
        } else if self.reached.exists() && !self.reached.is_dir() {
            self.obstacle.get_or_insert(Obstacle::NotAFolder(path));
        }
        Ok(())
    }

    fn path_inside(&self) -> Option<String> {
        let path = slashed(self.reached.strip_prefix(self.repo.root()).ok()?);
        (!path.is_empty()).then_some(path)
    }
}

/// Refuses what a filter has left in place of the file's content.
fn refuse_stand_in(path: &str, bytes: &[u8]) -> Result<()> {
    match StandIn::of(bytes) {
        Some(stand_in) => Err(Code::Invalid.because(
            format!("{path} cannot be changed: {}", stand_in.cause()),
            format!("{}, and run this again", stand_in.remedy()),
        )),
        None => Ok(()),
    }
}

fn shown(repo: &Repo, file: &Path) -> String {
    slashed(file.strip_prefix(repo.root()).unwrap_or(file))
}
