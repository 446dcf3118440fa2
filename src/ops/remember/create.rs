//! `remember`.

use anyhow::Result;
use serde::Serialize;

use super::changes::{Changes, knowledge_kind};
use super::destination::{Destination, Placement, Saved};
use super::{Advice, guess, lead_in, similar};
use crate::model::Kind;
use crate::model::name::clean_title;
use crate::project::{Project, View};
use crate::store::Scope;

#[derive(Serialize)]
pub struct Remembered {
    pub entry: View,
    #[serde(flatten)]
    pub placement: Placement,
    /// False for an exact repeat, which returns the entry that was there.
    pub created: bool,
    /// A repeat brought tags, anchors or links that the entry lacked.
    pub updated: bool,
    pub similar: Vec<View>,
    #[serde(flatten)]
    pub advice: Advice,
    /// The type was picked from the text, or from an entry that it supersedes.
    #[serde(skip)]
    pub guessed: bool,
    /// It took a pin or anchors from an entry that it supersedes.
    #[serde(skip)]
    pub inherited: bool,
    /// The symbols that are stored otherwise than they were typed, so the user should see them.
    #[serde(skip)]
    pub spelled_out: Vec<String>,
}

pub fn remember(project: &Project, scope: Scope, changes: &Changes) -> Result<Remembered> {
    remember_to(project, &Destination::store(scope), changes)
}

/// As `remember`, for an entry that may be a draft, or made from candidates of `learn`.
pub fn remember_to(project: &Project, to: &Destination, changes: &Changes) -> Result<Remembered> {
    let scope = to.scope_for(project, changes)?;
    let typed_title = changes.title.as_deref().unwrap_or_default();
    let title = clean_title(&lead_in::claim(typed_title).title)?;
    let body = changes.body_from("");
    let mut resolved = changes.resolve(project, scope)?;
    let kind = match (&changes.kind, resolved.kind_as_successor(project)) {
        (Some(typed), _) => knowledge_kind(project, typed)?.kind,
        (None, Some(kind)) => kind,
        _ if !changes.rejected.is_empty() => Kind::Decision,
        _ if !changes.rules.is_empty() => Kind::Convention,
        _ => guess::kind(typed_title, &body),
    };
    let inherited = resolved.inherit(project, &[]);

    // An entry that is refused must not leave a new, empty store behind, so it is judged first.
    let mut draft = project.draft(scope, &kind, &title, &body)?;
    resolved.apply_keys(project, &mut draft)?;
    let draft = project.validate(&draft, None)?;

    let Saved {
        entry,
        repeated,
        placement,
    } = to.save(project, &draft, &resolved)?;

    let mut similar = match repeated {
        Some(_) => Vec::new(),
        None => similar::similar(project, &entry.entry)?,
    };
    similar.retain(|other| !resolved.supersedes(&other.entry.id));
    Ok(Remembered {
        entry: placement.view(project, &entry),
        placement,
        created: repeated.is_none(),
        updated: repeated.is_some_and(|old| old.document.source() != entry.document.source()),
        similar: similar.iter().map(|other| project.view(other)).collect(),
        advice: Advice::on_new(project, &entry, resolved.named()),
        guessed: changes.kind.is_none(),
        inherited,
        spelled_out: resolved.spelled_out(),
    })
}
