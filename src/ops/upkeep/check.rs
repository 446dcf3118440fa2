//! `check`: the format, duplicate ids, dangling links, credentials and hidden characters.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::conflicts;
use crate::git::{File, FileKind, Oid};
use crate::model::target::{Part, Target};
use crate::model::{Anchor, Location, Problem, ProblemCode, Relation, encoding, name, secret};
use crate::ops::remember;
use crate::project::{Project, ignored_warning};
use crate::store::{CONFIG, FOLDER, Scope, Store, Stored, name_in_store};

#[derive(Default, Serialize)]
pub struct Checked {
    pub problems: Vec<Problem>,
    /// How many entries were judged.
    pub checked: usize,
    /// The files that `--fix` changed.
    pub fixed: Vec<String>,
}

impl Checked {
    pub fn errors(&self) -> usize {
        self.problems
            .iter()
            .filter(|problem| problem.is_error())
            .count()
    }
}

/// Judges the project's store and the local one.
pub fn check(project: &Project, fix: bool) -> Result<Checked> {
    let mut result = Checked::default();
    let mut entries = Vec::new();
    for store in project
        .stores()
        .iter()
        .filter(|store| store.scope() != Scope::Brain)
    {
        let (mut loaded, unreadable) = store.load_all();
        for stored in loaded.iter_mut().filter(|_| fix) {
            if let Some(mended) = mend(project, store, stored)? {
                result.fixed.push(mended.path.clone());
                *stored = mended;
            }
        }
        result
            .problems
            .extend(unreadable.into_iter().chain(store.config().err()));
        // A project entry may link only to the project's, so each store is judged with those before it.
        let first = entries.len();
        entries.extend(loaded);
        result
            .problems
            .extend(judge(project.shared(), &entries[first..], &entries));
    }
    for stored in &entries {
        result
            .problems
            .extend(conflicts::left_by_git(&project.repo, stored)?);
    }
    // `doctor` reports a store that is ignored as a whole.
    if project.store_ignored_by()?.is_none() {
        result
            .problems
            .extend(project.ignored_by_accident()?.iter().map(ignored_warning));
    }
    result
        .problems
        .sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    Ok(Checked {
        checked: entries.len(),
        ..result
    })
}

/// Judges the blobs that are about to be committed, and only those.
pub fn check_staged(project: &Project) -> Result<Checked> {
    let repo = &project.repo;
    let staged = repo.staged(FOLDER)?;
    let mut committed: HashSet<(String, Oid)> = HashSet::new();
    for parent in [repo.head(), repo.merge_head()?].into_iter().flatten() {
        committed.extend(
            repo.files(parent, FOLDER)?
                .into_iter()
                .map(|file| (file.path, file.id)),
        );
    }
    let (changed, unchanged): (Vec<File>, Vec<File>) = staged
        .into_iter()
        .partition(|file| !committed.contains(&(file.path.clone(), file.id)));
    let links = changed.iter().filter(|file| file.kind == FileKind::Symlink);
    let mut problems: Vec<Problem> = links
        .filter_map(|file| Some(project.shared().link(name_in_store(&file.path)?)))
        .collect();
    let is_config = |file: &&File| name_in_store(&file.path) == Some(CONFIG);
    let config = Store::of_files(
        repo,
        changed
            .iter()
            .chain(&unchanged)
            .filter(is_config)
            .cloned()
            .collect(),
    );
    for file in &changed {
        problems.extend(project.left_unencrypted(&file.path)?);
    }
    let config_problem = config.config().err();
    if config_problem
        .as_ref()
        .is_some_and(|problem| problem.code == ProblemCode::NewerFormat)
    {
        problems.extend(check_newer_format(&Store::of_files(repo, changed)));
        return Ok(Checked {
            problems,
            ..Checked::default()
        });
    }
    problems.extend(config_problem.filter(|_| changed.iter().any(|file| is_config(&file))));

    let (judged, unreadable) = Store::of_files(repo, changed).load_all();
    for stored in &judged {
        problems.extend(conflicts::left_by_git(repo, stored)?);
    }
    let mut known = judged.clone();
    known.extend(
        Store::of_files(repo, bearing_on(&judged, unchanged))
            .load_all()
            .0,
    );
    problems.extend(
        unreadable
            .into_iter()
            .chain(judge(&config, &judged, &known)),
    );
    problems.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    Ok(Checked {
        problems,
        checked: judged.len(),
        fixed: Vec::new(),
    })
}

/// An old binary must not stop the commit of a teammate's newer store, whose rules it does not know. A credential
/// is a credential in any format.
fn check_newer_format(changed: &Store) -> Vec<Problem> {
    let mut problems = Vec::new();
    let names = changed.names();
    if !names.is_empty() {
        let message =
            "the store has a newer format, so its entries were checked for credentials alone";
        problems.push(
            Problem::warning(ProblemCode::NewerFormat, 1, message, "upgrade git-memory")
                .at(changed.path(CONFIG)),
        );
    }
    for name in names {
        let text = changed
            .read(&name)
            .and_then(|bytes| encoding::plain_text(&bytes.unwrap_or_default()));
        let found = match text {
            Ok(text) => secret::scan(&text),
            Err(unread) => vec![Problem::warning(
                ProblemCode::Unreadable,
                unread.line,
                unread.message,
                unread.remedy,
            )],
        };
        problems.extend(
            found
                .into_iter()
                .map(|problem| problem.at(changed.path(&name))),
        );
    }
    problems
}

