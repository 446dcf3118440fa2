//! Where a missing file or folder went.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::history::History;
use super::memo::Table;
use super::snapshot::{Content, Snapshot};
use crate::base::text::digest;
use crate::git::{FileKind, Oid};
use crate::model::target::is_inside;

/// How many renames in a row are followed.
const MAX_RENAMES: usize = 16;
/// How many uncommitted files, and files of a missing folder, are compared to spot a rename.
const COMPARED_FILES: usize = 200;
/// How many of their lines two files must share to be one, in percent. It is git's threshold too.
const SHARED_PERCENT: usize = 50;

pub enum Fate {
    MovedTo(String),
    Removed,
    /// This clone lacks the history that would tell a rename from a removal.
    BeyondHistory,
}

/// New names by old name.
type NewNames = BTreeMap<String, String>;

/// Follows the missing paths of one snapshot.
pub struct Renames {
    history: Rc<History>,
    /// Git is asked once for each commit, however many anchored files that renamed.
    committed: RefCell<HashMap<Oid, Rc<NewNames>>>,
    added_files: OnceCell<Vec<FileLines>>,
}

struct FileLines {
    path: String,
    /// The hashes of the lines that are not blank.
    lines: HashSet<u64>,
}

impl Renames {
    pub fn new(history: &Rc<History>) -> Renames {
        Renames {
            history: Rc::clone(history),
            committed: RefCell::default(),
            added_files: OnceCell::new(),
        }
    }

    /// Follows a path that the snapshot lacks, rename by rename, to one that it has.
    pub fn follow(&self, snapshot: &Snapshot, path: &str) -> Result<Fate> {
        let Some(tip) = snapshot.tip() else {
            return Ok(Fate::Removed);
        };
        let mut path = path.to_owned();
        for _ in 0..MAX_RENAMES {
            let fate = if self.history.repo.find(tip, &path)?.is_some() {
                self.uncommitted_fate(snapshot, tip, &path)?
            } else {
                let fate = self.committed_fate(tip, &path);
                let fate = self.history.unless_unfetched(fate)?;
                fate.unwrap_or(Fate::BeyondHistory)
            };
            match fate {
                Fate::MovedTo(new) if !snapshot.has(&new)? => path = new,
                fate => return Ok(fate),
            }
        }
        Ok(Fate::Removed)
    }

    /// The last change of a path that the tip lacks is the commit that removed it.
    fn committed_fate(&self, tip: Oid, path: &str) -> Result<Fate> {
        let history = &self.history;
        let Some(removal) = history.last_change(tip, &[path])? else {
            let is_whole = history.repo.shallow_boundary().is_empty();
            return Ok(if is_whole {
                Fate::Removed
            } else {
                Fate::BeyondHistory
            });
        };
        let key = Table::History.key(("new name", removal, path));
        let new = history.memo.get_or(key, || {
            let new_names = self.renamed_by(removal)?;
            Ok(new_name(path, &new_names))
        })?;
        Ok(new.map_or(Fate::Removed, Fate::MovedTo))
    }

    fn renamed_by(&self, commit: Oid) -> Result<Rc<NewNames>> {
        if let Some(known) = self.committed.borrow().get(&commit) {
            return Ok(Rc::clone(known));
        }
        let mut new_names = NewNames::new();
        if let Some(parent) = self.history.first_parent(commit)? {
            for rename in self.history.repo.renames(parent, commit)? {
                new_names.insert(rename.old, rename.new);
            }
        }
        let new_names = Rc::new(new_names);
        self.committed
            .borrow_mut()
            .insert(commit, Rc::clone(&new_names));
        Ok(new_names)
    }

    /// Git sees a rename only once it is staged, and people move files without it. So the lines of
    /// what the tip holds at the path are compared with those of the files that are new.
    fn uncommitted_fate(&self, snapshot: &Snapshot, tip: Oid, path: &str) -> Result<Fate> {
        let committed = &self.history.code_at(tip).snapshot;
        let added = self.added_files(snapshot, committed)?;
        let mut removed = vec![path.to_owned()];
        if committed.kind(path)? == Some(FileKind::Folder) {
            let files = self.history.repo.files(tip, path)?;
            let files = files.into_iter().take(COMPARED_FILES);
            removed = files.map(|file| file.path).collect();
        }
        let mut new_names = NewNames::new();
        for old in removed {
            if let Some(new) = FileLines::read(committed, &old)?.most_alike(added) {
                new_names.insert(old, new.to_owned());
            }
        }
        Ok(new_name(path, &new_names).map_or(Fate::Removed, Fate::MovedTo))
    }

