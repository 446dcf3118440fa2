//! The one way to change a store: `project.write(scope, |transaction| …)`.
//!
//! It takes the store's lock, validates each entry before it is written, and makes the index look
//! at the files again after each change. So whatever is read inside a transaction is what the files
//! say then, and no caller has a cache to remember. Each file is replaced whole, but files that
//! were written before a failure stay: write first what must not be lost.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::Project;
use super::plan::Plan;
use crate::base::error::Code;
use crate::git::without_address;
use crate::model::confirmation::Confirmation;
use crate::model::lifecycle::{Neighbours, StatusChange};
use crate::model::target::is_inside;
use crate::model::{
    Document, EntryId, Header, Kind, Origin, Problem, ProblemCode, Status, date, name,
};
use crate::store::{Scope, Stored, Writer};

pub struct Transaction<'a> {
    pub(super) project: &'a Project,
    scope: Scope,
    writer: Writer<'a>,
}

impl Project {
    pub fn write<T>(
        &self,
        scope: Scope,
        work: impl FnOnce(&Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        if scope == Scope::Brain && !self.may_write_to_brain.get() {
            return Err(Code::Invalid.because(
                "every project reads the brain, so only a person changes it",
                "tell the user what you would change there",
            ));
        }
        let store = self.store(scope)?;
        self.must_not_begin_in_the_brain(store)?;
        // The lock would wait for this very process, for ever.
        ensure!(
            !self.locked.borrow().contains(&scope),
            "the {} store is being written already",
            scope.name()
        );
        let transaction = Transaction {
            project: self,
            scope,
            writer: store.writer()?,
        };
        // Another process may have written while this one waited.
        self.refresh();
        self.locked.borrow_mut().insert(scope);
        let result = work(&transaction);
        self.locked.borrow_mut().remove(&scope);
        result
    }

    /// Refuses every later write to the brain, for a caller that acts without a person's approval.
    pub fn keep_out_of_the_brain(&self) {
        self.may_write_to_brain.set(false);
    }

    /// An entry that is not on disk yet, for [`Transaction::put`].
    pub fn draft(&self, scope: Scope, kind: &Kind, title: &str, body: &str) -> Result<Stored> {
        let id = random_id()?;
        let header = Header {
            id: &id,
            status: Status::initial(kind),
            created: self.now(),
            author: &self.repo.user_name(),
        };
        let document = Document::new(&header, title, body).map_err(Problem::into_error)?;
        let name = if *kind == Kind::Handoff {
            let topic = title.trim_start_matches("Handoff: ");
            name::file_name(kind, &format!("{} {topic}", date::day(self.now())), &id)
        } else {
            name::file_name(kind, title, &id)
        };
        self.store(scope)?
            .parse(&name, &document.to_bytes())
            .map_err(|problem| problem.at("").into_error())
    }

    /// The entry that [`Transaction::put`] would write, or its refusal. Nothing is locked or
    /// created.
    pub fn validate(&self, draft: &Stored, replaces: Option<&Stored>) -> Result<Stored> {
        self.store(draft.scope)?
            .check(&draft.name, &draft.document, replaces)
    }

    /// Changes the status in an entry's document, if the rules allow it. Nothing is written.
    pub fn apply_status(&self, stored: &mut Stored, change: &StatusChange) -> Result<()> {
        let neighbours = self.neighbours(stored, change, &[])?;
        change.apply(
            &stored.as_written(),
            &mut stored.document,
            &neighbours,
            self.now(),
        )
    }

    /// Fails if the rules would refuse any of these changes, were they all made together.
    pub fn check_statuses(
        &self,
        entries: &[Stored],
        change_of: impl Fn(&Stored) -> StatusChange,
    ) -> Result<()> {
        for stored in entries {
            let change = change_of(stored);
            let neighbours = self.neighbours(stored, &change, entries)?;
            change.apply(
                &stored.as_written(),
                &mut stored.document.clone(),
                &neighbours,
                self.now(),
            )?;
        }
        Ok(())
    }

    /// What the rules need for this change, and no more. Tasks among `ending_too` do not count as
    /// open.
    fn neighbours(
        &self,
        stored: &Stored,
        change: &StatusChange,
        ending_too: &[Stored],
    ) -> Result<Neighbours> {
        let mut neighbours = Neighbours::default();
        if change.to.in_force() {
            let successors = self.index().successors(&stored.entry.id)?;
            neighbours.successors = successors.into_iter().map(|row| row.id).collect();
        }
        match stored.entry.kind {
            Kind::Task if change.to.in_force() => {
                let plan = Plan::load(self)?;
                neighbours.milestone = plan.milestone_of(stored).map(|found| found.entry.clone());
            }
            Kind::Milestone => {
                let plan = Plan::load(self)?;
                if stored.entry.status.in_force() && !change.to.in_force() {
                    self.must_have_read_every_task(&plan)?;
                }
                for task in plan.tasks_of(stored) {
                    let ends_too = ending_too.iter().any(|other| other.path == task.path);
                    if task.entry.status.in_force() && !ends_too {
                        neighbours.open_tasks.push(self.name(task));
                    }
                }
            }
            _ => {}
        }
        Ok(neighbours)
    }

    /// A task whose file cannot be read may be open, and may be of any milestone.
    fn must_have_read_every_task(&self, plan: &Plan) -> Result<()> {
        let folder = self.shared().path(Kind::Task.name());
        for problem in self.index().problems()? {
            let is_in_folder = problem.path == folder || is_inside(&problem.path, &folder);
            let was_read = plan.tasks.iter().any(|task| task.path == problem.path);
            if is_in_folder
                && !was_read
                && (problem.is_error() || problem.code == ProblemCode::Filtered)
            {
                return Err(problem
                    .into_error()
                    .context("cannot tell whether every task has ended"));
            }
        }
        Ok(())
    }

    /// Makes the index look at the files again before its next answer.
    pub(super) fn refresh(&self) {
        if let Some(index) = self.index.get() {
            index.expire();
        }
    }
}

pub(super) fn random_id() -> Result<EntryId> {
    let mut random = [0; EntryId::LENGTH];
    getrandom::fill(&mut random)
        .map_err(std::io::Error::other)
        .context("cannot make an id")?;
    Ok(EntryId::from_random(random))
}

impl Transaction<'_> {
    /// Writes an entry's whole file, unless it has a fault or a credential that the old file lacks.
    pub fn put(&self, stored: &Stored) -> Result<Stored> {
        let write = || self.writer.write(&stored.name, &stored.document);
        let written = self.keeping_confirmations(stored, write);
        self.note_change(stored);
        written
    }

