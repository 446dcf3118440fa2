//! Reads a document's file, and gives its parts as entries.

use std::sync::Arc;

use rayon::prelude::*;

use super::{DocumentFile, Documents, Found};
use crate::base::files::read_plain;
use crate::git::StandIn;
use crate::model::in_place::{self, Role};
use crate::model::{
    Document, EntryId, MAX_BYTES, Problem, ProblemCode, encoding, markdown, record,
};
use crate::store::{CONFIG, FOLDER, PARALLEL_FROM, Scope, Stored};

/// What only the part of a document has.
#[derive(Clone, Debug)]
pub struct InPlace {
    pub line: usize,
    /// The first that is no longer its own.
    pub end_line: usize,
    /// The whole file.
    pub bytes: Arc<[u8]>,
    /// The records that, by this one's word, have replaced it.
    pub replaced_by: Vec<EntryId>,
    pub is_partly_replaced: bool,
    pub status_doubt: Option<String>,
}

impl Documents {
    /// With `\n` line ends. A file that has just gone is empty.
    pub fn text(&self, file: &DocumentFile) -> Result<String, Problem> {
        let text = self.bytes(file).and_then(|bytes| decode(&bytes));
        text.map_err(|problem| passed_over(problem, &file.path))
    }

    /// Reads files on all cores, and passes the parts of each through `then`. The results are in the
    /// order of the files.
    pub fn load_each<T: Send>(
        &self,
        found: &Found,
        files: &[&DocumentFile],
        then: impl Fn(Result<Vec<Stored>, Problem>) -> T + Sync,
    ) -> Vec<T> {
        let no_names = record::Names::of([""; 0]);
        let has_records = files.iter().any(|file| file.role == Role::Record);
        let names = if has_records {
            found.names()
        } else {
            &no_names
        };
        // The repository cannot be shared between threads, so the bytes are read first.
        let contents = Vec::from_iter(files.iter().map(|&file| (file, self.bytes(file))));
        let load = |(file, bytes): (&DocumentFile, Result<Vec<u8>, Problem>)| {
            let parts = bytes.and_then(|bytes| parts(file, bytes, names));
            then(parts.map_err(|problem| passed_over(problem, &file.path)))
        };
        if files.len() < PARALLEL_FROM {
            contents.into_iter().map(load).collect()
        } else {
            contents.into_par_iter().map(load).collect()
        }
    }

    fn bytes(&self, file: &DocumentFile) -> Result<Vec<u8>, Problem> {
        let bytes = match file.blob {
            None => read_plain(&self.repo.root().join(&file.path), MAX_BYTES as u64 + 1)
                .map_err(|error| unreadable(&error.to_string()))?
                .unwrap_or_default(),
            Some(id) if self.repo.blob_size(id) > Some(MAX_BYTES as u64) => return Err(too_large()),
            Some(id) => (self.repo.blob(id))
                .ok_or_else(|| unreadable("this clone lacks the file's content"))?,
        };
        if bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
        if let Some(stand_in) = StandIn::of(&bytes) {
            // A commit holds what the filter wrote, also in a clone that is unlocked.
            let (cause, remedy) = match file.blob {
                Some(_) => (
                    "the commit holds it encrypted, or in Git LFS",
                    "check it by hand".into(),
                ),
                None => (stand_in.cause(), stand_in.remedy()),
            };
            let message = format!("cannot be read: {cause}");
            return Err(Problem::warning(ProblemCode::Filtered, 1, message, remedy));
        }
        Ok(bytes)
    }
}

fn decode(bytes: &[u8]) -> Result<String, Problem> {
    let text = encoding::plain_text(bytes)?;
    // Either side of a conflict may be the one that will hold.
    match markdown::conflict_line(&text) {
        Some(line) => {
            let message = "a merge conflict's marker is still here";
            Err(Problem::warning(
                ProblemCode::Conflict,
                line + 1,
                message,
                "resolve the conflict",
            ))
        }
        None => Ok(text),
    }
}

fn parts(
    file: &DocumentFile,
    bytes: Vec<u8>,
    names: &record::Names,
) -> Result<Vec<Stored>, Problem> {
    let text = decode(&bytes)?;
    let parts = match file.role {
        _ if text.trim().is_empty() => Vec::new(),
        Role::Record => vec![in_place::part_of_record(&file.path, &text, names)],
        Role::Instructions => in_place::parts_of_instructions(&file.path, &file.aliases, &text),
    };
    let (bytes, nothing) = (Arc::from(bytes), Document::read(b"")?);
    let stored = parts.into_iter().map(|part| Stored {
        scope: Scope::Document,
        name: part.name,
        path: file.path.clone(),
        entry: part.entry,
        document: nothing.clone(),
        in_place: Some(InPlace {
            line: part.line,
            end_line: part.end_line,
            bytes: Arc::clone(&bytes),
            replaced_by: part.replaced_by,
            is_partly_replaced: part.is_partly_replaced,
            status_doubt: part.status_doubt,
        }),
    });
    Ok(stored.collect())
}

/// The file is not ours, so no fault in it is an error.
pub(super) fn passed_over(problem: Problem, path: &str) -> Problem {
    let message = format!("this file is passed over: {}", problem.message);
    Problem::warning(problem.code, problem.line, message, problem.remedy).at(path)
}

pub(super) fn unreadable(cause: &str) -> Problem {
    let message = format!("it cannot be read: {cause}");
    Problem::warning(ProblemCode::Unreadable, 1, message, "make it readable")
}

fn too_large() -> Problem {
    let remedy = format!("split it, or list it under `documents: exclude:` in {FOLDER}/{CONFIG}");
    Problem::warning(
        ProblemCode::Limit,
        1,
        "it is over the limit of 1 MiB",
        remedy,
    )
}
