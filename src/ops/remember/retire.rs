//! `forget` and `restore`.

use anyhow::Result;

use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::model::lifecycle::StatusChange;
use crate::model::{Kind, Relation, Status};
use crate::project::{Project, read_only};
use crate::store::{Scope, Stored};

pub fn forget(project: &Project, stored: &Stored, reason: Option<&str>) -> Result<Stored> {
    let change = retirement(stored, reason);
    project.write(stored.scope, |transaction| {
        transaction.set_status(stored, &change)
    })
}

/// Retires entries, and returns them in the order given. Milestones go last, so that one can be
/// forgotten together with its tasks.
pub fn forget_all(
    project: &Project,
    entries: &[Stored],
    reason: Option<&str>,
) -> Result<Vec<Stored>> {
    // One entry's refusal should not come after others have gone.
    project.check_statuses(entries, |stored| retirement(stored, reason))?;

    let mut forgotten = entries.to_vec();
    let mut in_order: Vec<&mut Stored> = forgotten.iter_mut().collect();
    in_order.sort_by_key(|stored| stored.entry.kind == Kind::Milestone);
    for stored in in_order {
        *stored = forget(project, stored, reason)?;
    }
    Ok(forgotten)
}

fn retirement(stored: &Stored, reason: Option<&str>) -> StatusChange {
    StatusChange::to(Status::forgotten(&stored.entry.kind)).because(reason)
}

pub fn purge(project: &Project, stored: &Stored) -> Result<()> {
    project.write(stored.scope, |transaction| transaction.delete(stored))
}

/// Brings an entry back into force. Those that superseded it no longer do, and follow it in the
/// result. A document is not changed, and so is not in the result.
pub fn restore(project: &Project, stored: &Stored) -> Result<Vec<Stored>> {
    let successors = project.load_all(&project.index().successors(&stored.entry.id)?);
    // Restoring something private must not change what the team shares.
    if let Some(shared) = successors
        .iter()
        .find(|other| other.scope < stored.scope && stored.scope != Scope::Document)
    {
        let (id, scope) = (&shared.entry.id, shared.scope.name());
        return Err(Code::Conflict.because(
            format!("{id} supersedes it from the {scope} store"),
            remedy!["take the link out with ", Command::memory("edit").value(id)],
        ));
    }
    let mut changed = Vec::new();
    for successor in &successors {
        changed.push(unlink(project, successor, stored)?);
    }
    if stored.scope == Scope::Document {
        // Only the links of entries are ours to take out.
        return match changed[..] {
            [] => Err(read_only(stored)),
            _ => Ok(changed),
        };
    }
    let restored = project.write(stored.scope, |transaction| {
        transaction.change(stored, |current| {
            if current.entry.status.in_force() {
                return Ok(());
            }
            let initial = Status::initial(&current.entry.kind);
            project.apply_status(current, &StatusChange::to(initial))
        })
    })?;
    changed.insert(0, restored);
    Ok(changed)
}

/// Takes out the links by which one entry retires another.
fn unlink(project: &Project, successor: &Stored, older: &Stored) -> Result<Stored> {
    project.write(successor.scope, |transaction| {
        transaction.change(successor, |current| {
            for relation in Relation::KEYED
                .into_iter()
                .filter(|relation| relation.retires())
            {
                let mut targets: Vec<&str> = current.entry.linked(relation).collect();
                targets.retain(|target| older.entry.id != **target);
                let unlinked = current.document.set_list(relation.key(), &targets);
                unlinked.map_err(|problem| problem.at(&current.path).into_error())?;
            }
            Ok(())
        })
    })
}
