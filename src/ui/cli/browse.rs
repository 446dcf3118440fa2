//! `browse`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use super::input::{At, Filters};
use super::opener;
use super::terminal::{Ui, write_out};
use crate::base::error::Code;
use crate::base::files;
use crate::base::text::count;
use crate::ops::browse::{self, Request};
use crate::project::Project;
use crate::store::Scope;
use crate::ui::page;
use crate::ui::text::{Page, Report};

/// In git's own folder, where it is never committed. Its place stays the same, so a reload shows it anew.
const DEFAULT_FILE: &str = "memory-page.html";

/// Write the memory as one web page, and open it
#[derive(Args)]
#[command(mut_arg("all", |all| all.help("List retired entries from the start; the page holds them anyway")))]
pub struct Browse {
    /// Write the page to this file, or to stdout with -, and do not open it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out source code, diffs, and evidence that quotes them
    #[arg(long)]
    no_code: bool,
    /// Include private entries: local ones, and those that git encrypts or ignores
    #[arg(long)]
    local: bool,
    /// Include the notes in the brain, your own memory across projects
    #[arg(long, conflicts_with = "at")]
    brain: bool,
    /// Include the drafts in your inbox, whatever the filters say
    #[arg(long, conflicts_with = "at")]
    drafts: bool,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    at: At,
}

#[derive(Serialize)]
struct Written {
    path: String,
    entries: usize,
    /// How many of them not everyone who can read the repository can read.
    private: usize,
    /// How many more were left out because git encrypts or ignores their files.
    withheld: usize,
    bytes: usize,
    opened: bool,
    #[serde(skip)]
    should_open: bool,
}

impl Browse {
    pub fn run(self, project: &Project, ui: &mut Ui) -> Result<()> {
        let is_stdout = self.output.as_ref().is_some_and(|file| file == "-");
        if is_stdout && ui.json {
            return Err(Code::Usage.because(
                "the page and the JSON cannot both go to stdout",
                "name a file",
            ));
        }
        if let Some(file) = self.output.as_deref().filter(|_| !is_stdout) {
            must_be_free(file)?;
        }
        let site = self.at.read(project, |project| {
            let mut filter = self.filters.resolve(project)?;
            if filter.scopes.is_empty() {
                filter.scopes = vec![Scope::Project, Scope::Document];
            }
            filter.scopes.extend(self.local.then_some(Scope::Local));
            if self.brain {
                filter.scopes.push(project.store(Scope::Brain)?.scope());
            }
            let request = Request {
                filter,
                with_drafts: self.drafts,
                with_code: !self.no_code,
            };
            browse::browse(project, &request)
        })?;
        let html = page::html(&site)?;
        if is_stdout {
            return write_out(html.as_bytes());
        }
        let should_open = self.output.is_none();
        let file = match self.output {
            Some(file) => save(&file, &html)
                .map(|()| file.clone())
                .with_context(|| format!("cannot write {}", file.display()))?,
            None => save_for_me(project, &html).context("cannot write the page")?,
        };
        ui.print(&Written {
            path: file.display().to_string(),
            entries: site.entries.len(),
            private: site.entries.iter().filter(|it| it.is_private).count(),
            withheld: site.withheld,
            bytes: html.len(),
            opened: should_open && opener::open(&project.repo, &file),
            should_open,
        })
    }
}

/// Only an earlier page is replaced, so a slip such as `-o README.md` loses nothing.
fn must_be_free(file: &Path) -> Result<()> {
    let name = file.display();
    if file.is_dir() || name.to_string().ends_with(std::path::is_separator) {
        let remedy = format!("name a file, such as {}", file.join("index.html").display());
        return Err(Code::Usage.because(format!("{name} is a folder"), remedy));
    }
    if !file.is_file() {
        return Ok(());
    }
    let mut opening = Vec::new();
    let read = File::open(file).and_then(|file| file.take(1024).read_to_end(&mut opening));
    read.with_context(|| format!("cannot read {name}"))?;
    if opening.is_empty() || String::from_utf8_lossy(&opening).contains(page::MARK) {
        return Ok(());
    }
    Err(Code::Conflict.because(
        format!("{name} exists, and is not a page that `browse` wrote"),
        "choose another name, or delete that file first",
    ))
}

fn save(file: &Path, html: &str) -> io::Result<()> {
    // A link, a pipe or a device is written through, and not replaced.
    if file.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return fs::write(file, html);
    }
    files::write_atomically(file, html.as_bytes())
}

/// It may hold private entries, so only the user can read it.
fn save_for_me(project: &Project, html: &str) -> io::Result<PathBuf> {
    let folder = project.repo.git_dir();
    let file = folder.join(DEFAULT_FILE);
    let Err(error) = files::write_through(folder, &file, html.as_bytes(), files::make_private)
    else {
        return Ok(file);
    };
    log::debug!("cannot write {}: {error}", file.display());
    let temporary = tempfile::Builder::new()
        .prefix("memory-")
        .suffix(".html")
        .tempfile()?;
    fs::write(&temporary, html)?;
    Ok(temporary.keep()?.1)
}

pub fn withheld_note(withheld: usize) -> Option<String> {
    let entries = count(withheld, "entry");
    (withheld > 0).then(|| {
        format!(
            "Left out, since git encrypts or ignores their files: {entries}. --local puts them in."
        )
    })
}

impl Report for Written {
    fn render(&self, page: &mut Page) {
        let verb = if self.opened { "Opened" } else { "Wrote" };
        let size = match self.bytes >> 10 {
            kilobytes @ ..1024 => format!("{kilobytes} KB"),
            kilobytes => format!("{:.1} MB", kilobytes as f64 / 1024.0),
        };
        let entries = count(self.entries, "entry");
        page.line(format!("{verb} {} ({entries}, {size})", self.path));
        if self.private > 0 {
            let private = count(self.private, "private entry");
            page.note(format!(
                "It holds {private}, so think before you pass it on."
            ));
        }
        if let Some(note) = withheld_note(self.withheld) {
            page.note(note);
        }
        if self.should_open && !self.opened {
            page.note("No browser could be started. Open the file yourself, or name a browser in BROWSER.");
        }
    }
}
