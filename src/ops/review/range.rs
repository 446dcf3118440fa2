//! The two commits that a review compares.

use anyhow::Result;

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::git::{Oid, Repo};

pub struct Range {
    /// Where the change left the branch that it is for.
    pub base: Oid,
    /// Where that branch is now.
    pub base_tip: Oid,
    pub head: Oid,
}

impl Range {
    /// `typed` is `BASE...HEAD`, `BASE..HEAD` or `BASE`. An end that is left out is the default
    /// branch, or `HEAD`.
    pub fn resolve(repo: &Repo, typed: &str) -> Result<Range> {
        let (base, head) = typed
            .split_once("...")
            .or_else(|| typed.split_once(".."))
            .unwrap_or((typed, ""));
        let head = match head {
            "" => repo.head().ok_or_else(no_commit)?,
            named => repo.resolve(named)?,
        };
        let base_tip = match base {
            "" => repo.default_branch()?.ok_or_else(no_default_branch)?.tip,
            named => repo.resolve(named)?,
        };
        match repo.merge_base(base_tip, head)? {
            Some(base) => Ok(Range {
                base,
                base_tip,
                head,
            }),
            None => Err(nothing_in_common(repo)),
        }
    }
}

fn no_commit() -> anyhow::Error {
    Code::NotFound.because("there is no commit to review", "commit first")
}

fn no_default_branch() -> anyhow::Error {
    Code::NotFound.because(
        "there is no default branch to compare with",
        "name the base, or set memory.defaultBranch",
    )
}

fn nothing_in_common(repo: &Repo) -> anyhow::Error {
    let remedy = if repo.shallow_boundary().is_empty() {
        remedy!["name another base"]
    } else {
        remedy![
            "this clone is shallow: run ",
            Command::git("fetch --unshallow")
        ]
    };
    Code::NotFound.because("the base and the change have no commit in common", remedy)
}
