//! What an agent host sends a hook. Hosts spell it differently, so any known spelling is taken from any of them.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::git::real_path;
use crate::ui::host_json;

const MAX_INPUT_BYTES: u64 = 64 << 20;
const PATH_KEYS: [&str; 7] = [
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
    "target_file",
    "files",
];
const PATCH_HEADERS: [&str; 3] = ["*** Update File: ", "*** Add File: ", "*** Move to: "];

pub enum Event {
    Start,
    ToolUsed,
    Stop,
}

impl Event {
    pub fn named(name: &str) -> Option<Event> {
        match name.to_lowercase().as_str() {
            "sessionstart" => Some(Event::Start),
            "posttooluse" | "aftertool" => Some(Event::ToolUsed),
            "stop" | "afteragent" | "agentstop" => Some(Event::Stop),
            _ => None,
        }
    }
}

pub struct Payload(Value);

impl Payload {
    pub fn read() -> Result<Payload> {
        let stdin = std::io::stdin();
        let mut input = Vec::new();
        if !stdin.is_terminal() {
            stdin.take(MAX_INPUT_BYTES).read_to_end(&mut input)?;
        }
        Ok(Payload(host_json::parse(&String::from_utf8_lossy(&input))?))
    }

    pub fn event_name(&self) -> Option<&str> {
        self.text(&["hook_event_name", "hookEventName"])
    }

    /// What identifies the agent's context. A subagent has one of its own.
    pub fn session(&self) -> Option<String> {
        let id = self.text(&["conversation_id", "session_id", "sessionId"])?;
        Some(format!(
            "{id} {}",
            self.text(&["agent_id"]).unwrap_or_default()
        ))
    }

    pub fn is_from_cursor(&self) -> bool {
        self.0.get("cursor_version").is_some()
    }

    /// Copilot's payloads have one, and Claude Code's do not.
    pub fn has_timestamp(&self) -> bool {
        self.0.get("timestamp").is_some()
    }

    /// Whether the turn ran to its end, and was not itself caused by a hook.
    pub fn is_ordinary_stop(&self) -> bool {
        let is_continuing =
            self.0["stop_hook_active"] == true || self.0["loop_count"].as_u64() > Some(0);
        let is_cut_short = self
            .text(&["status"])
            .is_some_and(|status| status != "completed");
        !is_continuing && !is_cut_short
    }

    /// Where the agent stands: one folder, or each root of a workspace, with the hook's own first.
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        let own = std::env::current_dir();
        if let Some(cwd) = self.text(&["cwd"]) {
            return Ok(vec![std::path::absolute(native(cwd))?]);
        }
        let mut roots = Vec::new();
        for root in self.0["workspace_roots"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
        {
            roots.push(real_path(&native(root)));
        }
        if roots.is_empty() {
            return Ok(vec![own?]);
        }
        if let Ok(own) = own {
            roots.sort_by_key(|root| !real_path(&own).starts_with(root));
        }
        Ok(roots)
    }

    /// The files that the tool's input names. A relative one is in the first of `folders` that has it.
    pub fn files(&self, folders: &[PathBuf]) -> Vec<PathBuf> {
        let input = self
            .0
            .get("tool_input")
            .or(self.0.get("toolArgs"))
            .unwrap_or(&Value::Null);
        let mut files = Vec::new();
        for path in paths(input) {
            let readings: Vec<PathBuf> = folders
                .iter()
                .map(|folder| folder.join(native(&path)))
                .collect();
            files.extend(
                readings
                    .iter()
                    .find(|file| file.exists())
                    .or(readings.first())
                    .cloned(),
            );
        }
        files
    }

    fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter()
            .filter_map(|key| self.0.get(key)?.as_str())
            .find(|text| !text.is_empty())
    }
}

/// On Windows, Cursor sends the path of a URI, such as `/c:/Users`.
fn native(path: &str) -> PathBuf {
    let path = path.replace('\\', "/");
    match path.as_bytes() {
        [b'/', drive, b':', ..]
            if drive.is_ascii_alphabetic() && !Path::new(&path[..3]).exists() =>
        {
            PathBuf::from(&path[1..])
        }
        _ => PathBuf::from(path),
    }
}

/// The paths in a tool's input: under a key of their own, in a list of edits, or in a patch.
fn paths(input: &Value) -> Vec<String> {
    let fields = match input {
        Value::Object(fields) => fields,
        Value::String(text) => {
            return match host_json::parse(text) {
                Ok(inner) if inner.is_object() => paths(&inner),
                _ => patched_files(text),
            };
        }
        _ => return Vec::new(),
    };
    let mut found = Vec::new();
    for (key, value) in fields {
        for item in value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
        {
            match item {
                Value::String(path) if PATH_KEYS.contains(&key.as_str()) => {
                    found.push(path.clone())
                }
                Value::String(text) => found.extend(patched_files(text)),
                _ => found.extend(paths(item)),
            }
        }
    }
    found
}

fn patched_files(patch: &str) -> Vec<String> {
    let named = |line: &str| {
        let path = PATCH_HEADERS
            .iter()
            .find_map(|header| line.strip_prefix(header))?;
        Some(path.trim().to_owned())
    };
    patch.lines().filter_map(named).collect()
}
