//! What git's index records.

use anyhow::Result;
use gix::index::entry::{Flags, Mode};

use super::command::{fields, lossy};
use super::{Change, File, FileKind, Oid, Repo, damaged};

pub struct Tracked {
    pub id: Oid,
    pub kind: FileKind,
    /// Git does not look at the disk for it. That is how a sparse checkout leaves a file out.
    pub is_skipped: bool,
}

pub struct ConflictSide {
    pub id: Oid,
    /// It is the version that both branches began from.
    pub is_base: bool,
}

/// One record of `git ls-files -t --stage`.
struct Listed {
    file: File,
    is_skipped: bool,
    /// 0 unless the file is in conflict. Then it is 1 for the base, 2 for ours and 3 for theirs.
    stage: u8,
}

impl Repo {
    pub fn is_sparse(&self) -> bool {
        self.config_flag("core.sparseCheckout")
    }

    /// The file, link or submodule at a path from the root. A folder is none of these.
    pub fn tracked(&self, path: &str) -> Result<Option<Tracked>> {
        let index = self.read_index()?;
        if let Some(entry) = index.entry_by_path(path.into()) {
            return Ok(Some(Tracked {
                id: Oid(entry.id),
                kind: kind_of(entry.mode),
                is_skipped: entry.flags.contains(Flags::SKIP_WORKTREE),
            }));
        }
        if !index.is_sparse() {
            return Ok(None);
        }
        // A sparse index has one entry for a whole folder that is left out. Git can look inside.
        let left_out = self.off_disk(path)?;
        let file = left_out.iter().find(|file| file.path == path);
        Ok(file.map(|file| Tracked {
            id: file.id,
            kind: file.kind,
            is_skipped: true,
        }))
    }

    /// How many files are tracked, and their bytes on the disk when git last looked.
    pub fn tracked_size(&self) -> Result<(usize, u64)> {
        let index = self.read_index()?;
        let sizes = index.entries().iter().map(|it| u64::from(it.stat.size));
        Ok((index.entries().len(), sizes.sum()))
    }

    /// What the next commit would hold under `folder`. In a hook, git names the index to read.
    pub fn staged(&self, folder: &str) -> Result<Vec<File>> {
        if self.is_sparse() {
            let listed = self.list_merged(folder)?;
            return Ok(listed.into_iter().map(|listed| listed.file).collect());
        }
        let index = self.read_index()?;
        let prefix = format!("{folder}/");
        let mut files = Vec::new();
        for entry in index
            .prefixed_entries(prefix.as_str().into())
            .unwrap_or(&[])
        {
            if entry.stage_raw() == 0 && !entry.flags.contains(Flags::INTENT_TO_ADD) {
                files.push(File {
                    path: lossy(entry.path(&index)),
                    id: Oid(entry.id),
                    kind: kind_of(entry.mode),
                });
            }
        }
        Ok(files)
    }

    /// The files that the next commit would have otherwise than `parent` does. Git answers this,
    /// since it can pass over whole folders that are as they were.
    pub fn staged_changes(&self, parent: Option<Oid>) -> Result<Vec<Change>> {
        let empty_tree = Oid(gix::ObjectId::empty_tree(self.inner.object_hash()));
        let base = parent.unwrap_or(empty_tree).to_string();
        let options = ["--cached", "-z", "--no-renames", "--ita-invisible-in-index"];
        let listed = self.run([&["diff-index"], &options[..], &[&base, "--"]].concat())?;
        let mut changes = Vec::new();
        for [record, path] in fields(&listed).as_chunks().0 {
            let [old_mode, new_mode, old, new, _] = record.split(' ').collect::<Vec<_>>()[..]
            else {
                return Err(damaged(
                    "cannot read git's index",
                    format!("it lists `{record}`"),
                ));
            };
            changes.push(Change {
                path: path.clone(),
                old: Oid::parse(old),
                new: Oid::parse(new),
                is_submodule: [old_mode, new_mode]
                    .iter()
                    .any(|mode| mode.ends_with("160000")),
                changes_mode: old_mode.ends_with("755") != new_mode.ends_with("755"),
            });
        }
        Ok(changes)
    }

    /// The files under `folder` that a sparse checkout keeps off the disk.
    pub fn off_disk(&self, folder: &str) -> Result<Vec<File>> {
        if !self.is_sparse() {
            return Ok(Vec::new());
        }
        let mut listed = self.list_merged(folder)?;
        listed.retain(|listed| listed.is_skipped);
        Ok(listed.into_iter().map(|listed| listed.file).collect())
    }

    /// The versions of a file that git could not merge by itself, while the conflict lasts and
    /// after `git add` has marked it as resolved. There are none for any other file.
    pub fn conflict_sides(&self, path: &str) -> Result<Vec<ConflictSide>> {
        let mut versions = self.list_index("--unmerged", path)?;
        if versions.is_empty() {
            versions = self.list_index("--resolve-undo", path)?;
        }
        let side = |version: &Listed| ConflictSide {
            id: version.file.id,
            is_base: version.stage == 1,
        };
        Ok(versions.iter().map(side).collect())
    }

    fn read_index(&self) -> Result<gix::worktree::Index> {
        let index = self.inner.index_or_empty();
        index.map_err(|error| damaged("cannot read git's index", error))
    }

    fn list_merged(&self, folder: &str) -> Result<Vec<Listed>> {
        let path = if folder.is_empty() { "." } else { folder };
        let mut listed = self.list_index("--stage", path)?;
        listed.retain(|listed| listed.stage == 0);
        Ok(listed)
    }

    fn list_index(&self, selection: &str, path: &str) -> Result<Vec<Listed>> {
        let records = self.run(["ls-files", "-z", "-t", selection, "--", path])?;
        let parse = |record| {
            Listed::parse(record)
                .ok_or_else(|| damaged("cannot read git's index", format!("it lists `{record}`")))
        };
        records.split_terminator('\0').map(parse).collect()
    }
}

impl Listed {
    fn parse(record: &str) -> Option<Listed> {
        let (facts, path) = record.split_once('\t')?;
        let [tag, mode, id, stage] = facts.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let mode = Mode::from_bits_truncate(u32::from_str_radix(mode, 8).ok()?);
        Some(Listed {
            file: File {
                path: path.to_owned(),
                id: Oid::parse(id)?,
                kind: kind_of(mode),
            },
            is_skipped: tag == "S",
            stage: stage.parse().ok()?,
        })
    }
}

fn kind_of(mode: Mode) -> FileKind {
    match mode {
        Mode::SYMLINK => FileKind::Symlink,
        Mode::COMMIT => FileKind::Submodule,
        _ => FileKind::File,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_record_gives_its_kind_stage_and_whole_path() {
        let id = "1".repeat(40);
        let link = Listed::parse(&format!("S 120000 {id} 0\ta b\tc")).unwrap();
        assert_eq!(link.file.path, "a b\tc");
        assert_eq!((link.file.kind, link.is_skipped), (FileKind::Symlink, true));
        let side = Listed::parse(&format!("M 100755 {id} 3\ta")).unwrap();
        assert_eq!((side.file.kind, side.stage), (FileKind::File, 3));
        assert!(Listed::parse("H a").is_none());
    }
}
