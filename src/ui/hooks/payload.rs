//! What an agent host sends a hook. Hosts spell it differently, so any known spelling is taken from
//! any of them.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::base::error::Code;
use crate::git::real_path;
use crate::model::diff;
use crate::ui::host_json::{self, Keep};

const MAX_INPUT_BYTES: u64 = 64 << 20;
/// How many of the files that one tool touched are looked up.
const MAX_FILES: usize = 50;

/// Every field that this file reads. The rest, such as a tool's whole output, is never built.
const FIELDS: Keep = Keep::Fields(&[
    ("hook_event_name", Keep::Everything),
    ("hookEventName", Keep::Everything),
    ("conversation_id", Keep::Everything),
    ("session_id", Keep::Everything),
    ("sessionId", Keep::Everything),
    ("agent_id", Keep::Everything),
    ("cursor_version", Keep::Presence),
    ("timestamp", Keep::Presence),
    ("stop_hook_active", Keep::Everything),
    ("loop_count", Keep::Everything),
    ("status", Keep::Everything),
    ("transcript_path", Keep::Everything),
    ("cwd", Keep::Everything),
    ("workspace_roots", Keep::Everything),
    ("tool_name", Keep::Everything),
    ("toolName", Keep::Everything),
    ("tool_input", Keep::Found(paths_in)),
    ("toolArgs", Keep::Found(paths_in)),
]);
const PATH_KEYS: [&str; 7] = [
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
    "target_file",
    "files",
];
const READING_TOOLS: [&str; 5] = ["read", "view", "grep", "glob", "list"];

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

/// Holds `FIELDS`. In place of a tool's input it has the list of the paths in that.
pub struct Payload(Value);

impl Payload {
    pub fn read() -> Result<Payload> {
        let stdin = std::io::stdin();
        let mut input = Vec::new();
        if !stdin.is_terminal() {
            let mut limited = stdin.take(MAX_INPUT_BYTES);
            limited
                .read_to_end(&mut input)
                .context("cannot read the hook's input")?;
        }
        Payload::parse(&String::from_utf8_lossy(&input))
    }

    fn parse(json: &str) -> Result<Payload> {
        match host_json::parse(json, FIELDS) {
            Ok(fields) => Ok(Payload(fields)),
            Err(error) => Err(Code::Invalid.because(
                format!("cannot read the hook's input: {error}"),
                "an agent host runs this, and sends one JSON object on stdin",
            )),
        }
    }

    pub fn event_name(&self) -> Option<&str> {
        self.text(&["hook_event_name", "hookEventName"])
    }

    /// What identifies the agent's context. A subagent has one of its own.
    pub fn session(&self) -> Option<String> {
        let id = self.text(&["conversation_id", "session_id", "sessionId"])?;
        let subagent = self.text(&["agent_id"]).unwrap_or_default();
        Some(format!("{id} {subagent}"))
    }

    pub fn transcript(&self) -> Option<PathBuf> {
        self.text(&["transcript_path"]).map(native)
    }

    pub fn is_from_cursor(&self) -> bool {
        self.0.get("cursor_version").is_some()
    }

    /// Copilot's payloads have one, and Claude Code's do not.
    pub fn has_timestamp(&self) -> bool {
        self.0.get("timestamp").is_some()
    }

    /// Whether the tool's name says that it changes nothing. One that we do not know may edit.
    pub fn is_reading(&self) -> bool {
        let name = self
            .text(&["tool_name", "toolName"])
            .unwrap_or_default()
            .to_lowercase();
        READING_TOOLS.iter().any(|start| name.starts_with(start))
    }

    /// Whether the turn ran to its end, and was not itself caused by a hook.
    pub fn is_ordinary_stop(&self) -> bool {
        let is_continuing =
            self.0["stop_hook_active"] == true || self.0["loop_count"].as_u64() > Some(0);
        let is_completed = matches!(self.text(&["status"]), None | Some("completed"));
        is_completed && !is_continuing
    }

