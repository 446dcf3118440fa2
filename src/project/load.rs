//! Reading the entries that the index chose. What is shown always comes from the files.

use anyhow::Result;

use super::Project;
use crate::anchor::Verdict;
use crate::index::{Anchored, Row};
use crate::model::Problem;
use crate::store::{Scope, Store, Stored};

impl Project {
    /// The entry behind a row. If its file went a moment ago there is none, and if it broke the
    /// user is told.
    pub fn load(&self, row: &Row) -> Option<Stored> {
        self.load_all([row]).pop()
    }

    /// As `load`, in the order of the rows. Each entry has the status that is in effect.
    pub fn load_all<'a>(&self, rows: impl IntoIterator<Item = &'a Row>) -> Vec<Stored> {
        let rows = Vec::from_iter(rows);
        let mut entries = Vec::new();
        for of_one_store in rows.chunk_by(|a, b| a.scope == b.scope) {
            let scope = of_one_store[0].scope;
            if scope == Scope::Document {
                entries.extend(self.load_parts(of_one_store));
                continue;
            }
            // The index has rows only for the stores that are open.
            let Some(store) = self.stores().iter().find(|store| store.scope() == scope) else {
                continue;
            };
            let names: Vec<&str> = of_one_store.iter().map(|row| row.name.as_str()).collect();
            for (row, loaded) in of_one_store
                .iter()
                .zip(store.load_each(&names, |loaded| loaded))
            {
                if let Some(mut stored) = self.reporting(loaded) {
                    stored.entry.status = row.status;
                    entries.push(stored);
                }
            }
        }
        entries
    }

    /// The entries in these files of a store. The user is told of those that cannot be read.
    pub fn load_named(&self, store: &Store, names: &[impl AsRef<str> + Sync]) -> Vec<Stored> {
        let loaded = store.load_each(names, |loaded| loaded);
        loaded
            .into_iter()
            .filter_map(|loaded| self.reporting(loaded))
            .collect()
    }

    /// The entries in force whose anchors' verdicts are `wanted`. The files of the others are not
    /// read, unless they have confirmations.
    pub fn anchored_where(
        &self,
        mut wanted: impl FnMut(&[Verdict]) -> bool,
    ) -> Result<Vec<Stored>> {
        let mut rows = Vec::new();
        for Anchored { row, mut anchors } in self.index().anchored()? {
            if self.may_be_confirmed(&row)
                && let Some(stored) = self.load(&row)
            {
                anchors.clone_from(&self.as_confirmed(self.tracker(), &stored).entry.anchors);
            }
            let verdicts: Vec<Verdict> = anchors
                .iter()
                .map(|anchor| self.tracker().check(anchor))
                .collect();
            if wanted(&verdicts) {
                rows.push(row);
            }
        }
        Ok(self.load_all(&rows))
    }

    fn reporting(&self, loaded: Result<Option<Stored>, Problem>) -> Option<Stored> {
        loaded.unwrap_or_else(|problem| {
            self.report(problem);
            None
        })
    }
}
