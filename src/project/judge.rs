//! What is wrong with an entry, on its own and among the others. `check` and `review` report it.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rayon::prelude::*;

use super::Project;
use crate::base::remedy::{Command, remedy};
use crate::model::target::Part;
use crate::model::yaml::Node;
use crate::model::{Anchor, Entry, Link, Problem, ProblemCode, Relation, Supersessions, name};
use crate::store::{CONFIG, Config, FOLDER, Stored};

/// Fewer entries than this are not worth a thread of their own.
const ENTRIES_PER_THREAD: usize = 64;

pub struct Judge<'a> {
    /// `None` if it cannot be read. The caller reports that, and types are then not judged.
    config: Option<&'a Config>,
    by_id: HashMap<&'a str, Vec<&'a Stored>>,
    /// Whatever a `[[link]]` may call an entry.
    names: HashSet<String>,
    /// The ids and slugs in the names of files that cannot be read. A link to one may be right.
    unreadable: HashSet<String>,
    /// Whatever a link may call the part of a document.
    documents: HashSet<String>,
    supersessions: Supersessions<'a>,
}

impl<'a> Judge<'a> {
    /// `known` are the entries that a link may lead to, and `unreadable` the faults of the files
    /// that could not be loaded with them.
    pub fn new(config: Option<&'a Config>, known: &'a [Stored], unreadable: &[Problem]) -> Self {
        let mut by_id: HashMap<&str, Vec<&Stored>> = HashMap::new();
        for stored in known {
            by_id.entry(&stored.entry.id).or_default().push(stored);
        }
        let mut unreadable_names = HashSet::new();
        for Problem { path, .. } in unreadable {
            if let Some(id) = name::id_in(path) {
                unreadable_names.extend([id.to_owned(), name::slug_of(path, id)]);
            }
        }
        Judge {
            config,
            by_id,
            names: known.iter().flat_map(Stored::names).collect(),
            unreadable: unreadable_names,
            documents: HashSet::new(),
            supersessions: Supersessions::among(known.iter().map(|stored| &stored.entry)),
        }
    }

    /// Lets links lead to the project's documents too. Those are read only if a link needs them.
    pub fn with_documents_of(mut self, project: &Project) -> Result<Self> {
        let known = self.by_id.values().flatten();
        let mut links = known.flat_map(|stored| &stored.entry.links);
        if !links.all(|link| self.is_found(link)) {
            self.documents = project
                .documents()?
                .iter()
                .flat_map(Stored::names)
                .collect();
        }
        Ok(self)
    }

    /// In the order of the entries.
    pub fn problems(&self, judged: &[Stored]) -> Vec<Problem> {
        judged
            .par_iter()
            .with_min_len(ENTRIES_PER_THREAD)
            .flat_map_iter(|stored| self.problems_of(stored))
            .collect()
    }

    fn problems_of(&self, stored: &Stored) -> Vec<Problem> {
        let mut problems = stored.faults();
        problems.extend(self.duplicate_id(stored));
        problems.extend(missing_id(stored));
        problems.extend(self.unknown_type(stored));
        for anchor in anchors_without_hash(&stored.entry) {
            problems.push(missing_hash(stored, anchor));
        }
        for link in &stored.entry.links {
            problems.extend(self.dangling_link(stored, link));
        }
        problems.extend(self.supersede_cycle(stored));
        let placed = problems.into_iter().map(|problem| problem.at(&stored.path));
        placed.collect()
    }

    fn duplicate_id(&self, stored: &Stored) -> Option<Problem> {
        let id = &stored.entry.id;
        let holders = self.by_id.get(id.as_str())?;
        let twin = holders.iter().find(|other| other.path != stored.path)?;
        Some(Problem::error(
            ProblemCode::DuplicateId,
            line_of(stored, "id"),
            format!("{} has the id {id} too", twin.path),
            remedy![
                "in the copy, delete the `id` line and run ",
                Command::memory("check --fix")
            ],
        ))
    }

    fn unknown_type(&self, stored: &Stored) -> Option<Problem> {
        let entry = &stored.entry;
        if self.config?.knows(&entry.kind) {
            return None;
        }
        Some(Problem::warning(
            ProblemCode::UnknownType,
            line_of(stored, "type"),
            format!("`{}` is not a known type", entry.kind),
            remedy![
                format!("add it under `types` in {FOLDER}/{CONFIG}, or use "),
                Command::memory("edit").value(&entry.id).words("-t TYPE")
            ],
        ))
    }

    fn is_found(&self, link: &Link) -> bool {
        let target = link.target.as_str();
        let is_an_entry = match link.relation {
            Relation::Mention => self.names.contains(target),
            _ => self.by_id.contains_key(target),
        };
        is_an_entry || self.unreadable.contains(target) || self.documents.contains(target)
    }

    fn dangling_link(&self, stored: &Stored, link: &Link) -> Option<Problem> {
        if self.is_found(link) {
            return None;
        }
        let target = link.target.as_str();
        let written = match link.relation {
            Relation::Mention => format!("[[{target}]]"),
            relation => format!("`{}: {target}`", relation.key()),
        };
        Some(Problem::warning(
            ProblemCode::DanglingLink,
            link.line,
            format!("{written} names no entry"),
            remedy![
                "correct or remove it with ",
                Command::memory("edit").value(&stored.entry.id)
            ],
        ))
    }

    fn supersede_cycle(&self, stored: &Stored) -> Option<Problem> {
        let id = &stored.entry.id;
        let other = self.supersessions.cycle_through(id)?;
        Some(Problem::warning(
            ProblemCode::SupersedeCycle,
            line_of(stored, Relation::Supersedes.key()),
            format!(
                "{id} and {other} supersede each other, directly or through others, so neither \
                 applies"
            ),
            remedy![
                "if this one is right, run ",
                Command::memory("restore").value(id)
            ],
        ))
    }
}

/// Whether an entry's id is derived from its file's name.
pub fn lacks_id(stored: &Stored) -> bool {
    let written = stored.document.fields().get("id");
    written.and_then(Node::text).is_none()
}

/// The anchors that were typed by hand, and need a fingerprint. A whole file or folder has none,
/// and nobody relies on those of a retired entry.
pub fn anchors_without_hash(entry: &Entry) -> impl Iterator<Item = &Anchor> {
    entry.anchors.iter().filter(|anchor| {
        entry.status.in_force() && anchor.hash.is_none() && anchor.at.target().part != Part::Whole
    })
}

fn missing_id(stored: &Stored) -> Option<Problem> {
    if !lacks_id(stored) {
        return None;
    }
    Some(Problem::warning(
        ProblemCode::MissingId,
        1,
        "this entry has no `id`, so renaming its file would break links to it",
        remedy!["run ", Command::memory("check --fix")],
    ))
}

fn missing_hash(stored: &Stored, anchor: &Anchor) -> Problem {
    let at = &anchor.at;
    Problem::warning(
        ProblemCode::MissingHash,
        line_of(stored, "anchors"),
        format!("the anchor `{at}` has no fingerprint, so changes to its code go unnoticed"),
        remedy![
            "run ",
            Command::memory("check --fix"),
            "; if this stays, the anchor names no code"
        ],
    )
}

/// The line of a key, or the first if the file lacks it.
fn line_of(stored: &Stored, key: &str) -> usize {
    let found = stored.document.fields().field(key);
    found.map_or(1, |field| field.line)
}
