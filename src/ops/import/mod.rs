//! Other tools' memory. Every byte of an imported entry comes from its source, so two people who import the
//! same files write the same entries, and a second run adds only what is new.

mod adr;
mod beads;
mod claude;
mod convert;
pub mod jsonl;
mod memory_bank;
mod mnemonics;
mod note;
mod sections;
mod serena;
mod source;
mod zecher;
mod zerochat;

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::base::error::{Code, Failure};
use crate::model::{EntryId, Kind, Relation, Status, markdown};
use crate::project::{Project, View};
use crate::store::{Scope, Stored};
use source::File;

pub struct Format {
    pub name: &'static str,
    /// Whether a lower-case path is where this format keeps its files.
    claims: fn(&str) -> bool,
    read: fn(&[File], &mut Harvest),
}

pub const FORMATS: [Format; 9] = [
    Format {
        name: "zecher",
        claims: zecher::claims,
        read: zecher::read,
    },
    Format {
        name: "zerochat",
        claims: zerochat::claims,
        read: zerochat::read,
    },
    Format {
        name: "mnemonics",
        claims: mnemonics::claims,
        read: mnemonics::read,
    },
    Format {
        name: "memory-bank",
        claims: memory_bank::claims,
        read: memory_bank::read,
    },
    Format {
        name: "claude",
        claims: claude::claims,
        read: claude::read,
    },
    Format {
        name: "serena",
        claims: serena::claims,
        read: serena::read,
    },
    Format {
        name: "beads",
        claims: beads::claims,
        read: beads::read,
    },
    Format {
        name: "adr",
        claims: adr::claims,
        read: adr::read,
    },
    Format {
        name: "jsonl",
        claims: |_| false,
        read: jsonl::read,
    },
];

/// An entry to be.
#[derive(Clone, Default)]
struct Item {
    /// What identifies it in its source, and gives its id.
    key: String,
    /// The source file, whose history stands in for a missing date or author.
    path: String,
    kind: Kind,
    title: String,
    body: String,
    status: Option<Status>,
    reason: Option<String>,
    created: Option<DateTime<Utc>>,
    closed: Option<DateTime<Utc>>,
    author: Option<String>,
    tags: Vec<String>,
    label: Option<String>,
    /// To other items' keys.
    links: Vec<(Relation, String)>,
    /// What the source's `[[links]]` call it.
    names: Vec<String>,
    is_private: bool,
    /// The name and text of a file that we exported.
    whole: Option<(String, String)>,
}

#[derive(Default)]
struct Harvest {
    items: Vec<Item>,
    skipped: Vec<Skipped>,
    doubts: Vec<Skipped>,
    /// Descriptions of the source's own types.
    types: BTreeMap<Kind, String>,
}

#[derive(Clone, Serialize)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Import {
    /// How many files of each format were found.
    pub formats: BTreeMap<&'static str, usize>,
    pub entries: Vec<View>,
    /// How many were imported before, and are left as they are now.
    pub existing: usize,
    /// The ids of those whose text is no longer the source's, because either was edited.
    pub differing: Vec<EntryId>,
    pub skipped: Vec<Skipped>,
    /// Dates and statuses that were not understood. Their entries are imported without them.
    pub doubts: Vec<Skipped>,
    pub written: bool,
    #[serde(skip)]
    new: Vec<Stored>,
    #[serde(skip)]
    types: BTreeMap<Kind, String>,
}

impl Harvest {
    fn doubt(&mut self, path: impl Into<String>, reason: impl Into<String>) {
        self.doubts.push(Skipped {
            path: path.into(),
            reason: crate::model::secret::redact(&reason.into()),
        });
    }

    fn skip(&mut self, path: impl Into<String>, reason: impl Into<String>) {
        self.skipped.push(Skipped {
            path: path.into(),
            reason: crate::model::secret::redact(&reason.into()),
        });
    }
}

