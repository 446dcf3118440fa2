//! The cache of entries. Every question passes through `read`, which first looks at the files.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::problem_list::ProblemList;
use super::{corpus, refresh, tables};
use crate::base::cache::{Cache, Db, Folders};
use crate::model::Problem;
use crate::store::{Scope, Stamp, Store};

const MOST_READ_SINGLY: usize = 100;

pub struct Index {
    cache: Cache,
    stores: Vec<Store>,
    /// What kept files from being seen at all, such as a folder that cannot be listed.
    scan_problems: RefCell<Vec<Problem>>,
    /// The names of the files that this process has written since the last answer, by store.
    written: RefCell<BTreeMap<Scope, BTreeSet<String>>>,
}

impl Index {
    pub fn new(folders: &Folders, stores: Vec<Store>) -> Index {
        let schema = [corpus::SCHEMA, tables::SCHEMA, refresh::SCHEMA].join(";");
        Index {
            cache: Cache::new(folders, "entries", schema),
            stores,
            scan_problems: RefCell::default(),
            written: RefCell::default(),
        }
    }

    /// Looks at the files again before the next answer.
    pub fn expire(&self) {
        self.cache.expire();
    }

    /// Reads this one file again before the next answer.
    pub fn expire_file(&self, scope: Scope, name: &str) {
        let mut written = self.written.borrow_mut();
        written.entry(scope).or_default().insert(name.to_owned());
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
            let written = self.written.take();
            if !(db.current.get() && self.refresh_written(db, written)?) {
                self.refresh(db)?;
                db.current.set(true);
            }
            // No other process can change the cache between two statements of one question.
            let transaction = db.unchecked_transaction()?;
            if db.prepare_cached("SELECT 1 FROM files")?.exists([])? {
                return question(db);
            }
            // Either there are no entries, and looking again costs nothing, or the cache was emptied
            // since we refreshed it, as can happen while `reindex` replaces its file.
            drop(transaction);
            self.refresh(db)?;
            let _transaction = db.unchecked_transaction()?;
            question(db)
        })
    }

    /// Returns whether that sufficed. For many files, or one that is gone, a scan is the better way.
    fn refresh_written(&self, db: &Db, written: BTreeMap<Scope, BTreeSet<String>>) -> Result<bool> {
        for store in &self.stores {
            let Some(names) = written.get(&store.scope()) else {
                continue;
            };
            if names.len() > MOST_READ_SINGLY {
                return Ok(false);
            }
            let stamps: Option<Vec<Stamp>> = names.iter().map(|name| store.stamp(name)).collect();
            match stamps {
                Some(stamps) => refresh::refresh_written(db, store, &stamps)?,
                None => return Ok(false),
            }
        }
        Ok(true)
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
