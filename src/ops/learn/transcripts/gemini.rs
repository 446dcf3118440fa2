//! Gemini CLI's chats: one JSON document in older versions, and a log of changes in newer ones.
//!
//! A later line of the log may replace or take back any earlier message. So a file that has changed
//! is read from its start, and its records are given only at its end.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::json::{self, Content, Text, TextPart};
use super::lines::{self, Bookmark, Line};
use crate::ops::learn::event::{Call, Cause, Event, OUR_REMINDER, Outcome, Record};

/// Where the files that a prompt names with `@` are pasted in.
const BEFORE_FILES: &str = "--- Content from referenced files ---";
const MAX_MENDED_BYTES: u64 = 16 << 20;
const BEFORE_FEEDBACK: &str = "Plan rejected. User feedback: ";

/// A line of the log, a message, or a whole document. Each has some of these fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    id: Text,
    #[serde(rename = "type")]
    speaker: Text,
    timestamp: Text,
    content: Content<TextPart>,
    display_content: Content<TextPart>,
    tool_calls: Content<ToolCall>,
    kind: Text,
    messages: Option<Vec<Message>>,
    #[serde(rename = "$set")]
    update: Content<Item>,
    #[serde(rename = "$rewindTo")]
    rewind_to: Text,
}

/// Its tools' output is dropped as soon as it is read, so that a long document takes little memory.
#[derive(Deserialize)]
#[serde(from = "Item")]
struct Message {
    id: String,
    record: Record,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolCall {
    id: Text,
    name: Text,
    status: Text,
    args: Content<Arguments>,
    result: Content<ToolResult>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    command: Text,
    file_path: Text,
}

/// A part with a `functionResponse`, which has a `response`, which has an `output`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolResult {
    #[serde(rename = "functionResponse", alias = "response")]
    inner: Content<ToolResult>,
    output: Text,
}

#[derive(Default)]
pub struct Chat {
    /// Each with its line in the log.
    pub records: Vec<(Option<u64>, Record)>,
    pub skipped_lines: u64,
    /// Where each message is in `records`.
    places: HashMap<String, usize>,
    is_between_agents: bool,
}

pub fn read(path: &Path) -> Result<Chat> {
    let mut chat = Chat::default();
    if path.extension().is_some_and(|ending| ending == "json") {
        chat.apply(document(path)?, None);
    } else {
        lines::read(path, Bookmark::default(), |line| {
            match line {
                Line::Whole { number, bytes } => match json::parse(bytes) {
                    Ok(item) => chat.apply(item, Some(number)),
                    Err(_) => chat.skipped_lines += 1,
                },
                Line::TooLong => chat.skipped_lines += 1,
            }
            ControlFlow::Continue(())
        })?;
    }
    if chat.is_between_agents {
        chat.records.clear();
    }
    Ok(chat)
}

/// It is read as a stream. Only one that is faulty, and small enough, is held whole to be mended.
fn document(path: &Path) -> Result<Item> {
    let open = || -> Result<_> {
        let mut reader = lines::open(path, 0)?;
        if reader.fill_buf()?.starts_with(lines::BYTE_ORDER_MARK) {
            reader.consume(lines::BYTE_ORDER_MARK.len());
        }
        Ok(reader)
    };
    serde_json::from_reader(open()?).or_else(|fault| {
        let mut bytes = Vec::new();
        open()?.take(MAX_MENDED_BYTES).read_to_end(&mut bytes)?;
        Ok(json::parse(&bytes).map_err(|_| fault)?)
    })
}

impl Chat {
    fn apply(&mut self, mut item: Item, line: Option<u64>) {
        self.is_between_agents |= item.kind.text == "subagent";
        if let Some(&place) = self.places.get(&item.rewind_to.text) {
            self.records.truncate(place);
            self.places.retain(|_, at| *at < place);
        }
        // A new list of messages may leave out those that were summarized. They were still said.
        for update in std::mem::take(&mut item.update.parts) {
            self.apply(update, line);
        }
        for message in item.messages.take().into_iter().flatten() {
            self.put(message, line);
        }
        self.put(item.into(), line);
    }

    fn put(&mut self, message: Message, line: Option<u64>) {
        if message.id.is_empty() {
            return;
        }
        match self.places.get(&message.id) {
            Some(&place) => self.records[place].1 = message.record,
            None => {
                self.places.insert(message.id, self.records.len());
                self.records.push((line, message.record));
            }
        }
    }
}

impl From<Item> for Message {
    fn from(item: Item) -> Message {
        let mut events = Vec::new();
        match item.speaker.text.as_str() {
            "user" => {
                // A hook's prompt is displayed as the user's last one, which was not said again.
                let sent = item.content.texts().next();
                let is_ours = sent
                    .as_ref()
                    .is_some_and(|sent| sent.contains(OUR_REMINDER));
                let typed = item
                    .display_content
                    .texts()
                    .next()
                    .filter(|_| !is_ours)
                    .or(sent);
                let typed = typed
                    .as_deref()
                    .and_then(|it| it.split(BEFORE_FILES).next());
                events.extend(typed.map(|typed| Event::Prompt(typed.to_owned())));
            }
            "gemini" => {
                events.extend(item.content.texts().map(Event::Reply));
                events.extend(item.tool_calls.parts.into_iter().flat_map(call_and_result));
            }
            _ => {}
        }
        Message {
            id: item.id.text,
            record: Record {
                time: item.timestamp.some(),
                events,
                ..Record::default()
            },
        }
    }
}

fn call_and_result(tool: ToolCall) -> [Event; 2] {
    let mut result = tool.result.parts.into_iter().next().unwrap_or_default();
    while let Some(inner) = result.inner.parts.pop() {
        result = inner;
    }
    let outcome = outcome(&tool.name.text, &tool.status.text, &result.output);
    let arguments = tool.args.parts.into_iter().next().unwrap_or_default();
    let call = match tool.name.text.as_str() {
        "run_shell_command" => Call::Run(arguments.command.text),
        "replace" | "write_file" => Call::Edit(Vec::from_iter(arguments.file_path.some())),
        _ => Call::Other(tool.name.text),
    };
    let id = tool.id.text;
    [
        Event::Call {
            id: id.clone(),
            call,
        },
        Event::Result { id, outcome },
    ]
}

/// A command that failed may have the status `success`, with its exit code under its output.
fn outcome(tool: &str, status: &str, output: &Text) -> Outcome {
    if status == "cancelled" {
        return Outcome::Refused(None);
    }
    if tool == "exit_plan_mode"
        && let Some(feedback) = output.text.strip_prefix(BEFORE_FEEDBACK)
    {
        return Outcome::Refused(
            feedback
                .split("\n\nThe plan is stored")
                .next()
                .map(str::to_owned),
        );
    }
    let last_lines = output.end.lines().rev().chain(output.text.lines().rev());
    let code = last_lines
        .take(6)
        .find_map(|line| line.strip_prefix("Exit Code: "));
    match (status, code) {
        (_, Some(code)) if code != "0" => Outcome::Failed(Cause::of_output(&output.text)),
        ("success", _) => Outcome::Worked,
        _ => Outcome::Unknown,
    }
}
