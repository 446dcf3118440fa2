//! Claude Code's transcripts: a record on each line, and a line for each block of a reply.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};
use serde::Deserialize;

use super::json::{self, Content, Text, TextPart};
use crate::ops::learn::event::{Call, Cause, Event, Outcome, Record};

const REFUSAL: &str = "The user doesn't want to proceed";
const BEFORE_REASON: &str = "the user said:";
/// Some versions add their own advice to the user's reason.
const AFTER_REASON: &str = "\n\nNote: The user's next message";
const INTERRUPTION: &str = "[Request interrupted";
/// A record's own keys come first, and take no more room than this.
const OPENING_BYTES: usize = 700;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line {
    #[serde(rename = "type")]
    kind: Text,
    cwd: Text,
    timestamp: Text,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    message: Content<Message>,
    /// These two are about the queue of messages that were sent while the agent was at work.
    operation: Text,
    content: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    model: Text,
    content: Content<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    #[serde(rename = "type")]
    kind: Text,
    text: Text,
    id: Text,
    name: Text,
    input: Content<Input>,
    tool_use_id: Text,
    is_error: Option<bool>,
    content: Content<TextPart>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    command: Text,
    #[serde(alias = "notebook_path")]
    file_path: Text,
}

/// Most bytes of a transcript are reports of progress and results that nobody waits for. Searching
/// a line is many times faster than parsing it. No text can pass for these keys, since a quote in a
/// JSON string has a backslash.
pub fn can_skip<'a>(line: &[u8], mut awaited: impl Iterator<Item = &'a str>) -> bool {
    static PROGRESS: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""type":"progress""#));
    static RESULT: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""type":"tool_result""#));
    static TEXT: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#"},{"type":"text""#));
    static REFUSED: LazyLock<Finder> = LazyLock::new(|| Finder::new(REFUSAL));
    let opening = &line[..line.len().min(OPENING_BYTES)];
    if PROGRESS.find(opening).is_some() {
        return true;
    }
    RESULT.find(opening).is_some()
        && REFUSED.find(line).is_none()
        && TEXT.find(line).is_none()
        && !awaited.any(|id| memmem::find(line, id.as_bytes()).is_some())
}

pub fn record(line: &[u8]) -> serde_json::Result<Record> {
    let line: Line = json::parse(line)?;
    let mut events = Vec::new();
    let flags = [line.is_sidechain, line.is_meta, line.is_compact_summary];
    let Message { model, content } = line.message.parts.into_iter().next().unwrap_or_default();
    match line.kind.text.as_str() {
        _ if flags.contains(&Some(true)) => {}
        // Claude Code's own fillers and errors, such as "No response requested."
        "assistant" if model.text == "<synthetic>" => {}
        "user" => {
            events.extend(Some(content.text).filter(|it| !it.is_empty()).map(said));
            events.extend(content.parts.into_iter().filter_map(of_user));
        }
        "assistant" => {
            events.extend(
                Some(content.text)
                    .filter(|it| !it.is_empty())
                    .map(Event::Reply),
            );
            events.extend(content.parts.into_iter().filter_map(of_agent));
        }
        "queue-operation" if line.operation.text == "enqueue" => {
            events.push(Event::Interjection(line.content.text));
        }
        _ => {}
    }
    Ok(Record {
        folder: line.cwd.some(),
        time: line.timestamp.some(),
        events,
        ..Record::default()
    })
}

fn said(text: String) -> Event {
    if text.starts_with(INTERRUPTION) {
        Event::Interrupted
    } else {
        Event::Prompt(text)
    }
}

fn of_user(block: Block) -> Option<Event> {
    match block.kind.text.as_str() {
        "text" => Some(said(block.text.text)),
        "tool_result" => {
            let output = block.content.texts().next().unwrap_or_default();
            Some(Event::Result {
                id: block.tool_use_id.text,
                outcome: outcome(&output, block.is_error == Some(true)),
            })
        }
        _ => None,
    }
}

/// A command that only prints the words of a refusal is no error, or begins with its exit code.
fn outcome(output: &str, is_error: bool) -> Outcome {
    if !is_error {
        let is_running = output.starts_with("Command running in background");
        return if is_running {
            Outcome::Unknown
        } else {
            Outcome::Worked
        };
    }
    if output.starts_with(REFUSAL) {
        let reason = output.split_once(BEFORE_REASON).map(|(_, reason)| reason);
        let reason = reason.and_then(|reason| reason.split(AFTER_REASON).next());
        return Outcome::Refused(reason.map(str::to_owned));
    }
    if output.starts_with("Exit code") {
        Outcome::Failed(Cause::of_output(output))
    } else {
        Outcome::Unknown
    }
}

fn of_agent(block: Block) -> Option<Event> {
    match block.kind.text.as_str() {
        "text" => Some(Event::Reply(block.text.text)),
        "tool_use" => {
            let input = block.input.parts.into_iter().next().unwrap_or_default();
            let call = match block.name.text.as_str() {
                "Bash" | "PowerShell" => Call::Run(input.command.text),
                "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
                    Call::Edit(Vec::from_iter(input.file_path.some()))
                }
                _ => Call::Other(block.name.text),
            };
            Some(Event::Call {
                id: block.id.text,
                call,
            })
        }
        _ => None,
    }
}
