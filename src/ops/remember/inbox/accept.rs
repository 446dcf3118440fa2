//! Making an entry of a draft.

use anyhow::{Context, Result};

use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::model::{Entry, Problem, Relation, name};
use crate::ops::remember::changes::{Changes, Resolved, knowledge_kind};
use crate::ops::remember::destination::{must_suit_the_brain, repeated_entry};
use crate::project::inbox::Draft;
use crate::project::{Project, Transaction};
use crate::store::{Scope, Stored};

/// A draft that can be accepted, once a person has approved it.
pub struct Acceptance {
    pub draft: Draft,
    /// Its keys, as the flags of `remember` would give them. The anchors are not among them, since
    /// that would fingerprint the code afresh, and hide what changed while the draft waited.
    keys: Changes,
}

pub struct Accepted {
    pub entry: Stored,
    /// Where the brain was created for it.
    pub created_brain: Option<String>,
}

impl Acceptance {
    /// What stands in the way is found here, before anyone is asked or anything is written.
    pub fn of(project: &Project, draft: Draft) -> Result<Acceptance> {
        let acceptance = Acceptance {
            keys: keys_of(&draft.stored.as_written()),
            draft,
        };
        acceptance.check(project).map_err(|error| {
            let id = &acceptance.draft.entry().id;
            let cause = Failure::of(&error);
            cause.code.because(
                format!("the draft {id} cannot be accepted: {}", cause.message),
                remedy![
                    cause.remedy,
                    "; or change the draft with ",
                    Command::memory("inbox --edit").value(id)
                ],
            )
        })?;
        Ok(acceptance)
    }

    fn check(&self, project: &Project) -> Result<()> {
        let Stored { scope, entry, .. } = &self.draft.stored;
        if *scope == Scope::Brain {
            project.brain_store()?.must_be_ours()?;
            must_suit_the_brain(!entry.anchors.is_empty(), !entry.rules.is_empty())?;
        }
        knowledge_kind(project, entry.kind.name())?;
        // What it links to may be gone, or may be on another branch than this worktree's.
        self.keys.resolve(project, *scope)?;
        project.validate(&self.draft.stored, None)?;
        Ok(())
    }

    /// The entry is written first and the draft is removed after, so a crash between the two loses
    /// nothing. Accepting the draft again then finds the entry, and finishes the job.
    pub fn apply(&self, project: &Project) -> Result<Accepted> {
        let Draft { stored, file } = &self.draft;
        project.inbox().write(|drafts| {
            // The approval was for the text that was shown.
            drafts.must_hold(file, &stored.document.to_bytes())?;
            let resolved = self.keys.resolve(project, stored.scope)?;
            let created_brain = match stored.scope {
                Scope::Brain => project.create_missing_brain()?,
                _ => None,
            };
            let entry = project.write(stored.scope, |transaction| {
                let entry = write_entry(project, transaction, stored, &resolved)?;
                resolved.mark_superseded(transaction, stored.scope)?;
                Ok(entry)
            })?;
            drafts
                .remove(file)
                .with_context(|| format!("{} is written, but its draft stays", entry.path))?;
            Ok(Accepted {
                entry,
                created_brain,
            })
        })
    }
}

fn keys_of(entry: &Entry) -> Changes {
    let ids = |relation| entry.linked(relation).map(str::to_owned).collect();
    Changes {
        pinned: entry.pinned.then_some(true),
        tags: entry.tags.clone(),
        rules: entry.rules.clone(),
        supersedes: ids(Relation::Supersedes),
        related: ids(Relation::Related),
        ..Changes::default()
    }
}

fn write_entry(
    project: &Project,
    transaction: &Transaction<'_>,
    draft: &Stored,
    resolved: &Resolved<'_>,
) -> Result<Stored> {
    // Someone may have remembered the same while it waited. That entry gets what the draft adds.
    if let Some(same) = repeated_entry(project, draft, resolved)? {
        return transaction.change(&same, |current| {
            let is_anchored = |at: &str| current.entry.anchors.iter().any(|own| *own.at == *at);
            let mut added = draft.as_written().anchors;
            added.retain(|anchor| !is_anchored(&anchor.at));
            for anchor in &added {
                let document = &mut current.document;
                document.put_anchor(anchor).map_err(Problem::into_error)?;
            }
            resolved.apply_keys(project, current)
        });
    }
    let id = &draft.entry.id;
    if !project.index().with_id(id)?.is_empty() {
        return Err(Code::Conflict.because(
            format!("there is an entry with the id {id} already, and it differs from the draft"),
            remedy![
                "carry over what that entry lacks, and run ",
                Command::memory("inbox --dismiss").value(id)
            ],
        ));
    }
    let mut new = draft.clone();
    // Its title or its type may have been edited, and nothing knows it by its old name yet.
    new.name = name::file_name(&new.entry.kind, &new.entry.title, id);
    new.document.remove("type").map_err(Problem::into_error)?;
    transaction.put(&new)
}
