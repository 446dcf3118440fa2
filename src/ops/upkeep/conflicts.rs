//! Merge conflicts that hide in an entry's code block.

use anyhow::Result;

use crate::git::Repo;
use crate::model::{Problem, ProblemCode, markdown};
use crate::store::{Scope, Stored};

/// The conflict that git left in this entry, if its file has more markers than the merged versions
/// account for.
///
/// Elsewhere in an entry, a marker keeps the file from being read. In a code block it may be a
/// quotation, as in a lesson about merging. Only git can tell the two apart, since it remembers
/// what it could not merge.
pub fn left_by_git(repo: &Repo, stored: &Stored) -> Result<Option<Problem>> {
    if stored.scope != Scope::Project {
        return Ok(None);
    }
    let source = stored.document.source();
    let Some(first) = source.lines().position(markdown::is_conflict_marker) else {
        return Ok(None);
    };
    let sides = repo.conflict_sides(&stored.path)?;
    let (mut in_branches, mut in_base) = (0, 0);
    for side in &sides {
        let bytes = repo.smudged(&stored.path, side.id)?;
        let found = markers(&String::from_utf8_lossy(&bytes));
        if side.is_base {
            in_base += found;
        } else {
            in_branches += found;
        }
    }
    // A marker that both branches inherited is counted in each.
    let quoted = in_branches.saturating_sub(in_base);
    if sides.is_empty() || markers(source) <= quoted {
        return Ok(None);
    }
    let message = "git could not merge this code block, and the conflict's markers are still here";
    let hint = "resolve the conflict; to quote a marker, put a space before it";
    Ok(Some(
        Problem::error(ProblemCode::Conflict, first + 1, message, hint).at(&stored.path),
    ))
}

pub fn markers(text: &str) -> usize {
    text.lines()
        .filter(|line| markdown::is_conflict_marker(line))
        .count()
}
