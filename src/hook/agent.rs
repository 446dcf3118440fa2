//! What agent hosts call: the brief at the start, a file's entries when it is touched, and one reminder.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::once::Once;
use crate::entry::{REJECTED, markdown};
use crate::handoff;
use crate::install::hosts::Host;
use crate::project::Project;
use crate::recall::{self, DEFAULT_BUDGET};
use crate::render::context::quoted;
use crate::store::Stored;
use crate::text::{clip, count, one_line};

/// Hosts cut what is longer than 10,000.
const MAX_BYTES: usize = 9_500;
const MAX_INPUT_BYTES: u64 = 64 << 20;
const FILE_ENTRIES: usize = 5;
const PATH_KEYS: [&str; 7] =
    ["file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file", "files"];

/// What to print. Hosts spell their payloads differently, so any known spelling is taken from any of them.
pub fn run(mut host: Host, event: Option<&str>) -> Result<Option<String>> {
    let (stdin, mut input) = (std::io::stdin(), Vec::new());
    if !stdin.is_terminal() {
        stdin.take(MAX_INPUT_BYTES).read_to_end(&mut input)?;
    }
    let payload: Value =
        serde_json::from_str(String::from_utf8_lossy(&input).trim_start_matches('\u{feff}'))?;
    let field = |names: &[&str]| names.iter().find_map(|name| payload.pointer(name)?.as_str());
    let Some(event) = field(&["/hook_event_name"]).or(event) else { return Ok(None) };
    let project = Project::open(
        &field(&["/cwd", "/workspace_roots/0"])
            .map_or_else(std::env::current_dir, |folder| Ok(PathBuf::from(folder)))?,
    )?;
    // Cursor runs Claude's hooks beside its own.
    let is_borrowed = host == Host::Claude && payload.get("cursor_version").is_some();
    if is_borrowed && Host::Cursor.is_set_up(&project.repo)
        || !project.stores().iter().any(crate::store::Store::exists)
    {
        return Ok(None);
    } else if is_borrowed {
        host = Host::Cursor;
    }
    // A subagent has a context of its own.
    let id = field(&["/conversation_id", "/session_id", "/sessionId"])
        .map(|id| format!("{} {id} {}", host.name(), field(&["/agent_id"]).unwrap_or_default()));
    let session = Session { project: &project, once: Once::new(&project), id };
    let context = match event.to_lowercase().as_str() {
        "sessionstart" => Some(session.start()?),
        "posttooluse" | "aftertool" => {
            session.touched(payload.get("tool_input").or(payload.get("toolArgs")).unwrap_or(&Value::Null))?
        }
        "stop" | "afteragent" | "agentstop" => {
            let is_continuing =
                payload["stop_hook_active"] == true || payload["loop_count"].as_u64() > Some(0);
            let is_cut_short = field(&["/status"]).is_some_and(|status| status != "completed");
            let reminder = if is_continuing || is_cut_short { None } else { session.reminder()? };
            return Ok(reminder.map(|reason| match host {
                Host::Cursor => json!({"followup_message": reason}).to_string(),
                _ => {
                    json!({"decision": if host == Host::Gemini { "deny" } else { "block" }, "reason": reason})
                        .to_string()
                }
            }));
        }
        _ => None,
    };
    Ok(context.map(|text| quoted(&text, MAX_BYTES)).map(|text| match host {
        Host::Opencode => text,
        Host::Cursor => json!({"additional_context": text}).to_string(),
        Host::Copilot => json!({"additionalContext": text}).to_string(),
        _ => json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}).to_string(),
    }))
}

struct Session<'a> {
    project: &'a Project,
    once: Once,
    id: Option<String>,
}

