//! Finding projects on this machine, and registering them in the brain.

use std::fs::ReadDir;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::link::existing;
use crate::base::error::Code;
use crate::base::settings::Settings;
use crate::base::text::short_hash;
use crate::git::{OtherRepo, real_path};
use crate::model::date;
use crate::project::brain::cards::{self, Activity, Card, Projects};
use crate::project::{Brain, stack};
use crate::store::FOLDER;

const NEVER_ENTERED: [&str; 10] = [
    "node_modules",
    "vendor",
    "__pycache__",
    "dist",
    "build",
    "target",
    "venv",
    "coverage",
    "AppData",
    "Library",
];

struct Folder {
    path: PathBuf,
    /// How far below the top it is.
    level: usize,
}

/// Looks `depth` folders deep. Links are never followed, and a project's own folders are not
/// searched for more. `progress` gets the folders that are done, and all that are known so far.
pub fn scan(
    brain: &Brain,
    top: &Path,
    depth: usize,
    now: DateTime<Utc>,
    progress: impl Fn(u64, u64),
) -> Result<Projects> {
    if !top.is_dir() {
        return Err(Code::NotFound.because(
            format!("{} is not a folder", top.display()),
            "name the folder that holds your projects",
        ));
    }
    let mut found = Projects::default();
    let mut pending = vec![Folder {
        path: real_path(top),
        level: 0,
    }];
    let mut done = 0;
    while let Some(Folder { path, level }) = pending.pop() {
        done += 1;
        progress(done, done + pending.len() as u64);
        let Ok(listing) = path.read_dir() else {
            found.unreadable.push(path);
            continue;
        };
        let is_repository = path.join(".git").exists();
        let is_project = (is_repository || !stack(&path).is_empty()) && path != brain.path;
        if is_project {
            // A card without the root commit would not be the project's on any other machine.
            match card_of(&path, now) {
                Ok(card) => found.projects.push(card),
                Err(error) => {
                    log::warn!("cannot read the history of {}: {error:#}", path.display());
                    found.unreadable.push(path.clone());
                }
            }
        }
        // A stray package.json in the folder that was named must not hide what is under it.
        let may_hold_projects = !is_project || level == 0 && !is_repository;
        if level < depth && may_hold_projects {
            let level = level + 1;
            match folders_to_enter(listing) {
                Ok(below) => pending.extend(below.into_iter().map(|path| Folder { path, level })),
                Err(_) => found.unreadable.push(path),
            }
        }
    }
    found.projects.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

fn folders_to_enter(listing: ReadDir) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for item in listing {
        let item = item?;
        let name = item.file_name();
        let is_skipped = name.as_encoded_bytes().starts_with(b".")
            || NEVER_ENTERED.iter().any(|never| name == *never);
        if !is_skipped && item.file_type()?.is_dir() {
            folders.push(item.path());
        }
    }
    Ok(folders)
}

fn card_of(folder: &Path, now: DateTime<Utc>) -> Result<Card> {
    let history = if folder.join(".git").exists() {
        OtherRepo::at(folder).span()?
    } else {
        None
    };
    // A project with no commit is known by its path, and dated by its folder if that has a date.
    let (identity, changed) = match history {
        Some(span) => (span.first_commit, Some(span.last_committed)),
        None => {
            let modified = folder.metadata().and_then(|metadata| metadata.modified());
            (
                folder.to_string_lossy().into_owned(),
                modified.ok().map(DateTime::from),
            )
        }
    };
    let name = folder.file_name().unwrap_or_default();
    Ok(Card {
        hash: short_hash(identity, 8),
        name: name.to_string_lossy().into_owned(),
        path: Some(folder.to_owned()),
        stack: stack(folder).into_iter().map(str::to_owned).collect(),
        status: Activity::since(changed, now),
        has_store: folder.join(FOLDER).is_dir(),
        last_change: changed.map(date::day),
    })
}

/// Writes the cards, and a list of all projects for people to read, with a `line` for each. The
/// list is this machine's own, and git ignores it.
pub fn register(
    brain: &Brain,
    confirmed: &[Card],
    now: DateTime<Utc>,
    line: impl Fn(&Card) -> String,
) -> Result<()> {
    brain.write(|files| {
        for card in confirmed {
            card.write(files)?;
        }
        let registered = cards::read_all(files.store, now)?.projects;
        let list: String = registered.iter().map(|card| line(card) + "\n").collect();
        files.put(&format!("{}/index.txt", cards::FOLDER), list.as_bytes())
    })
}

pub fn projects(settings: &Settings) -> Result<Projects> {
    cards::read_all(&existing(settings)?.store(), settings.now)
}
