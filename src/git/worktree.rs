//! The index and the work tree.

use anyhow::{Context, Result};

use super::index::kind_of;
use super::{File, FileKind, Oid, Repo};

pub struct ConflictSide {
    pub id: Oid,
    /// It is the version that both branches began from.
    pub is_base: bool,
}

impl Repo {
    /// The paths that differ from `HEAD`, staged or not, and the untracked ones.
    pub fn dirty(&self, under: &str) -> Result<Vec<String>> {
        self.status(&format!(":(literal){under}"))
    }

    pub fn dirty_outside(&self, folder: &str) -> Result<Vec<String>> {
        self.status(&format!(":(exclude,literal){folder}"))
    }

    /// Git answers this, since it alone uses the untracked cache, fsmonitor and a sparse index.
    fn status(&self, pathspec: &str) -> Result<Vec<String>> {
        let options = [
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=dirty",
        ];
        let listed = self.run(
            ["--no-literal-pathspecs", "status"]
                .into_iter()
                .chain(options)
                .chain(["--", pathspec]),
        )?;
        let record = |line: &str| line.get(3..).map(str::to_owned);
        Ok(listed.split('\0').filter_map(record).collect())
    }

    /// The files that git tracks or would add.
    pub fn worktree_files(&self) -> Result<Vec<String>> {
        let listed = self.run([
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
            "--deduplicate",
        ])?;
        Ok(listed.split_terminator('\0').map(str::to_owned).collect())
    }

    /// What the next commit would hold under `folder`. In a hook that is the index which git names.
    pub fn staged(&self, folder: &str) -> Result<Vec<File>> {
        use gix::index::entry::Flags;
        if self.is_sparse() {
            return Ok(self
                .list_index(folder)?
                .into_iter()
                .map(|(file, _)| file)
                .collect());
        }
        let index = self
            .inner
            .index_or_empty()
            .context("cannot read git's index")?;
        let entries = index
            .prefixed_entries(format!("{folder}/").as_str().into())
            .unwrap_or_default();
        let staged = entries
            .iter()
            .filter(|entry| entry.stage_raw() == 0 && !entry.flags.contains(Flags::INTENT_TO_ADD));
        let file = |entry: &gix::index::Entry| {
            let kind = kind_of(entry.mode);
            File {
                path: String::from_utf8_lossy(entry.path(&index)).into_owned(),
                id: Oid(entry.id),
                kind,
            }
        };
        Ok(staged.map(file).collect())
    }

    /// The versions of a file that git could not merge by itself, while the conflict lasts and after `git add`
    /// has marked it as resolved. There are none for any other file.
    pub fn conflict_sides(&self, path: &str) -> Result<Vec<ConflictSide>> {
        let mut listed = self.run(["ls-files", "-z", "--unmerged", "--", path])?;
        if listed.is_empty() {
            listed = self.run(["ls-files", "-z", "--resolve-undo", "--", path])?;
        }
        let side = |record: &str| {
            let [_, id, stage] = record.split_once('\t')?.0.split(' ').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            Some(ConflictSide {
                id: Oid::parse(id)?,
                is_base: stage == "1",
            })
        };
        Ok(listed.split('\0').filter_map(side).collect())
    }

    /// The roots of this repository's other work trees.
    pub fn other_worktrees(&self) -> Result<Vec<std::path::PathBuf>> {
        let listed = self.run(["worktree", "list", "--porcelain", "-z"])?;
        let roots = listed
            .split('\0')
            .filter_map(|line| line.strip_prefix("worktree "));
        let roots = roots.map(|root| super::real_path(root.as_ref()));
        Ok(roots.filter(|root| *root != self.root).collect())
    }

    pub fn is_sparse(&self) -> bool {
        self.config_flag("core.sparseCheckout")
    }

    /// The files under `folder` that a sparse checkout keeps off the disk.
    pub fn off_disk(&self, folder: &str) -> Result<Vec<File>> {
        let listed = if self.is_sparse() {
            self.list_index(folder)?
        } else {
            Vec::new()
        };
        Ok(listed
            .into_iter()
            .filter_map(|(file, skipped)| skipped.then_some(file))
            .collect())
    }

    fn list_index(&self, folder: &str) -> Result<Vec<(File, bool)>> {
        let record = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            let [tag, mode, id, "0"] = facts.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let kind = match mode {
                "120000" => FileKind::Symlink,
                "160000" => FileKind::Submodule,
                _ => FileKind::File,
            };
            Some((
                File {
                    path: path.to_owned(),
                    id: Oid::parse(id)?,
                    kind,
                },
                tag == "S",
            ))
        };
        let path = if folder.is_empty() { "." } else { folder };
        Ok(self
            .run(["ls-files", "-z", "-t", "--stage", "--", path])?
            .split('\0')
            .filter_map(record)
            .collect())
    }
}