impl Session<'_> {
    fn start(&self) -> Result<String> {
        // After a compaction, what was said about files is gone from the context.
        if let Some(id) = &self.id {
            self.once.forget(&format!("files {id}"))?;
        }
        self.is_first("session", &format!("began at {:?}", self.project.head()))?;
        Ok(recall::brief(self.project, DEFAULT_BUDGET)?.text)
    }

    fn touched(&self, input: &Value) -> Result<Option<String>> {
        let files: Vec<String> = paths(input)
            .iter()
            .filter_map(|path| self.project.path_from_root(path).ok())
            .filter(|path| !path.is_empty())
            .take(50)
            .collect();
        if files.is_empty() {
            return Ok(None);
        }
        let mut shown = Vec::new();
        let mut rest = recall::about_files(self.project, &files)?.into_iter();
        while shown.len() < FILE_ENTRIES
            && let Some(row) = rest.next()
        {
            shown.extend(self.is_first("files", &row.id)?.then(|| self.project.load(&row)).flatten());
        }
        let more = if rest.len() > 0 {
            format!("\n{} more: git memory why {}", rest.len(), files[0])
        } else {
            String::new()
        };
        let entries: String = shown.iter().map(|stored| self.describe(stored)).collect();
        Ok((!shown.is_empty())
            .then(|| format!("Recorded about {}:{entries}{more}", clip(&files.join(", "), 300))))
    }

    fn describe(&self, stored: &Stored) -> String {
        let view = self.project.view(stored);
        let text = stored.entry.prose();
        let rejected = markdown::section(&text, REJECTED)
            .map(|section| format!("\n  Rejected: {}", clip(&one_line(&text[section]), 400)));
        let reasons =
            one_line(&markdown::without_sections(&text, |heading, _| heading.eq_ignore_ascii_case(REJECTED)));
        let warning =
            view.warnings().first().map(|warning| format!("\n  ! {}", clip(&warning.to_string(), 200)));
        let details: String = (!reasons.is_empty())
            .then(|| format!("\n  {}", clip(&reasons, 500)))
            .into_iter()
            .chain(rejected)
            .chain(warning)
            .collect();
        format!("\n- {} [{} {}, {}]{details}", clip(&view.title, 200), view.kind, view.name(), view.marks())
    }

    /// Only for a session that has committed, and only where it can be remembered that it was given.
    fn reminder(&self) -> Result<Option<String>> {
        let (Some(id), Some(threshold)) = (&self.id, super::remind_after(&self.project.repo)) else {
            return Ok(None);
        };
        if self.once.was_claimed(&format!("session {id}"), &format!("began at {:?}", self.project.head()))? {
            return Ok(None);
        }
        let owed = handoff::owed(self.project)?;
        let is_due = owed >= threshold && self.is_first("session", "reminded")? && self.once.lasts();
        Ok(is_due.then(|| {
            format!(
                "This branch has {} with no handoff. If the work has reached a stopping point, `git memory handoff -m SUMMARY \
                 --next STEP` records where it stands. This reminder comes once a session.",
                count(owed, "commit")
            )
        }))
    }

    fn is_first(&self, topic: &str, what: &str) -> Result<bool> {
        self.id.as_ref().map_or(Ok(true), |id| self.once.claim(&format!("{topic} {id}"), what))
    }
}

/// The files that a tool's input names, in a key of their own or in a patch.
fn paths(input: &Value) -> Vec<String> {
    let in_patch = |line: &str| {
        ["*** Update File: ", "*** Add File: ", "*** Move to: "]
            .iter()
            .find_map(|start| Some(line.strip_prefix(start)?.trim().to_owned()))
    };
    match input {
        Value::String(text) => match serde_json::from_str::<Value>(text) {
            Ok(inner) if inner.is_object() => paths(&inner),
            _ => text.lines().filter_map(in_patch).collect(),
        },
        Value::Object(fields) => {
            let named = PATH_KEYS
                .iter()
                .filter_map(|key| fields.get(*key))
                .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
            let patched = fields.values().filter_map(Value::as_str).flat_map(str::lines).filter_map(in_patch);
            named.filter_map(|value| Some(value.as_str()?.to_owned())).chain(patched).collect()
        }
        _ => Vec::new(),
    }
}
