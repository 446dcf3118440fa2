//! What is left today of a commit's change. A reason for code that is gone teaches nothing.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::anchor::{Memo, Table};
use crate::base::cache::Folders;
use crate::doubt::is_test;
use crate::git::{Change, Commit, FileKind, Oid, Repo};
use crate::index::terms::vocabulary;
use crate::store::FOLDER;

/// A commit that changes more files than this has its reason in few of them.
const MOST_FILES: usize = 40;
/// So many of its files are read.
const COMPARED_FILES: usize = 6;
const MAX_FILE_BYTES: u64 = 512 << 10;
/// A shorter line, such as a closing brace, is in every file.
const SHORTEST_LINE: usize = 12;
/// Stands for the share that is left where that cannot be told, as in a shallow clone.
const UNKNOWN_SHARE: f64 = 0.5;
const COMMENT_SIGNS: [&str; 6] = ["//", "/*", "* ", "# ", "-- ", ";;"];

pub struct Remains {
    /// Those that still exist, the one that holds most of the change first.
    pub files: Vec<String>,
    /// How much of the change still stands, from 0 to 1.
    pub share: f64,
    /// The words of the comments that it added and that are still there.
    pub commented: BTreeSet<String>,
    pub is_sweeping: bool,
    /// It changed only tests, documents, CI, lock files or the like.
    pub is_secondary: bool,
}

/// The newest commit, against which older ones are held.
pub struct Present<'a> {
    repo: &'a Repo,
    head: Oid,
    memo: Memo,
    /// The paths of the files by their names, to find those that went to another folder.
    namesakes: OnceCell<HashMap<String, Vec<String>>>,
}

/// How many of the lines that a commit changed in one file are still as it left them.
#[derive(Default, Serialize, Deserialize)]
struct Tally {
    changed: usize,
    standing: usize,
    comments: String,
}

