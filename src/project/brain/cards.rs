//! The projects that the brain knows of. Each has a card, `projects/HASH.yaml`, which is synced,
//! and on each machine that has the project its path, in `projects/HASH.local`.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use serde::Serialize;

use super::folder::BrainFiles;
use crate::model::yaml::{self, Node};
use crate::model::{Problem, date, encoding};
use crate::store::Store;

pub const FOLDER: &str = "projects";

#[derive(Clone, Serialize)]
pub struct Card {
    /// From the root commit, so it is the same after a move and on every machine.
    pub hash: String,
    pub name: String,
    /// Null for a project that only another machine has.
    pub path: Option<PathBuf>,
    pub stack: Vec<String>,
    pub status: Activity,
    pub has_store: bool,
    pub last_change: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Active,
    Paused,
    Archived,
}

#[derive(Default, Serialize)]
pub struct Projects {
    pub projects: Vec<Card>,
    /// The folders and cards that could not be read.
    pub unreadable: Vec<PathBuf>,
}

impl Activity {
    pub fn since(last_change: Option<DateTime<Utc>>, now: DateTime<Utc>) -> Activity {
        match last_change.map(|changed| (now - changed).num_days()) {
            Some(..30) => Activity::Active,
            Some(30..=180) => Activity::Paused,
            _ => Activity::Archived,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Activity::Active => "active",
            Activity::Paused => "paused",
            Activity::Archived => "archived",
        }
    }
}

impl Card {
    pub fn write(&self, files: &BrainFiles<'_>) -> Result<()> {
        let stack: Vec<String> = self.stack.iter().map(|name| yaml::scalar(name)).collect();
        let text = format!(
            "name: {}\nstack: [{}]\nhas_store: {}\nlast_change: {}\n",
            yaml::scalar(&self.name),
            stack.join(", "),
            self.has_store,
            self.last_change.as_deref().unwrap_or_default()
        );
        files.put(&format!("{FOLDER}/{}.yaml", self.hash), text.as_bytes())?;
        if let Some(path) = &self.path {
            let path = path.to_string_lossy();
            files.put(&format!("{FOLDER}/{}.local", self.hash), path.as_bytes())?;
        }
        Ok(())
    }

    /// `None` for a file that is no card, as in a brain with another tool's layout.
    fn read(brain: &Store, hash: &str, now: DateTime<Utc>) -> Result<Option<Card>, Problem> {
        let Some(text) = read_text(brain, &format!("{FOLDER}/{hash}.yaml"))? else {
            return Ok(None);
        };
        let fields = yaml::parse_foreign(&text)?;
        let text_of = |key| fields.get(key).and_then(Node::text);
        let Some(name) = text_of("name") else {
            return Ok(None);
        };
        // The day is only shown, and the next scan writes it afresh.
        let changed = text_of("last_change").and_then(|day| date::parse(day).ok());
        let stack = fields.get("stack").map(Node::texts).unwrap_or_default();
        Ok(Some(Card {
            hash: hash.to_owned(),
            name: name.to_owned(),
            path: read_text(brain, &format!("{FOLDER}/{hash}.local"))?.map(PathBuf::from),
            stack: stack.into_iter().map(str::to_owned).collect(),
            status: Activity::since(changed, now),
            has_store: text_of("has_store") == Some("true"),
            last_change: changed.map(date::day),
        }))
    }
}

/// The registered projects, by name.
pub fn read_all(brain: &Store, now: DateTime<Utc>) -> Result<Projects> {
    let mut found = Projects::default();
    let Some(folder) = brain.root().map(|root| root.join(FOLDER)) else {
        return Ok(found);
    };
    let cannot_read = || format!("cannot read {}", brain.path(FOLDER));
    let listing = match folder.read_dir() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(found);
        }
        listing => listing.with_context(cannot_read)?,
    };
    for file in listing {
        let file = file.with_context(cannot_read)?;
        let name = file.file_name();
        let Some(hash) = name.to_str().and_then(|name| name.strip_suffix(".yaml")) else {
            continue;
        };
        match Card::read(brain, hash, now) {
            Ok(card) => found.projects.extend(card),
            Err(problem) => {
                log::warn!("the card {hash} cannot be read: {problem}");
                found.unreadable.push(file.path());
            }
        }
    }
    found
        .projects
        .sort_by(|a, b| (&a.name, &a.hash).cmp(&(&b.name, &b.hash)));
    found.unreadable.sort();
    Ok(found)
}

fn read_text(brain: &Store, name: &str) -> Result<Option<String>, Problem> {
    let bytes = brain.read(name)?;
    bytes.map(|bytes| encoding::plain_text(&bytes)).transpose()
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    #[test]
    fn a_project_pauses_after_30_days_and_is_archived_after_180() {
        let now = date::parse("2026-03-04").unwrap();
        let after = |days| Activity::since(Some(now - TimeDelta::days(days)), now).name();
        assert_eq!(
            [-1, 29, 30, 180, 181].map(after),
            ["active", "active", "paused", "paused", "archived"]
        );
    }
}
