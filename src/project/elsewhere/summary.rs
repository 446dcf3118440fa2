//! What a branch has that the default branch lacks.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::notes::Notes;
use crate::base::text::stable_digest;
use crate::git::{Change, Commit, Node, Oid, Repo};
use crate::project::handoffs::coverage::commit_key;
use crate::store::{FOLDER, name_in_store};

/// How many of a branch's newest commits are read to say who works on it.
const READ_COMMITS: usize = 20;

#[derive(Clone, Serialize, Deserialize)]
pub enum Reading {
    Unmerged(Box<Summary>),
    Merged,
    /// It has no history in common with the default branch, as a branch of web pages may not.
    Unrelated,
    /// A shallow clone lacks the place where it left the default branch, or a partial one its trees.
    CutOff,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    pub commits: Commits,
    pub notes: Notes,
    pub arrival: Arrival,
}

/// What it says of a branch that its handoff reached the default branch after its last commit.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Arrival {
    Nothing,
    /// What was merged looks like a later state. A remote's ref is left like that once its branch is
    /// deleted, but a local branch may have commits that were never pushed.
    Outrun,
    /// The handoff names all its commits.
    Covered,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Commits {
    pub count: usize,
    /// Of the last one that is no merge.
    pub author: String,
    pub has_other_authors: bool,
    /// Of the last one that changes more than the store.
    pub subject: String,
    /// When the tip was committed.
    pub updated: i64,
    /// How many changed the code after its newest handoff was written.
    pub after_handoff: usize,
    /// The keys of the newest ones that are no merges, newest first.
    pub keys: Vec<String>,
    /// Those that were copied to the default branch.
    pub landed: BTreeSet<Oid>,
    /// The newest commit of the default branch that it has.
    pub base: Oid,
    /// Those of its commits whose parents are all on the default branch.
    pub roots: Vec<Oid>,
    /// `paths_digest` of all that it changes.
    pub paths: u64,
}

impl Reading {
    pub fn summary(&self) -> Option<&Summary> {
        match self {
            Reading::Unmerged(summary) => Some(summary),
            _ => None,
        }
    }

    /// The summary, unless the work has landed in some other form.
    pub fn in_progress(&self, is_local: bool) -> Option<&Summary> {
        self.summary().filter(|summary| match summary.arrival {
            Arrival::Nothing => true,
            Arrival::Outrun => is_local,
            Arrival::Covered => false,
        })
    }
}

pub fn paths_digest(changes: &[Change]) -> u64 {
    let paths = Vec::from_iter(changes.iter().map(|change| change.path.as_bytes()));
    stable_digest(&paths)
}

/// Also returns the files outside the store that it changes. `graph` has the commits that the
/// default branch lacks.
pub fn read(
    repo: &Rc<Repo>,
    graph: &HashMap<Oid, Node>,
    tip: Oid,
) -> Result<(Reading, Vec<String>)> {
    if !graph.contains_key(&tip) {
        return Ok((Reading::Merged, Vec::new()));
    }
    let shape = Shape::of(graph, tip);
    let Some(base) = newest(repo, &shape.bases)? else {
        let is_shallow = !repo.shallow_boundary().is_empty();
        let reading = if is_shallow {
            Reading::CutOff
        } else {
            Reading::Unrelated
        };
        return Ok((reading, Vec::new()));
    };
    let changes = repo.diff(Some(base), Some(tip), |_| true)?;
    // A branch that was squashed, and then merged the default one, has nothing left of its own.
    if changes.is_empty() && shape.bases.len() > 1 {
        return Ok((Reading::Merged, Vec::new()));
    }
    let notes = Notes::of_changes(repo, &changes);

    let line = first_parents(repo, graph, tip)?;
    let Some(last) = line
        .iter()
        .find(|commit| !commit.is_merge())
        .or(line.first())
    else {
        return Ok((Reading::Merged, Vec::new()));
    };
    let work = Vec::from_iter(line.iter().filter(|commit| !commit.is_merge()));
    let mut code = Vec::new();
    for &commit in &work {
        if repo.top_level_changes(repo.parent(commit), commit.id)? != [FOLDER] {
            code.push(commit);
        }
    }
    let handed_off = notes
        .handoffs
        .iter()
        .filter_map(|handoff| handoff.dated)
        .max();
    let is_later =
        |commit: &&&Commit| handed_off.is_some_and(|time| commit.authored.timestamp() > time);
    let commits = Commits {
        count: shape.count,
        author: last.author.clone(),
        subject: code.first().unwrap_or(&last).subject(),
        updated: line[0].committed.timestamp(),
        after_handoff: code.iter().filter(is_later).count(),
        has_other_authors: work.iter().any(|commit| commit.author != last.author),
        keys: work.iter().copied().map(commit_key).collect(),
        landed: BTreeSet::new(),
        base,
        roots: shape.roots,
        paths: paths_digest(&changes),
    };
    let summary = Summary {
        commits,
        notes,
        arrival: Arrival::Nothing,
    };
    let mut files = Vec::from_iter(changes.into_iter().map(|change| change.path));
    files.retain(|path| name_in_store(path).is_none());
    Ok((Reading::Unmerged(Box::new(summary)), files))
}

/// How a branch's own commits hang on the default branch.
#[derive(Default)]
struct Shape {
    count: usize,
    roots: Vec<Oid>,
    /// The default branch's commits that are parents of its own, the one nearest to the tip first.
    bases: Vec<Oid>,
}

impl Shape {
    fn of(graph: &HashMap<Oid, Node>, tip: Oid) -> Shape {
        let mut shape = Shape::default();
        let mut seen = HashSet::from([tip]);
        let mut pending = std::collections::VecDeque::from([tip]);
        while let Some(id) = pending.pop_front() {
            let Some(Node { parents }) = graph.get(&id) else {
                shape.bases.push(id);
                continue;
            };
            shape.count += 1;
            if !parents.iter().any(|parent| graph.contains_key(parent)) {
                shape.roots.push(id);
            }
            pending.extend(parents.iter().filter(|&&parent| seen.insert(parent)));
        }
        shape
    }
}

/// Of several from one second, the first.
fn newest(repo: &Repo, commits: &[Oid]) -> Result<Option<Oid>> {
    let mut newest = None;
    for &id in commits {
        let committed = repo.commit(id)?.committed;
        if newest.is_none_or(|(time, _)| committed > time) {
            newest = Some((committed, id));
        }
    }
    Ok(newest.map(|(_, id)| id))
}

/// The branch's newest commits, without those that it merged in.
fn first_parents(repo: &Repo, graph: &HashMap<Oid, Node>, tip: Oid) -> Result<Vec<Commit>> {
    let line = std::iter::successors(Some(tip), |id| graph.get(id)?.parents.first().copied());
    let own = line.take_while(|id| graph.contains_key(id));
    own.take(READ_COMMITS).map(|id| repo.commit(id)).collect()
}
