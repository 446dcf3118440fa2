//! `check`: the format, duplicate ids, dangling links, credentials and hidden characters.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::{conflicts, mend};
use crate::base::error::{Code, Failure};
use crate::model::{Anchor, Entry, Location, Problem, ProblemCode, confirmation};
use crate::project::judge::{Judge, anchors_without_hash, lacks_id};
use crate::project::{Project, Transaction, ignored_warning};
use crate::store::{Loaded, Scope, Store, Stored};

#[derive(Default, Serialize)]
pub struct Checked {
    pub problems: Vec<Problem>,
    /// How many entries were judged.
    pub checked: usize,
    /// The files that `--fix` changed.
    pub fixed: Vec<String>,
}

impl Checked {
    pub(super) fn new(mut problems: Vec<Problem>, checked: usize) -> Checked {
        problems.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        Checked {
            problems,
            checked,
            fixed: Vec::new(),
        }
    }

    pub fn errors(&self) -> usize {
        let problems = self.problems.iter();
        problems.filter(|problem| problem.is_error()).count()
    }
}

/// Judges the project's store and the local one.
pub fn check(project: &Project) -> Result<Checked> {
    // If it cannot be read, the loop reports that.
    let config = project.shared().config().ok();
    let mut problems = Vec::new();
    let mut entries = Vec::new();
    // A project entry may link only to the project's, so each store is judged with those before it.
    for store in own_stores(project) {
        let first = entries.len();
        let Loaded {
            entries: loaded,
            unreadable,
        } = store.load_all();
        entries.extend(loaded);
        let judge =
            Judge::new(config.as_ref(), &entries, &unreadable).with_documents_of(project)?;
        let found = judge.problems(&entries[first..]);
        if unreadable.is_empty() {
            problems.extend(orphans(store, &entries[first..]));
        }
        problems.extend(unreadable);
        problems.extend(store.config().err());
        problems.extend(store.faults_of_confirmations());
        problems.extend(found);
    }
    for stored in &entries {
        problems.extend(conflicts::left_by_git(&project.repo, stored)?);
    }
    // `doctor` reports a store that is ignored as a whole.
    if project.store_ignored_by()?.is_none() {
        problems.extend(project.ignored_by_accident()?.iter().map(ignored_warning));
    }
    Ok(Checked::new(problems, entries.len()))
}

/// Adds the documents that cannot be read, and the records whose status is in doubt. They are not
/// ours, so each is a warning.
pub fn check_documents(project: &Project, checked: Checked) -> Result<Checked> {
    let parts = project.documents()?;
    let mut problems = checked.problems;
    problems.extend(project.index().document_problems());
    problems.extend(parts.iter().flat_map(|part| part.entry.flaws.clone()));
    for part in &parts {
        problems.extend(mutual_succession(project, part)?);
    }
    Ok(Checked {
        fixed: checked.fixed,
        ..Checked::new(problems, checked.checked + parts.len())
    })
}

fn mutual_succession(project: &Project, record: &Stored) -> Result<Option<Problem>> {
    if record.entry.status.in_force() {
        return Ok(None);
    }
    let (index, id) = (project.index(), &record.entry.id);
    let older = index.records_replaced_by(id)?;
    let mut newer = index.records_replacing(id)?.into_iter();
    let other = newer.find(|newer| older.iter().any(|older| older.id == newer.id));
    Ok(other.map(|other| {
        let message = format!(
            "it and {} supersede each other, so neither applies",
            other.name
        );
        let remedy = "correct the one that is wrong";
        Problem::warning(ProblemCode::SupersedeCycle, 1, message, remedy).at(&record.path)
    }))
}

