//! Where a new entry goes, and the write that puts it there: into a store, or into the inbox.

use anyhow::Result;
use serde::Serialize;

use super::changes::{Changes, Resolved};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::model::markdown;
use crate::project::brain::{Brain, Stranded};
use crate::project::inbox::{Draft, DraftState, must_be_candidate_ids};
use crate::project::{Project, View};
use crate::store::{Scope, Stored};

#[derive(Clone, Debug)]
pub struct Destination {
    /// The store that the entry is for.
    pub scope: Scope,
    /// It waits in the inbox until a person accepts it.
    pub is_draft: bool,
    /// The candidates of `learn` that it was made from, which are then no longer offered.
    pub candidates: Vec<String>,
}

/// What came of the write.
pub(super) struct Saved {
    pub entry: Stored,
    /// The entry or draft as it was, if it said the same already.
    pub repeated: Option<Stored>,
    pub placement: Placement,
}

/// What there is to say of where an entry went, beside its path.
#[derive(Default, Serialize)]
pub struct Placement {
    /// It is a draft in this state, and no entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<DraftState>,
    /// Where the brain was created for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_brain: Option<String>,
    /// A draft was asked for, but an entry says the same.
    #[serde(skip)]
    pub needed_no_draft: bool,
    /// It was meant for the project, but the user stands in the brain.
    #[serde(skip)]
    pub is_redirected: bool,
    /// What was remembered there before that was noticed.
    #[serde(skip)]
    pub stranded: Vec<Stranded>,
    #[serde(skip)]
    draft_path: Option<String>,
}

impl Destination {
    /// Straight into a store.
    pub fn store(scope: Scope) -> Destination {
        Destination {
            scope,
            is_draft: false,
            candidates: Vec::new(),
        }
    }

    /// The store that an entry with these parts goes to, unless it cannot go there.
    pub(super) fn scope_for(&self, project: &Project, changes: &Changes) -> Result<Scope> {
        must_be_candidate_ids(&self.candidates)?;
        let scope = project.scope_for_new_entry(self.scope)?;
        if scope == Scope::Brain {
            project.brain_store()?.must_be_ours()?;
        }
        changes.must_suit(scope)?;
        Ok(scope)
    }

    /// `new` has been validated.
    pub(super) fn save(
        &self,
        project: &Project,
        new: &Stored,
        resolved: &Resolved<'_>,
    ) -> Result<Saved> {
        let mut saved = if self.is_draft {
            save_draft(project, new, resolved)?
        } else {
            save_entry(project, new, resolved)?
        };
        if new.scope != self.scope {
            let brain = Brain::of(&project.repo, &project.settings);
            saved.placement.is_redirected = true;
            saved.placement.stranded = brain.iter().flat_map(Brain::stranded).collect();
        }
        // Last, so that a candidate is never lost to a write that failed.
        project.inbox().settle_candidates(&self.candidates)?;
        Ok(saved)
    }
}

impl Placement {
    /// Whether it repeats something that a draft may not change, so that no flag had any effect.
    pub fn took_nothing(&self) -> bool {
        self.needed_no_draft || self.draft == Some(DraftState::Dismissed)
    }

    /// The view of what was saved, with the path of the file that holds it.
    pub(super) fn view(&self, project: &Project, saved: &Stored) -> View {
        let mut view = project.view(saved);
        if let Some(path) = &self.draft_path {
            view.path.clone_from(path);
        }
        view
    }
}

impl Saved {
    fn draft(draft: Draft, repeated: Option<Stored>) -> Saved {
        Saved {
            entry: draft.stored,
            repeated,
            placement: Placement {
                draft: Some(draft.file.state),
                draft_path: Some(draft.file.path),
                ..Placement::default()
            },
        }
    }
}

impl Changes {
    /// Refuses what an entry of this store cannot have.
    pub(super) fn must_suit(&self, scope: Scope) -> Result<()> {
        match scope {
            Scope::Brain => must_suit_the_brain(!self.anchors.is_empty(), !self.rules.is_empty()),
            _ => Ok(()),
        }
    }
}

/// Every project reads the brain, and each has other code.
pub(super) fn must_suit_the_brain(has_anchors: bool, has_rules: bool) -> Result<()> {
    let part = match (has_anchors, has_rules) {
        (false, false) => return Ok(()),
        (true, _) => "an anchor",
        (false, true) => "a rule",
    };
    Err(Code::Invalid.because(
        format!("a note in the brain is for every project, so it cannot have {part}"),
        remedy![
            "leave that out, or remember it in its project and copy it with ",
            Command::memory("promote")
        ],
    ))
}

fn save_entry(project: &Project, new: &Stored, resolved: &Resolved<'_>) -> Result<Saved> {
    let mut placement = Placement::default();
    if new.scope == Scope::Brain {
        placement.created_brain = project.create_missing_brain()?;
    }
    project.write(new.scope, |transaction| {
        let repeated = repeated_entry(project, new, resolved)?;
        let entry = match &repeated {
            // A repeat may bring tags, anchors or links of its own.
            Some(old) => {
                transaction.change(old, |current| resolved.apply_keys(project, current))?
            }
            None => transaction.put(new)?,
        };
        resolved.mark_superseded(transaction, new.scope)?;
        Ok(Saved {
            entry,
            repeated,
            placement,
        })
    })
}

fn save_draft(project: &Project, new: &Stored, resolved: &Resolved<'_>) -> Result<Saved> {
    let inbox = project.inbox();
    let is_repeated = |draft: &Draft| says_the_same(&draft.stored, new);
    inbox.write(|drafts| {
        // Nobody has approved what the flags add, so the entry stays as it is.
        if let Some(entry) = repeated_entry(project, new, resolved)? {
            return Ok(Saved {
                repeated: Some(entry.clone()),
                entry,
                placement: Placement {
                    needed_no_draft: true,
                    ..Placement::default()
                },
            });
        }
        if let Some(old) = inbox.waiting()?.into_iter().find(is_repeated) {
            let mut completed = old.stored.clone();
            completed.entry = completed.as_written();
            resolved.apply_keys(project, &mut completed)?;
            return Ok(Saved::draft(drafts.put(&completed)?, Some(old.stored)));
        }
        if let Some(old) = inbox.dismissed()?.into_iter().find(is_repeated) {
            let repeated = old.stored.clone();
            return Ok(Saved::draft(old, Some(repeated)));
        }
        Ok(Saved::draft(drafts.put(new)?, None))
    })
}

/// The entry in force that says the same as a new one.
pub(super) fn repeated_entry(
    project: &Project,
    new: &Stored,
    resolved: &Resolved<'_>,
) -> Result<Option<Stored>> {
    let mut namesakes = project.index().titled(&new.entry.kind, &new.entry.title)?;
    namesakes.retain(|row| {
        row.scope == new.scope && row.status.in_force() && !resolved.supersedes(&row.id)
    });
    let mut namesakes = project.load_all(&namesakes).into_iter();
    Ok(namesakes.find(|old| says_the_same(old, new)))
}

/// Whether both are of one store, and have one type, title and text.
fn says_the_same(one: &Stored, other: &Stored) -> bool {
    one.scope == other.scope
        && one.entry.kind == other.entry.kind
        && one.entry.title == other.entry.title
        && markdown::have_same_lines(&one.document.body(), &other.document.body())
}
