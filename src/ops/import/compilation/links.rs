//! Finds the other end of a link, among the chosen entries or outside them.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use crate::index::{Filter, Row};
use crate::model::record::is_record_path;
use crate::model::{Kind, Relation};
use crate::project::Project;
use crate::store::{FOLDER, LOCAL_FOLDER, Scope, Stored};

/// The other end of a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reference {
    /// A position in the chosen entries.
    Article(usize),
    /// The label or the id of an entry that was not chosen. Its title may be private, and so may its
    /// file's name, which repeats the title.
    LeftOut(String),
    /// What was written, which names no entry.
    Missing(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connection {
    /// A link of its own.
    To(Relation),
    /// A newer entry has taken its place.
    Successor,
}

pub struct Links<'a> {
    project: &'a Project,
    /// Of each chosen entry, by its store and its name there.
    positions: BTreeMap<(Scope, &'a str), usize>,
}

impl<'a> Links<'a> {
    pub fn among(project: &'a Project, entries: &'a [Stored]) -> Links<'a> {
        let keys = entries.iter().map(|it| (it.scope, it.name.as_str()));
        Links {
            project,
            positions: keys.zip(0..).collect(),
        }
    }

    pub fn position(&self, scope: Scope, name: &str) -> Option<usize> {
        self.positions.get(&(scope, name)).copied()
    }

    pub fn to_stored(&self, stored: &Stored) -> Reference {
        match self.position(stored.scope, &stored.name) {
            Some(position) => Reference::Article(position),
            None => Reference::LeftOut(self.project.name(stored)),
        }
    }

    fn to_row(&self, row: &Row) -> Reference {
        match self.position(row.scope, &row.name) {
            Some(position) => Reference::Article(position),
            None => Reference::LeftOut(row.label.clone().unwrap_or_else(|| row.id.to_string())),
        }
    }

    /// Where a name could mean several entries, one that was chosen comes first.
    pub fn to_target(&self, relation: Relation, target: &str) -> Result<Reference> {
        let rows = self.project.ends_of_link(relation, target)?;
        let is_chosen = |row: &&Row| self.position(row.scope, &row.name).is_some();
        Ok(match rows.iter().find(is_chosen).or(rows.first()) {
            Some(row) => self.to_row(row),
            None => Reference::Missing(target.to_owned()),
        })
    }

    /// All of an entry's links but those in its text, and the entries that have replaced it.
    pub fn connections(&self, stored: &Stored) -> Result<Vec<(Connection, Reference)>> {
        let (index, entry) = (self.project.index(), &stored.entry);
        let mut found = Vec::new();
        let mut newer = Vec::new();
        if !entry.status.in_force() {
            newer = index.successors(&entry.id)?;
        }
        if stored.scope == Scope::Document {
            newer.extend(index.records_replacing(&entry.id)?);
            // Often it is only the older record that tells of the newer.
            for older in index.records_replaced_by(&entry.id)? {
                found.push((Connection::To(Relation::Supersedes), self.to_row(&older)));
            }
        }
        for row in newer {
            // That a private entry exists is private too.
            let is_shared = matches!(row.scope, Scope::Project | Scope::Document);
            if is_shared || self.position(row.scope, &row.name).is_some() {
                found.push((Connection::Successor, self.to_row(&row)));
            }
        }
        for relation in Relation::KEYED {
            for id in entry.linked(relation) {
                let reference = self.to_target(relation, id)?;
                if found.iter().all(|(_, known)| *known != reference) {
                    found.push((Connection::To(relation), reference));
                }
            }
        }
        Ok(found)
    }

    /// A document that was not chosen is an ordinary file, and so is one with several parts.
    pub fn files(&self, entries: &[Stored]) -> Result<HashMap<String, Reference>> {
        let mut files = HashMap::new();
        let own = Filter {
            all: true,
            ..Filter::own()
        };
        for row in self.project.index().list(&own)? {
            files.insert(base(row.scope, &row.name, &row.name), self.to_row(&row));
        }
        for record in entries {
            if record.scope == Scope::Document && record.name == record.path {
                files.insert(record.path.clone(), self.to_stored(record));
            } else if record.entry.kind == Kind::Decision
                && let Some(source) = record.entry.source_here().filter(|it| is_record_path(it))
            {
                // Imported records still link to each other's files.
                files.insert(source.to_owned(), self.to_stored(record));
            }
        }
        Ok(files)
    }
}

/// The path from which an entry's relative links start. The true path of a private entry differs
/// from one worktree to the next.
pub fn base(scope: Scope, name: &str, path: &str) -> String {
    match scope {
        Scope::Document => path.to_owned(),
        Scope::Local => format!(".git/{LOCAL_FOLDER}/{name}"),
        Scope::Project | Scope::Brain => format!("{FOLDER}/{name}"),
    }
}
