//! `remember`.

use anyhow::Result;
use serde::Serialize;

use super::changes::{Changes, Resolved, knowledge_kind};
use super::{guess, similar};
use crate::model::name::clean_title;
use crate::model::{Kind, markdown};
use crate::project::{Project, View};
use crate::store::{Scope, Stored};

#[derive(Serialize)]
pub struct Remembered {
    pub entry: View,
    /// False for an exact repeat, which returns the entry that was there.
    pub created: bool,
    /// A repeat brought tags, anchors or links that the entry lacked.
    pub updated: bool,
    pub similar: Vec<View>,
    /// The type was picked from the text.
    #[serde(skip)]
    pub guessed: bool,
    /// It took a pin or anchors from an entry that it supersedes.
    #[serde(skip)]
    pub inherited: bool,
    /// The symbols that are stored otherwise than they were typed, so the user should see them.
    #[serde(skip)]
    pub spelled_out: Vec<String>,
}

/// What came of the write.
struct Saved {
    entry: Stored,
    /// The entry as it was, if it said the same already.
    repeated: Option<Stored>,
}

pub fn remember(project: &Project, scope: Scope, changes: &Changes) -> Result<Remembered> {
    let title = clean_title(changes.title.as_deref().unwrap_or_default())?;
    let body = changes.body_from("");
    let kind = match &changes.kind {
        Some(typed) => knowledge_kind(project, typed)?.kind,
        None if !changes.rejected.is_empty() => Kind::Decision,
        None if !changes.rules.is_empty() => Kind::Convention,
        None => guess::kind(&title, &body),
    };
    let mut resolved = changes.resolve(project, scope)?;
    let inherited = resolved.inherit(project, &[]);

    // An entry that is refused must not leave a new, empty store behind, so it is judged first.
    let mut draft = project.draft(scope, &kind, &title, &body)?;
    resolved.apply_keys(project, &mut draft)?;
    let draft = project.validate(&draft, None)?;

    let Saved { entry, repeated } = project.write(scope, |transaction| {
        let repeated = find_repeated(project, &draft, &resolved)?;
        let entry = match &repeated {
            // A repeat may bring tags, anchors or links of its own.
            Some(old) => {
                transaction.change(old, |current| resolved.apply_keys(project, current))?
            }
            None => transaction.put(&draft)?,
        };
        resolved.mark_superseded(transaction, scope)?;
        Ok(Saved { entry, repeated })
    })?;

    let mut similar = match repeated {
        Some(_) => Vec::new(),
        None => similar::similar(project, &entry.entry)?,
    };
    similar.retain(|other| !resolved.supersedes(&other.entry.id));
    Ok(Remembered {
        entry: project.view(&entry),
        created: repeated.is_none(),
        updated: repeated.is_some_and(|old| old.document.source() != entry.document.source()),
        similar: similar.iter().map(|other| project.view(other)).collect(),
        guessed: changes.kind.is_none(),
        inherited,
        spelled_out: resolved.spelled_out(),
    })
}

/// The entry in force that has the draft's type, its title and all of its text.
fn find_repeated(
    project: &Project,
    draft: &Stored,
    resolved: &Resolved<'_>,
) -> Result<Option<Stored>> {
    let mut namesakes = project
        .index()
        .titled(&draft.entry.kind, &draft.entry.title)?;
    namesakes.retain(|row| {
        row.scope == draft.scope && row.status.in_force() && !resolved.supersedes(&row.id)
    });
    let body = draft.document.body();
    let says_the_same = |old: &Stored| markdown::have_same_lines(&old.document.body(), &body);
    Ok(project.load_all(&namesakes).into_iter().find(says_the_same))
}
