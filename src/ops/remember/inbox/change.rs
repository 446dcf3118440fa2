//! Editing a draft, dismissing it, and bringing it back. None of these touches an entry.

use anyhow::Result;
use serde::Serialize;

use super::list::Listing;
use crate::base::error::Code;
use crate::model::Problem;
use crate::ops::remember::{Advice, Changes};
use crate::project::Project;
use crate::project::inbox::{Draft, DraftFile, DraftState};

/// The drafts that were dismissed or brought back, where they are now.
#[derive(Serialize)]
pub struct Moved(pub Listing);

pub struct EditedDraft {
    pub draft: Draft,
    /// The anchors that `--anchor auto` added.
    pub found: Vec<String>,
    pub advice: Advice,
}

/// As `edit` does for an entry, but what the draft supersedes stays in force.
pub fn edit(project: &Project, file: &DraftFile, changes: &Changes) -> Result<EditedDraft> {
    changes.must_suit(file.scope)?;
    let inbox = project.inbox();
    let before = inbox.read(file)?.stored;
    let mut resolved = changes.resolve_for(project, &before)?;
    resolved.inherit(project, &before.entry.anchors);
    let draft = inbox.write(|drafts| {
        let mut current = inbox.read(file)?.stored;
        current.entry = current.as_written();
        resolved.apply(project, &mut current)?;
        drafts.put(&current)
    })?;
    Ok(EditedDraft {
        found: Vec::from_iter(resolved.found().iter().map(|anchor| anchor.at.to_string())),
        advice: Advice::on_taken(project, draft.entry(), resolved.named()),
        draft,
    })
}

/// Replaces a draft's file, which held `opened`, with what came back from an editor. That mends a
/// damaged one too.
pub fn replace(
    project: &Project,
    file: &DraftFile,
    opened: &[u8],
    edited: &[u8],
    allow_secret: bool,
) -> Result<Draft> {
    let inbox = project.inbox();
    let parsed = inbox.parse(file, edited);
    let mut stored = parsed.map_err(|problem| problem.at("").into_error())?;
    if let Ok(old) = inbox.parse(file, opened)
        && old.entry.id != stored.entry.id
    {
        let hint = format!("put back `id: {}`", old.entry.id);
        return Err(Code::Invalid.because("a draft's id cannot change", hint));
    }
    if allow_secret {
        let document = &mut stored.document;
        document.allow_secrets().map_err(Problem::into_error)?;
    }
    inbox.write(|drafts| {
        drafts.must_hold(file, opened)?;
        drafts.put(&stored)
    })
}

/// Dismisses drafts, or brings them back.
pub fn move_to(project: &Project, state: DraftState, files: &[DraftFile]) -> Result<Moved> {
    let inbox = project.inbox();
    let mut moved = Vec::new();
    for file in files {
        moved.push(inbox.write(|drafts| drafts.move_to(state, file))?);
    }
    Ok(Moved(Listing::of(project, state, &inbox.load_all(moved))))
}
