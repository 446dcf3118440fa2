//! The projects that the brain knows of.

use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::base::error::Code;
use crate::base::settings::Settings;
use crate::base::text::short_hash;
use crate::git::{Own, real_path};
use crate::model::yaml::{self, Node};
use crate::model::{date, encoding};
use crate::project::stack;
use crate::store::{self, Store};

pub const FOLDER: &str = "projects";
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

#[derive(Clone, Serialize)]
pub struct Card {
    /// From the root commit, so it is the same after a move and on every machine.
    pub hash: String,
    pub name: String,
    /// Null for a project that only another machine has.
    pub path: Option<PathBuf>,
    pub stack: Vec<String>,
    pub status: &'static str,
    pub has_store: bool,
    pub last_change: Option<String>,
}

#[derive(Serialize)]
pub struct Projects {
    pub projects: Vec<Card>,
    /// The folders that could not be read.
    pub unreadable: Vec<PathBuf>,
}

/// Links are never followed, and a project's own folders are not searched for more.
pub fn scan(
    top: &Path,
    depth: usize,
    settings: &Settings,
    progress: impl Fn(u64, u64),
) -> Result<Projects> {
    if !top.is_dir() {
        return Err(Code::NotFound.because(
            format!("{} is not a folder", top.display()),
            "name the folder that holds your projects",
        ));
    }
    let brain = super::current(settings)
        .map(|brain| real_path(&brain.path))
        .ok();
    let mut found = Projects {
        projects: Vec::new(),
        unreadable: Vec::new(),
    };
    let mut pending = vec![(real_path(top), 0)];
    let mut done = 0;
    while let Some((folder, level)) = pending.pop() {
        done += 1;
        progress(done, done + pending.len() as u64);
        let Ok(listing) = folder
            .read_dir()
            .map_err(|_| found.unreadable.push(folder.clone()))
        else {
            continue;
        };
        let is_project = (folder.join(".git").exists() || !stack(&folder).is_empty())
            && Some(&folder) != brain.as_ref();
        if is_project {
            found.projects.push(Card::of(&folder, settings.now));
        }
        let is_entered = |item: &std::fs::DirEntry| {
            let name = item.file_name();
            item.file_type().is_ok_and(|kind| kind.is_dir())
                && !name.as_encoded_bytes().starts_with(b".")
                && !NEVER_ENTERED.iter().any(|never| name == *never)
        };
        if level < depth && (!is_project || level == 0 && !folder.join(".git").exists()) {
            pending.extend(
                listing
                    .flatten()
                    .filter(is_entered)
                    .map(|item| (item.path(), level + 1)),
            );
        }
    }
    found.projects.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

impl Card {
    fn of(folder: &Path, now: DateTime<Utc>) -> Card {
        let (root, committed) = folder
            .join(".git")
            .exists()
            .then(|| Own::at(folder).span().ok()?)
            .flatten()
            .map(|span| (span.first_commit, span.last_committed))
            .unzip();
        let changed = committed.or_else(|| Some(folder.metadata().ok()?.modified().ok()?.into()));
        Card {
            hash: short_hash(
                root.unwrap_or_else(|| folder.to_string_lossy().into_owned()),
                8,
            ),
            name: folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            path: Some(folder.to_owned()),
            stack: stack(folder).into_iter().map(str::to_owned).collect(),
            status: activity(changed, now),
            has_store: folder.join(store::FOLDER).is_dir(),
            last_change: changed.map(date::day),
        }
    }

    pub fn line(&self) -> String {
        let path = self
            .path
            .as_deref()
            .map(Path::to_string_lossy)
            .unwrap_or_default();
        let day = self.last_change.as_deref().unwrap_or_default();
        format!(
            "{:<24} {:<8} {day:<10} {:<8} {:<20} {path}",
            self.name,
            self.status,
            if self.has_store { "memory" } else { "-" },
            self.stack.join(", ")
        )
    }
}

fn activity(changed: Option<DateTime<Utc>>, now: DateTime<Utc>) -> &'static str {
    match changed.map(|changed| (now - changed).num_days()) {
        Some(..30) => "active",
        Some(30..=180) => "paused",
        _ => "archived",
    }
}

/// Paths and the index are this machine's own, and git ignores them.
pub fn register(store: &Store, cards: &[Card], now: DateTime<Utc>) -> Result<()> {
    let writer = store.lock()?;
    for card in cards {
        let stack: Vec<String> = card.stack.iter().map(|name| yaml::scalar(name)).collect();
        let name = yaml::scalar(&card.name);
        let day = card.last_change.as_deref().unwrap_or_default();
        let text = format!(
            "name: {name}\nstack: [{}]\nhas_store: {}\nlast_change: {day}\n",
            stack.join(", "),
            card.has_store
        );
        writer.write_file(&format!("{FOLDER}/{}.yaml", card.hash), text.as_bytes())?;
        if let Some(path) = &card.path {
            writer.write_file(
                &format!("{FOLDER}/{}.local", card.hash),
                path.to_string_lossy().as_bytes(),
            )?;
        }
    }
    let index: String = projects(store, now)
        .projects
        .iter()
        .map(|card| card.line() + "\n")
        .collect();
    writer.write_file(&format!("{FOLDER}/index.txt"), index.as_bytes())
}

pub fn projects(store: &Store, now: DateTime<Utc>) -> Projects {
    let text = |name: String| encoding::plain_text(&store.read(&name).ok()??).ok();
    let card = |file: std::fs::DirEntry| {
        let hash = file.file_name().to_str()?.strip_suffix(".yaml")?.to_owned();
        let fields = yaml::parse_foreign(&text(format!("{FOLDER}/{hash}.yaml"))?).ok()?;
        let field = |key| fields.get(key).and_then(Node::text);
        let changed = field("last_change").and_then(|day| date::parse(day).ok());
        Some(Card {
            name: field("name")?.to_owned(),
            path: text(format!("{FOLDER}/{hash}.local")).map(PathBuf::from),
            stack: fields
                .get("stack")
                .map(Node::texts)
                .unwrap_or_default()
                .into_iter()
                .map(str::to_owned)
                .collect(),
            status: activity(changed, now),
            has_store: field("has_store") == Some("true"),
            last_change: changed.map(date::day),
            hash,
        })
    };
    let listing = store
        .root()
        .and_then(|root| root.join(FOLDER).read_dir().ok());
    let mut projects: Vec<Card> = listing
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(card)
        .collect();
    projects.sort_by(|a, b| (&a.name, &a.hash).cmp(&(&b.name, &b.hash)));
    Projects {
        projects,
        unreadable: Vec::new(),
    }
}
