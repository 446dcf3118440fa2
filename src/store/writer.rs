//! Locking, validation and the credential check. Operations get here through `Project::write`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::config::{self, CONFIG, Config};
use super::folder::Folder;
use super::{Scope, Store, Stored};
use crate::base::error::Code;
use crate::base::files::{scratch_folder, write_through};
use crate::base::remedy::{Command, remedy};
use crate::model::confirmation::{self, Confirmation};
use crate::model::{Document, Kind, Problem, markdown};

const NOT_WRITTEN: &str = "the entry was not written";

/// Holds files while they are written. It ignores itself, so git never shows what a killed writer
/// left.
const SCRATCH: &str = ".tmp";

/// Prettier takes the settings nearest to a file, so these hold in the store whatever the project's
/// are.
pub const PRETTIER_SETTINGS: &str = ".prettierrc.yaml";

/// Holds the store's lock, which the system releases if the process dies.
pub struct Writer<'a> {
    store: &'a Store,
    root: &'a Path,
    locks_folder: bool,
    _lock: File,
}

impl Store {
    /// Waits for the lock. The first write creates the store.
    pub fn writer(&self) -> Result<Writer<'_>> {
        let root = self.root().ok_or_else(|| {
            Code::Usage.because("memory at a revision cannot be changed", "leave out --at")
        })?;
        if self.folder.is_link("") {
            return Err(self.link("").into_error());
        }
        self.must_be_ours()?;
        self.config().map_err(Problem::into_error)?;
        fs::create_dir_all(root).with_context(|| format!("cannot create {}", self.path("")))?;
        // Windows and NFS cannot lock a folder, so there a file in it is locked.
        let (lock, locks_folder) = match lock_folder(root) {
            Ok(lock) => (lock, true),
            Err(error) => {
                log::debug!("cannot lock {} itself: {error}", root.display());
                let lock =
                    lock_file_in(root).with_context(|| format!("cannot lock {}", self.path("")))?;
                (lock, false)
            }
        };
        // Another process may have written while this one waited.
        self.forget_confirmation_names();
        Ok(Writer {
            store: self,
            root,
            locks_folder,
            _lock: lock,
        })
    }

    /// Refuses a folder in another tool's layout.
    pub fn must_be_ours(&self) -> Result<()> {
        if self.is_foreign() {
            return Err(Code::Invalid.because(
                format!(
                    "{} has a layout of its own, and is only read",
                    self.path("")
                ),
                remedy![
                    "edit its files yourself, or use ",
                    Command::memory("promote --to").words("PATH")
                ],
            ));
        }
        Ok(())
    }

    /// The entry that a document would be, unless it has a fault or a credential that `old` did not
    /// have.
    pub fn check(&self, name: &str, document: &Document, old: Option<&Stored>) -> Result<Stored> {
        // The path stays out of the message, since a new file's name is made from its title.
        let refuse = |fault: Problem| fault.at("").into_error().context(NOT_WRITTEN);
        let as_ours = Folder {
            is_foreign: false,
            ..self.folder.clone()
        };
        let new = as_ours.parse(name, &document.to_bytes()).map_err(refuse)?;
        let known: Vec<Fault<'_>> = old.into_iter().flat_map(Fault::all_of).collect();
        for fault in Fault::all_of(&new) {
            if fault.problem.is_error() && !known.iter().any(|old| old.is_same(&fault)) {
                return Err(match fault.in_writers_terms(&new) {
                    Some(message) => fault
                        .problem
                        .into_error_saying(message)
                        .context(NOT_WRITTEN),
                    None => refuse(fault.problem),
                });
            }
        }
        Ok(new)
    }
}

/// A problem with the text of its line, by which it is known again after lines have moved.
struct Fault<'a> {
    problem: Problem,
    line: Option<&'a str>,
}

impl Fault<'_> {
    fn all_of(stored: &Stored) -> Vec<Fault<'_>> {
        let lines: Vec<&str> = stored.document.source().lines().collect();
        let with_line = |problem: Problem| Fault {
            line: lines.get(problem.line.saturating_sub(1)).copied(),
            problem,
        };
        stored.faults().into_iter().map(with_line).collect()
    }

    /// The message of a fault in one line, with the part of the entry in place of "this line". The
    /// file is never written, so the numbers of its lines mean nothing to whoever gave the text.
    fn in_writers_terms(&self, stored: &Stored) -> Option<String> {
        let complaint = self.problem.message.strip_prefix("this line ")?;
        let lines = Vec::from_iter(stored.document.source().trim_end().lines());
        let entry = stored.as_written();
        let text = Vec::from_iter(markdown::trim_blank_lines(&entry.body).trim_end().lines());
        let above_text = lines.strip_suffix(&text[..])?.len();
        let part = match self.problem.line.saturating_sub(above_text) {
            0 if self.line?.contains(&entry.title) => "its title".to_owned(),
            0 => "its front matter".to_owned(),
            _ if text.len() == 1 => "its text".to_owned(),
            line => format!("line {line} of its text"),
        };
        Some(format!("{part} {complaint}"))
    }

    fn is_same(&self, other: &Fault<'_>) -> bool {
        self.line == other.line && self.problem.message == other.problem.message
    }
}

fn lock_folder(folder: &Path) -> io::Result<File> {
    let opened = File::open(folder)?;
    opened.lock()?;
    Ok(opened)
}

