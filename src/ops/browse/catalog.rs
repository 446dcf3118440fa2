//! The entries that the page holds. Nothing else is looked up by name, so a link cannot give away an
//! entry that was left out.

use std::collections::HashMap;

use anyhow::Result;

use super::request::Request;
use crate::git::Introductions;
use crate::index::Filter;
use crate::model::markdown::heading_slug;
use crate::model::{Kind, Status};
use crate::project::{PrivateFiles, Project};
use crate::store::{Scope, Stored};

pub struct Listed {
    pub key: String,
    pub stored: Stored,
    pub is_draft: bool,
    /// Not everyone who can read the repository can read it.
    pub is_private: bool,
}

#[derive(Default)]
pub struct Catalog {
    pub entries: Vec<Listed>,
    /// How many were left out because git encrypts or ignores their files.
    pub withheld: usize,
    by_id: HashMap<String, usize>,
    by_name: HashMap<String, usize>,
    /// By the path of a file, its entry or its sections.
    by_path: HashMap<String, Vec<usize>>,
}

impl Listed {
    fn new(stored: Stored, is_private: bool) -> Listed {
        Listed {
            key: stored.entry.id.to_string(),
            stored,
            is_draft: false,
            is_private,
        }
    }
}

impl Catalog {
    pub fn choose(
        project: &Project,
        request: &Request,
        private: &PrivateFiles<'_>,
    ) -> Result<Catalog> {
        let filter = Filter {
            all: true,
            ..request.filter.clone()
        };
        let mut rows = project.index().list(&filter)?;
        // Each store is read in one go. It also lets a shared entry keep an id that a copy has too.
        rows.sort_by_key(|row| {
            (
                row.scope != Scope::Project,
                row.scope != Scope::Document,
                row.scope,
            )
        });
        let mut loaded = project.load_all(&rows);
        for of_one_file in loaded.chunk_by_mut(|a, b| a.path == b.path) {
            of_one_file.sort_by_key(Stored::line);
        }
        project.or_unknown(
            "when decision records were written",
            date_records(project, &mut loaded),
        );
        let mut catalog = Catalog {
            withheld: private.withhold(&mut loaded, &filter.scopes),
            ..Catalog::default()
        };
        for mut stored in loaded {
            let is_private = private.has_entry(&stored);
            stored.entry.status = status_among(project, &stored, &filter.scopes)?;
            catalog.add(Listed::new(stored, is_private));
        }
        if request.with_drafts {
            for draft in project.inbox().waiting()? {
                if draft.stored.scope == Scope::Project
                    || filter.scopes.contains(&draft.stored.scope)
                {
                    catalog.add(Listed {
                        is_draft: true,
                        ..Listed::new(draft.stored, true)
                    });
                }
            }
        }
        Ok(catalog)
    }

    fn add(&mut self, mut listed: Listed) {
        let position = self.entries.len();
        if *self.by_id.entry(listed.key.clone()).or_insert(position) != position {
            // No id has a dot.
            listed.key += &format!(".{position}");
        }
        let stored = &listed.stored;
        for name in stored.names() {
            self.by_name.entry(name).or_insert(position);
        }
        if stored.scope != Scope::Brain {
            for path in [stored.path.as_str()]
                .into_iter()
                .chain(stored.entry.source_here())
            {
                self.by_path
                    .entry(path.to_owned())
                    .or_default()
                    .push(position);
            }
        }
        self.entries.push(listed);
    }

    pub fn position_of(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub fn with_id(&self, id: &str) -> Option<&Listed> {
        self.entries.get(self.position_of(id)?)
    }

    pub fn key_of(&self, id: &str) -> Option<String> {
        self.with_id(id).map(|listed| listed.key.clone())
    }

    /// By whatever a `[[link]]` may call it.
    pub fn named(&self, name: &str) -> Option<&Listed> {
        let by_name = || self.entries.get(*self.by_name.get(name)?);
        self.with_id(name).or_else(by_name)
    }

    /// The entry that a file is, or was imported as, or else its first section.
    pub fn in_file(&self, path: &str) -> Option<&Listed> {
        self.entries.get(*self.by_path.get(path)?.first()?)
    }

    /// The section of a file that has this heading for its title.
    pub fn section(&self, path: &str, heading: &str) -> Option<&Listed> {
        let mut sections = self.by_path.get(path)?.iter().map(|&at| &self.entries[at]);
        sections.find(|it| heading_slug(&it.stored.entry.title) == heading)
    }
}

/// A decision record that gives no date gets that of the commit that added it, as in an import.
fn date_records(project: &Project, entries: &mut [Stored]) -> Result<()> {
    let Some(head) = project.head() else {
        return Ok(());
    };
    let undated = Vec::from_iter(entries.iter_mut().filter(|it| {
        it.scope == Scope::Document && it.entry.kind == Kind::Decision && it.entry.created.is_none()
    }));
    let mut introductions = Introductions::new(&project.repo, undated.len());
    for record in undated {
        record.entry.created = introductions
            .of(head, &record.path)?
            .map(|commit| commit.authored);
    }
    Ok(())
}

/// A private entry can supersede a shared one, in this clone only. That is not for a page without it.
fn status_among(project: &Project, stored: &Stored, scopes: &[Scope]) -> Result<Status> {
    let status = stored.entry.status;
    if status != Status::Superseded {
        return Ok(status);
    }
    let successors = project.index().successors(&stored.entry.id)?;
    let is_known = |scope: Scope| scope == Scope::Project || scopes.contains(&scope);
    if successors.is_empty() || successors.iter().any(|row| is_known(row.scope)) {
        return Ok(status);
    }
    Ok(match &stored.in_place {
        None => stored.as_written().status,
        Some(part) if part.replaced_by.is_empty() => Status::Active,
        Some(_) => status,
    })
}
