//! Flags, JSON fields, exit codes and MCP tools. Each is written down as one line, so that more can come.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::{Value, json};

use super::{assert_keeps, pinned, with_released_store};
use crate::harness::{Repo, made_up_key, text};

#[test]
fn every_command_keeps_its_flags() {
    let repo = Repo::empty(&[]);
    let promised = pinned("flags.txt");
    let commands: BTreeSet<&str> = promised
        .lines()
        .filter_map(|line| line.split(':').next())
        .collect();
    let flag = Regex::new(r"^ +(?:(-\w), )?(--[\w-]+)( <)?").unwrap();
    let argument = Regex::new(r"^  [<\[]\S+[>\]](\.\.\.)? ").unwrap();
    let choices = Regex::new(r"\[possible values: ([^\]]+)\]").unwrap();
    let mut present = BTreeSet::new();
    for command in commands {
        let help = repo.memory(&command.split(' ').chain(["-h"]).collect::<Vec<_>>());
        let mut position = 0;
        for line in help.lines() {
            if let Some(found) = flag.captures(line) {
                let value = if found.get(3).is_some() { " VALUE" } else { "" };
                for name in [found.get(1), found.get(2)].into_iter().flatten() {
                    present.insert(format!("{command}: {}{value}", name.as_str()));
                }
            } else if let Some(found) = argument.captures(line) {
                position += 1;
                present.insert(format!("{command}: argument {position}"));
                if found.get(1).is_some() {
                    present.insert(format!("{command}: argument {position} repeats"));
                }
            }
        }
        let unwrapped = help.split_whitespace().collect::<Vec<_>>().join(" ");
        for found in choices.captures_iter(&unwrapped) {
            present.extend(
                found[1]
                    .split(", ")
                    .map(|choice| format!("{command}: choice {choice}")),
            );
        }
    }
    assert_keeps("flags.txt", &present);
}

/// Each is run in turn on one repository, so later ones see what earlier ones wrote.
const JSON_COMMANDS: &[&str] = &[
    "init",
    "brief",
    "recall fee --explain",
    "recall fee --full",
    "show fees-double",
    "list",
    "why pay.py",
    "stale -p",
    "stale --check",
    "review side~1",
    "log -p",
    "types",
    "check",
    "doctor",
    "status",
    "plan",
    "task list",
    "task next",
    "task start M1-T2",
    "task done M1-T2 -d Why --commit",
    "task reopen M1-T2",
    "task add M1 Audit",
    "task after M1-T4 M1-T3",
    "task relabel twin-two",
    "milestone add Ship",
    "milestone close M2",
    "milestone reopen M2",
    "observe migrate-forward --scope db -m Fine -- true",
    "outcomes",
    "confirm fees-double --commit",
    "remember New --commit",
    "remember New -m Again",
    "edit one-lesson --pin --commit",
    "forget one-context --reason Old --commit",
    "restore one-preference",
    "consolidate",
    "consolidate --yes",
    "handoff --next Go --commit",
    "review HEAD~6",
    "export",
    "import",
    "hooks install",
    "hooks status",
    "hooks uninstall",
    "setup --yes claude",
    "brain init",
    "brain",
    "promote one-lesson --yes",
    "brain scan . --yes",
    "brain projects",
    "brain sync",
    "model status",
    "reindex",
    "show nothing-like-it",
    "forget one-lesson --purge",
    "list --no-such-flag",
];

fn note_fields(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(object) => {
            for (key, inner) in object {
                note_fields(inner, &format!("{path}.{key}"), found);
            }
            "object"
        }
        Value::Array(items) => {
            for item in items {
                note_fields(item, &format!("{path}[]"), found);
            }
            "list"
        }
        Value::String(_) => "text",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    found.insert(format!("{path} {kind}"));
}

#[test]
fn every_command_keeps_its_json_fields_and_exit_code() {
    let repo = with_released_store();
    repo.replace("pay.py", "2", "3");
    repo.write(
        ".memory/lesson/key.md",
        format!("# By hand\n\n{}\n", made_up_key()),
    );
    repo.write(
        "docs/adr/0001-use-sqlite.md",
        "# Use SQLite\n\n## Status\n\nAccepted\n",
    );
    for name in ["one", "two"] {
        repo.write(
            &format!(".memory/lesson/{name}.md"),
            "# Vacuum the ledger every night\n",
        );
        repo.write(
            &format!(".memory/task/twin-{name}.md"),
            "---\nlabel: T9\n---\n# A twin\n",
        );
    }
    repo.commit("Triple the fee");
    let mut present = BTreeSet::new();
    for command in JSON_COMMANDS {
        let output = repo.try_memory(
            &["--json"]
                .into_iter()
                .chain(command.split(' '))
                .collect::<Vec<_>>(),
        );
        present.insert(format!("{command}: exits {}", output.status));
        let result: Value = serde_json::from_str(&output.stdout).unwrap();
        if let Some(code) = result["error"]["code"].as_str() {
            present.insert(format!("{command}: fails with {code}"));
        }
        for (key, value) in result.as_object().unwrap() {
            note_fields(value, &format!("{command}: {key}"), &mut present);
        }
    }
    assert_keeps("json-fields.txt", &present);
}

#[test]
fn every_mcp_tool_keeps_its_arguments() {
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ];
    let input: String = messages
        .iter()
        .map(|message| format!("{message}\n"))
        .collect();
    let output = Repo::new()
        .run("git", &["memory", "mcp"], input.as_bytes())
        .ok();
    let answer: Value = serde_json::from_str(output.stdout.lines().last().unwrap()).unwrap();

    let mut present = BTreeSet::new();
    for tool in answer["result"]["tools"].as_array().unwrap() {
        let name = text(&tool["name"]);
        let schema = &tool["inputSchema"];
        // A new required argument would break old callers, so the whole list is one line.
        present.insert(format!(
            "{name} requires {}",
            schema.get("required").unwrap_or(&json!([]))
        ));
        for (argument, shape) in schema["properties"].as_object().unwrap() {
            present.insert(format!("{name}: {argument} {}", text(&shape["type"])));
            for choice in shape["enum"].as_array().into_iter().flatten() {
                present.insert(format!("{name}: {argument} may be {}", text(choice)));
            }
        }
    }
    assert_keeps("mcp-arguments.txt", &present);
}
