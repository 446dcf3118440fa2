//! Writing entries: `init`, `remember`, `edit`, `forget` and `restore`.

mod changes;
mod create;
mod edit;
mod guess;
mod retire;
mod similar;
mod tags;
mod template;

use anyhow::Result;

use crate::project::Project;
use crate::store::Scope;

pub use changes::Changes;
pub use create::{Remembered, remember};
pub use edit::{edit, replace};
pub use retire::{forget, forget_all, purge, restore};
pub use template::Template;

/// Creates the project's store, or adds what one of an earlier version lacks. Returns whether it
/// was missing.
pub fn init(project: &Project) -> Result<bool> {
    project.write(Scope::Project, |transaction| transaction.create_store())
}

// LEFTOVERS
use crate::model::{Document, EntryId, Header, Kind, Problem, Status, date, name};
use crate::store::{Store, Stored};
use anyhow::Context;
/// An entry that is not on disk yet.
pub fn draft(
    project: &Project,
    store: &Store,
    kind: &Kind,
    title: &str,
    body: &str,
) -> Result<Stored> {
    let mut random = [0; 8];
    getrandom::fill(&mut random)
        .map_err(std::io::Error::other)
        .context("cannot make an id")?;
    let id = EntryId::from_random(random);
    let author = project.repo.user_name();
    let header = Header {
        id: &id,
        status: Status::initial(kind),
        created: project.now(),
        author: &author,
    };
    let document = Document::new(&header, title, body).map_err(Problem::into_error)?;
    let name = match kind {
        Kind::Handoff => name::file_name(
            kind,
            &format!(
                "{} {}",
                date::day(project.now()),
                title.trim_start_matches("Handoff: ")
            ),
            &id,
        ),
        _ => name::file_name(kind, title, &id),
    };
    store
        .parse(&name, &document.to_bytes())
        .map_err(|problem| problem.at("").into_error())
}

/// Gives a hand-written entry the three keys that never change, and that keep the others apart in a merge.
/// They come from history where it can, so that two branches which both do this agree.
pub fn complete(project: &Project, stored: &mut Stored) -> Result<()> {
    let lacks = |stored: &Stored, key| stored.document.fields().get(key).is_none();
    if lacks(stored, "id") {
        stored
            .document
            .set("id", &stored.entry.id)
            .map_err(Problem::into_error)?;
    }
    if lacks(stored, "created") || lacks(stored, "author") {
        let first = project
            .head()
            .and_then(|head| project.repo.introduction(head, &stored.path).ok()?);
        let (created, author) = first.map_or_else(
            || (project.now(), project.repo.user_name()),
            |commit| (commit.authored, commit.author),
        );
        if lacks(stored, "created") {
            stored
                .document
                .set_yaml("created", &date::timestamp(created))
                .map_err(Problem::into_error)?;
        }
        if lacks(stored, "author") {
            stored
                .document
                .set("author", &author)
                .map_err(Problem::into_error)?;
        }
    }
    Ok(())
}

/// Changes an entry's document under its store's lock.
pub fn change(
    project: &Project,
    stored: &Stored,
    change: impl FnOnce(&mut Document) -> Result<(), Problem>,
) -> Result<Stored> {
    change_with(
        project,
        &project.store(stored.scope)?.lock()?,
        &stored.name,
        |stored| {
            change(&mut stored.document).map_err(|problem| problem.at(&stored.path).into_error())
        },
    )
}

/// As `change`, for a caller that holds the lock.
pub fn change_with(
    project: &Project,
    writer: &crate::store::Writer<'_>,
    name: &str,
    change: impl FnOnce(&mut Stored) -> Result<()>,
) -> Result<Stored> {
    writer.change(name, |stored| {
        let before = stored.document.source().to_owned();
        change(stored)?;
        if stored.document.source() == before {
            Ok(())
        } else {
            complete(project, stored)
        }
    })
}
