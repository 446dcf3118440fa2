//! Arguments that several commands share.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use clap::{Args, ValueEnum};

use crate::base::error::Code;
use crate::index::Filter;
use crate::model::{Document, MAX_BYTES, date, encoding};
use crate::project::Project;
use crate::store::Scope;

#[derive(Args)]
pub struct Text {
    /// The text; each further -m is a paragraph
    #[arg(short, long, value_name = "TEXT")]
    message: Vec<String>,
    /// Read the text from a file, or from stdin with -
    #[arg(short = 'F', long, conflicts_with = "message")]
    file: Option<PathBuf>,
}

impl Text {
    /// `None` if neither flag was given.
    pub fn read(&self) -> Result<Option<String>> {
        match &self.file {
            Some(file) => read_text(file).map(Some),
            None if self.message.is_empty() => Ok(None),
            None => Ok(Some(self.message.join("\n\n"))),
        }
    }
}

fn read_text(file: &Path) -> Result<String> {
    let (name, bytes) = if file == "-" {
        ("stdin".to_owned(), read_to_limit(io::stdin()))
    } else {
        let bytes = File::open(file).and_then(read_to_limit);
        (file.display().to_string(), bytes)
    };
    let bytes = bytes.with_context(|| format!("cannot read {name}"))?;
    if bytes.len() > MAX_BYTES {
        return Err(Document::too_large().at(name).into_error());
    }
    encoding::plain_text(&bytes).map_err(|problem| problem.at(name).into_error())
}

/// Reads one byte more than an entry may have, which shows whether there was too much.
fn read_to_limit(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[derive(Args)]
pub struct Filters {
    /// Only this type (repeatable)
    #[arg(short = 't', long = "type", value_name = "TYPE", value_delimiter = ',')]
    kinds: Vec<String>,
    /// Only with this tag (repeatable: all must be there)
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Only what is anchored to this file or folder (repeatable)
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// Only from this date on: 2026-03-24, yesterday, "2 weeks ago"
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only by authors whose name contains this text
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// Only from this store (repeatable)
    #[arg(long = "store", value_name = "STORE", value_delimiter = ',')]
    stores: Vec<StoreName>,
    /// Only pinned entries, which every brief shows
    #[arg(long)]
    pinned: bool,
    /// Include retired entries, such as archived and superseded ones
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum StoreName {
    Project,
    Local,
    Brain,
    Document,
}

impl StoreName {
    fn scope(self) -> Scope {
        match self {
            StoreName::Project => Scope::Project,
            StoreName::Local => Scope::Local,
            StoreName::Brain => Scope::Brain,
            StoreName::Document => Scope::Document,
        }
    }
}

/// The time that the flag `--since` names.
pub fn since(project: &Project, typed: Option<&str>) -> Result<Option<DateTime<Utc>>> {
    let Some(typed) = typed else { return Ok(None) };
    match date::parse_since(typed, project.now()) {
        Ok(time) => Ok(Some(time)),
        Err(error) => Err(Code::Usage.because(error.describe(typed), date::HINT)),
    }
}

impl Filters {
    pub fn resolve(self, project: &Project) -> Result<Filter> {
        let mut paths = Vec::new();
        for typed in &self.paths {
            paths.push(project.path_from_root(typed)?);
        }
        let since = since(project, self.since.as_deref())?;
        let mut filter = Filter {
            kinds: Vec::new(),
            tags: self.tags,
            paths,
            since,
            author: self.author,
            scopes: self.stores.into_iter().map(StoreName::scope).collect(),
            pinned: self.pinned,
            all: self.all,
            documents: false,
        };
        for typed in &self.kinds {
            project.filter_by_kind(&mut filter, typed)?;
        }
        Ok(filter)
    }
}

#[derive(Args)]
pub struct At {
    /// Read the memory as it was at this commit, branch or tag
    #[arg(long, value_name = "REV")]
    at: Option<String>,
}

impl At {
    /// Runs `read` on the project as it is now, or as it was at the revision.
    pub fn read<T>(
        &self,
        project: &Project,
        read: impl FnOnce(&Project) -> Result<T>,
    ) -> Result<T> {
        let Some(revision) = &self.at else {
            return read(project);
        };
        let then = project.at_commit(project.repo.resolve(revision)?)?;
        let result = read(&then);
        for problem in then.problems() {
            project.report(problem);
        }
        result
    }
}

/// A line for the shell, as git runs its editor and pager.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line, "sh"]);
    command
}
