//! SQLite files that hold only what can be worked out again. No fault in one reaches the user.
//!
//! Each file is stamped with a key for the code that filled it. A build that finds another key
//! starts the file afresh, so two builds can take turns on one clone.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::base::files::make_private;
use crate::base::settings::Settings;
use crate::base::text::{short_hash, stable_digest};

/// Long enough for another process to index a large store.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);
/// More than any loop uses in turn, or each would be prepared again in every round.
const PREPARED_STATEMENTS: usize = 32;

/// Where caches may go, best first. With none they are kept in memory.
#[derive(Clone, Default)]
pub struct Folders(Vec<PathBuf>);

impl Folders {
    pub fn of(git_dir: &Path, settings: &Settings) -> Folders {
        let mut folders = vec![git_dir.join("memory-cache")];
        if let Some(users_caches) = &settings.cache_folder {
            let own_name = short_hash(git_dir.as_os_str().as_encoded_bytes(), 16);
            folders.push(users_caches.join(own_name));
        }
        Folders(folders)
    }
}

pub struct Cache {
    name: &'static str,
    schema: String,
    /// Kept as the file's `user_version`. It is never 0, which marks a new file.
    key: i32,
    /// The folders not yet given up on.
    folders: RefCell<Vec<PathBuf>>,
    open: RefCell<Option<Db>>,
    is_private: bool,
}

pub struct Db {
    connection: Connection,
    /// For the cache's owner to note that it has brought this connection up to date.
    pub current: Cell<bool>,
}

impl Cache {
    /// A cache that only this very code may read. `build.rs` works out the hash.
    pub fn new(folders: &Folders, name: &'static str, schema: String) -> Cache {
        Cache::depending_on(folders, name, schema, env!("CODE_HASH"))
    }

    /// A cache that other builds may read too. `inputs` must change whenever its content would.
    pub fn depending_on(
        folders: &Folders,
        name: &'static str,
        schema: String,
        inputs: &str,
    ) -> Cache {
        let key = stable_digest(&[schema.as_bytes(), inputs.as_bytes()]) as i32;
        Cache {
            name,
            schema,
            key: key.saturating_abs().max(1),
            folders: RefCell::new(folders.0.clone()),
            open: RefCell::default(),
            is_private: false,
        }
    }

    /// Only its owner may read its file.
    pub fn private(self) -> Cache {
        Cache {
            is_private: true,
            ..self
        }
    }

    /// Runs `work`. If SQLite fails, it runs again on a new file, then in the next folder, and at
    /// last in memory. Any other error is the caller's.
    pub fn with<T>(&self, mut work: impl FnMut(&Db) -> Result<T>) -> Result<T> {
        let mut is_new_file = false;
        loop {
            let file = self.file();
            let fault = match self.take_connection(file.as_deref()) {
                Err(error) => error,
                Ok(db) => match work(&db) {
                    Err(error) if error.is::<rusqlite::Error>() => error,
                    result => {
                        self.open.replace(Some(db));
                        return result;
                    }
                },
            };
            let Some(file) = file else { return Err(fault) };
            // A busy file is sound, and another process is at work in it.
            if !is_new_file && !is_busy(&fault) && discard(&file) {
                log::warn!("rebuilding {}: {fault:#}", file.display());
                is_new_file = true;
            } else {
                log::warn!("doing without {}: {fault:#}", file.display());
                self.folders.borrow_mut().remove(0);
                is_new_file = false;
            }
        }
    }

    /// Makes the owner bring the cache up to date again before it is next read.
    pub fn expire(&self) {
        if let Some(db) = &*self.open.borrow() {
            db.current.set(false);
        }
    }

    /// Whether what is written outlives this process.
    pub fn lasts(&self) -> bool {
        self.file().is_some()
    }

    /// The size of its file, which is 0 if there is none.
    pub fn bytes(&self) -> u64 {
        let metadata = self.file().and_then(|file| file.metadata().ok());
        metadata.map_or(0, |metadata| metadata.len())
    }

    pub fn clear(&self) {
        self.open.take();
        if let Some(file) = self.file() {
            discard(&file);
        }
    }

    /// `None` once the cache is in memory.
    fn file(&self) -> Option<PathBuf> {
        let folders = self.folders.borrow();
        Some(folders.first()?.join(format!("{}.db", self.name)))
    }

    fn take_connection(&self, file: Option<&Path>) -> Result<Db> {
        if let Some(db) = self.open.take() {
            return Ok(db);
        }
        let db = Db::open(file)?;
        if db.key()? == 0 {
            if let Some(file) = file.filter(|_| self.is_private) {
                make_private(file)?;
            }
            let transaction = db.write()?;
            // Another process may have made the tables while we waited for the lock.
            if db.key()? == 0 {
                db.execute_batch(&self.schema)?;
                db.pragma_update(None, "user_version", self.key)?;
            }
            transaction.commit()?;
        }
        anyhow::ensure!(db.key()? == self.key, "other code filled it");
        Ok(db)
    }
}

