//! The cache of entries. Every question passes through `read`, which first looks at the files.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::Result;

use super::problem_list::ProblemList;
use super::refresh::Sums;
use super::{corpus, documents, refresh, tables};
use crate::base::cache::{Cache, Db, Folders};
use crate::model::Problem;
use crate::store::{Documents, Scan, Scope, Stamp, Store};

const MOST_READ_SINGLY: usize = 100;
/// A cache of about a thousand entries.
const LARGE_CACHE_BYTES: u64 = 1 << 20;

pub struct Index {
    cache: Cache,
    stores: Vec<Store>,
    documents: Option<Rc<Documents>>,
    are_documents_current: Cell<bool>,
    /// What is wrong with the documents, once a question has been about them.
    document_problems: RefCell<Vec<Problem>>,
    /// What kept files from being seen at all, such as a folder that cannot be listed.
    scan_problems: RefCell<Vec<Problem>>,
    /// The names of the files that this process has written since the last answer, by store.
    written: RefCell<BTreeMap<Scope, BTreeSet<String>>>,
    /// Scans that have just been made, and that the next refresh takes in place of its own.
    scanned: RefCell<BTreeMap<Scope, Scan>>,
}

impl Index {
    pub fn new(folders: &Folders, stores: Vec<Store>) -> Index {
        let schema = [
            corpus::SCHEMA,
            tables::SCHEMA,
            refresh::SCHEMA,
            documents::SCHEMA,
        ]
        .join(";");
        Index {
            cache: Cache::new(folders, "entries", schema),
            stores,
            documents: None,
            are_documents_current: Cell::new(false),
            document_problems: RefCell::default(),
            scan_problems: RefCell::default(),
            written: RefCell::default(),
            scanned: RefCell::default(),
        }
    }

    pub fn with_documents(mut self, documents: &Rc<Documents>) -> Index {
        self.documents = Some(Rc::clone(documents));
        self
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

    /// Whether looking at all files takes long enough to be worth `trusting_the_cache`.
    pub fn is_large(&self) -> bool {
        self.cache.bytes() >= LARGE_CACHE_BYTES
    }

    /// Runs `work`, in which this index answers from the cache as it is, while other threads look at
    /// the files. The result is given only if the cache proves to have been up to date when `work`
    /// began. Otherwise `successor` gets the scans, and must answer again.
    pub fn trusting_the_cache<T>(
        &self,
        successor: &Index,
        work: impl FnOnce() -> T,
    ) -> Result<Option<T>> {
        let scanners = Vec::from_iter(self.stores.iter().map(Store::disk_scanner));
        let mut on_disk = Vec::new();
        let scan_all = || on_disk.extend(scanners.into_iter().map(|scan| scan()));
        let (cached_sums, result) = beside(scan_all, || {
            let sums = self.cache.with(|db| {
                db.current.set(true);
                let sums = Scope::ALL.into_iter().map(|scope| Sums::load(db, scope));
                Ok(sums.collect::<rusqlite::Result<Vec<Sums>>>()?)
            })?;
            anyhow::Ok((sums, work()))
        })?;

        let mut scans = BTreeMap::new();
        for (store, scan) in self.stores.iter().zip(on_disk) {
            scans.insert(store.scope(), store.with_those_in_git(scan));
        }
        let stamps_of = |scope| scans.get(&scope).map_or(&[][..], |scan| &scan.stamps);
        if Scope::ALL.map(|scope| Sums::of(stamps_of(scope))) != *cached_sums {
            log::debug!("the cache was out of date, so the answer is worked out again");
            successor.scanned.replace(scans);
            return Ok(None);
        }
        let problems = scans.into_values().flat_map(|scan| scan.problems);
        self.scan_problems.replace(problems.collect());
        Ok(Some(result))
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

    /// The documents that this command has passed over.
    pub fn document_problems(&self) -> Vec<Problem> {
        self.document_problems.borrow().clone()
    }

    pub(super) fn read<T>(&self, question: impl FnMut(&Db) -> Result<T>) -> Result<T> {
        self.read_after(|_| Ok(()), question)
    }

    pub(super) fn read_with_documents<T>(
        &self,
        question: impl FnMut(&Db) -> Result<T>,
    ) -> Result<T> {
        self.read_after(|db| self.refresh_documents(db), question)
    }

    fn read_after<T>(
        &self,
        refresh_more: impl Fn(&Db) -> Result<()>,
        mut question: impl FnMut(&Db) -> Result<T>,
    ) -> Result<T> {
        self.cache.with(|db| {
            let written = self.written.take();
            if !(db.current.get() && self.refresh_written(db, written)?) {
                self.refresh(db)?;
                db.current.set(true);
            }
            refresh_more(db)?;
            // No other process can change the cache between two statements of one question.
            let transaction = db.unchecked_transaction()?;
            if db.prepare_cached("SELECT 1 FROM files")?.exists([])? {
                return question(db);
            }
            // Either there are no entries, and looking again costs nothing, or the cache was emptied
            // since we refreshed it, as can happen while `reindex` replaces its file.
            drop(transaction);
            self.refresh(db)?;
            refresh_more(db)?;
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

    fn refresh_documents(&self, db: &Db) -> Result<()> {
        if let Some(source) = &self.documents
            && !self.are_documents_current.get()
        {
            let mut problems = documents::refresh::refresh(db, source)?;
            problems.extend(documents::problems(db)?);
            self.document_problems.replace(problems);
            self.are_documents_current.set(true);
        }
        Ok(())
    }

    fn refresh(&self, db: &Db) -> Result<()> {
        // This may be a new file, which has none of them.
        self.are_documents_current.set(false);
        let mut problems = Vec::new();
        for scope in Scope::ALL {
            let store = self.stores.iter().find(|store| store.scope() == scope);
            let scan = self.scanned.borrow_mut().remove(&scope);
            let scan = scan.or_else(|| store.map(Store::scan)).unwrap_or_default();
            problems.extend(refresh::refresh(db, scope, store, scan)?);
        }
        self.scan_problems.replace(problems);
        Ok(())
    }
}

/// Runs `job` on rayon's threads, and `work` on this one.
///
/// If rayon has not started yet, this thread becomes one of its own. Then no core has two threads,
/// what `work` does in parallel does not queue behind `job`, and this thread helps with `job` once
/// it is free. With one core rayon keeps a thread of its own, since this one may block.
fn beside<T>(job: impl FnOnce() + Send, work: impl FnOnce() -> T) -> T {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if cores > 1 {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores);
        if let Err(error) = pool.use_current_thread().build_global() {
            log::debug!("this thread stays outside rayon's pool: {error}");
        }
    }
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| job());
        work()
    })
}