/// The confirmations whose entry was deleted by hand, or by version 0.1.
fn orphans(store: &Store, entries: &[Stored]) -> Vec<Problem> {
    let ids: HashSet<&str> = entries.iter().map(|it| it.entry.id.as_str()).collect();
    let mut problems = Vec::new();
    // A failure to list them is reported with their faults.
    for name in store.confirmation_names().unwrap_or_default().iter() {
        if let Some(id) = confirmation::entry_of(name).filter(|id| !ids.contains(id)) {
            let message = format!("this confirms {id}, and there is no such entry");
            let problem =
                Problem::warning(ProblemCode::DanglingLink, 1, message, "delete the file");
            problems.push(problem.at(store.path(name)));
        }
    }
    problems
}

/// First mends the conflicts that it can, writes down missing ids, and fingerprints the anchors
/// that were typed by hand.
pub fn fix_and_check(project: &Project) -> Result<Checked> {
    let mut fixed = Vec::new();
    for store in own_stores(project) {
        // The check reports the files that cannot be read.
        let Loaded {
            entries,
            unreadable,
        } = store.load_all();
        for problem in unreadable
            .iter()
            .filter(|it| it.code == ProblemCode::Conflict)
        {
            match mend_conflict(project, store, &problem.path) {
                Ok(mended) => fixed.extend(mended),
                Err(error) => project.report(not_fixed(&problem.path, error)?),
            }
        }
        let mut wanting = Vec::new();
        for stored in entries {
            if lacks_id(&stored) || !fingerprints(project, &stored.entry)?.is_empty() {
                wanting.push(stored);
            }
        }
        if wanting.is_empty() {
            continue;
        }
        project.write(store.scope(), |transaction| {
            for stored in &wanting {
                match fix(project, transaction, stored) {
                    Ok(stored) => fixed.push(stored.path),
                    Err(error) => project.report(not_fixed(&stored.path, error)?),
                }
            }
            Ok(())
        })?;
    }
    Ok(Checked {
        fixed,
        ..check(project)?
    })
}

/// Returns the path if the file was mended.
fn mend_conflict(project: &Project, store: &Store, path: &str) -> Result<Option<String>> {
    let name = path.strip_prefix(&store.path("")).unwrap_or(path);
    project.write(store.scope(), |transaction| {
        let mended = mend::mended(project, store, name.trim_start_matches('/'))?;
        if let Some(mended) = &mended {
            transaction.mend(mended)?;
        }
        Ok(mended.map(|mended| mended.path))
    })
}

fn own_stores(project: &Project) -> impl Iterator<Item = &Store> {
    let stores = project.stores().iter();
    stores.filter(|store| store.scope() != Scope::Brain)
}

fn fix(project: &Project, transaction: &Transaction<'_>, stored: &Stored) -> Result<Stored> {
    transaction.change(stored, |current| {
        let anchors = fingerprints(project, &current.entry)?;
        let replaced = current.document.replace_anchors(&anchors);
        replaced.map_err(|problem| problem.at(&current.path).into_error())?;
        transaction.add_missing_keys(current)
    })
}

/// A file whose own layout refuses the edit does not keep the others from being fixed. Any other
/// failure is passed on.
fn not_fixed(path: &str, error: anyhow::Error) -> Result<Problem> {
    let failure = Failure::of(&error);
    if !matches!(failure.code, Code::Invalid | Code::Limit | Code::Secret) {
        return Err(error);
    }
    let message = format!("it was not fixed: {}", failure.message);
    Ok(Problem::warning(ProblemCode::Yaml, 1, message, failure.remedy).at(path))
}

/// Each anchor that lacks a fingerprint and can get one, with what it becomes.
fn fingerprints(project: &Project, entry: &Entry) -> Result<Vec<(Location, Anchor)>> {
    let mut found = Vec::new();
    for typed in anchors_without_hash(entry) {
        match project.tracker().create(&typed.at) {
            Ok(anchor) if anchor.hash.is_some() => found.push((typed.at.clone(), anchor)),
            Ok(_) => {}
            Err(error) => match Failure::of(&error).code {
                Code::Git | Code::Io | Code::Internal => return Err(error),
                // It names no code, and the check goes on to say so.
                _ => log::debug!("{} gets no fingerprint: {error:#}", typed.at),
            },
        }
    }
    Ok(found)
}
