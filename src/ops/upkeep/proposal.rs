//! One change that `consolidate` proposes, and how it is made. Nothing is ever deleted.

use anyhow::Result;
use serde::Serialize;

use super::merge::Merge;
use crate::base::error::Code;
use crate::base::text::{clip, short_hash};
use crate::model::{Document, Problem, Status};
use crate::ops::brain::Promotion;
use crate::ops::remember::change_with;
use crate::project::{Project, View};
use crate::store::Stored;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Into the first entry.
    Merge,
    Archive,
    Validate,
    /// To the brain.
    Promote,
    /// The newer entry comes first. Only a person can say which is right, so this is never applied.
    Contradiction,
}

#[derive(Serialize)]
pub struct Proposal {
    /// The same for as long as its entries' files are.
    pub id: String,
    pub action: Action,
    pub reason: String,
    pub entries: Vec<View>,
    #[serde(skip)]
    stored: Vec<Stored>,
    /// What a merge makes of the first entry's file.
    #[serde(skip)]
    merged: Option<Document>,
}

impl Proposal {
    pub(super) fn new(
        project: &Project,
        action: Action,
        reason: &str,
        stored: Vec<&Stored>,
    ) -> Proposal {
        let mut files: Vec<String> = stored
            .iter()
            .map(|stored| {
                format!(
                    "{}\0{}",
                    stored.name,
                    stored.document.source().replace('\r', "")
                )
            })
            .collect();
        files.sort();
        Proposal {
            id: short_hash(format!("{action:?}\0{}", files.join("\0")), 8),
            action,
            reason: reason.to_owned(),
            entries: stored
                .iter()
                .map(|stored| View {
                    body: Some(clip(&stored.entry.prose(), 400).into_owned()),
                    ..project.view(stored)
                })
                .collect(),
            stored: stored.into_iter().cloned().collect(),
            merged: None,
        }
    }

    pub(super) fn merge(project: &Project, merge: Merge<'_>) -> Proposal {
        let reason = "They say the same, and the first gains whatever only the others have";
        Proposal {
            merged: Some(merge.document),
            ..Proposal::new(project, Action::Merge, reason, merge.members)
        }
    }

    /// The command that settles it.
    pub fn command(&self) -> String {
        match (self.action, &self.entries[..]) {
            (Action::Contradiction, [newer, older]) => {
                format!("git memory edit {} --supersedes {}", newer.id, older.id)
            }
            _ => format!("git memory consolidate --apply {}", self.id),
        }
    }

    pub fn apply(&self, project: &Project) -> Result<()> {
        let Some((first, rest)) = self.stored.split_first() else {
            return Ok(());
        };
        let store = project.store(first.scope)?;
        let writer = store.lock()?;
        let is_as_seen = |seen: &Stored| {
            store.load(&seen.name).is_ok_and(|now| {
                now.is_some_and(|now| now.document.source() == seen.document.source())
            })
        };
        if !self.stored.iter().all(is_as_seen) {
            return Err(outdated(&self.id));
        }
        let edit = |stored: &Stored, change: &dyn Fn(&mut Document) -> Result<(), Problem>| {
            change_with(project, &writer, &stored.name, |stored| {
                change(&mut stored.document).map_err(Problem::into_error)
            })
            .map(drop)
        };
        let set_status = |stored: &Stored, status: Status| {
            edit(stored, &|document| document.set("status", status.name()))
        };
        match self.action {
            Action::Contradiction => Err(Code::Conflict.because(
                "only you can settle a contradiction",
                format!("if the newer is right: {}", self.command()),
            )),
            Action::Promote => Promotion::of(project, first, None)?.apply(),
            Action::Validate => set_status(first, Status::Validated),
            Action::Archive => self.stored.iter().try_for_each(|stored| {
                edit(stored, &|document| {
                    document
                        .set("status", Status::Archived.name())
                        .and_then(|()| document.set("reason", &self.reason))
                })
            }),
            Action::Merge => {
                let merged = self.merged.as_ref().ok_or_else(|| outdated(&self.id))?;
                // The kept entry comes first, so that nothing is retired before its text is safe.
                edit(first, &|document| {
                    document.clone_from(merged);
                    Ok(())
                })?;
                rest.iter()
                    .try_for_each(|other| set_status(other, Status::Superseded))
            }
        }
    }
}

pub fn outdated(id: &str) -> anyhow::Error {
    Code::Conflict.because(
        format!("there is no proposal {id}, or its entries have changed since it was made"),
        "run `git memory consolidate` again",
    )
}
