//! Files that git stores as something other than their text, as with git-crypt and Git LFS.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};

use super::command::{failure, fields, finish, log_exit, lossy, output_bytes, start};
use super::{Oid, Repo, damaged};
use crate::base::remedy::{self, Remedy, remedy};

/// What stands in a file's place while its filter has not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    Encrypted,
    LfsPointer,
}

impl StandIn {
    pub fn of(bytes: &[u8]) -> Option<StandIn> {
        // The second is OpenSSL's "Salted" in base 64, with which transcrypt's files begin.
        if bytes.starts_with(b"\0GITCRYPT") || bytes.starts_with(b"U2FsdGVk") {
            Some(StandIn::Encrypted)
        } else if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
            Some(StandIn::LfsPointer)
        } else {
            None
        }
    }

    pub fn cause(self) -> &'static str {
        match self {
            StandIn::Encrypted => "it is encrypted, and this clone is locked",
            StandIn::LfsPointer => "it is a Git LFS pointer, whose content this clone lacks",
        }
    }

    pub fn remedy(self) -> Remedy {
        match self {
            StandIn::Encrypted => {
                let unlock = remedy::Command::other("git-crypt unlock");
                remedy!["unlock the clone, as with ", unlock]
            }
            StandIn::LfsPointer => remedy!["run ", remedy::Command::git("lfs pull")],
        }
    }
}

/// What has been asked of git so far.
#[derive(Default)]
pub(super) struct Filters {
    attributes: RefCell<Option<AttributeReader>>,
    smudged: RefCell<HashMap<Oid, Vec<u8>>>,
}

impl Repo {
    /// Whether this clone passes a path through a filter on its way into git.
    pub fn is_filtered(&self, path: &str) -> Result<bool> {
        let config = self.inner.config_snapshot();
        if config.sections_by_name("filter").is_none() {
            return Ok(false);
        }
        let name = self.filter_name(path)?;
        Ok(name.is_some_and(|name| self.has_filter(&name)))
    }

    /// The name of the filter that is meant to encrypt a path, whether or not this clone has it.
    /// Git cannot know what a filter does, but git-crypt and transcrypt say it in their names.
    pub fn encrypting_filter(&self, path: &str) -> Result<Option<String>> {
        let name = self.filter_name(path)?;
        Ok(name.filter(|name| encrypts(name)))
    }

    /// Those that have an `encrypting_filter`. For thousands of paths this is far quicker.
    pub fn encrypted_among(&self, paths: &[&str]) -> Result<Vec<String>> {
        let mut command = self.git();
        command.args(["check-attr", "-z", "--stdin", "filter"]);
        let input = String::from_iter(paths.iter().map(|path| format!("{path}\0")));
        let done = finish(&mut command, Some(&input))?;
        if !done.status.success() {
            return Err(failure(&command, &done));
        }
        let answers = fields(&lossy(&done.stdout));
        let encrypted = answers
            .as_chunks()
            .0
            .iter()
            .filter(|[_, _, name]| encrypts(name));
        Ok(encrypted.map(|[path, _, _]| path.clone()).collect())
    }

    pub fn has_filter(&self, name: &str) -> bool {
        let is_set = |key: &str| self.config(&format!("filter.{name}.{key}")).is_some();
        is_set("clean") || is_set("process")
    }

    /// A blob as a checkout would write it to this path.
    pub fn smudged(&self, path: &str, id: Oid) -> Result<Vec<u8>> {
        if let Some(known) = self.filters.smudged.borrow().get(&id) {
            return Ok(known.clone());
        }
        let mut command = self.git();
        command
            .args(["cat-file", "--filters"])
            .arg(format!("--path={path}"))
            .arg(id.to_string());
        // Git LFS would download what it lacks. With this it returns the pointer, even to what it
        // has.
        command.env("GIT_LFS_SKIP_SMUDGE", "1");
        let bytes = output_bytes(&mut command)?;
        let bytes = self.local_lfs_object(&bytes)?.unwrap_or(bytes);
        self.filters.smudged.borrow_mut().insert(id, bytes.clone());
        Ok(bytes)
    }

    fn filter_name(&self, path: &str) -> Result<Option<String>> {
        let mut slot = self.filters.attributes.borrow_mut();
        let reader = match &mut *slot {
            Some(reader) => reader,
            None => slot.insert(AttributeReader::start(self)?),
        };
        let value = reader
            .ask(path)
            .map_err(|error| damaged(format!("cannot read git's attributes for {path}"), error))?;
        Ok(match value.as_str() {
            "unspecified" | "unset" | "set" => None,
            _ => Some(value),
        })
    }
}

fn encrypts(filter: &str) -> bool {
    filter.contains("crypt")
}

/// One `git check-attr` that answers for a whole command, which may ask about thousands of paths.
struct AttributeReader {
    command: Command,
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl AttributeReader {
    fn start(repo: &Repo) -> Result<AttributeReader> {
        let mut command = repo.git();
        command
            .args(["check-attr", "-z", "--stdin", "filter"])
            .env("GIT_FLUSH", "1")
            .stdin(Stdio::piped())
            // Nothing would read its warnings while it runs, and a full pipe would block it.
            .stderr(Stdio::null());
        let mut child = start(&mut command)?;
        let answers = BufReader::new(child.stdout.take().context("git has no output")?);
        Ok(AttributeReader {
            command,
            child,
            answers,
        })
    }

    /// An answer has three fields: the path, the attribute and its value.
    fn ask(&mut self, path: &str) -> io::Result<String> {
        let ended = || io::Error::other("`git check-attr` ended early");
        let questions = self.child.stdin.as_mut().ok_or_else(ended)?;
        let asked = questions.write_all(format!("{path}\0").as_bytes());
        asked.map_err(|_| ended())?;
        let mut field = Vec::new();
        for _ in 0..3 {
            field.clear();
            self.answers.read_until(0, &mut field)?;
            if field.pop() != Some(0) {
                return Err(ended());
            }
        }
        Ok(lossy(&field))
    }
}

impl Drop for AttributeReader {
    /// Waiting closes its input, which ends it. A long-lived server must not collect dead children.
    fn drop(&mut self) {
        match self.child.wait() {
            Ok(status) => log_exit(&self.command, status),
            Err(error) => log::warn!("cannot wait for `git check-attr`: {error}"),
        }
    }
}