/// The formats of which the project has files.
pub fn detect(project: &Project) -> Result<Vec<&'static str>> {
    Ok(source::find(project, None, None)?
        .into_iter()
        .map(|(format, _)| format.name)
        .collect())
}

impl Import {
    pub fn plan(
        project: &Project,
        path: Option<&str>,
        format: Option<&str>,
        allow_secret: bool,
    ) -> Result<Import> {
        let mut harvest = Harvest::default();
        let mut formats = BTreeMap::new();
        for (format, paths) in source::find(project, path, format)? {
            formats.insert(format.name, paths.len());
            let files: Vec<File> = paths
                .into_iter()
                .filter_map(|found| {
                    found
                        .read()
                        .map_err(|skipped| harvest.skipped.push(skipped))
                        .ok()
                })
                .collect();
            (format.read)(&files, &mut harvest);
        }
        if formats.is_empty()
            && let Some(path) = path
        {
            return Err(Code::NotFound.because(
                format!("nothing in {path} is in a format that can be told"),
                format!(
                    "name it with --from: {}",
                    FORMATS.map(|format| format.name).join(", ")
                ),
            ));
        }
        let items = std::mem::take(&mut harvest.items);
        let mut converter = convert::Converter::new(project, &items, allow_secret)?;
        let (mut new, mut differing, mut existing, mut seen) =
            (Vec::new(), Vec::new(), 0, HashSet::new());
        for item in &items {
            match converter.convert(item) {
                Err(error) => harvest.skip(
                    &item.path,
                    format!(
                        "\"{}\": {}",
                        crate::base::text::clip(&item.title, 60),
                        Failure::of(&error).message
                    ),
                ),
                Ok(stored) if !seen.insert(stored.entry.id.clone()) => {
                    harvest.skip(&item.path, format!("a second copy of {}", stored.entry.id));
                }
                Ok(stored) if is_there(project, &stored)? => {
                    existing += 1;
                    if differs(project, &stored)? {
                        differing.push(stored.entry.id);
                    }
                }
                Ok(stored) => new.push(stored),
            }
        }
        let custom = new
            .iter()
            .map(|stored| &stored.entry.kind)
            .filter(|kind| !project.config().knows(kind));
        let types = custom
            .map(|kind| {
                (
                    kind.clone(),
                    harvest.types.get(kind).cloned().unwrap_or_default(),
                )
            })
            .collect();
        let entries = new.iter().map(|stored| project.view(stored)).collect();
        Ok(Import {
            formats,
            entries,
            existing,
            differing,
            skipped: harvest.skipped,
            doubts: harvest.doubts,
            written: false,
            new,
            types,
        })
    }

    pub fn apply(&mut self, project: &Project) -> Result<()> {
        for scope in [Scope::Project, Scope::Local]
            .into_iter()
            .filter(|&scope| self.new.iter().any(|stored| stored.scope == scope))
        {
            let store = project.store(scope)?;
            let own = self.new.iter().filter(|stored| stored.scope == scope);
            let writer = store.lock()?;
            if scope == Scope::Project {
                writer.add_types(&self.types)?;
            }
            for stored in own.filter(|stored| matches!(store.read(&stored.name), Ok(None))) {
                writer.write(&stored.name, &stored.document).map(drop)?;
            }
        }
        self.written = true;
        Ok(())
    }
}

fn is_there(project: &Project, stored: &Stored) -> Result<bool> {
    Ok(!project.index().with_id(&stored.entry.id)?.is_empty()
        || !matches!(project.store(stored.scope)?.read(&stored.name), Ok(None)))
}

fn differs(project: &Project, Stored { entry: source, .. }: &Stored) -> Result<bool> {
    let earlier = project.load_all(&project.index().with_id(&source.id)?);
    Ok(earlier.iter().any(|Stored { entry, .. }| {
        entry.title != source.title || !markdown::have_same_lines(&entry.body, &source.body)
    }))
}
