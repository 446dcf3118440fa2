//! Entries together with their confirmations. Whoever checks an entry's anchors asks here first,
//! since the fingerprints in its own file may have been renewed.

use std::borrow::Cow;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{Project, Transaction};
use crate::anchor::Tracker;
use crate::doubt::Subject;
use crate::index::Row;
use crate::model::confirmation::{self, Confirmation};
use crate::model::{Problem, date};
use crate::store::{Scope, Store, Stored};

/// A confirmation as commands show it.
#[derive(Clone, Debug, Serialize)]
pub struct ConfirmationView {
    pub by: String,
    pub date: String,
    pub why: Option<String>,
}

impl Project {
    pub fn subject<'a>(&'a self, stored: &'a Stored) -> Subject<'a> {
        Subject::of(self.store_of(stored.scope), stored, |problem| {
            self.report(problem);
        })
    }

    /// The entry with the fingerprints that count for this tracker's code. It is for checking, and
    /// is never written.
    pub fn as_confirmed<'a>(&'a self, tracker: &Tracker, stored: &'a Stored) -> Cow<'a, Stored> {
        self.subject(stored).as_confirmed(tracker)
    }

    /// Writes what an entry's confirmations say into its document. Nothing is saved.
    pub fn fold_confirmations(&self, stored: &mut Stored) -> Result<(), Problem> {
        let confirmed = self.as_confirmed(self.tracker(), stored).entry.clone();
        let renewed = confirmed.anchors.into_iter();
        let changed = renewed.filter(|anchor| !stored.entry.anchors.contains(anchor));
        let changed = Vec::from_iter(changed.map(|anchor| (anchor.at.clone(), anchor)));
        if !changed.is_empty() {
            stored.document.replace_anchors(&changed)?;
        }
        match confirmed.confirmed {
            Some(time) if Some(time) != stored.entry.confirmed => stored
                .document
                .set_yaml("confirmed", &date::timestamp(time)),
            _ => Ok(()),
        }
    }

    /// When someone last said that an entry holds.
    pub fn last_confirmed(&self, stored: &Stored) -> Option<DateTime<Utc>> {
        let newest = self.subject(stored).confirmations.first().map(|it| it.date);
        newest.max(stored.entry.confirmed)
    }

    /// Whether the anchors in the index may be out of date. It reads no file.
    pub fn may_be_confirmed(&self, row: &Row) -> bool {
        let names = self.store_of(row.scope).confirmations_of(&row.id);
        // `subject` meets the same failure, and reports it.
        !names.is_ok_and(|names| names.is_empty())
    }

    /// A confirmation of an entry's present text, by the user and now. It has no anchors yet.
    pub fn draft_confirmation(&self, stored: &Stored) -> Result<Confirmation> {
        Ok(Confirmation {
            name: confirmation::file_name(&stored.entry.id, &super::write::random_id()?),
            file: stored.name.clone(),
            by: self.repo.user_name(),
            date: self.now(),
            why: None,
            sentences: confirmation::sentence_keys(&stored.as_written()),
            keeps: Vec::new(),
            follows: Vec::new(),
            anchors: Vec::new(),
        })
    }

    /// Entries come only from the stores that are open, and the project's own always is.
    fn store_of(&self, scope: Scope) -> &Store {
        let mut stores = self.stores().iter();
        let found = stores.find(|store| store.scope() == scope);
        found.unwrap_or(self.shared())
    }
}

impl Transaction<'_> {
    /// Runs a write of an entry. Whoever edits its text has the confirmed code before them, so the
    /// confirmations that counted before go on counting.
    pub(super) fn keeping_confirmations(
        &self,
        stored: &Stored,
        write: impl FnOnce() -> Result<Stored>,
    ) -> Result<Stored> {
        let project = self.project;
        let names = project
            .store_of(stored.scope)
            .confirmations_of(&stored.entry.id);
        if !names.is_ok_and(|names| !names.is_empty()) {
            return write();
        }
        // The write meets a failure to read the file again, and a new entry has none.
        let counted = match self.current(stored) {
            Ok(before) => project.subject(&before).confirmations,
            Err(_) => Vec::new(),
        };
        let written = write()?;
        if project.subject(&written).confirmations.len() < counted.len() {
            self.add_confirmation(&Confirmation {
                keeps: counted.into_iter().map(|kept| kept.name).collect(),
                ..project.draft_confirmation(&written)?
            })?;
        }
        Ok(written)
    }
}

impl ConfirmationView {
    pub fn of(confirmation: &Confirmation) -> ConfirmationView {
        ConfirmationView {
            by: confirmation.by.clone(),
            date: date::timestamp(confirmation.date),
            why: confirmation.why.clone(),
        }
    }

    pub fn day(&self) -> &str {
        self.date.split('T').next().unwrap_or_default()
    }
}
