//! Which links between entries may be made, and where one leads.

use std::collections::HashSet;

use anyhow::Result;

use super::Project;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::index::Row;
use crate::model::{Entry, Kind, Relation, name};
use crate::store::{Scope, Stored};

impl Project {
    /// The entries that a link may mean, or failing those the documents.
    pub fn ends_of_link(&self, relation: Relation, target: &str) -> Result<Vec<Row>> {
        let index = self.index();
        let mut rows = match relation {
            Relation::Mention => index.named(target)?,
            _ => index.with_id(target)?,
        };
        if rows.is_empty() {
            rows = index.parts_with_id(target)?;
        }
        if rows.is_empty() && relation == Relation::Mention {
            rows = index.document_parts()?;
            rows.retain(|row| {
                name::stem(&row.name).eq_ignore_ascii_case(target) && row.kind == Kind::Decision
            });
        }
        Ok(rows)
    }

    /// An entry of this store may link only to those that all of its readers have.
    pub fn must_be_linkable(&self, scope: Scope, targets: &[Stored]) -> Result<()> {
        for target in targets {
            let is_shared = scope == Scope::Project && target.scope == Scope::Document;
            if scope != Scope::Local && target.scope != scope && !is_shared {
                let (own, other) = (scope.name(), target.scope.name());
                let remedy = match scope {
                    Scope::Brain => "other projects would not have it; leave the link out",
                    _ => "others would not have it; leave the link out, or add --local",
                };
                return Err(Code::Invalid.because(
                    format!(
                        "a {own} entry cannot link to the {other} entry {}",
                        target.entry.id
                    ),
                    remedy,
                ));
            }
        }
        Ok(())
    }

    /// Refuses a link that would close a cycle, on which no entry would be in force.
    pub fn must_be_able_to_supersede(&self, newer: &Entry, older: &Stored) -> Result<()> {
        let older = &older.entry.id;
        if *older == newer.id {
            return Err(
                Code::Invalid.because("an entry cannot supersede itself", "name the older entry")
            );
        }
        let mut pending = vec![newer.id.clone()];
        let mut seen = HashSet::new();
        while let Some(id) = pending.pop() {
            for successor in self.index().successors(&id)? {
                if successor.id == *older {
                    return Err(Code::Conflict.because(
                        format!("{older} supersedes {}, so neither would apply", newer.id),
                        remedy![
                            "run ",
                            Command::memory("restore").value(&newer.id),
                            " first"
                        ],
                    ));
                }
                if seen.insert(successor.id.clone()) {
                    pending.push(successor.id);
                }
            }
        }
        Ok(())
    }
}
