//! What decision records and instruction files say about a piece of code.

use anyhow::Result;

use super::reason::{Because, Reason};
use crate::git::Commit;
use crate::index::{Query, snippet};
use crate::model::in_place::{Role, id_of_record};
use crate::model::name;
use crate::model::target::{Part, Target};
use crate::project::{Project, Tie, View};
use crate::store::Stored;

/// How many are given, unless all are asked for.
const MOST_PARTS: usize = 6;
const SNIPPET_BYTES: usize = 300;
/// A commit that adds more records than this moves them, or catches up, and says nothing about its
/// code.
const MAX_RECORDS_PER_COMMIT: usize = 2;
/// So does one that changes more files than this, such as a project's first.
const MAX_FILES_PER_COMMIT: usize = 100;

#[derive(Default)]
pub struct Documented {
    pub reasons: Vec<Reason>,
    pub left_out: usize,
}

/// `commits` are those that wrote the code.
pub fn documents(
    project: &Project,
    target: &Target,
    commits: &[Commit],
    wants_all: bool,
) -> Result<Documented> {
    let symbol = match &target.part {
        Part::Symbol(name) => Some(name.as_str()),
        _ => None,
    };
    let tied = project.documents_tied_to(&target.path, symbol)?;
    let (named, wider): (Vec<_>, Vec<_>) = tied
        .into_iter()
        .partition(|(_, tie)| *tie <= Tie::NamesSubject);
    let with_cause = |(stored, tie): (Stored, Tie)| match tie {
        Tie::Anchored(_) => (stored, Because::Anchored),
        _ => (stored, Because::Mentioned),
    };
    let mut parts = Vec::from_iter(named.into_iter().map(with_cause));
    let together = records_added_by(project, commits, &target.path)?.into_iter();
    let together = together.map(|stored| (stored, Because::CommittedTogether));
    for (stored, because) in together.chain(wider.into_iter().map(with_cause)) {
        if parts.iter().all(|(known, _)| known.name != stored.name) {
            parts.push((stored, because));
        }
    }

    let most = if wants_all { usize::MAX } else { MOST_PARTS };
    let left_out = parts.len().saturating_sub(most);
    let query = Query::parse(symbol.unwrap_or(name::stem(&target.path)));
    parts.truncate(most);
    let dead = project.references_of(&Vec::from_iter(parts.iter().map(|(it, _)| it)));
    let reason = |((stored, because), references): ((Stored, Because), _)| Reason {
        entry: View {
            references,
            ..project.full_view(&stored)
        },
        because,
        snippet: Some(match because {
            Because::Mentioned => snippet(&stored.entry, &query, SNIPPET_BYTES),
            _ => snippet(&stored.entry, &Query::default(), SNIPPET_BYTES),
        }),
    };
    let reasons = parts.into_iter().zip(dead).map(reason).collect();
    Ok(Documented { reasons, left_out })
}

/// Those that are still in force, as they are now. The file that was asked about is left out.
fn records_added_by(project: &Project, commits: &[Commit], asked: &str) -> Result<Vec<Stored>> {
    let mut records = project.document_files()?;
    records.retain(|file| file.role == Role::Record);
    if records.is_empty() {
        return Ok(Vec::new());
    }
    let mut rows = Vec::new();
    for commit in commits {
        let (parent, limit) = (project.repo.parent(commit), MAX_FILES_PER_COMMIT + 1);
        let mut changes = project
            .repo
            .diff_up_to(limit, parent, Some(commit.id), |_| true)?;
        let is_sweeping = parent.is_none() || changes.len() > MAX_FILES_PER_COMMIT;
        changes.retain(|it| it.old.is_none() && records.iter().any(|file| file.path == it.path));
        if is_sweeping || changes.len() > MAX_RECORDS_PER_COMMIT {
            continue;
        }
        for change in changes.iter().filter(|change| change.path != asked) {
            rows.extend(project.index().parts_with_id(&id_of_record(&change.path))?);
        }
    }
    rows.retain(|row| row.status.in_force() && !row.is_copy && !row.has_entry);
    Ok(project.load_all(&rows))
}
