//! The merge, rebase or pick that git is in the middle of.

use std::io::ErrorKind;

use anyhow::{Context, Result};

use super::command::lossy;
use super::{Oid, Repo, damaged};

impl Repo {
    /// The other parent of the merge that is about to be committed, or the first of several.
    pub fn merge_head(&self) -> Result<Option<Oid>> {
        let Some(parents) = self.read_state("MERGE_HEAD")? else {
            return Ok(None);
        };
        match parents.lines().next().and_then(Oid::parse) {
            Some(parent) => Ok(Some(parent)),
            None => Err(damaged("cannot read MERGE_HEAD", "it names no commit")),
        }
    }

    /// The operation that waits for a commit of its own, and whose state any other would use up.
    pub fn unfinished_operation(&self) -> Result<Option<&'static str>> {
        if self.merge_head()?.is_some() {
            return Ok(Some("merge"));
        }
        // With reftable these two are no files, so git is asked.
        for (name, operation) in [
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
        ] {
            if self.verify(name)?.is_some() {
                return Ok(Some(operation));
            }
        }
        Ok(self.has_state(&["SQUASH_MSG"]).then_some("squash"))
    }

    pub fn is_rebasing(&self) -> bool {
        self.has_state(&["rebase-merge", "rebase-apply/rebasing"])
    }

    /// Whether git is replaying commits: a rebase, `am`, or a run of cherry-picks.
    pub fn is_replaying(&self) -> bool {
        self.has_state(&[
            "rebase-merge",
            "rebase-apply",
            "CHERRY_PICK_HEAD",
            "sequencer",
        ])
    }

    /// The full name of the branch that is being rebased.
    pub(super) fn rebased_branch(&self) -> Result<Option<String>> {
        for file in ["rebase-merge/head-name", "rebase-apply/head-name"] {
            if let Some(name) = self.read_state(file)? {
                return Ok(Some(name.trim_end().to_owned()));
            }
        }
        Ok(None)
    }

    /// Whether the git folder has any of these. Git too takes one that it cannot see to be absent.
    fn has_state(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.git_dir.join(name).exists())
    }

    fn read_state(&self, name: &str) -> Result<Option<String>> {
        let file = self.git_dir.join(name);
        match std::fs::read(&file) {
            Ok(bytes) => Ok(Some(lossy(&bytes))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", file.display())),
        }
    }
}
