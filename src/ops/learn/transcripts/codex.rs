//! Codex's rollouts: a `payload` on each line.
//!
//! A message is written twice, as a `response_item` and as an `event_msg`. Only the first has kept
//! its form from version to version, so that is the one that is read.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::json::{self, Content, Text, TextPart};
use crate::model::diff;
use crate::ops::learn::event::{Call, Cause, Event, Outcome, Record};

/// The types of a record and of its payload come first, and take no more room than this.
const OPENING_BYTES: usize = 160;
/// The editor's extension puts the open files above this line.
const BEFORE_REQUEST: &str = "## My request for Codex:";
const REFUSALS: [&str; 2] = ["exec command rejected by user", "patch rejected by user"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    #[serde(rename = "type")]
    kind: Text,
    timestamp: Text,
    payload: Content<Payload>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    #[serde(rename = "type")]
    kind: Text,
    cwd: Text,
    git: Content<Git>,
    source: Content<Starter>,
    role: Text,
    content: Content<TextPart>,
    call_id: Text,
    name: Text,
    /// A function's arguments, as JSON in a string.
    arguments: Text,
    /// A custom tool's, as plain text.
    input: Text,
    action: Content<Arguments>,
    output: Content<TextPart>,
    num_turns: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Git {
    commit_hash: Text,
}

/// It is an object, and not a plain word such as `cli`, if Codex itself began the conversation.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Starter {
    #[serde(alias = "internal")]
    subagent: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    #[serde(alias = "cmd")]
    command: serde_json::Value,
    input: Text,
}

/// Whether it is one of the bulky copies, or the model's reasoning.
pub fn can_skip(line: &[u8]) -> bool {
    static BULKY: LazyLock<[Finder; 4]> = LazyLock::new(|| {
        [
            r#""type":"item_completed""#,
            r#""type":"token_count""#,
            r#""type":"reasoning""#,
            r#""type":"compacted""#,
        ]
        .map(Finder::new)
    });
    let opening = &line[..line.len().min(OPENING_BYTES)];
    BULKY.iter().any(|kind| kind.find(opening).is_some())
}

pub fn record(line: &[u8]) -> serde_json::Result<Record> {
    let line: Line = json::parse(line)?;
    let payload = line.payload.parts.into_iter().next().unwrap_or_default();
    let mut record = Record {
        time: line.timestamp.some(),
        ..Record::default()
    };
    match (line.kind.text.as_str(), payload.kind.text.as_str()) {
        ("session_meta" | "turn_context", _) => {
            record.folder = payload.cwd.some();
            record.commit = payload
                .git
                .parts
                .into_iter()
                .find_map(|git| git.commit_hash.some());
            record.is_between_agents = payload.source.parts.iter().any(|it| it.subagent.is_some());
        }
        ("event_msg", "turn_aborted") => record.events.push(Event::Interrupted),
        ("event_msg", "thread_rolled_back") => {
            record.events.extend(payload.num_turns.map(Event::Undone));
        }
        ("response_item", _) => record.events = events(payload),
        _ => {}
    }
    Ok(record)
}

fn events(item: Payload) -> Vec<Event> {
    let id = item.call_id.text;
    match (item.kind.text.as_str(), item.role.text.as_str()) {
        ("message", "user") => item.content.texts().map(prompt).collect(),
        ("message", "assistant") => item.content.texts().map(Event::Reply).collect(),
        ("function_call" | "custom_tool_call" | "local_shell_call", _) => {
            // Only a few tools have arguments of this shape. Any other is known by its name.
            let in_string = || json::parse(item.arguments.text.as_bytes()).ok();
            let arguments = item.action.parts.into_iter().next().or_else(in_string);
            let call = call(
                item.name.text,
                arguments.unwrap_or_default(),
                &item.input.text,
            );
            vec![Event::Call { id, call }]
        }
        ("function_call_output" | "custom_tool_call_output", _) => {
            let end = item.output.end.clone();
            let output = item.output.texts().next().unwrap_or_default();
            vec![Event::Result {
                id,
                outcome: outcome(&output, &end),
            }]
        }
        _ => Vec::new(),
    }
}

fn prompt(text: String) -> Event {
    match text.split_once(BEFORE_REQUEST) {
        Some((_, request)) => Event::Prompt(request.to_owned()),
        None => Event::Prompt(text),
    }
}

fn call(name: String, arguments: Arguments, input: &str) -> Call {
    let command = match &arguments.command {
        serde_json::Value::Array(words) => {
            match &Vec::from_iter(words.iter().filter_map(|word| word.as_str()))[..] {
                [_, "-c" | "-lc" | "-Command", script] | ["apply_patch", script] => {
                    (*script).to_owned()
                }
                words => shell_words::join(words),
            }
        }
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    let texts = [input, &arguments.input.text, &command];
    let patched = texts.into_iter().flat_map(diff::files_in_codex_patch);
    let files = Vec::from_iter(patched.map(str::to_owned));
    if !files.is_empty() {
        Call::Edit(files)
    } else if command.is_empty() {
        Call::Other(name)
    } else {
        Call::Run(command)
    }
}

/// The exit code is in a header above the output. Older versions wrote JSON, with the code last.
fn outcome(output: &str, end: &str) -> Outcome {
    static IN_HEADER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:Exit code:|Process exited with code) (-?[0-9]+)").expect("it is valid")
    });
    static IN_JSON: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""metadata":\{"exit_code":(-?[0-9]+)"#).expect("it is valid")
    });
    if REFUSALS.iter().any(|refusal| output.starts_with(refusal)) {
        return Outcome::Refused(None);
    }
    let code = if output.starts_with('{') {
        IN_JSON.captures(output).or_else(|| IN_JSON.captures(end))
    } else {
        IN_HEADER.captures(output.split("Output:").next().unwrap_or_default())
    };
    match code {
        Some(code) if &code[1] == "0" => Outcome::Worked,
        Some(_) => Outcome::Failed(Cause::of_output(output)),
        None => Outcome::Unknown,
    }
}