impl<'a> Present<'a> {
    pub fn new(folders: &Folders, repo: &'a Repo, head: Oid) -> Present<'a> {
        Present {
            repo,
            head,
            memo: Memo::new(folders),
            namesakes: OnceCell::new(),
        }
    }

    /// `None` if none of the files that it changed is left.
    pub fn remains_of(&self, commit: &Commit) -> Result<Option<Remains>> {
        let mut remains = Remains {
            files: Vec::new(),
            share: UNKNOWN_SHARE,
            commented: BTreeSet::new(),
            is_sweeping: false,
            is_secondary: false,
        };
        let Some(mut changes) = self.changes(commit)? else {
            return Ok(Some(remains));
        };
        remains.is_sweeping = changes.len() > MOST_FILES;
        remains.is_secondary = changes.iter().all(|change| is_secondary(&change.path));
        changes.retain(|it| !it.is_submodule && (remains.is_secondary || !is_secondary(&it.path)));
        // Why something was taken out is worth knowing for as long as it stays out.
        let only_deletes = !changes.is_empty() && changes.iter().all(|it| it.new.is_none());
        changes.retain(|change| change.new.is_some());

        let mut files = Vec::new();
        let mut whole = Tally::default();
        for change in changes.iter().take(COMPARED_FILES) {
            let now = self.file_now(&change.path)?;
            let tally = self.tally(change, now.as_ref().map(|&(_, blob)| blob))?;
            // A namesake is the same file only if it has some of the change.
            let is_same = |path: &String| *path == change.path || tally.standing > 0;
            files.extend(
                now.filter(|(path, _)| is_same(path))
                    .map(|it| (tally.standing, it.0)),
            );
            whole.changed += tally.changed;
            whole.standing += tally.standing;
            whole.comments += &tally.comments;
        }
        files.sort_by_key(|&(standing, _)| std::cmp::Reverse(standing));
        remains.files = files.into_iter().map(|(_, path)| path).collect();
        remains.commented = vocabulary(&whole.comments);
        if whole.changed > 0 {
            remains.share = whole.standing as f64 / whole.changed as f64;
        }
        Ok((only_deletes || !remains.files.is_empty()).then_some(remains))
    }

    /// `None` if that cannot be told. The oldest commit of a clone would be about every file.
    fn changes(&self, commit: &Commit) -> Result<Option<Vec<Change>>> {
        let Some(parent) = self.repo.parent(commit) else {
            return Ok(None);
        };
        let is_code = |top: &str| top != FOLDER;
        match (self.repo).diff_up_to(MOST_FILES + 1, Some(parent), Some(commit.id), is_code) {
            // Such a clone may lack old trees, and the message is still worth reading.
            Err(error) if self.repo.is_partial() => {
                log::debug!("no paths for {}: {error}", commit.id);
                Ok(None)
            }
            changes => changes.map(Some),
        }
    }

    /// The file at this path, or else the one of its name whose path ends most alike.
    fn file_now(&self, path: &str) -> Result<Option<(String, Oid)>> {
        if let Some(file) = self.repo.find(self.head, path)? {
            let is_a_file = file.kind == FileKind::File;
            return Ok(is_a_file.then_some((file.path, file.id)));
        }
        if self.namesakes.get().is_none() {
            let mut namesakes: HashMap<String, Vec<String>> = HashMap::new();
            for file in self.repo.files(self.head, "")? {
                let name = name_of(&file.path).to_owned();
                namesakes.entry(name).or_default().push(file.path);
            }
            self.namesakes.get_or_init(|| namesakes);
        }
        let namesakes = self.namesakes.get().and_then(|all| all.get(name_of(path)));
        let shared_parts = |other: &&String| {
            let parts = other.rsplit('/').zip(path.rsplit('/'));
            parts.take_while(|(one, other)| one == other).count()
        };
        match namesakes.into_iter().flatten().max_by_key(shared_parts) {
            Some(moved) => self.file_now(moved),
            None => Ok(None),
        }
    }

    /// It is worked out again only when the file has changed.
    fn tally(&self, change: &Change, now: Option<Oid>) -> Result<Tally> {
        let blobs = [change.old, change.new, now];
        // What a partial clone lacks may be fetched later, so that answer is not kept.
        if !blobs.into_iter().flatten().all(|blob| self.repo.has(blob)) {
            return Ok(Tally::default());
        }
        let key = Table::History.key(("remains", blobs));
        self.memo.get_or(key, || self.count_lines(change, now))
    }

    /// Added lines should still be there. Where none were added, removed lines should still be gone.
    fn count_lines(&self, change: &Change, now: Option<Oid>) -> Result<Tally> {
        let texts = (
            self.text(change.old)?,
            self.text(change.new)?,
            self.text(now)?,
        );
        let (Some(old), Some(new), Some(today)) = texts else {
            return Ok(Tally::default());
        };
        let (old, new, today) = (lines(&old), lines(&new), lines(&today));
        let mut tally = Tally::default();
        for line in new.difference(&old) {
            tally.changed += 1;
            if today.contains(line) {
                tally.standing += 1;
                if COMMENT_SIGNS.iter().any(|sign| line.starts_with(sign)) {
                    tally.comments.extend([line, "\n"]);
                }
            }
        }
        if tally.changed == 0 && !new.is_disjoint(&today) {
            for line in old.difference(&new) {
                tally.changed += 1;
                tally.standing += usize::from(!today.contains(line));
            }
        }
        Ok(tally)
    }

    /// No blob is an empty text. `None` for one that is too large, or that this clone lacks.
    fn text(&self, blob: Option<Oid>) -> Result<Option<String>> {
        let Some(blob) = blob else {
            return Ok(Some(String::new()));
        };
        if self.repo.blob_size(blob) > Some(MAX_FILE_BYTES) {
            return Ok(None);
        }
        let bytes = self.repo.try_blob(blob)?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }
}

fn lines(text: &str) -> HashSet<&str> {
    let lines = text.lines().map(str::trim);
    lines.filter(|line| line.len() >= SHORTEST_LINE).collect()
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_secondary(path: &str) -> bool {
    let endings = [
        ".md",
        ".rst",
        ".adoc",
        ".lock",
        "lock.json",
        "lock.yaml",
        ".sum",
        ".snap",
    ];
    is_test(path)
        || ["AUTHORS", "CHANGES", "ChangeLog", "NEWS"].contains(&path)
        || endings.iter().any(|ending| path.ends_with(ending))
        || [
            ".github/",
            ".circleci/",
            "ci/",
            "doc/",
            "docs/",
            "testing/",
            "vendor/",
        ]
        .iter()
        .any(|top| path.starts_with(top))
}
