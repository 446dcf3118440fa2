//! The file that a path in the work tree really stands for, and whether it may be written as text.
//!
//! What lies on the disk can mislead. Without `core.symlinks` a link is a small text file, a filter
//! may have left a pointer or ciphertext in a file's place, and a sparse checkout leaves files out.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::error::Code;
use crate::base::remedy::{Command, Remedy, remedy};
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

/// Why a file cannot simply be written. Each holds the path at fault, which may be a folder on the
/// way.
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
        // A clone can carry a link, and we would write wherever it points.
        Target::find_inside(repo, file)?.ok_or_else(|| {
            let message = format!("{} leads outside the work tree", shown(repo, file));
            Code::Invalid.because(message, "replace the link with a file")
        })
    }

    /// `None` if the path leads outside the work tree.
    pub fn find_inside(repo: &Repo, file: &Path) -> Result<Option<Target>> {
        let mut walk = Walk {
            repo,
            reached: PathBuf::new(),
            links: 0,
            obstacle: None,
        };
        walk.follow(file)?;
        if !walk.reached.starts_with(repo.root()) || walk.reached.starts_with(repo.common_dir()) {
            return Ok(None);
        }
        let mut target = Target {
            path: shown(repo, &walk.reached),
            file: walk.reached,
            content: None,
            obstacle: walk.obstacle,
        };
        target.read(repo)?;
        Ok(Some(target))
    }

    fn read(&mut self, repo: &Repo) -> Result<()> {
        use ErrorKind::{NotADirectory, NotFound};
        let cannot_read = || format!("cannot read {}", self.path);
        match fs::metadata(&self.file) {
            Ok(metadata) if metadata.is_file() => {
                let bytes = fs::read(&self.file).with_context(cannot_read)?;
                refuse_stand_in(&self.path, &bytes)?;
                self.content = Some(bytes);
            }
            // Reading a pipe would wait for ever.
            Ok(_) => self.obstacle = Some(Obstacle::NotAFile(self.path.clone())),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => {
                self.read_if_off_disk(repo)?;
            }
            Err(error) => return Err(error).with_context(cannot_read),
        }
        Ok(())
    }

    /// Git's copy of a file that is kept off the disk tells whether it needs a change at all.
    fn read_if_off_disk(&mut self, repo: &Repo) -> Result<()> {
        if let Some(tracked) = repo.tracked(&self.path)?
            && tracked.is_skipped
        {
            let off_disk = Obstacle::OffDisk(self.path.clone());
            self.content = Some(repo.blob(tracked.id).ok_or_else(|| off_disk.error(repo))?);
            self.obstacle = Some(off_disk);
        }
        Ok(())
    }
}

impl Obstacle {
    pub fn error(&self, repo: &Repo) -> anyhow::Error {
        match self {
            Obstacle::NotAFile(path) => {
                to_mend_first(format!("{path} is not a regular file"), "move it away")
            }
            Obstacle::NotAFolder(path) => {
                to_mend_first(format!("{path} is not a folder"), "move it away")
            }
            Obstacle::OffDisk(path) if repo.is_sparse() => {
                // Cone mode takes only folders, and never leaves out a file at the root.
                let pattern = match path.rsplit_once('/') {
                    Some((folder, _)) => folder.to_owned(),
                    None => format!("/{path}"),
                };
                let add = Command::git("sparse-checkout add").value(pattern);
                to_mend_first(
                    format!("{path} is tracked, but the sparse checkout keeps it off the disk"),
                    remedy!["run ", add, " at the repository's root"],
                )
            }
            Obstacle::OffDisk(path) => {
                let restore = Command::git("restore --ignore-skip-worktree-bits --");
                to_mend_first(
                    format!(
                        "{path} is tracked, but is marked skip-worktree and is not on the disk"
                    ),
                    remedy!["check it out with ", restore.value(format!(":/{path}"))],
                )
            }
            Obstacle::Submodule(path) => Code::Invalid.because(
                format!(
                    "{path} is another repository, so a change there would not be committed with \
                     this one"
                ),
                "make the change in that repository, or move the file into this one",
            ),
            Obstacle::DamagedLink(path) => to_mend_first(
                format!("git records {path} as a link, but it holds text and not just a path"),
                "leave only the link's target in it, with no line end",
            ),
        }
    }
}

fn to_mend_first(message: String, step: impl Into<Remedy>) -> anyhow::Error {
    Code::Invalid.because(message, remedy![step, ", and run this again"])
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
                Component::ParentDir => {
                    self.reached.pop();
                }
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

    /// Where the name that has been reached leads, if it is a link.
    fn link_target(&mut self) -> Result<Option<PathBuf>> {
        if self.reached.is_symlink() {
            return Ok(Some(fs::read_link(&self.reached)?));
        }
        let Some(path) = self.path_inside() else {
            return Ok(None);
        };
        let Some(bytes) = self.link_known_to_git(&path)? else {
            return Ok(None);
        };
        match String::from_utf8(bytes) {
            Ok(target) if !target.is_empty() && !target.contains(['\n', '\0']) => {
                Ok(Some(target.into()))
            }
            _ => {
                self.obstacle = Some(Obstacle::DamagedLink(path));
                Ok(None)
            }
        }
    }

    /// The target of a link that git records, and that is on the disk as text or not at all.
    fn link_known_to_git(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let link = match self.repo.tracked(path)? {
            Some(tracked) if tracked.kind == FileKind::Symlink => tracked,
            _ => return Ok(None),
        };
        let recorded = self.repo.blob(link.id);
        if self.reached.is_file() {
            let on_disk = fs::read(&self.reached).with_context(|| format!("cannot read {path}"))?;
            // Where git makes real links, other content means that the user has replaced the link
            // with a file.
            let is_replaced = self.repo.has_symlinks() && recorded.as_ref() != Some(&on_disk);
            return Ok((!is_replaced).then_some(on_disk));
        }
        if !link.is_skipped || self.reached.exists() {
            return Ok(None);
        }
        match recorded {
            Some(target) => Ok(Some(target)),
            None => Err(Obstacle::OffDisk(path.to_owned()).error(self.repo)),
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
        Some(stand_in) => Err(to_mend_first(
            format!("{path} cannot be changed: {}", stand_in.cause()),
            stand_in.remedy(),
        )),
        None => Ok(()),
    }
}

fn shown(repo: &Repo, file: &Path) -> String {
    slashed(file.strip_prefix(repo.root()).unwrap_or(file))
}