    /// An entry as its file is now.
    pub fn current(&self, stored: &Stored) -> Result<Stored> {
        self.writer.current(&stored.name)
    }

    /// Changes an entry as its file is now, which may be newer than what the caller read. The entry
    /// that `change` gets still has its credentials, so that its text can be written back.
    pub fn change(
        &self,
        stored: &Stored,
        change: impl FnOnce(&mut Stored) -> Result<()>,
    ) -> Result<Stored> {
        let completed = |current: &mut Stored| {
            let before = current.document.source().to_owned();
            change(current)?;
            if current.document.source() != before {
                self.add_missing_keys(current)?;
            }
            Ok(())
        };
        let write = || self.writer.change(&stored.name, completed);
        let changed = self.keeping_confirmations(stored, write);
        self.note_change(stored);
        changed
    }

    /// As `change`, for an edit that needs only the document.
    pub fn edit(
        &self,
        stored: &Stored,
        edit: impl FnOnce(&mut Document) -> Result<(), Problem>,
    ) -> Result<Stored> {
        self.change(stored, |current| {
            edit(&mut current.document).map_err(|problem| problem.at(&current.path).into_error())
        })
    }

    pub fn set_status(&self, stored: &Stored, change: &StatusChange) -> Result<Stored> {
        self.change(stored, |current| self.project.apply_status(current, change))
    }

    /// With its confirmations.
    pub fn delete(&self, stored: &Stored) -> Result<()> {
        let deleted = self.writer.delete(&stored.name);
        self.note_change(stored);
        deleted?;
        self.delete_confirmations(stored)
    }

    pub fn add_confirmation(&self, confirmation: &Confirmation) -> Result<()> {
        self.writer.add_confirmation(confirmation)
    }

    pub fn delete_confirmations(&self, stored: &Stored) -> Result<()> {
        let store = self.project.store(self.scope)?;
        let names = store.confirmations_of(&stored.entry.id);
        for name in names.map_err(Problem::into_error)? {
            self.writer.delete(&name)?;
        }
        Ok(())
    }

    /// Replaces a file that cannot be read as an entry with one that can.
    pub fn mend(&self, mended: &Stored) -> Result<()> {
        let written = self
            .writer
            .write_file(&mended.name, &mended.document.to_bytes());
        self.note_change(mended);
        written
    }

    /// Creates the store, or adds what one of an earlier version lacks. Returns whether it was
    /// missing.
    pub fn create_store(&self) -> Result<bool> {
        let created = self.writer.create()?;
        self.writer.shield_from_prettier()?;
        Ok(created)
    }

    /// Adds types to the config, each with its description.
    pub fn add_types(&self, types: &BTreeMap<Kind, String>) -> Result<()> {
        self.writer.add_types(types)
    }

    /// Says in the config where the plan is kept.
    pub fn set_plan(&self, place: &str) -> Result<()> {
        self.writer.create()?;
        let config = self.project.store(self.scope)?.config_with_plan(place);
        let (name, bytes) = config.map_err(Problem::into_error)?;
        self.writer.write_file(name, &bytes)
    }

    /// Gives a hand-written entry the keys that every entry has.
    pub fn add_missing_keys(&self, stored: &mut Stored) -> Result<()> {
        let origin = self.origin(stored)?;
        let completed = stored
            .document
            .add_missing_keys(&stored.name, &stored.entry, &origin);
        completed.map_err(|problem| problem.at(&stored.path).into_error())
    }

    /// What the file states in other words, such as `date` or `deciders`, comes first. History
    /// comes next, so that two branches which both complete the entry agree.
    fn origin(&self, stored: &Stored) -> Result<Origin> {
        let project = self.project;
        let mut origin = Origin {
            created: project.now(),
            author: project.repo.user_name(),
        };
        if stored.scope == Scope::Project
            && stored.document.lacks_origin()
            && let Some(head) = project.head()
            && let Some(commit) = project.repo.introduction(head, &stored.path)?
        {
            origin = Origin {
                created: commit.authored,
                author: commit.author,
            };
        }
        Ok(Origin {
            created: stored.entry.created.unwrap_or(origin.created),
            author: stored
                .entry
                .author
                .as_deref()
                .map_or(origin.author, without_address),
        })
    }

    /// Tells the index, even of a write that failed: it may have done so halfway.
    fn note_change(&self, stored: &Stored) {
        if let Some(index) = self.project.index.get() {
            index.expire_file(self.scope, &stored.name);
        }
    }
}
