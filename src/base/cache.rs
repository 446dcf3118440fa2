//! SQLite files that hold only what can be worked out again. No fault in one ever reaches the user.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::base::settings::Settings;
use crate::base::text::{digest, short_hash};

/// Long enough for another process to index a large store.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// Where caches may go, best first. With none they are kept in memory.
#[derive(Clone, Default)]
pub struct Folders(Vec<PathBuf>);

impl Folders {
    pub fn of(git_dir: &Path, settings: &Settings) -> Folders {
        let own_name = short_hash(git_dir.as_os_str().as_encoded_bytes(), 16);
        let users = settings
            .cache_folder
            .as_ref()
            .map(|folder| folder.join(own_name));
        Folders(
            [git_dir.join("memory-cache")]
                .into_iter()
                .chain(users)
                .collect(),
        )
    }
}

pub struct Cache {
    name: &'static str,
    schema: String,
    /// The folders not yet given up on.
    folders: RefCell<Vec<PathBuf>>,
    open: RefCell<Option<Db>>,
}

pub struct Db {
    connection: Connection,
    /// For the cache's owner to note that it has brought this connection up to date.
    pub current: Cell<bool>,
}

impl Cache {
    pub fn new(folders: &Folders, name: &'static str, schema: String) -> Cache {
        Cache {
            name,
            schema,
            folders: RefCell::new(folders.0.clone()),
            open: RefCell::default(),
        }
    }

    /// Runs `work`. If SQLite fails, it runs again on a new file, then in the next folder, and at last in memory.
    pub fn with<T>(&self, mut work: impl FnMut(&Db) -> Result<T>) -> Result<T> {
        let mut started_afresh = false;
        loop {
            let file = self.file();
            let db = self
                .open
                .take()
                .map_or_else(|| self.connect(file.as_deref()), Ok);
            let error = match db.map(|db| (work(&db), db)) {
                Ok((Err(error), _)) if error.is::<rusqlite::Error>() => error,
                Ok((result, db)) => {
                    self.open.replace(Some(db));
                    return result;
                }
                Err(error) => error,
            };
            let Some(file) = file else { return Err(error) };
            let code = error
                .downcast_ref::<rusqlite::Error>()
                .and_then(rusqlite::Error::sqlite_error_code);
            started_afresh =
                !started_afresh && code != Some(ErrorCode::DatabaseBusy) && discard(&file);
            if !started_afresh {
                self.folders.borrow_mut().remove(0);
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

    pub fn clear(&self) {
        self.open.take();
        if let Some(file) = self.file() {
            discard(&file);
        }
    }

    fn file(&self) -> Option<PathBuf> {
        self.folders
            .borrow()
            .first()
            .map(|folder| folder.join(format!("{}.db", self.name)))
    }

    fn connect(&self, file: Option<&Path>) -> Result<Db> {
        if let Some(folder) = file.and_then(Path::parent) {
            std::fs::create_dir_all(folder)?;
        }
        let connection = file.map_or_else(Connection::open_in_memory, Connection::open)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // The journal guards against a killed process. What a power cut damages is found later, and rebuilt.
        connection.execute_batch(
            "PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE; PRAGMA temp_store = MEMORY",
        )?;
        let db = Db {
            connection,
            current: Cell::new(false),
        };
        let wanted = (digest((&self.schema, env!("CARGO_PKG_VERSION"))) as i32)
            .saturating_abs()
            .max(1);
        let version = || db.query_row("PRAGMA user_version", [], |row| row.get::<_, i32>(0));
        if version()? == 0 {
            let transaction = db.write()?;
            if version()? == 0 {
                db.execute_batch(&format!("{}; PRAGMA user_version = {wanted}", self.schema))?;
            }
            transaction.commit()?;
        }
        anyhow::ensure!(version()? == wanted, "the cache is another version's");
        Ok(db)
    }
}

impl Db {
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

fn discard(file: &Path) -> bool {
    let _ = std::fs::remove_file(file.with_extension("db-journal"));
    std::fs::remove_file(file).is_ok()
}
