//! The one way into a store: locking, validation and the credential check are all here.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{CONFIG, Config, Place, Scope, Store, Stored};
use crate::base::error::Code;
use crate::base::files::{scratch_folder, write_through};
use crate::model::{Document, Kind, Problem, encoding, yaml};

/// Holds files while they are written. It ignores itself, so git never shows what a killed writer left.
const SCRATCH: &str = ".tmp";

/// Prettier takes the settings nearest to a file, so these hold in the store whatever the project's are.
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
    pub fn lock(&self) -> Result<Writer<'_>> {
        let root = self.root().ok_or_else(|| {
            Code::Usage.because("memory at a revision cannot be changed", "leave out --at")
        })?;
        if self.place.is_link("") {
            return Err(self.link("").into_error());
        }
        if self.is_foreign() {
            return Err(Code::Invalid.because(
                format!(
                    "{} has a layout of its own, and is only read",
                    self.path("")
                ),
                "edit its files yourself, or use `git memory promote --to PATH`",
            ));
        }
        self.config().map_err(Problem::into_error)?;
        fs::create_dir_all(root).with_context(|| format!("cannot create {}", self.path("")))?;
        let locked = |file: File| file.lock().map(|()| file);
        // Windows and NFS cannot lock a folder.
        let on_folder = File::open(root).and_then(locked);
        let locks_folder = on_folder.is_ok();
        let on_file = |_| {
            let file = scratch_folder(root.join(SCRATCH))?.join("lock");
            File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(file)
                .and_then(locked)
        };
        let _lock = on_folder
            .or_else(on_file)
            .with_context(|| format!("cannot lock {}", self.path("")))?;
        Ok(Writer {
            store: self,
            root,
            locks_folder,
            _lock,
        })
    }

    /// The entry that a document would be, unless it has a fault or a credential that `old` did not have.
    pub fn check(&self, name: &str, document: &Document, old: Option<&Stored>) -> Result<Stored> {
        // The path stays out of the message, since a new file's name is made from its title.
        let refuse = |fault: Problem| {
            fault
                .at("")
                .into_error()
                .context("the entry was not written")
        };
        let new = Place {
            is_foreign: false,
            ..self.place.clone()
        }
        .parse(name, &document.to_bytes())
        .map_err(refuse)?;
        let identity = |stored: &Stored, fault: &Problem| {
            (
                stored
                    .document
                    .source()
                    .lines()
                    .nth(fault.line.saturating_sub(1))
                    .map(str::to_owned),
                fault.message.clone(),
            )
        };
        let known: Vec<_> = old
            .map(|old| {
                old.faults()
                    .iter()
                    .map(|fault| identity(old, fault))
                    .collect()
            })
            .unwrap_or_default();
        let fault = new
            .faults()
            .into_iter()
            .find(|fault| fault.is_error() && !known.contains(&identity(&new, fault)));
        fault.map_or(Ok(new), |fault| Err(refuse(fault)))
    }
}

impl Writer<'_> {
    /// Writes the files that make a folder a store, where they are missing. Returns whether it did.
    pub fn create(&self) -> Result<bool> {
        if self
            .store
            .read(CONFIG)
            .map_err(Problem::into_error)?
            .is_some()
        {
            return Ok(false);
        }
        // First, because it is what tells a brain of ours from someone's own folder.
        self.write_file(CONFIG, include_bytes!("../../templates/config.yaml"))?;
        if self.store.scope() == Scope::Project
            && self
                .store
                .read("README.md")
                .is_ok_and(|found| found.is_none())
        {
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
        if self.store.scope() == Scope::Project
            && matches!(self.store.read(PRETTIER_SETTINGS), Ok(None))
        {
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
        let old = self.store.load(name).ok().flatten();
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

    /// Changes an entry as its file is now, which may be newer than what the caller read.
    pub fn change(
        &self,
        name: &str,
        change: impl FnOnce(&mut Stored) -> Result<()>,
    ) -> Result<Stored> {
        let mut stored = self
            .store
            .load(name)
            .map_err(Problem::into_error)?
            .ok_or_else(|| {
                Code::NotFound.because(
                    format!("{} is gone", self.store.path(name)),
                    "see `git memory list`",
                )
            })?;
        stored.entry = stored.as_written();
        change(&mut stored)?;
        self.write(name, &stored.document)
    }

    /// Adds types to the config. Where its layout does not allow that, `check` names those that are missing.
    pub fn add_types(&self, types: &BTreeMap<Kind, String>) -> Result<()> {
        self.create()?;
        let bytes = self
            .store
            .read(CONFIG)
            .map_err(Problem::into_error)?
            .unwrap_or_default();
        let (text, encoding) = encoding::decode(&bytes).map_err(Problem::into_error)?;
        let item = |(kind, description): (&Kind, &String)| {
            format!(
                "  - name: {}\n    description: {}\n",
                yaml::scalar(kind.name()),
                yaml::quoted(description)
            )
        };
        let items = types
            .iter()
            .map(item)
            .collect::<String>()
            .replace('\n', encoding::line_end(&text));
        let key = format!("\ntypes:{}", encoding::line_end(&text));
        let new = encoding.encode(&if text.contains(&key) {
            text.replacen(&key, &format!("{key}{items}"), 1)
        } else {
            format!("{text}{key}{items}")
        });
        if !types.is_empty() && Config::parse(&new).is_ok() {
            self.write_file(CONFIG, &new)
        } else {
            Ok(())
        }
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        fs::remove_file(self.target(name)?)
            .with_context(|| format!("cannot delete {}", self.store.path(name)))
    }

    /// Writes a file that is not an entry.
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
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

    fn target(&self, name: &str) -> Result<PathBuf> {
        let parts = name
            .match_indices('/')
            .map(|(at, _)| &name[..at])
            .chain([name, SCRATCH]);
        match parts
            .into_iter()
            .find(|part| self.root.join(part).is_symlink() || self.store.place.is_link(part))
        {
            Some(link) => Err(self.store.link(link).into_error()),
            None => Ok(self.root.join(name)),
        }
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        if self.locks_folder {
            let _ = fs::remove_dir_all(self.root.join(SCRATCH));
        }
    }
}
