//! Arguments that several commands share.

use std::io::Read;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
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
    pub fn read(&self) -> Result<Option<String>> {
        let Some(file) = &self.file else {
            return Ok((!self.message.is_empty()).then(|| self.message.join("\n\n")));
        };
        let name = if file == "-" {
            "stdin".to_owned()
        } else {
            file.display().to_string()
        };
        let mut bytes = Vec::new();
        let mut read =
            |source: &mut dyn Read| source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
        let result = if file == "-" {
            read(&mut std::io::stdin())
        } else {
            std::fs::File::open(file).and_then(|mut file| read(&mut file))
        };
        result.with_context(|| format!("cannot read {name}"))?;
        let text = if bytes.len() > MAX_BYTES {
            Err(Document::too_large())
        } else {
            encoding::plain_text(&bytes)
        };
        text.map(Some)
            .map_err(|problem| problem.at(name).into_error())
    }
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
    /// Only by authors whose name holds this
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// Only from this store (repeatable)
    #[arg(long = "store", value_name = "STORE", value_delimiter = ',')]
    stores: Vec<StoreName>,
    /// Only pinned entries
    #[arg(long)]
    pinned: bool,
    /// Retired entries too
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum StoreName {
    Project,
    Local,
    Brain,
}

impl Filters {
    pub fn resolve(self, project: &Project) -> Result<Filter> {
        let since = |text: String| {
            date::parse_since(&text, project.now())
                .map_err(|error| Code::Usage.because(error.describe(&text), date::HINT))
        };
        let mut filter = Filter {
            kinds: Vec::new(),
            tags: self.tags,
            paths: self
                .paths
                .iter()
                .map(|path| project.path_from_root(path))
                .collect::<Result<_>>()?,
            since: self.since.map(since).transpose()?,
            author: self.author,
            scopes: self
                .stores
                .into_iter()
                .map(|name| Scope::ALL[name as usize])
                .collect(),
            pinned: self.pinned,
            all: self.all,
        };
        for typed in &self.kinds {
            project.filter_by_kind(&mut filter, typed)?;
        }
        Ok(filter)
    }
}

#[derive(Args)]
pub struct At {
    /// Read memory as of this revision, with no checkout
    #[arg(long, value_name = "REV")]
    at: Option<String>,
}

impl At {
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
