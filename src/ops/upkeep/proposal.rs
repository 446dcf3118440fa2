//! One change that `consolidate` proposes, and how it is made. No entry is ever deleted.

use anyhow::Result;
use serde::Serialize;

use super::fold;
use super::merge::Merge;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::{clip, short_hash};
use crate::model::lifecycle::StatusChange;
use crate::model::{Document, Problem, Status};
use crate::project::brain::Promotion;
use crate::project::{Project, View};
use crate::store::{Scope, Stored};

/// How much of an entry's text a proposal shows.
const SHOWN_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Into the first entry.
    Merge,
    Archive,
    Validate,
    /// The entries' confirmations go into their own files.
    Fold,
    /// To the brain.
    Promote,
    /// The newer entry comes first. Only a person can say which is right, so it is never applied.
    Contradiction,
    /// The same, for two that a model takes to say the same. It would say that of opposites too.
    Paraphrase,
}

impl Action {
    pub fn can_be_applied(self) -> bool {
        !matches!(self, Action::Contradiction | Action::Paraphrase)
    }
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
        stored: &[&Stored],
    ) -> Proposal {
        let view = |stored: &&Stored| View {
            body: (action != Action::Fold)
                .then(|| clip(&stored.entry.prose(), SHOWN_BYTES).into_owned()),
            ..project.view(stored)
        };
        Proposal {
            id: id_of(action, stored),
            action,
            reason: reason.to_owned(),
            entries: stored.iter().map(view).collect(),
            stored: stored.iter().copied().cloned().collect(),
            merged: None,
        }
    }

    pub(super) fn merge(project: &Project, merge: Merge<'_>) -> Proposal {
        let reason =
            "They say the same, so the first is kept and gains whatever only the others have";
        Proposal {
            merged: Some(merge.document),
            ..Proposal::new(project, Action::Merge, reason, &merge.members)
        }
    }

    /// The command that settles it.
    pub fn settled_by(&self) -> Command {
        match (self.action, &self.entries[..]) {
            (Action::Contradiction | Action::Paraphrase, [newer, older]) => {
                supersede(&newer.id, &older.id)
            }
            _ => Command::memory("consolidate --apply").value(&self.id),
        }
    }

    /// Its entries in one store, with their documents as they are to be written, in that order.
    fn edits(&self, project: &Project, scope: Scope) -> Result<Vec<Stored>> {
        let change = match self.action {
            Action::Merge => Some(StatusChange::to(Status::Superseded)),
            Action::Archive => Some(StatusChange::to(Status::Archived).because(Some(&self.reason))),
            Action::Validate => Some(StatusChange::to(Status::Validated)),
            Action::Fold => None,
            Action::Promote | Action::Contradiction | Action::Paraphrase => return Ok(Vec::new()),
        };
        let mut edits = Vec::new();
        for (position, seen) in self.stored.iter().enumerate() {
            if seen.scope != scope {
                continue;
            }
            self.must_be_as_seen(project, seen)?;
            let mut edited = seen.clone();
            match (&self.merged, &change) {
                // The kept entry comes first, so that nothing is retired before its text is safe.
                (Some(merged), _) if position == 0 => edited.document = merged.clone(),
                (_, Some(change)) => project.apply_status(&mut edited, change)?,
                _ if !fold::can_be_folded(project, seen)? => return Err(outdated(&self.id)),
                _ => project
                    .fold_confirmations(&mut edited)
                    .map_err(|problem| problem.at(&seen.path).into_error())?,
            }
            project.validate(&edited, Some(seen))?;
            edits.push(edited);
        }
        Ok(edits)
    }

    fn changes(&self, scope: Scope) -> bool {
        self.action != Action::Promote && self.stored.iter().any(|stored| stored.scope == scope)
    }

    /// Its file is the same, and no link from another entry has retired it in the meantime.
    fn must_be_as_seen(&self, project: &Project, seen: &Stored) -> Result<()> {
        let now = project.store(seen.scope)?.load(&seen.name);
        let Some(now) = now.map_err(Problem::into_error)? else {
            return Err(outdated(&self.id));
        };
        let now = project.with_true_status(now)?;
        if now.document.source() != seen.document.source() || now.entry.status != seen.entry.status
        {
            return Err(outdated(&self.id));
        }
        Ok(())
    }
}

/// Makes the changes that were approved.
///
/// In each store, every edit is worked out before the first is written. So one that is refused
/// leaves that store as it was, and the index, which looks at all files again after a write, is
/// brought up to date once and not for each entry.
pub fn apply(project: &Project, approved: &[Proposal]) -> Result<()> {
    let mut promotions = Vec::new();
    for proposal in approved {
        match proposal.action {
            Action::Contradiction => {
                return Err(Code::Conflict.because(
                    "only you can settle a contradiction",
                    remedy!["if the newer is right: ", proposal.settled_by()],
                ));
            }
            Action::Paraphrase => {
                return Err(Code::Conflict.because(
                    "only you can tell whether the two say the same",
                    remedy!["if the newer says it all: ", proposal.settled_by()],
                ));
            }
            Action::Promote => {
                for original in &proposal.stored {
                    proposal.must_be_as_seen(project, original)?;
                    promotions.push(Promotion::of(project, original, None)?);
                }
            }
            Action::Merge | Action::Archive | Action::Validate | Action::Fold => {}
        }
    }
    for scope in Scope::ALL {
        if approved.iter().any(|proposal| proposal.changes(scope)) {
            apply_in(project, scope, approved)?;
        }
    }
    for promotion in promotions {
        promotion.apply(project)?;
    }
    Ok(())
}

fn apply_in(project: &Project, scope: Scope, approved: &[Proposal]) -> Result<()> {
    project.write(scope, |transaction| {
        let mut edits = Vec::new();
        for proposal in approved {
            edits.extend(proposal.edits(project, scope)?);
        }
        for edited in &edits {
            transaction.change(edited, |current| {
                current.document = edited.document.clone();
                Ok(())
            })?;
        }
        let folds = approved.iter().filter(|it| it.action == Action::Fold);
        for folded in folds.flat_map(|fold| &fold.stored) {
            if folded.scope == scope {
                transaction.delete_confirmations(folded)?;
            }
        }
        Ok(())
    })
}

/// It follows from the files, in any order and with any line ends.
fn id_of(action: Action, stored: &[&Stored]) -> String {
    let mut files = Vec::new();
    for Stored { name, document, .. } in stored {
        files.push(format!("{name}\0{}", document.source().replace('\r', "")));
    }
    files.sort();
    short_hash(format!("{action:?}\0{}", files.join("\0")), 8)
}

pub(super) fn supersede(newer: &str, older: &str) -> Command {
    Command::memory("edit")
        .value(newer)
        .words("--supersedes")
        .value(older)
}

pub fn outdated(id: &str) -> anyhow::Error {
    Code::Conflict.because(
        format!("there is no proposal {id}, or its entries have changed since it was made"),
        remedy!["run ", Command::memory("consolidate"), " again"],
    )
}
