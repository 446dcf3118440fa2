//! `export`. Each entry carries its whole file, so a round trip through `import` loses nothing.

use anyhow::Result;
use serde::Serialize;

use crate::index::Filter;
use crate::model::{Document, Header, Problem, ProblemCode, name};
use crate::project::{Project, View};
use crate::store::{Scope, Stored};

#[derive(Serialize)]
pub struct Exported {
    #[serde(flatten)]
    pub entry: View,
    /// From the store's root.
    pub name: String,
    pub text: String,
    /// For a type of the project's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub type_description: Option<String>,
}

/// The entries that pass a filter, retired ones too, oldest first.
pub(super) fn chosen(project: &Project, filter: Filter) -> Result<Vec<Stored>> {
    let newest_first = project.index().list(&Filter {
        all: true,
        ..filter
    })?;
    let entries = project.load_all(newest_first.iter().rev());
    for stored in entries.iter().filter(|it| it.scope != Scope::Document) {
        report_hidden_credentials(project, stored);
    }
    Ok(entries)
}

pub fn export(project: &Project, filter: Filter) -> Result<Vec<Exported>> {
    let mut exported = Vec::new();
    for stored in chosen(project, filter)? {
        if stored.scope == Scope::Document {
            match as_entry_file(&stored) {
                Ok(document) => exported.push(Exported {
                    entry: project.full_view(&stored),
                    name: name::file_name(
                        &stored.entry.kind,
                        &stored.entry.title,
                        &stored.entry.id,
                    ),
                    text: document.shown(),
                    type_description: None,
                }),
                Err(problem) => project.report(problem.at(&stored.path)),
            }
            continue;
        }
        let mut custom_types = project.config().types.iter();
        let custom_type = custom_types.find(|custom| custom.kind == stored.entry.kind);
        // An export has no place for the files of confirmations.
        let mut whole = stored.clone();
        if let Err(problem) = project.fold_confirmations(&mut whole) {
            project.report(problem.at(&stored.path));
        }
        exported.push(Exported {
            entry: project.full_view(&stored),
            text: whole.document.shown(),
            type_description: custom_type.map(|custom| custom.description.clone()),
            name: stored.name,
        });
    }
    Ok(exported)
}

/// The file that the part of a document would have, were it an entry.
fn as_entry_file(part: &Stored) -> Result<Document, Problem> {
    let entry = &part.entry;
    let header = Header {
        id: &entry.id,
        status: entry.status,
        created: entry.created.unwrap_or_default(),
        author: entry.author.as_deref().unwrap_or_default(),
    };
    let mut document = Document::new(&header, &entry.title, &entry.body)?;
    if entry.created.is_none() {
        document.remove("created")?;
    }
    document.extend_list("tags", entry.tags.iter().map(String::as_str))?;
    document.set("source", &part.path)?;
    for anchor in &entry.anchors {
        document.put_anchor(anchor)?;
    }
    Ok(document)
}

/// An export passes for a backup, so it says where it is not whole.
fn report_hidden_credentials(project: &Project, stored: &Stored) {
    for fault in stored.faults() {
        if fault.code == ProblemCode::Secret {
            project.report(Problem {
                message: format!("{}, which is not exported", fault.message),
                ..fault
            });
        }
    }
}
