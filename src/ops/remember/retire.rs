//! `forget` and `restore`.

use anyhow::Result;

use super::change;
use crate::base::error::Code;
use crate::base::text::one_line;
use crate::model::{Relation, Status};
use crate::project::Project;
use crate::store::Stored;

pub fn forget(project: &Project, entry: &Stored, reason: Option<&str>) -> Result<Stored> {
    change(project, entry, |document| {
        document.set("status", Status::forgotten(&entry.entry.kind).name())?;
        if let Some(reason) = reason {
            document.set("reason", &one_line(reason))?;
        }
        Ok(())
    })
}

pub fn purge(project: &Project, entry: &Stored) -> Result<()> {
    project.store(entry.scope)?.lock()?.delete(&entry.name)
}

/// Brings an entry back into force. Those that superseded it no longer do, and follow it in the result.
pub fn restore(project: &Project, entry: &Stored) -> Result<Vec<Stored>> {
    let id = &entry.entry.id;
    let successors = project.load_all(&project.index().successors(id)?);
    if let Some(other) = successors
        .iter()
        .find(|successor| successor.scope < entry.scope)
    {
        let message = format!(
            "{} supersedes it from the {} store",
            other.entry.id,
            other.scope.name()
        );
        return Err(Code::Conflict.because(
            message,
            format!(
                "take the link out with `git memory edit {}`",
                other.entry.id
            ),
        ));
    }
    let mut changed = Vec::new();
    for successor in &successors {
        changed.push(change(project, successor, |document| {
            [Relation::Supersedes, Relation::Previous]
                .into_iter()
                .try_for_each(|relation| {
                    let others: Vec<&str> = successor
                        .entry
                        .linked(relation)
                        .filter(|target| id != *target)
                        .collect();
                    document.set_list(relation.key(), &others)
                })
        })?);
    }
    let restored = change(project, entry, |document| {
        if !entry.entry.status.in_force() && document.fields().get("status").is_some() {
            document.set("status", Status::initial(&entry.entry.kind).name())?;
        }
        ["reason", "closed"]
            .into_iter()
            .try_for_each(|key| document.remove(key))
    })?;
    changed.insert(0, restored);
    Ok(changed)
}
