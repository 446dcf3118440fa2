//! Commits, and walks over them.

use std::collections::HashMap;

use anyhow::Result;
use chrono::{DateTime, Utc};
use gix::bstr::ByteSlice;

use super::tree::unreadable_commit;
use super::{Change, Oid, Repo, damaged, without_address};
use crate::base::text::one_line;
use crate::model::secret;

const MAX_STEPS_BEHIND_A_MERGE: usize = 200;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: Oid,
    pub parents: Vec<Oid>,
    pub author: String,
    pub email: String,
    pub authored: DateTime<Utc>,
    pub committed: DateTime<Utc>,
    /// The message as it was written, which may hold a credential. `subject` and `body` give what
    /// can be shown.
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

    pub fn is_by_a_bot(&self) -> bool {
        let author = self.author.to_lowercase();
        let endings = ["[bot]", " bot", "-bot", "dependabot", "renovate"];
        endings.iter().any(|ending| author.ends_with(ending))
    }
}

/// A commit's place in history.
pub struct Node {
    /// The oldest commits of a shallow clone have none.
    pub parents: Vec<Oid>,
}

#[derive(Clone, Debug)]
pub struct Rename {
    pub old: String,
    pub new: String,
}

impl Repo {
    pub fn commit(&self, id: Oid) -> Result<Commit> {
        let object = self
            .inner
            .find_commit(id.0)
            .map_err(|error| unreadable_commit(id, error))?;
        let commit = object
            .decode()
            .map_err(|error| unreadable_commit(id, error))?;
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

    /// The one commit whose id begins with these digits.
    pub fn commit_beginning(&self, digits: &str) -> Option<Oid> {
        // Most such words are no id. Objects that cannot be read give none too, which only costs a link.
        let prefix = gix::hash::Prefix::from_hex(digits).ok()?;
        if digits.len() > self.inner.object_hash().len_in_hex() {
            return None;
        }
        let id = self.inner.objects.lookup_prefix(prefix, None).ok()??.ok()?;
        self.inner.find_commit(id).is_ok().then_some(Oid(id))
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
            .with_hidden(hidden.iter().map(|id| id.0))
            .all()
            .map_err(|error| damaged("cannot read the history", error))?;
        Ok(walk.map(|step| match step {
            Ok(commit) => Ok(Oid(commit.id)),
            Err(error) => Err(damaged("cannot read the history", error)),
        }))
    }

    /// At most `limit` commits of such a walk.
    pub fn commits(&self, tip: Oid, hidden: &[Oid], limit: usize) -> Result<Vec<Commit>> {
        self.walk(tip, hidden)?
            .take(limit)
            .map(|id| self.commit(id?))
            .collect()
    }

    /// The commits that any of `tips` reaches and `hidden` does not. One walk serves them all.
    pub fn graph(&self, tips: &[Oid], hidden: Oid) -> Result<HashMap<Oid, Node>> {
        let unreadable = |error: &dyn std::fmt::Display| damaged("cannot read the history", error);
        let walk = self.inner.rev_walk(tips.iter().map(|tip| tip.0));
        let walk = walk.with_hidden([hidden.0]).all();
        let mut graph = HashMap::new();
        for step in walk.map_err(|error| unreadable(&error))? {
            let commit = step.map_err(|error| unreadable(&error))?;
            let parents = commit.parent_ids.iter().copied().map(Oid).collect();
            graph.insert(Oid(commit.id), Node { parents });
        }
        Ok(graph)
    }

    /// The commits that a merge brought in beside its first parent. `None` if it is no merge, if
    /// they are more than `most`, or if the two sides parted so long before that telling would take a long walk.
    pub fn brought_by(&self, merge: &Commit, most: usize) -> Result<Option<Vec<Commit>>> {
        if !merge.is_merge() || self.shallow_boundary.contains(&merge.id) {
            return Ok(None);
        }
        // Both sides are walked together, newest first. Of equals the first parent's side goes
        // first, and claims what both reach.
        let mut is_old: HashMap<Oid, bool> = HashMap::new();
        let mut pending: Vec<Commit> = Vec::new();
        for (position, &parent) in merge.parents.iter().enumerate() {
            is_old.entry(parent).or_insert(position == 0);
            pending.push(self.commit(parent)?);
        }
        let mut brought = Vec::new();
        while pending.iter().any(|commit| !is_old[&commit.id]) {
            pending.sort_by_key(|commit| (commit.committed, is_old[&commit.id]));
            let Some(commit) = pending.pop() else { break };
            let is_cut_off = self.shallow_boundary.contains(&commit.id);
            if is_cut_off || brought.len() > most || is_old.len() > MAX_STEPS_BEHIND_A_MERGE {
                return Ok(None);
            }
            let side = is_old[&commit.id];
            for &parent in &commit.parents {
                if !is_old.contains_key(&parent) {
                    pending.push(self.commit(parent)?);
                }
                *is_old.entry(parent).or_default() |= side;
            }
            if !side {
                brought.push(commit);
            }
        }
        brought.retain(|commit| !is_old[&commit.id]);
        Ok((brought.len() <= most).then_some(brought))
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

    /// The commits from `tip` that changed one of the paths, newest first. The empty path is the
    /// root. Git answers this, since it reads Bloom filters and gix does not. To ask about many
    /// paths, each by itself, use [`super::PathWalk`].
    pub fn path_history(
        &self,
        tip: Oid,
        paths: &[impl AsRef<str>],
        limit: Option<usize>,
    ) -> Result<Vec<Oid>> {
        let mut arguments = vec!["rev-list".to_owned(), tip.to_string()];
        if let Some(limit) = limit {
            arguments.push(format!("--max-count={limit}"));
        }
        arguments.push("--".to_owned());
        for path in paths.iter().map(AsRef::as_ref) {
            arguments.push(if path.is_empty() { "." } else { path }.to_owned());
        }
        let listed = self.run(arguments)?;
        Ok(listed.lines().filter_map(Oid::parse).collect())
    }

    /// How many commits after `since` changed a path or a glob. `None` for a glob with braces, which
    /// git does not know.
    pub fn count_changes(
        &self,
        since: Oid,
        tip: Oid,
        at: &str,
        is_literal: bool,
    ) -> Result<Option<usize>> {
        if !is_literal && at.contains('{') {
            return Ok(None);
        }
        let pathspec = format!(":({}){at}", if is_literal { "literal" } else { "glob" });
        let range = format!("{since}..{tip}");
        let counted = self.run([
            "--no-literal-pathspecs",
            "rev-list",
            "--count",
            &range,
            "--",
            &pathspec,
        ])?;
        Ok(counted.trim().parse().ok())
    }

    /// The files under a top-level folder that commits have changed since a time.
    pub fn changed_since(
        &self,
        tip: Oid,
        folder: &str,
        since: DateTime<Utc>,
    ) -> Result<Vec<String>> {
        let mut base = self.shallow_boundary().pop();
        for id in self.walk(tip, &[])? {
            let commit = self.commit(id?)?;
            if commit.committed < since {
                base = Some(commit.id);
                break;
            }
        }
        let changes = self.diff(base, Some(tip), |top| top == folder)?;
        Ok(changes.into_iter().map(|change| change.path).collect())
    }

    /// The files that were renamed between two commits.
    pub fn renames(&self, old: Oid, new: Oid) -> Result<Vec<Rename>> {
        let listed = self.run([
            "diff-tree",
            "-r",
            "-z",
            "--name-status",
            "--find-renames",
            "-l5000",
            "--diff-filter=R",
            &old.to_string(),
            &new.to_string(),
        ])?;
        let fields: Vec<&str> = listed.split('\0').collect();
        let mut renames = Vec::new();
        for &[_status, old, new] in fields.as_chunks().0 {
            renames.push(Rename {
                old: old.to_owned(),
                new: new.to_owned(),
            });
        }
        Ok(renames)
    }

    /// The commit since which `tip` has had a file, unless history is cut off before it. Only the
    /// history back to there is read.
    pub fn latest_addition(&self, tip: Oid, path: &str) -> Result<Option<Commit>> {
        let mut holder = self.first_holding(&[tip], path)?;
        while let Some(from) = holder {
            let change = match self.path_history(from, &[path], Some(1))?.pop() {
                Some(id) if !self.shallow_boundary.contains(&id) => self.commit(id)?,
                _ => break,
            };
            holder = self.first_holding(&change.parents, path)?;
            if holder.is_none() {
                return Ok(Some(change));
            }
        }
        Ok(None)
    }

    fn first_holding(&self, commits: &[Oid], path: &str) -> Result<Option<Oid>> {
        for &commit in commits {
            if self.find(commit, path)?.is_some() {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }

    /// The commit that first added a file, even if it was deleted in between, unless history is cut
    /// off before it. That takes all of history, and is for dates that every clone must agree on.
    pub fn introduction(&self, tip: Oid, path: &str) -> Result<Option<Commit>> {
        match self.path_history(tip, &[path], None)?.pop() {
            Some(oldest) if !self.shallow_boundary.contains(&oldest) => {
                Ok(Some(self.commit(oldest)?))
            }
            _ => Ok(None),
        }
    }
}

/// Commit text is UTF-8 but for old histories, which are mostly Latin-1.
fn text(bytes: &[u8]) -> String {
    match bytes.to_str() {
        Ok(text) => text.to_owned(),
        Err(_) => bytes.iter().copied().map(char::from).collect(),
    }
}
