//! Files that git stores as something other than their text, as git-crypt and Git LFS make it do.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};

use super::command::output_bytes;
use super::{Oid, Repo};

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

    pub fn remedy(self) -> &'static str {
        match self {
            StandIn::Encrypted => "unlock the clone, as with `git-crypt unlock`",
            StandIn::LfsPointer => "run `git lfs pull`",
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
        let has_any_filter = self
            .inner
            .config_snapshot()
            .sections_by_name("filter")
            .is_some();
        Ok(has_any_filter
            && self
                .filter_name(path)?
                .is_some_and(|name| self.has_filter(&name)))
    }

    /// The name of the filter that is meant to encrypt a path, whether or not this clone has it. Git cannot know
    /// what a filter does, but git-crypt and transcrypt say it in their names.
    pub fn encrypting_filter(&self, path: &str) -> Result<Option<String>> {
        Ok(self
            .filter_name(path)?
            .filter(|name| name.contains("crypt")))
    }

    pub fn has_filter(&self, name: &str) -> bool {
        ["clean", "process"]
            .iter()
            .any(|key| self.config(&format!("filter.{name}.{key}")).is_some())
    }

    /// A blob as a checkout would write it to this path.
    pub fn smudged(&self, path: &str, id: Oid) -> Result<Vec<u8>> {
        if let Some(known) = self.filters.smudged.borrow().get(&id) {
            return Ok(known.clone());
        }
        let mut command = self.git();
        // Git LFS would download what it lacks. With this it returns the pointer, even to what it has.
        command.env("GIT_LFS_SKIP_SMUDGE", "1");
        let bytes = output_bytes(command.args([
            "cat-file",
            "--filters",
            &format!("--path={path}"),
            &id.to_string(),
        ]))?;
        let bytes = self.local_lfs_object(&bytes).unwrap_or(bytes);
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
            .with_context(|| format!("cannot read git's attributes for {path}"))?;
        Ok(Some(value).filter(|value| !["unspecified", "unset", "set"].contains(&value.as_str())))
    }
}

/// One `git check-attr` that answers for a whole command, which may ask about thousands of paths.
struct AttributeReader {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl AttributeReader {
    fn start(repo: &Repo) -> Result<AttributeReader> {
        let mut command = repo.git();
        command
            .args(["check-attr", "-z", "--stdin", "filter"])
            .env("GIT_FLUSH", "1");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().context("could not start git")?;
        let answers = BufReader::new(child.stdout.take().context("could not start git")?);
        Ok(AttributeReader { child, answers })
    }

    /// An answer has three fields: the path, the attribute and its value.
    fn ask(&mut self, path: &str) -> Result<String> {
        self.child
            .stdin
            .as_mut()
            .context("git has gone")?
            .write_all(format!("{path}\0").as_bytes())?;
        let mut field = Vec::new();
        for _ in 0..3 {
            field.clear();
            self.answers.read_until(0, &mut field)?;
            anyhow::ensure!(field.pop() == Some(0), "`git check-attr` ended early");
        }
        Ok(String::from_utf8_lossy(&field).into_owned())
    }
}

impl Drop for AttributeReader {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. A long-lived MCP server must not collect dead children.
        let _ = self.child.wait();
    }
}
