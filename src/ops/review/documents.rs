//! What a change means for the documents that are read in place.

use std::collections::HashSet;

use anyhow::Result;

use super::audience::Audience;
use super::report::{Changed, Retired, Review, Successor};
use super::staleness::WithChanges;
use crate::model::in_place::Role;
use crate::model::{Relation, diff};
use crate::project::{Project, View};
use crate::store::Stored;

/// A rule file may have dozens of sections for one folder, and a comment should stay short.
const MAX_APPLYING: usize = 8;

pub struct DocumentCheck<'a> {
    /// The project as the change found it, and as it leaves it.
    pub before: &'a Project,
    pub after: &'a Project,
    /// The files outside the store that the change touched.
    pub touched: &'a [String],
    pub audience: Audience,
}

impl DocumentCheck<'_> {
    /// What cannot be told is warned of, and the review goes on.
    pub fn add_to(&self, review: &mut Review) {
        self.find_dead_references(review);
        let found = self.find_parts(review);
        self.after
            .or_unknown("which documents the change concerns", found);
    }

    fn find_dead_references(&self, review: &mut Review) {
        let after = self.after;
        let Some(references) = after.references_if_known(|_| true, Some(review.base)) else {
            review.are_references_unchecked = true;
            return;
        };
        after.warn_of_unchecked(&references);
        review.are_references_unchecked = !after.unchecked_references(&references).is_empty();
        review.references = references.dead;
        for reference in &mut review.references {
            // If it cannot be told whether the file is encrypted, it is taken to be.
            if self
                .audience
                .is_kept_from_file(&after.repo, &reference.file)
                .unwrap_or(true)
            {
                "something in an encrypted file".clone_into(&mut reference.cited);
                reference.now = None;
            }
        }
    }

    fn find_parts(&self, review: &mut Review) -> Result<()> {
        let files = self.after.document_files()?;
        let records = files.iter().filter(|file| file.role != Role::Instructions);
        let records = HashSet::<&str>::from_iter(records.map(|file| file.path.as_str()));
        let mut shown = Vec::new();
        if self
            .touched
            .iter()
            .any(|path| records.contains(path.as_str()))
        {
            shown = self.compare_records(&records, review)?;
        }
        let mut code = self.touched.to_vec();
        code.retain(|path| files.iter().all(|file| file.path != *path));
        if files.is_empty() || code.is_empty() {
            return Ok(());
        }
        let mut parts = self.after.documents_about(&code)?;
        parts.retain(|part| !shown.contains(&part.name));
        review.more_documents = parts.len().saturating_sub(MAX_APPLYING);
        for part in parts.iter().take(MAX_APPLYING) {
            let (entry, changes) = (self.view(part)?, Vec::new());
            review.applies.push(WithChanges { entry, changes });
        }
        Ok(())
    }

    /// Sorts in the records that are new or have another status, and returns their names. One may
    /// be superseded by what another file says.
    fn compare_records(&self, paths: &HashSet<&str>, review: &mut Review) -> Result<Vec<String>> {
        let (old, new) = (self.before.documents()?, self.after.documents()?);
        let mut names = Vec::new();
        for record in new.iter().filter(|it| paths.contains(it.path.as_str())) {
            let is_renamed = |old: &&Stored| {
                old.entry.title == record.entry.title && new.iter().all(|it| it.name != old.name)
            };
            let earlier = old.iter().find(|old| old.name == record.name);
            let earlier = earlier.or_else(|| old.iter().find(is_renamed));
            let status = record.entry.status;
            match earlier.map(|earlier| earlier.entry.status) {
                None => review.added.push(self.view(record)?),
                Some(was) if was == status => continue,
                Some(was) if was.in_force() && !status.in_force() => {
                    review.retired.push(self.retired(record, &new)?);
                }
                Some(was) => {
                    let [old, new] = [was, status].map(|it| format!("status: {}\n", it.name()));
                    review.changed.push(Changed {
                        entry: View {
                            body: None,
                            ..self.view(record)?
                        },
                        diff: diff::words(&old, &new),
                        patch: diff::unified(&old, &new),
                        is_reworded: false,
                    });
                }
            }
            names.push(record.name.clone());
        }
        Ok(names)
    }

    fn retired(&self, record: &Stored, all: &[Stored]) -> Result<Retired> {
        let named = record.in_place.iter().flat_map(|it| &it.replaced_by);
        let mut successors = Vec::new();
        for other in all {
            let mut replaced = other.entry.linked(Relation::Supersedes);
            if replaced.any(|id| id == record.entry.id.as_str())
                || named.clone().any(|id| *id == other.entry.id)
            {
                let View { id, title, .. } = self.view(other)?;
                successors.push(Successor { id, title });
            }
        }
        Ok(Retired {
            entry: View {
                body: None,
                ..self.view(record)?
            },
            reason: None,
            superseded_by: successors.iter().map(|it| it.id.clone()).collect(),
            successors,
            diff: None,
            changes: Vec::new(),
        })
    }

    fn view(&self, part: &Stored) -> Result<View> {
        self.audience.view(self.after, part)
    }
}
