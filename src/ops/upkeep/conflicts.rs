//! Merge conflicts in entries: those that hide in a code block, and those that we can mend.

use anyhow::Result;

use crate::anchor::State;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::git::Repo;
use crate::model::target::Part;
use crate::model::{Anchor, Problem, ProblemCode, date, hash_conflict, markdown};
use crate::project::Project;
use crate::store::{Scope, Store, Stored};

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

fn markers(text: &str) -> usize {
    text.lines()
        .filter(|line| markdown::is_conflict_marker(line))
        .count()
}

/// An entry that both sides of a merge confirmed, with fingerprints of the merged code. `None` if
/// its conflict is of any other kind. Nothing is written.
pub fn without_hash_conflict(
    project: &Project,
    store: &Store,
    name: &str,
) -> Result<Option<Stored>> {
    let bytes = store.read(name).map_err(Problem::into_error)?;
    let Some(sides) = hash_conflict::sides(&bytes.unwrap_or_default()) else {
        return Ok(None);
    };
    let [Ok(mut ours), Ok(theirs)] = sides.map(|side| store.parse(name, &side.to_bytes())) else {
        return Ok(None);
    };
    let (own, other) = (&ours.entry.anchors, &theirs.entry.anchors);
    if own.len() != other.len() || !own.iter().zip(other).all(is_same_place) {
        return Ok(None);
    }
    let mut renewed = Vec::new();
    for (anchor, _) in own.iter().zip(other).filter(|(own, other)| own != other) {
        renewed.push((anchor.at.clone(), on_merged_code(project, anchor)?));
    }
    let document = &mut ours.document;
    document
        .replace_anchors(&renewed)
        .map_err(Problem::into_error)?;
    if let Some(later) = theirs
        .entry
        .confirmed
        .filter(|&it| Some(it) > ours.entry.confirmed)
    {
        let set = document.set_yaml("confirmed", &date::timestamp(later));
        set.map_err(Problem::into_error)?;
    }
    Ok(Some(ours))
}

/// Apart from the numbers of lines.
fn is_same_place((one, other): (&Anchor, &Anchor)) -> bool {
    let (one, other) = (one.at.target(), other.at.target());
    let are_ranges = matches!((&one.part, &other.part), (Part::Lines(..), Part::Lines(..)));
    one.path == other.path && (are_ranges || one.part == other.part)
}

fn on_merged_code(project: &Project, anchor: &Anchor) -> Result<Anchor> {
    let tracker = project.tracker();
    let verdict = tracker.check(anchor);
    let path = verdict.path();
    let is_unmerged = !project.repo.conflict_sides(&path)?.is_empty()
        && tracker
            .file(&path)?
            .is_some_and(|file| markers(file.file_text()) > 0);
    let (message, step) = match verdict.state {
        _ if is_unmerged => (format!("{path} has a conflict too"), "resolve that first"),
        State::Gone | State::Unknown => (verdict.to_string(), "mend that, or keep either side"),
        _ => return tracker.create(verdict.now.as_deref().unwrap_or(&anchor.at)),
    };
    let again = remedy![step, ", and run ", Command::memory("check --fix"), " again"];
    Err(Code::Invalid.because(message, again))
}