fn lock_file_in(folder: &Path) -> io::Result<File> {
    let path = scratch_folder(folder.join(SCRATCH))?.join("lock");
    let opened = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(path)?;
    opened.lock()?;
    Ok(opened)
}

impl Writer<'_> {
    /// Writes the files that make a folder a store, where they are missing. Returns whether it did.
    pub fn create(&self) -> Result<bool> {
        if !self.lacks(CONFIG) {
            return Ok(false);
        }
        // First, because it is what tells a brain of ours from someone's own folder.
        self.write_file(CONFIG, include_bytes!("../../templates/config.yaml"))?;
        if self.store.scope() == Scope::Project && self.lacks("README.md") {
            self.write_file(
                "README.md",
                include_bytes!("../../templates/store-readme.md"),
            )?;
        }
        self.shield_from_prettier()?;
        Ok(true)
    }

    /// Writes the settings that keep Prettier out of the project's store, unless it has some.
    pub fn shield_from_prettier(&self) -> Result<()> {
        if self.store.scope() == Scope::Project && self.lacks(PRETTIER_SETTINGS) {
            self.write_file(
                PRETTIER_SETTINGS,
                include_bytes!("../../templates/prettierrc.yaml"),
            )?;
        }
        Ok(())
    }

    /// Writes an entry, if `Store::check` lets it pass.
    pub fn write(&self, name: &str, document: &Document) -> Result<Stored> {
        let bytes = document.to_bytes();
        // A file that cannot be read is never written over.
        let old = self.store.load(name).map_err(Problem::into_error)?;
        let new = self.store.check(name, document, old.as_ref())?;
        if old
            .as_ref()
            .is_none_or(|old| old.document.to_bytes() != bytes)
        {
            self.create()?;
            self.write_file(name, &bytes)?;
        }
        if old.is_none() {
            self.store.created.borrow_mut().push(name.to_owned());
        }
        Ok(new)
    }

    /// An entry as its file is now, which nobody else can change while the lock is held.
    pub fn current(&self, name: &str) -> Result<Stored> {
        let stored = self.store.load(name).map_err(Problem::into_error)?;
        stored.ok_or_else(|| {
            let message = format!("{} is gone", self.store.path(name));
            Code::NotFound.because(message, remedy!["see ", Command::memory("list")])
        })
    }

    /// Changes an entry as its file is now, which may be newer than what the caller read.
    pub fn change(
        &self,
        name: &str,
        change: impl FnOnce(&mut Stored) -> Result<()>,
    ) -> Result<Stored> {
        let mut stored = self.current(name)?;
        stored.entry = stored.as_written();
        change(&mut stored)?;
        self.write(name, &stored.document)
    }

    /// Adds types to the config. Where its layout does not allow that, `check` names those that are
    /// missing.
    pub fn add_types(&self, types: &BTreeMap<Kind, String>) -> Result<()> {
        self.create()?;
        if types.is_empty() {
            return Ok(());
        }
        let old = self.store.read(CONFIG).map_err(Problem::into_error)?;
        let new =
            config::with_types(&old.unwrap_or_default(), types).map_err(Problem::into_error)?;
        match Config::parse(&new) {
            Ok(_) => self.write_file(CONFIG, &new),
            Err(problem) => {
                log::warn!("the new types do not fit into the config: {problem}");
                Ok(())
            }
        }
    }

    pub fn add_confirmation(&self, new: &Confirmation) -> Result<()> {
        let text = new.text();
        if let Some(fault) = confirmation::faults(&text)
            .into_iter()
            .find(Problem::is_error)
        {
            return Err(fault.into_error().context("the entry was not confirmed"));
        }
        self.store.forget_confirmation_names();
        self.write_file(&new.name, text.as_bytes())?;
        self.store.created.borrow_mut().push(new.name.clone());
        Ok(())
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        self.store.forget_confirmation_names();
        self.store.touched.borrow_mut().insert(name.to_owned());
        fs::remove_file(self.target(name)?)
            .with_context(|| format!("cannot delete {}", self.store.path(name)))
    }

    /// Writes a file that is not an entry.
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.store.touched.borrow_mut().insert(name.to_owned());
        let target = self.target(name)?;
        let write = || {
            fs::create_dir_all(target.parent().unwrap_or(self.root))?;
            write_through(
                &scratch_folder(self.root.join(SCRATCH))?,
                &target,
                bytes,
                |_| Ok(()),
            )
        };
        write().with_context(|| format!("cannot write {}", self.store.path(name)))
    }

    /// A file that is there but cannot be read is not lacking, and is left alone.
    fn lacks(&self, name: &str) -> bool {
        matches!(self.store.read(name), Ok(None))
    }

    /// Where a file goes, unless the way there or to the scratch folder passes through a link.
    fn target(&self, name: &str) -> Result<PathBuf> {
        let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        for part in folders.chain([name, SCRATCH]) {
            if self.root.join(part).is_symlink() || self.store.folder.is_link(part) {
                return Err(self.store.link(part).into_error());
            }
        }
        Ok(self.root.join(name))
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        if self.locks_folder {
            // If this fails, the folder still ignores itself, and the next writer tries again.
            let _ = fs::remove_dir_all(self.root.join(SCRATCH));
        }
    }
}