    /// Where the agent stands: one folder, or each root of a workspace, with the hook's own first.
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        if let Some(cwd) = self.text(&["cwd"]) {
            return Ok(vec![std::path::absolute(native(cwd))?]);
        }
        let own = std::env::current_dir().context("cannot read the current folder");
        let mut roots = Vec::new();
        for root in texts(&self.0["workspace_roots"]) {
            roots.push(real_path(&native(root)));
        }
        if roots.is_empty() {
            return Ok(vec![own?]);
        }
        // With roots, the hook's own folder decides only their order.
        if let Ok(own) = own {
            let own = real_path(&own);
            roots.sort_by_key(|root| !own.starts_with(root));
        }
        Ok(roots)
    }

    /// The files that the tool's input names. A relative one is in the first of `folders` that has
    /// it, or else in the first of all.
    pub fn files(&self, folders: &[PathBuf]) -> Vec<PathBuf> {
        let paths = self.0.get("tool_input").unwrap_or(&self.0["toolArgs"]);
        let mut files = Vec::new();
        for path in texts(paths).take(MAX_FILES).map(native) {
            let holder = folders.iter().find(|folder| folder.join(&path).exists());
            if let Some(folder) = holder.or(folders.first()) {
                files.push(folder.join(path));
            }
        }
        files
    }

    /// The first of these fields that holds some text.
    fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter()
            .filter_map(|key| self.0[key].as_str())
            .find(|text| !text.is_empty())
    }
}

/// The strings in a list.
fn texts(list: &Value) -> impl Iterator<Item = &str> {
    let items = list.as_array().map(Vec::as_slice).unwrap_or_default();
    items.iter().filter_map(Value::as_str)
}

/// On Windows, Cursor sends the path of a URI, such as `/c:/Users`.
fn native(path: &str) -> PathBuf {
    let path = path.replace('\\', "/");
    let begins_with_drive =
        matches!(path.as_bytes(), [b'/', drive, b':', ..] if drive.is_ascii_alphabetic());
    if begins_with_drive && !Path::new(&path[..3]).exists() {
        PathBuf::from(&path[1..])
    } else {
        PathBuf::from(path)
    }
}

/// The paths in one string of a tool's input: itself if its key says so, or those in a patch.
fn paths_in(key: Option<&str>, text: &str) -> Vec<String> {
    match key {
        Some(key) if PATH_KEYS.contains(&key) => vec![text.to_owned()],
        // Copilot writes the whole input as JSON inside a string.
        None if text.trim_start().starts_with('{') => {
            match host_json::parse(text, Keep::Found(paths_in)) {
                Ok(paths) => texts(&paths).map(str::to_owned).collect(),
                Err(_) => patched_files(text),
            }
        }
        _ => patched_files(text),
    }
}

fn patched_files(patch: &str) -> Vec<String> {
    let files = diff::files_in_codex_patch(patch).take(MAX_FILES);
    files.map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn paths_are_found_wherever_a_host_puts_them() {
        let patch = "*** Begin Patch\n*** Update File: a.rs\n+path\n*** Move to: b.rs\n";
        for input in [
            json!({"file_path": "a.rs", "content": "c.rs", "path": "b.rs"}),
            json!({"files": ["a.rs", "b.rs"], "limit": 5}),
            json!({"replacements": [{"filePath": "a.rs"}, {"filePath": "b.rs"}]}),
            json!({"command": ["apply_patch", patch]}),
            json!(patch),
            json!(r#"{"files": ["a.rs", "b.rs"]}"#),
        ] {
            let json = json!({"tool_input": input, "tool_response": {"path": "d.rs"}});
            let payload = Payload::parse(&json.to_string()).unwrap();
            let files = payload.files(&[PathBuf::from("/project")]);
            assert_eq!(files, ["/project/a.rs", "/project/b.rs"].map(PathBuf::from));
        }
    }
}
