//! The cache of entries. Every question passes through `read`, which first looks at the files.

use std::cell::RefCell;

use anyhow::Result;

use super::problem_list::ProblemList;
use super::{corpus, refresh, tables};
use crate::base::cache::{Cache, Db, Folders};
use crate::model::Problem;
use crate::store::{Scope, Store};

pub struct Index {
    cache: Cache,
    stores: Vec<Store>,
    /// What kept files from being seen at all, such as a folder that cannot be listed.
    scan_problems: RefCell<Vec<Problem>>,
}

impl Index {
    pub fn new(folders: &Folders, stores: Vec<Store>) -> Index {
        let schema = [corpus::SCHEMA, tables::SCHEMA, refresh::SCHEMA].join(";");
        Index {
            cache: Cache::new(folders, "entries", schema),
            stores,
            scan_problems: RefCell::default(),
        }
    }

    /// Looks at the files again before the next answer.
    pub fn expire(&self) {
        self.cache.expire();
    }

    pub fn clear(&self) {
        self.cache.clear();
    }

    /// The files that cannot be read, and the faults in those that can.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let sql = "SELECT problems FROM files WHERE problems IS NOT NULL";
        let lists: Vec<ProblemList> = self.read(|db| Ok(db.column(sql, [])?))?;
        let mut problems = self.scan_problems.borrow().clone();
        problems.extend(lists.into_iter().flat_map(|list| list.0));
        problems.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        Ok(problems)
    }

    pub(super) fn read<T>(&self, mut question: impl FnMut(&Db) -> Result<T>) -> Result<T> {
        self.cache.with(|db| {
            if !db.current.get() {
                self.refresh(db)?;
                db.current.set(true);
            }
            // No other process can change the cache between two statements of one question.
            let _transaction = db.unchecked_transaction()?;
            question(db)
        })
    }

    fn refresh(&self, db: &Db) -> Result<()> {
        let mut problems = Vec::new();
        for scope in Scope::ALL {
            let store = self.stores.iter().find(|store| store.scope() == scope);
            problems.extend(refresh::refresh(db, scope, store)?);
        }
        self.scan_problems.replace(problems);
        Ok(())
    }
}
