//! `remember`.

use anyhow::Result;
use serde::Serialize;

use super::changes::{Changes, knowledge_kind, with_rejected};
use super::{change_with, draft, guess, similar};
use crate::model::name::clean_title;
use crate::model::{Kind, markdown};
use crate::project::{Project, View};
use crate::store::Scope;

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
}

pub fn remember(project: &Project, scope: Scope, changes: &Changes) -> Result<Remembered> {
    let title = clean_title(changes.title.as_deref().unwrap_or_default())?;
    let body = with_rejected(
        changes.body.as_deref().unwrap_or_default(),
        &changes.rejected,
    );
    let kind = match &changes.kind {
        Some(typed) => knowledge_kind(project, typed)?.kind,
        None if !changes.rejected.is_empty() => Kind::Decision,
        None => guess::kind(&title, &body),
    };
    let rest = Changes {
        title: None,
        body: None,
        rejected: Vec::new(),
        ..changes.clone()
    };
    let store = project.store(scope)?;
    let mut resolved = rest.resolve(project, scope)?;
    let inherited = resolved.inherit(project, false);
    let mut new = draft(project, store, &kind, &title, &body)?;
    resolved.apply(project, &mut new)?;
    let new = store.check(&new.name, &new.document, None)?;

    let writer = store.lock()?;
    project.index().expire();
    let namesakes = project.index().titled(&kind, &new.entry.title)?;
    let is_replaced = |id: &str| {
        resolved
            .superseded
            .iter()
            .any(|older| older.entry.id == *id)
    };
    let live = namesakes
        .iter()
        .filter(|row| row.scope == scope && row.status.in_force() && !is_replaced(&row.id));
    let repeated = project
        .load_all(live)
        .into_iter()
        .find(|old| markdown::have_same_lines(&old.as_written().body, &new.entry.body));
    let written = match &repeated {
        // A repeat may bring tags, anchors or links of its own.
        Some(old) => change_with(project, &writer, &old.name, |old| {
            resolved.apply(project, old)
        })?,
        None => writer.write(&new.name, &new.document)?,
    };
    resolved.mark_superseded(project, &writer, scope)?;
    drop(writer);

    let similar = if repeated.is_some() {
        Vec::new()
    } else {
        similar::similar(project, &written.entry)?
    };
    Ok(Remembered {
        entry: project.view(&written),
        created: repeated.is_none(),
        updated: repeated.is_some_and(|old| old.document.source() != written.document.source()),
        similar: similar
            .iter()
            .filter(|other| !is_replaced(&other.entry.id))
            .map(|other| project.view(other))
            .collect(),
        guessed: changes.kind.is_none(),
        inherited,
    })
}

/// The text that an editor starts from for a type.
pub fn template(project: &Project, typed: Option<&str>, title: &str) -> Result<(Kind, String)> {
    let kind = typed
        .map(|typed| knowledge_kind(project, typed))
        .transpose()?;
    let kind = kind.map_or_else(|| guess::kind(title, ""), |found| found.kind);
    let custom = project
        .config()
        .types
        .iter()
        .find(|custom| custom.kind == kind)
        .and_then(|custom| custom.template.as_deref());
    let text = custom.unwrap_or(match kind {
        Kind::Decision => include_str!("../../../templates/types/decision.md"),
        Kind::Lesson => include_str!("../../../templates/types/lesson.md"),
        Kind::Pattern => include_str!("../../../templates/types/pattern.md"),
        Kind::Convention => include_str!("../../../templates/types/convention.md"),
        Kind::Preference => include_str!("../../../templates/types/preference.md"),
        Kind::Issue => include_str!("../../../templates/types/issue.md"),
        _ => include_str!("../../../templates/types/context.md"),
    });
    Ok((kind, text.to_owned()))
}

/// An edited text without the template's advice, and without those of its headings that were left empty.
pub fn without_unused(text: &str, template: &str) -> String {
    let is_from_template = |line: &str| template.lines().any(|own| own.trim() == line.trim());
    let mut kept = String::new();
    let mut follows_advice = false;
    for line in text.split_inclusive('\n') {
        let is_advice = line.starts_with("<!--") && is_from_template(line);
        let is_second_gap = follows_advice && line.trim().is_empty() && kept.ends_with("\n\n");
        if !is_advice && !is_second_gap {
            kept += line;
        }
        follows_advice = is_advice;
    }
    let own = markdown::headings(template);
    markdown::without_sections(&kept, |heading, text| {
        text.is_empty() && own.iter().any(|own| own.text == heading)
    })
}
