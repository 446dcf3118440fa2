//! `check --staged`, which the pre-commit hook runs. It judges the blobs that are about to be
//! committed, and reads as few of the others as it can.

use std::collections::HashSet;

use anyhow::Result;

use super::check::Checked;
use super::conflicts;
use crate::git::{Change, File, FileKind, Repo};
use crate::model::target::is_inside;
use crate::model::{Problem, ProblemCode, Severity, encoding, name, secret};
use crate::project::Project;
use crate::project::judge::Judge;
use crate::store::{CONFIG, FOLDER, Loaded, Store, Stored, name_in_store};

/// The store's files in git's index.
struct Staged {
    /// Those that no parent of the commit has as they are.
    changed: Vec<File>,
    unchanged: Vec<File>,
}

pub fn check_staged(project: &Project) -> Result<Checked> {
    check_changes(project, &project.repo.staged_changes(project.head())?)
}

/// `staged` is how the next commit differs from `HEAD`.
pub fn check_changes(project: &Project, staged: &[Change]) -> Result<Checked> {
    let repo = &project.repo;
    let Staged { changed, unchanged } = Staged::read(repo, staged)?;
    let mut problems = Vec::new();
    for file in &changed {
        if file.kind == FileKind::Symlink {
            problems.extend(name_in_store(&file.path).map(|name| project.shared().link(name)));
        }
        problems.extend(project.left_unencrypted(&file.path)?);
    }

    let config_file = changed
        .iter()
        .chain(&unchanged)
        .filter(|file| is_config(file));
    let config = match Store::of_files(repo, config_file.cloned().collect()).config() {
        Ok(config) => Some(config),
        Err(problem) if problem.code == ProblemCode::NewerFormat => {
            problems.extend(check_newer_format(&Store::of_files(repo, changed)));
            return Ok(Checked {
                problems,
                ..Checked::default()
            });
        }
        Err(problem) => {
            // A commit answers only for its own faults.
            if changed.iter().any(is_config) {
                problems.push(problem);
            }
            None
        }
    };

    let changed = Store::of_files(repo, changed);
    problems.extend(changed.faults_of_confirmations());
    let Loaded {
        entries: judged,
        unreadable,
    } = changed.load_all();
    for stored in &judged {
        problems.extend(conflicts::left_by_git(repo, stored)?);
    }
    problems.extend_from_slice(&unreadable);
    let Loaded {
        entries: others,
        unreadable: unreadable_others,
    } = Store::of_files(repo, bearing_on(&judged, unchanged)).load_all();
    let count = judged.len();
    let known = [judged, others].concat();
    let judge = Judge::new(
        config.as_ref(),
        &known,
        &[unreadable, unreadable_others].concat(),
    )
    .with_documents_of(project)?;
    problems.extend(judge.problems(&known[..count]));
    Ok(Checked::new(problems, count))
}

impl Staged {
    /// A commit that leaves the store alone needs none of its files.
    fn read(repo: &Repo, staged: &[Change]) -> Result<Staged> {
        let merged = repo.merge_head()?;
        let mut new_paths = HashSet::new();
        for change in staged
            .iter()
            .filter(|change| is_inside(&change.path, FOLDER))
        {
            let other_side = match merged {
                Some(commit) => repo.find(commit, &change.path)?.map(|file| file.id),
                None => None,
            };
            if change.new != change.old && change.new != other_side {
                new_paths.insert(change.path.as_str());
            }
        }
        let files = if new_paths.is_empty() {
            Vec::new()
        } else {
            repo.staged(FOLDER)?
        };
        let is_new = |file: &File| new_paths.contains(file.path.as_str());
        let (changed, unchanged) = files.into_iter().partition(is_new);
        Ok(Staged { changed, unchanged })
    }
}

fn is_config(file: &File) -> bool {
    name_in_store(&file.path) == Some(CONFIG)
}

/// An old binary must not stop the commit of a teammate's newer store, whose rules it does not
/// know. But a credential is a credential in any format.
fn check_newer_format(changed: &Store) -> Vec<Problem> {
    let names = changed.names();
    if names.is_empty() {
        return Vec::new();
    }
    let message = "the store has a newer format, so its entries were checked for credentials alone";
    let notice = Problem::warning(ProblemCode::NewerFormat, 1, message, "upgrade git-memory");
    let mut problems = vec![notice.at(changed.path(CONFIG))];
    for name in names {
        let text = changed
            .read(&name)
            .and_then(|bytes| encoding::plain_text(&bytes.unwrap_or_default()));
        let found = match text {
            Ok(text) => secret::scan(&text),
            Err(unread) => vec![Problem {
                code: ProblemCode::Unreadable,
                severity: Severity::Warning,
                ..unread
            }],
        };
        for problem in found {
            problems.push(problem.at(changed.path(&name)));
        }
    }
    problems
}

/// The files that could share an id with the judged entries, or be what they link to.
///
/// A file name of ours ends in its entry's id, so names tell for most. A link that no name
/// explains may use a label or a slug, and then every file has to be read.
fn bearing_on(judged: &[Stored], mut others: Vec<File>) -> Vec<File> {
    if judged.is_empty() {
        return Vec::new();
    }
    let mut targets = HashSet::new();
    for stored in judged {
        targets.extend(stored.entry.links.iter().map(|link| link.target.as_str()));
    }
    let own_names: Vec<String> = judged.iter().flat_map(Stored::names).collect();
    let mut explained: HashSet<&str> = own_names.iter().map(String::as_str).collect();
    explained.extend(others.iter().filter_map(|file| name::id_in(&file.path)));
    if !targets.is_subset(&explained) {
        return others;
    }
    let mut wanted = targets;
    wanted.extend(judged.iter().map(|stored| stored.entry.id.as_str()));
    others.retain(|file| name::id_in(&file.path).is_none_or(|id| wanted.contains(id)));
    others
}
