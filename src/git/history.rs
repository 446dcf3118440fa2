//! Commits, and walks over them.

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use gix::bstr::ByteSlice;

use super::{Change, Oid, Repo, damaged, without_address};
use crate::base::text::one_line;
use crate::model::secret;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: Oid,
    pub parents: Vec<Oid>,
    pub author: String,
    pub email: String,
    pub authored: DateTime<Utc>,
    pub committed: DateTime<Utc>,
    /// The message as it was written, which may hold a credential. `subject` and `body` give what can be shown.
    pub raw_subject: String,
    pub raw_body: String,
}

impl Commit {
    pub fn subject(&self) -> String {
        secret::redact(&self.raw_subject)
    }

    pub fn body(&self) -> String {
        secret::redact(&self.raw_body)
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

impl Repo {
    pub fn commit(&self, id: Oid) -> Result<Commit> {
        let object = self
            .inner
            .find_commit(id.0)
            .with_context(|| format!("cannot read commit {id}"))?;
        let commit = object
            .decode()
            .with_context(|| format!("cannot read commit {id}"))?;
        // Old histories hold malformed names and dates, which git tolerates.
        let author = commit.author().unwrap_or_default();
        let committer = commit.committer().unwrap_or_default();
        let time = |seconds| DateTime::from_timestamp(seconds, 0).unwrap_or_default();
        let message = text(commit.message).replace("\r\n", "\n");
        let (subject, body) = message.trim().split_once("\n\n").unwrap_or((&message, ""));
        Ok(Commit {
            id,
            parents: commit.parents().map(Oid).collect(),
            author: without_address(&text(author.name)),
            email: text(author.email).trim().to_owned(),
            authored: time(author.seconds()),
            committed: time(committer.seconds()),
            raw_subject: one_line(subject),
            raw_body: body.trim().to_owned(),
        })
    }

    pub fn has(&self, id: Oid) -> bool {
        id.0.kind() == self.inner.object_hash() && self.inner.has_object(id.0)
    }

    /// The commits that `tip` reaches and no `hidden` commit does, newest first.
    pub fn walk(
        &self,
        tip: Oid,
        hidden: &[Oid],
    ) -> Result<impl Iterator<Item = Result<Oid>> + use<'_>> {
        let newest_first = gix::revision::walk::Sorting::ByCommitTime(Default::default());
        let walk = self
            .inner
            .rev_walk([tip.0])
            .sorting(newest_first)
            .with_hidden(hidden.iter().map(|id| id.0));
        Ok(walk
            .all()
            .context("cannot read the history")?
            .map(|step| Ok(Oid(step?.id))))
    }

    /// At most `limit` commits of such a walk.
    pub fn commits(&self, tip: Oid, hidden: &[Oid], limit: usize) -> Result<Vec<Commit>> {
        self.walk(tip, hidden)?
            .take(limit)
            .map(|id| self.commit(id?))
            .collect()
    }

    /// `None` if the two have no commit in common in this clone.
    pub fn merge_base(&self, one: Oid, other: Oid) -> Result<Option<Oid>> {
        match self.inner.merge_base(one.0, other.0) {
            Ok(base) => Ok(base.map(|id| Oid(id.detach()))),
            Err(error) => Err(damaged(format!("cannot compare {one} with {other}"), error)),
        }
    }

    pub fn reaches(&self, tip: Oid, ancestor: Oid) -> Result<bool> {
        Ok(self.has(ancestor) && self.merge_base(tip, ancestor)? == Some(ancestor))
    }

    /// The first parent, unless there is none or a shallow clone lacks it.
    pub fn parent(&self, commit: &Commit) -> Option<Oid> {
        commit
            .parents
            .first()
            .copied()
            .filter(|&parent| self.has(parent))
    }

    /// What a commit changed against its first parent, without rename detection.
    pub fn changes(&self, commit: &Commit) -> Result<Vec<Change>> {
        self.diff(self.parent(commit), Some(commit.id), |_| true)
    }

    /// The commits from `tip` that changed one of the paths, newest first. Git reads Bloom filters, and gix does not.
    pub fn path_history(
        &self,
        tip: Oid,
        paths: &[impl AsRef<str>],
        limit: Option<usize>,
    ) -> Result<Vec<Oid>> {
        let paths = paths.iter().map(|path| {
            if path.as_ref().is_empty() {
                "."
            } else {
                path.as_ref()
            }
        });
        let limit = limit.map(|limit| format!("--max-count={limit}"));
        let tip = tip.to_string();
        let listed = self.run(
            ["rev-list", &tip]
                .into_iter()
                .chain(limit.as_deref())
                .chain(["--"])
                .chain(paths),
        )?;
        Ok(listed.lines().filter_map(Oid::parse).collect())
    }

    /// The files under a folder that commits have changed since a time.
    pub fn changed_since(
        &self,
        tip: Oid,
        folder: &str,
        since: DateTime<Utc>,
    ) -> Result<Vec<String>> {
        let older = self
            .walk(tip, &[])?
            .map(|id| self.commit(id?))
            .find(|commit| {
                !commit
                    .as_ref()
                    .is_ok_and(|commit| commit.committed >= since)
            });
        let base = older
            .transpose()?
            .map(|commit| commit.id)
            .or(self.shallow_boundary().pop());
        Ok(self
            .diff(base, Some(tip), |top| top == folder)?
            .into_iter()
            .map(|change| change.path)
            .collect())
    }

    /// The files that were renamed between two commits, as old and new path.
    pub fn renames(&self, old: Oid, new: Oid) -> Result<Vec<(String, String)>> {
        let options = [
            "diff-tree",
            "-r",
            "-z",
            "--name-status",
            "--find-renames",
            "-l5000",
            "--diff-filter=R",
        ];
        let listed = self.run(
            options
                .into_iter()
                .chain([old.to_string().as_str(), &new.to_string()]),
        )?;
        let fields: Vec<&str> = listed.split('\0').collect();
        Ok(fields
            .as_chunks()
            .0
            .iter()
            .map(|[_, old, new]| ((*old).to_owned(), (*new).to_owned()))
            .collect())
    }

    /// The commits that last changed these lines of a file, or any of its lines. Those with most lines come first.
    pub fn blame(&self, path: &str, spans: &[(usize, usize)]) -> Result<Vec<Oid>> {
        let ranges: Vec<String> = spans
            .iter()
            .map(|(first, last)| format!("-L{first},{last}"))
            .collect();
        let blame = |option: Option<&str>| {
            let options = ["blame", "--porcelain", "--no-textconv", "-w"]
                .into_iter()
                .chain(option);
            self.run(
                options
                    .chain(ranges.iter().map(String::as_str))
                    .chain(["--", path]),
            )
        };
        // People set `blame.ignoreRevsFile` for all their repositories, and git fails in those that lack the file.
        let blamed = blame(None).or_else(|_| blame(Some("--no-ignore-revs-file")))?;
        let mut lines: std::collections::BTreeMap<Oid, usize> = Default::default();
        let headers = blamed.lines().filter(|line| !line.starts_with('\t'));
        for id in headers.filter_map(|line| Oid::parse(line.split(' ').next()?)) {
            *lines.entry(id).or_default() += 1;
        }
        let mut ids: Vec<Oid> = lines.keys().copied().collect();
        ids.sort_by_key(|id| std::cmp::Reverse(lines[id]));
        Ok(ids)
    }

    /// The commit that added a file, unless history is cut off before it.
    pub fn introduction(&self, tip: Oid, path: &str) -> Result<Option<Commit>> {
        let oldest = self.path_history(tip, &[path], None)?.pop();
        oldest
            .filter(|id| !self.shallow_boundary().contains(id))
            .map(|id| self.commit(id))
            .transpose()
    }
}

/// Commit text is UTF-8 but for old histories, which are mostly Latin-1.
fn text(bytes: &[u8]) -> String {
    bytes.to_str().map_or_else(
        |_| bytes.iter().copied().map(char::from).collect(),
        str::to_owned,
    )
}
