//! Merge conflicts that our own commands cause, and in which nobody's words are at stake.
//!
//! Version 0.1 confirms an entry by rewriting its fingerprints, so two branches that did that meet
//! in one line. And git takes a squash for unrelated work, so a branch that still has an earlier
//! state of the squashed one meets the later state of its handoff and its tasks.

use anyhow::Result;

use super::conflicts::markers;
use crate::anchor::State;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::git::Oid;
use crate::model::confirmation::sentence_keys;
use crate::model::conflict::Conflict;
use crate::model::handoff::{Body, Handoff};
use crate::model::line_sum::LineSum;
use crate::model::target::Part;
use crate::model::task::Task;
use crate::model::{Anchor, Kind, Problem, ProblemCode, Status, date};
use crate::project::Project;
use crate::store::{Store, Stored};

/// What starting and ending a task write.
const TASK_KEYS: [&str; 5] = ["status", "owner", "takeovers", "closed", "reason"];

/// The entry without its conflict, or `None` if that is for a person to resolve. Nothing is written.
pub fn mended(project: &Project, store: &Store, name: &str) -> Result<Option<Stored>> {
    let bytes = store.read(name).map_err(Problem::into_error)?;
    let Some(conflict) = Conflict::read(&bytes.unwrap_or_default()) else {
        return Ok(None);
    };
    let sides = conflict.sides.each_ref();
    let [Ok(ours), Ok(theirs)] = sides.map(|side| store.parse(name, &side.to_bytes())) else {
        return Ok(None);
    };
    if conflict.is_only_in(&["at", "hash", "confirmed"]) {
        return confirmed_by_both(project, store, ours, &theirs);
    }
    for (later, earlier) in [(&ours, &theirs), (&theirs, &ours)] {
        let is_later_state = match later.entry.kind {
            Kind::Handoff => is_later_handoff(later, earlier).map_err(Problem::into_error)?,
            Kind::Task if conflict.is_only_in(&TASK_KEYS) => {
                is_later_task(later, earlier)
                    && !Merge::of(project, store, later)?.has_reopened(store, later)?
            }
            _ => false,
        };
        if is_later_state {
            return Ok(Some(later.clone()));
        }
    }
    Ok(None)
}

fn is_later_handoff(later: &Stored, earlier: &Stored) -> Result<bool, Problem> {
    let (new, old) = (later.as_written(), earlier.as_written());
    Ok(new.dated() > old.dated()
        && new.title == old.title
        && Handoff::lasting_keys(&later.document)? == Handoff::lasting_keys(&earlier.document)?
        && Body::new(&new.body).has_all_typed_in(&Body::new(&old.body)))
}

fn is_later_task(later: &Stored, earlier: &Stored) -> bool {
    let (new, old) = (Task::of(&later.entry), Task::of(&earlier.entry));
    earlier.entry.status == Status::Doing
        && !later.entry.status.in_force()
        && (new.owner() == old.owner() || new.takeovers() > old.takeovers())
}

fn confirmed_by_both(
    project: &Project,
    store: &Store,
    mut ours: Stored,
    theirs: &Stored,
) -> Result<Option<Stored>> {
    let (own, other) = (&ours.entry.anchors, &theirs.entry.anchors);
    if own.len() != other.len() || !own.iter().zip(other).all(is_same_place) {
        return Ok(None);
    }
    let merge = Merge::of(project, store, &ours)?;
    let mut renewed = Vec::new();
    for (anchor, other) in own.iter().zip(other).filter(|(own, other)| own != other) {
        let present = on_merged_code(project, anchor)?;
        if merge.is_confirmed(&present, [anchor, other])? {
            renewed.push((anchor.at.clone(), present));
        } else if present.hash != anchor.hash {
            project.report(left_stale(&ours, anchor));
        }
    }
    let later = theirs
        .entry
        .confirmed
        .filter(|&it| Some(it) > ours.entry.confirmed);
    let document = &mut ours.document;
    document
        .replace_anchors(&renewed)
        .map_err(Problem::into_error)?;
    if let Some(later) = later {
        let set = document.set_yaml("confirmed", &date::timestamp(later));
        set.map_err(Problem::into_error)?;
    }
    Ok(Some(ours))
}

