//! `stale`: the entries that are in doubt or whose code is not as it was, and what happened to it.
//! Also the dead references in instruction files.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use crate::anchor::State;
use crate::doubt::Doubts;
use crate::doubt::references::DeadReference;
use crate::index::{Anchored, Filter, Row};
use crate::model::{Anchor, Location};
use crate::project::{Cause, Causes, Project, View};
use crate::store::{Scope, Stored};

/// So that a large store is never in memory whole.
const ENTRIES_AT_ONCE: usize = 1024;

#[derive(Serialize)]
pub struct Stale {
    /// The worst first.
    pub entries: Vec<StaleEntry>,
    /// What instruction files cite and the code has lost.
    pub references: Vec<DeadReference>,
    /// How many instruction files were checked.
    #[serde(skip)]
    pub instruction_files: usize,
    /// The files that `--fix` changed.
    pub fixed: Vec<String>,
    /// How many anchors were checked.
    pub checked: usize,
    /// What could not be checked of some entries or references, and why.
    pub unchecked: BTreeSet<String>,
}

#[derive(Serialize)]
pub struct StaleEntry {
    #[serde(flatten)]
    pub entry: View,
    /// One for each anchor that is not fresh.
    pub causes: Vec<Cause>,
}

#[derive(Default)]
pub struct StaleRequest {
    /// With none and no files, everything is looked at. Those that are named come with their text.
    pub entries: Vec<Stored>,
    /// The instruction files whose references are wanted.
    pub files: Vec<String>,
    /// Anchors follow code that only moved.
    pub fix: bool,
    /// Each cause has its diff.
    pub patch: bool,
}

pub fn stale(project: &Project, request: StaleRequest) -> Result<Stale> {
    let mut causes = Causes::new(project, request.patch);
    let mut entries = Vec::new();
    let mut fixed = Vec::new();
    let mut unchecked = BTreeSet::new();
    let are_named = !request.entries.is_empty() || !request.files.is_empty();
    let (references, instruction_files) = if are_named && request.files.is_empty() {
        (Vec::new(), 0)
    } else {
        dead_references(project, &request.files, &mut unchecked)
    };
    let (rows, checked) = if are_named {
        let anchors = request.entries.iter().map(|it| it.entry.anchors.len());
        (Vec::new(), anchors.sum())
    } else {
        worth_reading(project)?
    };
    let others = rows.chunks(ENTRIES_AT_ONCE);
    let others = others.flat_map(|some| project.load_all(some));
    for mut stored in request.entries.into_iter().chain(others) {
        // Nobody relies on a retired entry, and a brain's anchors are about other projects.
        if !stored.entry.status.in_force() || stored.scope == Scope::Brain {
            continue;
        }
        if request.fix
            && let Some(followed) = follow_moves(project, &stored)?
        {
            fixed.push(followed.path.clone());
            stored = followed;
        }
        let causes = causes.of(&stored);
        let judgement = project.weigh(project.tracker(), &stored);
        unchecked.extend(judgement.unchecked.clone());
        if !causes.is_empty() || judgement.doubt.is_some() {
            let entry = View {
                body: are_named.then(|| stored.entry.body.clone()),
                ..project.view_with(&stored, judgement)
            };
            entries.push(StaleEntry { entry, causes });
        }
    }
    entries.sort_by_key(|StaleEntry { entry, .. }| {
        let states = entry.anchors.iter().map(|anchor| anchor.state);
        Reverse((entry.judgement.doubt, states.max()))
    });
    Ok(Stale {
        entries,
        references,
        instruction_files,
        fixed,
        checked,
        unchecked,
    })
}

/// Those in some files, or with none given in all, and how many files that is.
fn dead_references(
    project: &Project,
    files: &[String],
    unchecked: &mut BTreeSet<String>,
) -> (Vec<DeadReference>, usize) {
    let is_wanted = |file: &str| files.is_empty() || files.iter().any(|it| it == file);
    let Some(references) = project.references_if_known(is_wanted, None) else {
        unchecked.insert("The references in instruction files cannot be checked.".to_owned());
        return (Vec::new(), 0);
    };
    for (cause, remedy) in project.unchecked_references(&references) {
        unchecked.insert(format!("{cause}: {remedy}."));
    }
    (references.dead, references.files)
}

impl StaleRequest {
    /// Each name is that of an instruction file or of a folder with some, or else of an entry.
    pub fn naming(project: &Project, names: &[String]) -> Result<StaleRequest> {
        let mut request = StaleRequest::default();
        if names.is_empty() {
            return Ok(request);
        }
        let files = project.instruction_documents()?;
        let mut entries = Vec::new();
        for name in names {
            // What is no path may still be an entry's name.
            let place = project.path_from_root(name).ok();
            let named = files
                .iter()
                .filter(|file| place.as_ref().is_some_and(|place| file.is_in(place)));
            let named = Vec::from_iter(named.map(|file| file.path.clone()));
            if named.is_empty() {
                entries.push(name.clone());
            }
            request.files.extend(named);
        }
        for stored in project.find_all(&entries)? {
            if files.iter().any(|file| file.path == stored.path) {
                request.files.push(stored.path);
            } else {
                request.entries.push(stored);
            }
        }
        Ok(request)
    }
}

/// The entries that may have something to report, and how many anchors were checked to tell.
fn worth_reading(project: &Project) -> Result<(Vec<Row>, usize)> {
    let (index, tracker) = (project.index(), project.tracker());
    let mut checked = 0;
    let mut rows = Vec::new();
    for Anchored { row, anchors } in index.anchored()? {
        checked += anchors.len();
        let mut verdicts = anchors.iter().map(|anchor| tracker.check(anchor));
        // A fresh range may have shifted to other lines, which `fix` writes down.
        if project.may_be_confirmed(&row)
            || verdicts.any(|it| it.now.is_some() || Doubts::may_arise_from(tracker, &it))
        {
            rows.push(row);
        }
    }
    // Any plain word may be the name of a package that a manifest has lost.
    if !matches!(project.doubts().has_manifest(tracker), Ok(false)) {
        return Ok((index.list(&Filter::own())?, checked));
    }
    rows.extend(index.with_claims()?);
    rows.sort_by(|a, b| a.order().cmp(&b.order()));
    rows.dedup_by(|a, b| a.order() == b.order());
    Ok((rows, checked))
}

/// Rewrites the anchors whose unchanged content now stands elsewhere. `None` if there are none.
fn follow_moves(project: &Project, stored: &Stored) -> Result<Option<Stored>> {
    let mut moves = Vec::new();
    let confirmed = project.as_confirmed(project.tracker(), stored);
    for (anchor, last) in stored.entry.anchors.iter().zip(&confirmed.entry.anchors) {
        let verdict = project.tracker().check(last);
        if matches!(verdict.state, State::Fresh | State::Moved)
            && let Some(at) = verdict.now.as_deref().and_then(Location::parse)
        {
            let hash = anchor.hash.clone();
            moves.push((anchor.at.clone(), Anchor { at, hash }));
        }
    }
    if moves.is_empty() {
        return Ok(None);
    }
    let followed = project.write(stored.scope, |transaction| {
        transaction.edit(stored, |document| document.replace_anchors(&moves))
    })?;
    Ok(Some(followed))
}
