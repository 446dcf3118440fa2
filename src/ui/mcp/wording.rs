//! Errors, warnings and suggested commands, for an agent that has our tools and may have no shell.

use serde_json::{Value, json};

use crate::base::error::Failure;
use crate::base::remedy::{Argument, Command, Program};
use crate::base::text::{count, printable};
use crate::model::{Problem, secret};
use crate::ui::text::for_shell;

const MENTIONED_PROBLEMS: usize = 10;

pub fn error(error: &anyhow::Error) -> String {
    let failure = Failure::of(error);
    let hint = failure.remedy.worded(for_agent);
    // A message may repeat what was sent.
    let text = secret::redact(&format!("{}\nhint: {hint}", failure.message));
    printable(&text).into_owned()
}

/// A line for each of the first few, with its remedy.
pub fn warnings(problems: &[Problem]) -> String {
    let mut text = String::new();
    for problem in problems.iter().take(MENTIONED_PROBLEMS) {
        let remedy = problem.remedy.worded(for_agent);
        text += &format!("warning: {problem} ({remedy})\n");
    }
    if problems.len() > MENTIONED_PROBLEMS {
        let more = count(problems.len() - MENTIONED_PROBLEMS, "more problem");
        text += &format!("{} lists {more}.\n", for_agent(&Command::memory("check")));
    }
    text
}

/// The tool that does what a command does, or else the command for a shell.
pub fn for_agent(command: &Command) -> String {
    match tool_call(command) {
        Some(ToolCall { tool, arguments }) if arguments == json!({}) => format!("`{tool}`"),
        Some(ToolCall { tool, arguments }) => format!("`{tool} {arguments}`"),
        None => for_shell(command),
    }
}

struct ToolCall {
    tool: &'static str,
    arguments: Value,
}

/// Only a whole command line is matched, so none loses a flag that the tool lacks.
fn tool_call(command: &Command) -> Option<ToolCall> {
    if command.program != Program::GitMemory {
        return None;
    }
    let (tool, arguments) = match words(command)[..] {
        ["brief"] => ("memory_brief", json!({})),
        ["brief", branch] => ("memory_brief", json!({"branch": branch})),
        ["recall"] => ("memory_recall", json!({})),
        ["recall", "QUESTION"] => ("memory_recall", json!({"query": "QUESTION"})),
        ["recall", "-n", "50"] => ("memory_recall", json!({"limit": 50})),
        ["list", "-t", kind] => ("memory_recall", json!({"type": kind, "limit": 50})),
        ["why", place] => ("memory_why", json!({"place": place})),
        ["show"] => ("memory_show", json!({})),
        ["show", entry] => ("memory_show", json!({"entry": entry})),
        ["remember"] => ("memory_remember", json!({})),
        ["remember", title, "-m", text, "--draft", "--from", id] => {
            let arguments = json!({"title": title, "text": text, "draft": true, "from": [id]});
            ("memory_remember", arguments)
        }
        ["remember", title, "--supersedes", older] => {
            let arguments = json!({"title": title, "supersedes": [older]});
            ("memory_remember", arguments)
        }
        ["edit", entry, "-t", kind] => ("memory_remember", json!({"entry": entry, "type": kind})),
        ["edit", entry, "--supersedes", older] => {
            let arguments = json!({"entry": entry, "supersedes": [older]});
            ("memory_remember", arguments)
        }
        ["edit", entry, "--append", text] => {
            ("memory_remember", json!({"entry": entry, "append": text}))
        }
        ["edit", entry, ref flags @ ..] if are_anchors(flags) => {
            let anchors = Vec::from_iter(flags.iter().skip(1).step_by(2));
            (
                "memory_remember",
                json!({"entry": entry, "anchors": anchors}),
            )
        }
        ["edit", entry] => ("memory_remember", json!({"entry": entry})),
        ["confirm", entry] => ("memory_remember", json!({"entry": entry, "confirm": true})),
        ["confirm", entry, "--anchor", place] => {
            let arguments = json!({"entry": entry, "confirm": true, "anchors": [place]});
            ("memory_remember", arguments)
        }
        ["forget", entry] => ("memory_forget", json!({"entry": entry})),
        ["handoff"] => ("memory_handoff", json!({})),
        ["handoff", "--next", step] => ("memory_handoff", json!({"next": [step]})),
        ["handoff", "--answered", answer] => ("memory_handoff", json!({"answered": [answer]})),
        ["plan"] => ("memory_task", json!({"action": "list"})),
        ["task", ref rest @ ..] => ("memory_task", task_arguments(rest)?),
        ["milestone", ref rest @ ..] => ("memory_task", milestone_arguments(rest)?),
        ["stale"] => ("memory_report", json!({"report": "stale"})),
        ["stale", entry] => ("memory_report", json!({"report": "stale", "entry": entry})),
        // The health check has all of `check`'s findings.
        ["doctor" | "check"] => ("memory_report", json!({"report": "health"})),
        // `inbox` alone is where a person approves, so it stays a command.
        ["inbox", "--list"] => ("memory_report", json!({"report": "inbox"})),
        ["inbox", draft] => ("memory_report", json!({"report": "inbox", "entry": draft})),
        ["learn"] => ("memory_learn", json!({})),
        ["learn", "--dismiss", candidate] => ("memory_learn", json!({"dismiss": [candidate]})),
        ["learn", candidate] if !candidate.starts_with('-') => {
            ("memory_learn", json!({"show": [candidate]}))
        }
        ["types"] => ("memory_list_types", json!({})),
        ["reindex"] => ("memory_sync", json!({})),
        _ => return None,
    };
    // In `forget --purge`, what stands in an entry's place is a flag.
    let is_flag = |value: &Value| value.as_str().is_some_and(|word| word.starts_with('-'));
    if arguments.as_object()?.values().any(is_flag) {
        return None;
    }
    Some(ToolCall { tool, arguments })
}