impl Db {
    fn open(file: Option<&Path>) -> Result<Db> {
        if let Some(folder) = file.and_then(Path::parent) {
            std::fs::create_dir_all(folder)?;
        }
        let connection = match file {
            Some(file) => Connection::open(file)?,
            None => Connection::open_in_memory()?,
        };
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(PREPARED_STATEMENTS);
        // The journal guards against a killed process. What a power cut damages is found later,
        // and rebuilt.
        connection.execute_batch(
            "PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE; PRAGMA temp_store = MEMORY",
        )?;
        Ok(Db {
            connection,
            current: Cell::new(false),
        })
    }

    fn key(&self) -> rusqlite::Result<i32> {
        self.query_row("PRAGMA user_version", [], |row| row.get(0))
    }

    /// Waits for other writers.
    pub fn write(&self) -> rusqlite::Result<Transaction<'_>> {
        Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)
    }

    pub fn rows<T>(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        self.prepare_cached(sql)?.query_map(params, read)?.collect()
    }

    pub fn column<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
    ) -> rusqlite::Result<Vec<T>> {
        self.rows(sql, params, |row| row.get(0))
    }

    pub fn run(&self, sql: &str, params: impl rusqlite::Params) -> rusqlite::Result<usize> {
        self.prepare_cached(sql)?.execute(params)
    }
}

impl Deref for Db {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

/// The error for a value that we cannot have written. Like SQLite's own, it rebuilds the cache.
pub fn damage(what: &str) -> rusqlite::Error {
    let corrupt = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT);
    rusqlite::Error::SqliteFailure(corrupt, Some(what.to_owned()))
}

fn is_busy(error: &anyhow::Error) -> bool {
    let from_sqlite = error.downcast_ref::<rusqlite::Error>();
    from_sqlite.and_then(rusqlite::Error::sqlite_error_code) == Some(ErrorCode::DatabaseBusy)
}

/// Returns whether the file was removed.
fn discard(file: &Path) -> bool {
    // There may be no journal, and SQLite drops one that it finds beside an empty database.
    let _ = std::fs::remove_file(file.with_extension("db-journal"));
    std::fs::remove_file(file).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache(folders: &[&Path], code: &str) -> Cache {
        let folders = Folders(folders.iter().map(PathBuf::from).collect());
        Cache::depending_on(&folders, "test", "CREATE TABLE t(word)".to_owned(), code)
    }

    /// Adds a word, and returns all that the cache then holds.
    fn add(cache: &Cache, word: &str) -> Vec<String> {
        let work = |db: &Db| {
            db.run("INSERT INTO t VALUES (?)", [word])?;
            Ok(db.column("SELECT word FROM t", [])?)
        };
        cache.with(work).unwrap()
    }

    #[test]
    fn each_build_reads_only_what_the_same_code_wrote() {
        let folder = tempfile::tempdir().unwrap();
        let build = |code| cache(&[folder.path()], code);
        assert_eq!(add(&build("old"), "a"), ["a"]);
        assert_eq!(add(&build("old"), "b"), ["a", "b"]);
        assert_eq!(add(&build("new"), "c"), ["c"]);
        assert_eq!(add(&build("old"), "d"), ["d"]);
    }

    #[test]
    fn a_build_that_is_still_running_stays_out_of_the_file_that_replaced_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let build = |code| cache(&[folder.path()], code);
        let running = build("old");
        add(&running, "old");
        add(&build("new"), "new");
        assert!(add(&running, "old").iter().all(|word| word == "old"));
        assert!(add(&build("new"), "new").iter().all(|word| word == "new"));
    }

    #[test]
    fn a_folder_that_cannot_be_used_gives_way_to_the_next_and_then_to_memory() {
        let folder = tempfile::tempdir().unwrap();
        let blocked = folder.path().join("file");
        std::fs::write(&blocked, "").unwrap();
        let with_spare = cache(&[&blocked, folder.path()], "code");
        let without = cache(&[&blocked], "code");
        assert_eq!([add(&with_spare, "a"), add(&without, "b")], [["a"], ["b"]]);
        assert_eq!([with_spare.lasts(), without.lasts()], [true, false]);
    }

    #[test]
    fn the_callers_own_error_costs_nothing_that_is_cached() {
        let folder = tempfile::tempdir().unwrap();
        let cache = cache(&[folder.path()], "code");
        add(&cache, "a");
        assert!(cache.with::<()>(|_| anyhow::bail!("not SQLite's")).is_err());
        assert_eq!(add(&cache, "b"), ["a", "b"]);
    }
}