/// The files that could share an id with these entries, or be what they link to. Names tell for most.
fn bearing_on(judged: &[Stored], mut others: Vec<File>) -> Vec<File> {
    let mut links: HashSet<&str> = judged
        .iter()
        .flat_map(|stored| &stored.entry.links)
        .map(|link| link.target.as_str())
        .collect();
    let wanted: HashSet<&str> = judged
        .iter()
        .map(|stored| stored.entry.id.as_str())
        .chain(links.iter().copied())
        .collect();
    let own_names: Vec<String> = judged.iter().flat_map(Stored::names).collect();
    for id in others
        .iter()
        .filter_map(|file| name::id_in(&file.path))
        .chain(own_names.iter().map(String::as_str))
    {
        links.remove(id);
    }
    let needs_all = !links.is_empty();
    others.retain(|file| {
        needs_all
            || !judged.is_empty() && name::id_in(&file.path).is_none_or(|id| wanted.contains(id))
    });
    others
}

/// The problems of `judged`, among the entries that are `known`. The types are those of `store`.
pub fn judge(store: &Store, judged: &[Stored], known: &[Stored]) -> Vec<Problem> {
    use rayon::prelude::*;
    let config = store.config().ok();
    let names: HashSet<String> = known.iter().flat_map(Stored::names).collect();
    let mut by_id: HashMap<&str, Vec<&Stored>> = HashMap::new();
    for stored in known {
        by_id.entry(&stored.entry.id).or_default().push(stored);
    }
    let problems_of = |stored: &Stored| {
        let (entry, mut problems) = (&stored.entry, stored.faults());
        let line = |key| entry.fields.field(key).map_or(1, |field| field.line);
        if let Some(twin) = by_id
            .get(entry.id.as_str())
            .and_then(|all| all.iter().find(|other| other.path != stored.path))
        {
            let hint = "in the copy, delete the `id` line and run `git memory check --fix`";
            problems.push(Problem::error(
                ProblemCode::DuplicateId,
                line("id"),
                format!("{} has the id {} too", twin.path, entry.id),
                hint,
            ));
        }
        if entry.field("id").is_none() {
            let message = "this entry has no `id`, so renaming its file would break links to it";
            problems.push(Problem::warning(
                ProblemCode::MissingId,
                1,
                message,
                "run `git memory check --fix`",
            ));
        }
        if config
            .as_ref()
            .is_some_and(|config| !config.knows(&entry.kind))
        {
            let hint = format!(
                "add it under `types` in {FOLDER}/{CONFIG}, or use `git memory edit {} -t TYPE`",
                entry.id
            );
            problems.push(Problem::warning(
                ProblemCode::UnknownType,
                line("type"),
                format!("`{}` is not a known type", entry.kind),
                hint,
            ));
        }
        for anchor in entry
            .anchors
            .iter()
            .filter(|anchor| lacks_hash(anchor) && entry.status.in_force())
        {
            let message = format!(
                "the anchor `{}` has no fingerprint, so changes to its code go unnoticed",
                anchor.at
            );
            let hint = "run `git memory check --fix`; if this stays, the anchor names no code";
            problems.push(Problem::warning(
                ProblemCode::MissingHash,
                line("anchors"),
                message,
                hint,
            ));
        }
        for link in &entry.links {
            let (is_there, what) = match link.relation {
                Relation::Mention => (names.contains(&link.target), format!("[[{}]]", link.target)),
                relation => (
                    by_id.contains_key(link.target.as_str()),
                    format!("`{}: {}`", relation.key(), link.target),
                ),
            };
            if !is_there {
                let hint = format!("correct or remove it with `git memory edit {}`", entry.id);
                problems.push(Problem::warning(
                    ProblemCode::DanglingLink,
                    link.line,
                    format!("{what} names no entry"),
                    hint,
                ));
            }
        }
        problems
            .into_iter()
            .map(|problem| problem.at(&stored.path))
            .collect::<Vec<_>>()
    };
    judged
        .par_iter()
        .with_min_len(64)
        .flat_map_iter(problems_of)
        .collect()
}

/// Writes down a missing id, and fingerprints the anchors that were typed by hand.
fn mend(project: &Project, store: &Store, stored: &Stored) -> Result<Option<Stored>> {
    let typed = stored
        .entry
        .anchors
        .iter()
        .filter(|anchor| lacks_hash(anchor) && stored.entry.status.in_force());
    let anchors: Vec<(Location, Anchor)> = typed
        .filter_map(|anchor| {
            Some((
                anchor.at.clone(),
                project.tracker().create(&anchor.at).ok()?,
            ))
        })
        .collect();
    if stored.entry.field("id").is_some() && anchors.iter().all(|(_, anchor)| anchor.hash.is_none())
    {
        return Ok(None);
    }
    let mended = store.lock()?.change(&stored.name, |stored| {
        stored
            .document
            .replace_anchors(&anchors)
            .map_err(|problem| problem.at(&stored.path).into_error())?;
        remember::complete(project, stored)
    });
    mended.map(Some)
}

fn lacks_hash(anchor: &Anchor) -> bool {
    anchor.hash.is_none() && Target::parse(&anchor.at).part != Part::Whole
}