fn are_anchors(flags: &[&str]) -> bool {
    !flags.is_empty() && flags.chunks(2).all(|pair| matches!(pair, ["--anchor", _]))
}

fn task_arguments(words: &[&str]) -> Option<Value> {
    Some(match *words {
        [action @ ("list" | "next" | "add" | "start" | "done" | "drop" | "reopen")] => {
            json!({"action": action})
        }
        [
            action @ ("next" | "start" | "done" | "drop" | "reopen"),
            task,
        ] => {
            json!({"action": action, "task": task})
        }
        ["add", milestone, title] => {
            json!({"action": "add", "milestone": milestone, "text": title})
        }
        _ => return None,
    })
}

fn milestone_arguments(words: &[&str]) -> Option<Value> {
    Some(match *words {
        ["add", title] => json!({"action": "add_milestone", "text": title}),
        ["close", label] => json!({"action": "close_milestone", "milestone": label}),
        ["reopen", label] => json!({"action": "reopen_milestone", "milestone": label}),
        _ => return None,
    })
}

/// The words after `git memory`, as a shell would pass them.
fn words(command: &Command) -> Vec<&str> {
    let mut words: Vec<&str> = command.opening.split_whitespace().collect();
    for argument in &command.arguments {
        match argument {
            Argument::Fixed(fixed) => words.extend(fixed.split_whitespace()),
            Argument::Value(value) => words.push(value),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::mcp::{arguments, tools};

    #[test]
    fn a_suggested_call_is_one_that_its_tool_takes() {
        let tools = tools::all();
        for line in [
            "brief",
            "recall -n 50",
            "list -t lesson",
            "why a.rs",
            "show abcd",
            "edit abcd --append why",
            "edit abcd --anchor a.rs --anchor auto",
            "remember",
            "edit abcd -t TYPE",
            "edit abcd --supersedes efgh",
            "forget abcd",
            "handoff --next TEXT",
            "plan",
            "task add",
            "task add M1 TITLE",
            "task reopen T1",
            "edit abcd",
            "confirm abcd",
            "confirm abcd --anchor PLACE",
            "milestone add TITLE",
            "milestone close M1",
            "milestone reopen M1",
            "stale",
            "stale abcd",
            "doctor",
            "learn",
            "learn ID",
            "learn --dismiss ID",
            "remember TITLE -m WHY --draft --from ID",
            "inbox --list",
            "inbox abcd",
            "check",
            "types",
            "reindex",
        ] {
            let call = tool_call(&Command::memory(line)).expect(line);
            let tool = tools.iter().find(|tool| tool.name() == call.tool);
            let given = call.arguments.as_object().unwrap();
            let fitted = arguments::fit(&tool.expect(line).listing, given.clone()).expect(line);
            assert_eq!(&fitted.values, given);
        }
    }

    #[test]
    fn a_command_that_no_tool_does_whole_stays_a_command() {
        for command in [
            Command::git("show").value("abcd"),
            Command::memory("check --fix"),
            Command::memory("forget --purge"),
            Command::memory("stale --fix"),
            Command::memory("consolidate"),
            Command::memory("inbox"),
            Command::memory("inbox --dismissed"),
            Command::memory("inbox --accept").value("abcd"),
            Command::memory("handoff --commit"),
            Command::memory("task done").value("T1").words("--commit"),
        ] {
            assert_eq!(for_agent(&command), format!("`{command}`"));
        }
    }

    #[test]
    fn a_value_is_quoted_as_json_and_not_for_a_shell() {
        let command = Command::memory("why").value("it's a.rs");
        assert_eq!(for_agent(&command), r#"`memory_why {"place":"it's a.rs"}`"#);
    }
}
