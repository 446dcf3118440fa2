//! Writes transcripts as Claude Code, Codex and Gemini CLI do.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Repo;
use super::files::write;

pub const HOSTS: [&str; 3] = ["claude", "codex", "gemini"];

pub struct Transcript {
    pub path: PathBuf,
    host: &'static str,
    folder: PathBuf,
    /// Makes its ids and times unlike those of other conversations.
    day: u32,
    records: u32,
}

impl Repo {
    /// A conversation that begins in this folder, on a day of March 2026.
    pub fn transcript(&self, host: &'static str, day: u32) -> Transcript {
        let home = self.beside("home").root;
        let slug = self
            .root
            .to_string_lossy()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let path = home.join(match host {
            "claude" => format!(".claude/projects/{slug}/{day}.jsonl"),
            "codex" => format!(".codex/sessions/2026/03/{day:02}/rollout-{slug}.jsonl"),
            _ => format!(".gemini/tmp/{slug}/chats/session-{day}.jsonl"),
        });
        write(&path, b"");
        let folder = self.root.clone();
        let mut transcript = Transcript {
            path,
            host,
            folder,
            day,
            records: 0,
        };
        match host {
            "claude" => transcript.line(&json!({"type": "file-history-snapshot"})),
            "codex" => transcript.codex("session_meta", json!({"cwd": self.root, "source": "cli"})),
            _ => {
                let marker = home.join(format!(".gemini/tmp/{slug}/.project_root"));
                write(&marker, self.root.as_os_str().as_encoded_bytes());
                transcript.line(&json!({"sessionId": "s", "projectHash": "h"}))
            }
        };
        transcript
    }
}

impl Transcript {
    pub fn user(&mut self, text: &str) -> &mut Self {
        match self.host {
            "claude" => self.claude("user", json!(text)),
            "codex" => {
                self.codex_message("user", text);
                self.codex(
                    "event_msg",
                    json!({"type": "user_message", "message": text}),
                )
            }
            _ => self.gemini(json!({"type": "user", "content": [{"text": text}]})),
        }
    }

    pub fn agent(&mut self, text: &str) -> &mut Self {
        match self.host {
            "claude" => self.claude("assistant", json!([{"type": "text", "text": text}])),
            "codex" => self.codex_message("assistant", text),
            _ => self.gemini(json!({"type": "gemini", "content": text})),
        }
    }

    pub fn run(&mut self, command: &str, code: i32, output: &str) -> &mut Self {
        match (self.host, code) {
            ("claude", 0) => self.call("Bash", json!({"command": command}), output, false),
            ("claude", _) => {
                let output = format!("Exit code {code}\n{output}");
                self.call("Bash", json!({"command": command}), &output, true)
            }
            ("codex", _) => {
                let output = format!(
                    "Wall time: 1 seconds\nProcess exited with code {code}\nOutput:\n{output}"
                );
                self.call("exec_command", json!({"cmd": command}), &output, false)
            }
            _ => {
                let output = format!("Output: {output}\nExit Code: {code}\nProcess Group PGID: 7");
                self.call(
                    "run_shell_command",
                    json!({"command": command}),
                    &output,
                    false,
                )
            }
        }
    }

    pub fn edit(&mut self, file: &str) -> &mut Self {
        self.try_to_edit(file, "Done.", false)
    }

    /// Only Claude Code has a place for the reason. Elsewhere it is the next prompt.
    pub fn refuse_edit(&mut self, file: &str, reason: &str) -> &mut Self {
        if self.host != "claude" {
            return self
                .try_to_edit(file, "patch rejected by user", true)
                .user(reason);
        }
        let output = format!(
            "The user doesn't want to proceed with this tool use. So the user said:\n{reason}"
        );
        self.try_to_edit(file, &output, true)
    }

    pub fn move_to(&mut self, folder: &Path) -> &mut Self {
        self.folder = folder.to_owned();
        match self.host {
            "codex" => self.codex("turn_context", json!({"cwd": folder})),
            _ => self,
        }
    }

    pub fn line(&mut self, record: &Value) -> &mut Self {
        self.records += 1;
        self.raw(format!("{record}\n"))
    }

    pub fn raw(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let mut file = std::fs::File::options()
            .append(true)
            .open(&self.path)
            .unwrap();
        file.write_all(bytes.as_ref()).unwrap();
        self
    }

    /// The id that Gemini CLI's next message gets.
    pub fn next_id(&self) -> String {
        format!("id-{}-{}", self.day, self.records)
    }

    fn try_to_edit(&mut self, file: &str, output: &str, is_refused: bool) -> &mut Self {
        let whole = json!({"file_path": self.folder.join(file)});
        let patch = json!({"input": format!("*** Begin Patch\n*** Update File: {file}\n")});
        match self.host {
            "claude" => self.call("Edit", whole, output, is_refused),
            "codex" => self.call("apply_patch", patch, output, is_refused),
            _ => self.call("replace", whole, output, is_refused),
        }
    }

    fn call(&mut self, name: &str, input: Value, output: &str, is_error: bool) -> &mut Self {
        let id = self.next_id();
        match self.host {
            "claude" => self
                .claude("assistant", json!([{"type": "tool_use", "id": id, "name": name, "input": input}]))
                .claude("user", json!([{"tool_use_id": id, "type": "tool_result", "content": output, "is_error": is_error}])),
            "codex" => self
                .codex("response_item", json!({"type": "function_call", "name": name, "arguments": input.to_string(), "call_id": id}))
                .codex("response_item", json!({"type": "function_call_output", "call_id": id, "output": output})),
            _ => {
                let status = if is_error { "cancelled" } else { "success" };
                let result = json!([{"functionResponse": {"response": {"output": output}}}]);
                let call = json!({"id": id, "name": name, "args": input, "status": status, "result": result});
                self.gemini(json!({"type": "gemini", "content": "", "toolCalls": [call]}))
            }
        }
    }

    fn time(&self) -> String {
        format!(
            "2026-03-{:02}T10:00:{:02}.000Z",
            self.day,
            self.records % 60
        )
    }

    fn claude(&mut self, kind: &str, content: Value) -> &mut Self {
        self.line(&json!({
            "isSidechain": false, "cwd": self.folder, "type": kind,
            "message": {"role": kind, "content": content}, "timestamp": self.time(),
        }))
    }

    fn codex(&mut self, kind: &str, payload: Value) -> &mut Self {
        self.line(&json!({"timestamp": self.time(), "type": kind, "payload": payload}))
    }

    fn codex_message(&mut self, role: &str, text: &str) -> &mut Self {
        let content = json!([{"type": "input_text", "text": text}]);
        self.codex(
            "response_item",
            json!({"type": "message", "role": role, "content": content}),
        )
    }

    fn gemini(&mut self, mut message: Value) -> &mut Self {
        message["id"] = json!(self.next_id());
        message["timestamp"] = json!(self.time());
        self.line(&message)
    }
}
