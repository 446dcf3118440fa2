//! Where each host keeps its transcripts on this machine.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::base::settings::Settings;
use crate::ops::learn::event::Agent;

#[derive(Default)]
pub struct Found {
    pub files: Vec<(Agent, PathBuf)>,
    /// The folders that cannot be listed.
    pub failures: Vec<(PathBuf, anyhow::Error)>,
}

/// Those of all projects. A folder's name does not tell whose they are: `/a/b-c` and `/a/b/c` share
/// one at Claude Code, and Codex sorts by date.
pub fn all(settings: &Settings) -> Found {
    let mut found = Found::default();
    let home = settings.home.as_ref();
    if let Some(claude) = settings.claude_home() {
        // What lies deeper is the work of subagents, in which nobody types.
        found.search(Agent::Claude, &claude.join("projects"), 1);
    }
    let codex = settings.codex_folder.clone();
    if let Some(codex) = codex.or_else(|| Some(home?.join(".codex"))) {
        found.search(Agent::Codex, &codex.join("sessions"), 3);
        found.search(Agent::Codex, &codex.join("archived_sessions"), 3);
    }
    if let Some(home) = settings.gemini_home.as_ref().or(home) {
        for project in found.list(&home.join(".gemini/tmp")) {
            found.search(Agent::Gemini, &project.join("chats"), 0);
        }
    }
    found.files.sort_by(|a, b| a.1.cmp(&b.1));
    found
}

impl Found {
    /// `depth` is how many folders down it may go.
    fn search(&mut self, agent: Agent, folder: &Path, depth: usize) {
        for path in self.list(folder) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if is_transcript(agent, &name) {
                self.files.push((agent, path));
            } else if depth > 0 {
                self.search(agent, &path, depth - 1);
            }
        }
    }

    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        let paths = folder
            .read_dir()
            .and_then(|listing| listing.map(|item| Ok(item?.path())).collect());
        match paths {
            Ok(paths) => paths,
            Err(error) => {
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
                    self.failures.push((folder.to_owned(), error.into()));
                }
                Vec::new()
            }
        }
    }
}

fn is_transcript(agent: Agent, name: &str) -> bool {
    let is_lines = name.ends_with(".jsonl");
    match agent {
        Agent::Claude => is_lines && !name.starts_with("agent-"),
        Agent::Codex => name.starts_with("rollout-") && (is_lines || name.ends_with(".jsonl.zst")),
        Agent::Gemini => name.starts_with("session-") && (is_lines || name.ends_with(".json")),
    }
}
