//! The cache of what has been read of each transcript.
//!
//! Of another project's transcript it holds only where the conversation began. A transcript that is
//! deleted is dropped here too.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::ownership::{Origin, Ownership};
use super::reading::{self, Reading};
use crate::base::cache::{Cache, Db, damage};
use crate::base::text::digest;
use crate::ops::learn::event::Agent;
use crate::project::Project;

const SCHEMA: &str = "CREATE TABLE transcripts(path PRIMARY KEY, known)";

pub struct Shelf(Cache);

pub struct Transcript {
    pub agent: Agent,
    pub path: PathBuf,
    pub known: Known,
    pub new_bytes: u64,
    pub failure: Option<anyhow::Error>,
    /// A digest of the file's size and time, as they are now.
    stamp: u64,
    is_changed: bool,
}

/// Each fact comes with the stamp that the file had when it was found.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Known {
    pub origin: Option<Origin>,
    origin_stamp: Option<u64>,
    pub reading: Option<Reading>,
    reading_stamp: Option<u64>,
}

impl Shelf {
    pub fn of(project: &Project) -> Shelf {
        Shelf(Cache::new(&project.caches(), "transcripts", SCHEMA.to_owned()).private())
    }

    /// The files, each with what is known of it. One that has just been deleted is left out, and so
    /// is a pipe or a device, which may never end.
    pub fn take_out(&self, files: Vec<(Agent, PathBuf)>) -> Result<Vec<Transcript>> {
        let mut known = self.0.with(|db| {
            let mut known = HashMap::new();
            for (_, path) in &files {
                let sql = "SELECT known FROM transcripts WHERE path = ?";
                for json in db.column::<String>(sql, [key(path)])? {
                    let facts = serde_json::from_str::<Known>(&json);
                    known.insert(
                        path.clone(),
                        facts.map_err(|_| damage("a transcript's row"))?,
                    );
                }
            }
            Ok(known)
        })?;
        let mut transcripts = Vec::new();
        for (agent, path) in files {
            let (stamp, failure) = match path.metadata() {
                Ok(file) if file.is_file() => (digest((file.len(), file.modified().ok())), None),
                Err(error) if error.kind() != ErrorKind::NotFound => (0, Some(error.into())),
                _ => continue,
            };
            transcripts.push(Transcript {
                agent,
                known: known.remove(&path).unwrap_or_default(),
                path,
                new_bytes: 0,
                failure,
                stamp,
                is_changed: false,
            });
        }
        Ok(transcripts)
    }

    pub fn put_back(&self, transcripts: &[Transcript]) -> Result<()> {
        let changed = transcripts
            .iter()
            .filter(|it| it.is_changed && it.failure.is_none());
        let changed = Vec::from_iter(changed);
        if changed.is_empty() {
            return Ok(());
        }
        self.0.with(|db| {
            let transaction = write_leaving_no_trace(db)?;
            for transcript in &changed {
                let json = serde_json::to_string(&transcript.known)?;
                let sql = "INSERT OR REPLACE INTO transcripts VALUES (?, ?)";
                db.run(sql, [key(&transcript.path), json])?;
            }
            Ok(transaction.commit()?)
        })
    }

    pub fn keep_only(&self, transcripts: &[Transcript]) -> Result<()> {
        let present: HashSet<String> = transcripts.iter().map(|it| key(&it.path)).collect();
        self.0.with(|db| {
            let mut gone: Vec<String> = db.column("SELECT path FROM transcripts", [])?;
            gone.retain(|path| !present.contains(path));
            if gone.is_empty() {
                return Ok(());
            }
            let transaction = write_leaving_no_trace(db)?;
            for path in gone {
                db.run("DELETE FROM transcripts WHERE path = ?", [path])?;
            }
            Ok(transaction.commit()?)
        })
    }
}

impl Transcript {
    pub fn lacks_origin(&self) -> bool {
        self.failure.is_none() && self.known.origin_stamp != Some(self.stamp)
    }

    pub fn has_news(&self) -> bool {
        self.failure.is_none() && self.known.reading_stamp != Some(self.stamp)
    }

    pub fn find_origin(&mut self) {
        match reading::origin(self.agent, &self.path) {
            Ok(origin) => self.known.origin = origin,
            Err(error) => self.failure = Some(error),
        }
        self.known.origin_stamp = Some(self.stamp);
        self.is_changed = true;
    }

    /// Drops what was said in other projects, before it can be cached or offered.
    pub fn keep_only_ours(&mut self, ownership: &Ownership<'_>) {
        match (self.home(ownership), &mut self.known.reading) {
            (_, None) => {}
            (Some(home), Some(reading)) => {
                reading
                    .conversation
                    .keep_only_in(|folder| ownership.has_stayed(&home, folder));
            }
            (None, Some(_)) => {
                (self.known.reading, self.known.reading_stamp) = (None, None);
                self.is_changed = true;
            }
        }
    }

    /// The folder in which it began, if that is ours.
    pub fn home(&self, ownership: &Ownership<'_>) -> Option<String> {
        ownership.home_of(self.known.origin.as_ref()?)
    }

    pub fn read_news(&mut self) {
        let reading = self.known.reading.get_or_insert_default();
        match reading.go_on(self.agent, &self.path) {
            Ok(bytes) => self.new_bytes = bytes,
            Err(error) => self.failure = Some(error),
        }
        self.known.reading_stamp = Some(self.stamp);
        self.is_changed = true;
    }
}

/// Someone who deletes or masks a transcript does not expect its words to linger in free pages.
fn write_leaving_no_trace(db: &Db) -> rusqlite::Result<rusqlite::Transaction<'_>> {
    db.pragma_update(None, "secure_delete", true)?;
    db.write()
}

fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