/// What git knows of the merge that an entry's conflict comes from.
struct Merge<'a> {
    project: &'a Project,
    /// The commits that may be its two sides.
    tips: Vec<Oid>,
    /// Each side had every sentence that the entry has now.
    is_text_shared: bool,
}

impl<'a> Merge<'a> {
    fn of(project: &'a Project, store: &Store, merged: &Stored) -> Result<Merge<'a>> {
        let repo = &project.repo;
        let mut versions = repo.conflict_sides(&merged.path)?;
        versions.retain(|version| !version.is_base);
        let sentences = sentence_keys(&merged.as_written());
        let mut is_text_shared = true;
        for version in &versions {
            let side = store.parse(&merged.name, &repo.smudged(&merged.path, version.id)?);
            is_text_shared &=
                side.is_ok_and(|it| sentences.is_subset(&sentence_keys(&it.as_written())));
        }
        let mut tips = Vec::from_iter(project.head());
        tips.extend(repo.incoming_commits()?);
        // A squash does not say where it comes from.
        for tip in repo.branch_tips()? {
            let file = repo.find(tip, &merged.path)?;
            if file.is_some_and(|file| versions.iter().any(|version| version.id == file.id)) {
                tips.push(tip);
            }
        }
        Ok(Merge {
            project,
            tips,
            is_text_shared,
        })
    }

    /// Whether the side that has a task under way once had it ended, and so is the later one.
    fn has_reopened(&self, store: &Store, task: &Stored) -> Result<bool> {
        let repo = &self.project.repo;
        let has_ended_in = |commit| -> Result<bool> {
            let Some(file) = repo.find(commit, &task.path)? else {
                return Ok(false);
            };
            let then = store.parse(&task.name, &repo.smudged(&task.path, file.id)?);
            Ok(then.is_ok_and(|then| !then.entry.status.in_force()))
        };
        for &tip in &self.tips {
            if has_ended_in(tip)? {
                continue;
            }
            for commit in repo.path_history(tip, &[&task.path], None)? {
                if has_ended_in(commit)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether the code is one side's plus the other side's edit, and nothing more.
    fn is_confirmed(&self, present: &Anchor, sides: [&Anchor; 2]) -> Result<bool> {
        let (repo, tracker) = (&self.project.repo, self.project.tracker());
        let (Some((one, ours)), Some((other, theirs))) =
            (self.code_of(sides[0])?, self.code_of(sides[1])?)
        else {
            return Ok(false);
        };
        let (Some(base), true) = (repo.merge_base(one, other)?, self.is_text_shared) else {
            return Ok(false);
        };
        let then = tracker.at(base).passage_at(sides[0], &sides[0].at)?;
        let now = tracker.passage_at(present, &present.at)?;
        Ok(then
            .zip(now)
            .is_some_and(|(then, now)| now.line_sum() == ours + (theirs - then.line_sum())))
    }

    /// A commit that has the code with this fingerprint, and that code's sum.
    fn code_of(&self, anchor: &Anchor) -> Result<Option<(Oid, LineSum)>> {
        for &tip in &self.tips {
            if let Some((commit, code)) = self.project.tracker().at(tip).original(anchor, None)? {
                return Ok(Some((commit, code.line_sum())));
            }
        }
        Ok(None)
    }
}

fn left_stale(stored: &Stored, anchor: &Anchor) -> Problem {
    let message = format!(
        "the conflict is resolved, but nobody has confirmed this text for {} as it is now",
        anchor.at
    );
    let reread = remedy![
        "reread it with ",
        Command::memory("stale").value(&stored.entry.id)
    ];
    Problem::warning(ProblemCode::Conflict, 1, message, reread).at(&stored.path)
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
        State::Gone | State::Unknown => (verdict.to_string(), "fix that, or keep either side"),
        _ => return tracker.create(verdict.now.as_deref().unwrap_or(&anchor.at)),
    };
    let again = remedy![step, ", and run ", Command::memory("check --fix"), " again"];
    Err(Code::Invalid.because(message, again))
}