    fn added_files(&self, snapshot: &Snapshot, committed: &Snapshot) -> Result<&[FileLines]> {
        if let Some(known) = self.added_files.get() {
            return Ok(known);
        }
        let mut added = Vec::new();
        for path in snapshot.uncommitted()? {
            if added.len() < COMPARED_FILES && !committed.has(path)? {
                added.push(FileLines::read(snapshot, path)?);
            }
        }
        Ok(self.added_files.get_or_init(|| added))
    }
}

impl FileLines {
    /// A file whose content is hidden has no lines, and is known by its name alone.
    fn read(snapshot: &Snapshot, path: &str) -> Result<FileLines> {
        Ok(match snapshot.read(path)? {
            Content::Present(bytes) => FileLines::of(path, &bytes),
            Content::Missing | Content::Hidden(_) => FileLines::of(path, b""),
        })
    }

    fn of(path: &str, bytes: &[u8]) -> FileLines {
        let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        FileLines {
            path: path.to_owned(),
            lines: lines.filter(|line| !line.is_empty()).map(digest).collect(),
        }
    }

    /// The path of the file that shares most lines with this one. Of equals, one of the same name.
    fn most_alike<'a>(&self, others: &'a [FileLines]) -> Option<&'a str> {
        let mut best = None;
        for other in others {
            let has_same_name = file_name(&other.path) == file_name(&self.path);
            let percent = match self.lines.len().max(other.lines.len()) {
                0 if has_same_name => 100,
                0 => 0,
                most => self.lines.intersection(&other.lines).count() * 100 / most,
            };
            if percent >= SHARED_PERCENT {
                best = best.max(Some((percent, has_same_name, other.path.as_str())));
            }
        }
        best.map(|(_, _, path)| path)
    }
}

/// A file's new name, or the folder that most of a folder's files went to.
fn new_name(path: &str, new_names: &NewNames) -> Option<String> {
    if let Some(new) = new_names.get(path) {
        return Some(new.clone());
    }
    let inside = new_names
        .range(format!("{path}/")..)
        .take_while(|(old, _)| is_inside(old, path));
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for (old, new) in inside {
        if let Some(folder) = new.strip_suffix(&old[path.len()..]) {
            *votes.entry(folder).or_default() += 1;
        }
    }
    let (folder, _) = votes.into_iter().max_by_key(|&(_, count)| count)?;
    Some(folder.to_owned())
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_goes_where_most_of_its_files_went() {
        let renames = [
            ("db.md", "docs/db.md"),
            ("db/a.sql", "sql/a.sql"),
            ("db/b.sql", "old/b.sql"),
            ("db/deep/c.sql", "sql/deep/c.sql"),
            ("dbx/d.sql", "old/d.sql"),
        ];
        let new_names = NewNames::from(renames.map(|(old, new)| (old.into(), new.into())));
        assert_eq!(new_name("db", &new_names).unwrap(), "sql");
        assert_eq!(new_name("db/b.sql", &new_names).unwrap(), "old/b.sql");
        assert_eq!(new_name("d", &new_names), None);
    }

    #[test]
    fn a_file_is_known_by_half_its_lines_and_an_empty_one_by_its_name() {
        let added = [
            FileLines::of("new/half.txt", b"  a\nb\nx\ny\n"),
            FileLines::of("new/empty.txt", b""),
        ];
        let found = |path, bytes: &[u8]| FileLines::of(path, bytes).most_alike(&added);
        assert_eq!(found("one.txt", b"a\nb\nc\nd\n"), Some("new/half.txt"));
        assert_eq!(found("half.txt", b"a\nc\nd\ne\n"), None);
        assert_eq!(found("empty.txt", b"\n"), Some("new/empty.txt"));
        assert_eq!(found("other.txt", b"\n"), None);
    }
}
