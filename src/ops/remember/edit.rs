//! `edit`.

use anyhow::Result;

use super::{Advice, Changes};
use crate::base::error::Code;
use crate::model::Problem;
use crate::project::Project;
use crate::store::Stored;

pub struct Edited {
    pub stored: Stored,
    /// The anchors that `--anchor auto` added.
    pub found: Vec<String>,
    pub advice: Advice,
}

impl From<Stored> for Edited {
    fn from(stored: Stored) -> Edited {
        Edited {
            stored,
            found: Vec::new(),
            advice: Advice::default(),
        }
    }
}

pub fn edit(project: &Project, stored: &Stored, changes: &Changes) -> Result<Edited> {
    changes.must_suit(stored.scope)?;
    let mut resolved = changes.resolve_for(project, stored)?;
    resolved.inherit(project, &stored.entry.anchors);
    let stored = project.write(stored.scope, |transaction| {
        let edited = transaction.change(stored, |current| resolved.apply(project, current))?;
        resolved.mark_superseded(transaction, stored.scope)?;
        project.with_true_status(edited)
    })?;
    Ok(Edited {
        found: Vec::from_iter(resolved.found().iter().map(|anchor| anchor.at.to_string())),
        advice: Advice::on_taken(project, &stored.entry, resolved.named()),
        stored,
    })
}

/// Replaces an entry's file with what came back from an editor.
pub fn replace(
    project: &Project,
    stored: &Stored,
    bytes: &[u8],
    allow_secret: bool,
) -> Result<Stored> {
    let parsed = project.store(stored.scope)?.parse(&stored.name, bytes);
    let mut edited = parsed.map_err(|problem| problem.at("").into_error())?;
    if edited.entry.id != stored.entry.id {
        let hint = format!("put back `id: {}`, which links to it use", stored.entry.id);
        return Err(Code::Invalid.because("an entry's id cannot change", hint));
    }
    if allow_secret {
        edited
            .document
            .allow_secrets()
            .map_err(Problem::into_error)?;
    }
    project.write(stored.scope, |transaction| {
        if transaction.current(stored)?.document.source() != stored.document.source() {
            let message = format!("{} changed while you edited it", stored.path);
            return Err(Code::Conflict.because(message, "edit it again"));
        }
        project.with_true_status(transaction.put(&edited)?)
    })
}
