//! Copying an entry to the brain, and finding those that deserve it.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result};

use crate::base::error::Code;
use crate::base::files::write_atomically;
use crate::index::alike::{self, Likeness};
use crate::model::{Document, Entry, EntryId, Header, Problem, Status, name, stays_inside};
use crate::project::Project;
use crate::store::{FOLDER, Scope, Store, Stored};

pub struct Promotion {
    store: Store,
    pub copy: Stored,
    /// An earlier copy differs, and will be overwritten.
    pub replaces: bool,
}

impl Promotion {
    /// The copy has no links or anchors, which mean nothing elsewhere. Its id follows from the original's.
    pub fn of(project: &Project, original: &Stored, to: Option<&str>) -> Result<Promotion> {
        // A credential is refused below, which is better than a copy with a hole in it.
        let entry = &original.as_written();
        let store = super::existing(&project.settings)?.store();
        if original.scope == Scope::Brain || !entry.kind.is_knowledge() {
            return Err(Code::Invalid.because(
                format!(
                    "a {} {} cannot be promoted",
                    original.scope.name(),
                    entry.kind
                ),
                "promote a lesson, a pattern or the like",
            ));
        }
        let id = copy_id(entry);
        let author = entry
            .author
            .clone()
            .unwrap_or_else(|| project.repo.user_name());
        let name = match to {
            Some(to)
                if (name::is_entry(to) || store.is_foreign() && name::is_markdown(to))
                    && stays_inside(to) =>
            {
                to.to_owned()
            }
            None if !store.is_foreign() => name::file_name(&entry.kind, &entry.title, &id),
            _ => {
                return Err(Code::Usage.because(
                    "the copy needs a Markdown file's path inside the brain",
                    "give one with --to, such as lessons/retries.md",
                ));
            }
        };
        let origin = format!(
            "{}#{}",
            project
                .repo
                .root()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
            entry.id
        );
        let copy = || -> Result<Document, Problem> {
            let mut document = Document::new(
                &Header {
                    id: &id,
                    status: entry.status,
                    created: entry.created.unwrap_or(project.now()),
                    author: &author,
                },
                &entry.title,
                &entry.body,
            )?;
            document.set_or_remove("type", to.map(|_| entry.kind.name()))?;
            document.set_list("tags", &entry.tags)?;
            document.set("source", &origin).map(|()| document)
        };
        let document = copy().map_err(Problem::into_error)?;
        let copy = store.check(&name, &document, None)?;
        let earlier = project
            .index()
            .with_id(&id)?
            .pop()
            .filter(|_| to.is_none())
            .map(|row| row.name);
        let copy = if let Some(name) = &earlier {
            store.check(name, &document, None)?
        } else {
            copy
        };
        let differs = store
            .read(&copy.name)
            .map_err(Problem::into_error)?
            .is_some_and(|bytes| bytes != document.to_bytes());
        if differs && earlier.is_none() {
            return Err(Code::Conflict.because(
                format!("{} is there already", copy.path),
                "name another file with --to",
            ));
        }
        Ok(Promotion {
            store,
            copy,
            replaces: differs,
        })
    }

    pub fn apply(&self) -> Result<()> {
        match self.store.root().filter(|_| self.store.is_foreign()) {
            Some(root) => {
                write_atomically(&root.join(&self.copy.name), &self.copy.document.to_bytes())
                    .with_context(|| format!("cannot write {}", self.copy.path))
            }
            None => self
                .store
                .lock()?
                .write(&self.copy.name, &self.copy.document)
                .map(drop),
        }
    }
}

fn copy_id(entry: &Entry) -> EntryId {
    EntryId::derived_from(&format!("brain\0{}", entry.id))
}

/// The positions of the entries that another registered project has too and the brain lacks, with that project's name.
pub fn recurring(project: &Project, own: &[Stored]) -> Vec<(usize, String)> {
    let Some(brain) = project
        .store(Scope::Brain)
        .ok()
        .filter(|brain| brain.exists() && !brain.is_foreign())
    else {
        return Vec::new();
    };
    let cards = super::projects(brain, project.now()).projects;
    let (here, elsewhere): (Vec<_>, Vec<_>) = cards
        .into_iter()
        .partition(|card| card.path.as_deref() == Some(project.repo.root()));
    let mut others: Vec<(Option<String>, Stored)> = brain
        .load_all()
        .0
        .into_iter()
        .map(|stored| (None, stored))
        .collect();
    for card in elsewhere.iter().filter(|_| !here.is_empty()) {
        let Some(path) = &card.path else { continue };
        let entries = Store::in_folder(Scope::Project, path.join(FOLDER), String::new())
            .load_all()
            .0;
        // A link retires an entry whatever its own status says.
        let links = entries.iter().flat_map(|stored| &stored.entry.links);
        let superseded: HashSet<String> = links
            .filter(|link| link.relation.retires())
            .map(|link| link.target.clone())
            .collect();
        let holds = |Stored { entry, .. }: &Stored| {
            entry.status.in_force()
                && entry.kind.is_knowledge()
                && !superseded.contains(entry.id.as_str())
        };
        others.extend(
            entries
                .into_iter()
                .filter(holds)
                .map(|stored| (Some(card.name.clone()), stored)),
        );
    }
    if others.iter().all(|other| other.0.is_none()) {
        return Vec::new();
    }
    let pairs = alike::pairs(
        &own.iter()
            .chain(others.iter().map(|other| &other.1))
            .map(|stored| &stored.entry)
            .collect::<Vec<_>>(),
    );
    let mut found = BTreeMap::new();
    let mut unwanted = HashSet::new();
    for pair in pairs
        .iter()
        .filter(|pair| pair.lower < own.len() && pair.higher >= own.len())
    {
        let (other_project, other) = &others[pair.higher - own.len()];
        let (entry, other) = (&own[pair.lower].entry, &other.entry);
        let are_settled = entry.status != Status::Proposed && other.status != Status::Proposed;
        match (&pair.likeness, other_project) {
            (Likeness::Copy, Some(name)) if entry.kind == other.kind && are_settled => {
                found.entry(pair.lower).or_insert_with(|| name.clone());
            }
            // The brain has it already, or it does not hold everywhere.
            (Likeness::Copy, None) | (Likeness::Contradiction(_), _) => {
                unwanted.insert(pair.lower);
            }
            _ => {}
        }
    }
    let ids: HashSet<&str> = others
        .iter()
        .map(|other| other.1.entry.id.as_str())
        .collect();
    found.retain(|index, _| {
        !unwanted.contains(index) && !ids.contains(copy_id(&own[*index].entry).as_str())
    });
    found.into_iter().collect()
}
