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
    pub names: Names,
}

/// What the user calls the two ends.
#[derive(Clone, Default)]
pub struct Names {
    pub base: String,
    pub head: String,
    /// Only a base was named, and it is a branch with work of its own, which the user may have
    /// meant to review.
    pub may_mean_base: bool,
}

impl Range {
    /// `typed` is `BASE...HEAD`, `BASE..HEAD` or `BASE`. An end that is left out is the default
    /// branch, or `HEAD`.
    pub fn resolve(repo: &Repo, typed: &str) -> Result<Range> {
        let (base, head) = typed
            .split_once("...")
            .or_else(|| typed.split_once(".."))
            .unwrap_or((typed, ""));
        let (head, head_name) = match head {
            "" => (
                repo.head().ok_or_else(no_commit)?,
                repo.branch().unwrap_or_else(|| "HEAD".to_owned()),
            ),
            named => (repo.resolve(named)?, named.to_owned()),
        };
        let (base_tip, base_name) = match base {
            "" => {
                let default = repo.default_branch()?.ok_or_else(no_default_branch)?;
                (default.tip, default.shown.clone())
            }
            named => (repo.resolve(named)?, named.to_owned()),
        };
        let base = repo.merge_base(base_tip, head)?;
        let base = base.ok_or_else(|| nothing_in_common(repo))?;
        let may_mean_base =
            base_name == typed && base != base_tip && is_beside_default(repo, typed)?;
        Ok(Range {
            base,
            base_tip,
            head,
            names: Names {
                base: base_name,
                head: head_name,
                may_mean_base,
            },
        })
    }
}

/// Whether there is a default branch, and this is not its name.
fn is_beside_default(repo: &Repo, name: &str) -> Result<bool> {
    let default = repo.default_branch()?;
    Ok(default.is_some_and(|default| default.name != name && default.shown != name))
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
