//! What one commit, or an edit that is not committed yet, did to the entries about its code.

use std::cmp::Reverse;

use anyhow::Result;

use super::staleness::Sides;
use crate::anchor::{State, Tracker, Verdict};
use crate::doubt::Judgement;
use crate::git::Commit;
use crate::index::Filter;
use crate::project::Project;
use crate::store::{FOLDER, Stored};

const WIDE_COMMIT: usize = 100;
/// A hook runs after each of an agent's edits. The most narrowly anchored entries come first.
const WEIGHED_PER_EDIT: usize = 50;

pub struct NewlyDoubted {
    pub stored: Stored,
    pub judgement: Judgement,
    /// The anchor whose code was altered, if that is why.
    pub verdict: Option<Verdict>,
    /// That anchor was stale before.
    pub was_stale: bool,
}

#[derive(Default)]
pub struct Effects {
    /// The most doubtful first.
    pub doubted: Vec<NewlyDoubted>,
    /// The other entries whose code went to another place, each with one such anchor.
    pub moved: Vec<(Stored, Verdict)>,
}

/// A merge brings changes that were named when they were made.
pub fn effects_of(project: &Project, commit: &Commit) -> Result<Effects> {
    let parent = match project.repo.parent(commit) {
        Some(parent) if !commit.is_merge() => parent,
        _ => return Ok(Effects::default()),
    };
    let changes = project
        .repo
        .diff(Some(parent), Some(commit.id), |top| top != FOLDER)?;
    let files: Vec<String> = changes.into_iter().map(|change| change.path).collect();
    let index = project.index();
    let mut rows = index.anchored_to(&files, &Filter::own())?;
    if index.has_citations()? {
        // To read all the files of a wide commit costs more than to weigh every entry.
        let mut citing = if files.len() > WIDE_COMMIT {
            index.with_claims()?
        } else {
            index.citing(&project.doubts().names_removed(parent, commit.id)?)?
        };
        citing.retain(|row| rows.iter().all(|known| known.id != row.id));
        rows.extend(citing);
    }

    let before = project.tracker().at(parent);
    let after = project.tracker().at(commit.id);
    let mut effects = Effects::default();
    for stored in project.load_all(&rows) {
        if let Some(doubted) = newly_doubted(project, &stored, &before, &after) {
            effects.doubted.push(doubted);
        } else if let Some(verdict) = newly_moved(project, &stored, &before, &after) {
            effects.moved.push((stored, verdict));
        }
    }
    effects
        .doubted
        .sort_by_key(|each| Reverse(each.judgement.doubt));
    Ok(effects)
}

/// The entries that uncommitted changes of these files put in doubt, the most doubtful first.
pub fn doubted_by_edits(project: &Project, files: &[String]) -> Result<Vec<NewlyDoubted>> {
    let Some(head) = project.head() else {
        return Ok(Vec::new());
    };
    let mut edited = Vec::new();
    for file in files {
        if project.is_edited(file)? {
            edited.push(file);
        }
    }
    if edited.is_empty() {
        return Ok(Vec::new());
    }
    let mut rows = project.index().anchored_to(&edited, &Filter::own())?;
    rows.truncate(WEIGHED_PER_EDIT);
    let (before, after) = (project.tracker().at(head), project.tracker());
    let entries = project.load_all(&rows);
    let doubted = entries
        .iter()
        .filter_map(|it| newly_doubted(project, it, &before, after));
    let mut doubted = Vec::from_iter(doubted);
    doubted.sort_by_key(|each| Reverse(each.judgement.doubt));
    Ok(doubted)
}

/// An entry that was in doubt already counts too, if its anchored code was altered once more.
fn newly_doubted(
    project: &Project,
    stored: &Stored,
    before: &Tracker,
    after: &Tracker,
) -> Option<NewlyDoubted> {
    let subject = project.subject(stored);
    let judgement = project.doubts().weigh(after, &subject);
    judgement.doubt?;
    let sides = Sides {
        code_before: before,
        code_after: after,
        before: Some(&subject.as_confirmed(before).entry),
        after: &subject.as_confirmed(after).entry,
    };
    let mut changes = sides.code_changes().into_iter();
    let change = changes.rfind(|change| change.verdict.state.is_stale());
    // A confirmation that is not committed yet says nothing of the code before.
    let is_confirmed_since = || {
        let newest = subject.confirmations.first();
        let path = newest.map(|newest| subject.store.path(&newest.name));
        path.is_some_and(|path| matches!(project.committed_file(&path), Ok(None)))
    };
    let is_new = change.is_some() || project.has_doubt_grown(&subject, before, after, &judgement);
    is_new.then(|| NewlyDoubted {
        stored: stored.clone(),
        judgement,
        was_stale: change.as_ref().is_some_and(|it| it.was_stale) && !is_confirmed_since(),
        verdict: change.map(|change| change.verdict),
    })
}

fn newly_moved(
    project: &Project,
    stored: &Stored,
    before: &Tracker,
    after: &Tracker,
) -> Option<Verdict> {
    let confirmed = project.as_confirmed(after, stored);
    confirmed.entry.anchors.iter().find_map(|anchor| {
        let verdict = after.check(anchor);
        let is_new = verdict.state == State::Moved && before.check(anchor).state != State::Moved;
        is_new.then_some(verdict)
    })
}
