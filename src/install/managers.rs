//! Our lines for husky, lefthook and pre-commit. They are committed, so they must let a teammate without the
//! binary pass, and stop git only on exit 1.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::block::HASH;
use super::hooks::NAMES;
use super::json::Json;
use crate::entry::{Problem, markdown, yaml};
use crate::error::Code;

pub const PRE_COMMIT_CONFIG: &str = ".pre-commit-config.yaml";

fn command(hook: &str) -> String {
    format!("if command -v git-memory >/dev/null 2>&1; then git-memory hook {hook} || test $? -ne 1; fi")
}

/// A block for the top of a shell script, where no `exit` or `exec` can come before it.
pub fn add_to_script(text: &str, hook: &str, is_husky: bool) -> String {
    if HASH.are_in(text) {
        return text.to_owned();
    }
    let text = if text.is_empty() && !is_husky { "#!/bin/sh\n" } else { text };
    // Husky 8 runs the script again from the line that includes it.
    let preamble = markdown::lines(text)
        .filter(|(at, line)| *at == 0 && line.starts_with("#!") || line.contains("_/husky.sh"))
        .last();
    let lines = match hook {
        "pre-push" => format!(
            "git_memory_refs=$(cat)\nif [ -n \"$git_memory_refs\" ]; then\n  echo \"$git_memory_refs\" | {} || exit 1\n  \
             exec <<GIT_MEMORY_REFS\n$git_memory_refs\nGIT_MEMORY_REFS\nfi",
            command(hook)
        ),
        _ => format!("{} || exit 1", command(hook)),
    };
    HASH.insert(text, preamble.map_or(0, |(at, line)| at + line.len()), 0, &lines)
}

pub fn is_shell_script(text: &str) -> bool {
    let interpreter = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    interpreter.is_none_or(|line| {
        line.split([' ', '/']).any(|word| ["sh", "bash", "dash", "zsh", "ksh"].contains(&word.trim()))
    }) && !text.contains('\0')
}

pub fn lefthook_config(root: &Path) -> Option<PathBuf> {
    let names = ["yml", "yaml", "toml", "json", "jsonc"].into_iter().flat_map(|ending| {
        ["lefthook", ".lefthook", ".config/lefthook"].map(|name| root.join(format!("{name}.{ending}")))
    });
    names.into_iter().find(|file| file.is_file())
}

pub fn add_to_lefthook(text: &str, ending: &str) -> Result<String> {
    let mut text = text.to_owned();
    for hook in NAMES {
        if text.contains(&format!("git-memory hook {hook}")) {
            continue;
        }
        let (run, reads_refs) = (command(hook), hook == "pre-push");
        text = match ending {
            "json" | "jsonc" => {
                let job =
                    if reads_refs { json!({"run": run, "use_stdin": true}) } else { json!({"run": run}) };
                let json = Json::parse(&text)?;
                json.add(&[hook, "commands", "git-memory"], &job)?;
                json.text()
            }
            "toml" => {
                let stdin = if reads_refs { "\nuse_stdin = true" } else { "" };
                add_toml_table(&text, &format!("[{hook}.commands.git-memory]\nrun = '{run}'{stdin}"))?
            }
            _ => {
                let stdin = if reads_refs { "\n  use_stdin: true" } else { "" };
                add_to_yaml(&text, &[hook, "commands"], &format!("git-memory:\n  run: '{run}'{stdin}"))?
            }
        };
    }
    Ok(text)
}

pub fn remove_from_lefthook(text: &str, ending: &str) -> Result<String> {
    if !ending.starts_with("json") {
        return HASH.remove(text);
    }
    let json = Json::parse(text)?;
    for hook in &NAMES {
        json.remove(&[hook, "commands", "git-memory"]);
    }
    Ok(json.text())
}

pub fn add_to_pre_commit(text: &str) -> Result<String> {
    let job = |hook: &&str| {
        // The framework hides a passing hook's output, and a reminder is nothing else.
        let verbose = if *hook == "pre-commit" { "" } else { "\n      verbose: true" };
        format!(
            "\n    - id: git-memory-{hook}\n      name: git memory\n      entry: sh -c '{}'\n      language: system\n      \
             always_run: true\n      pass_filenames: false\n      stages: [{hook}]{verbose}",
            command(hook)
        )
    };
    if HASH.are_in(text) {
        Ok(text.to_owned())
    } else {
        add_to_yaml(
            text,
            &["repos"],
            &format!("- repo: local\n  hooks:{}", NAMES.iter().map(job).collect::<String>()),
        )
    }
}

pub fn add_toml_table(text: &str, table: &str) -> Result<String> {
    let new = HASH.insert(text, text.len(), 0, table);
    new.parse::<toml_edit::DocumentMut>().map_err(|error| by_hand(error.message(), table))?;
    Ok(new)
}

/// Puts `lines` last under the nested keys of `path`, and writes those that are missing.
fn add_to_yaml(text: &str, path: &[&str], lines: &str) -> Result<String> {
    let nested = |keys: &[&str]| {
        keys.iter()
            .rev()
            .fold(lines.to_owned(), |inner, key| format!("{key}:\n  {}", inner.replace('\n', "\n  ")))
    };
    let all: Vec<(usize, &str)> = markdown::lines(text).collect();
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let is_content = |line: &str| !matches!(line.trim_start().chars().next(), None | Some('#'));
    let document = yaml::parse_foreign(text).map_err(Problem::into_error)?;
    // The lines, from 0, that hold the keys or items of the node reached so far.
    let mut node = &document;
    let mut span = 0..all.len();
    let mut indent = 0;
    let mut depth = 0;
    while let Some(field) = path.get(depth).and_then(|key| node.field(key)) {
        let next = node.fields().iter().map(|other| other.line - 1).find(|&line| line >= field.line);
        span = field.line..next.unwrap_or(span.end).max(field.line);
        let first = all.get(span.clone()).unwrap_or_default().iter().find(|(_, line)| is_content(line));
        indent = first.map_or(indent + 2, |(_, line)| indent_of(line));
        (node, depth) = (&field.node, depth + 1);
    }
    let is_ours = |line: &str| line.trim() == HASH.close && indent_of(line) >= indent;
    let last = span
        .clone()
        .rev()
        .find(|&line| all.get(line).is_some_and(|(_, line)| depth == 0 || is_content(line) || is_ours(line)));
    let offset = all.get(last.map_or(span.start, |line| line + 1)).map_or(text.len(), |(at, _)| *at);
    let new = HASH.insert(text, offset, indent, &nested(&path[depth..]));
    let size = |document: &yaml::Node| {
        let node = path.iter().try_fold(document, |node, key| node.get(key));
        node.map_or(0, |node| if node.fields().is_empty() { node.items().len() } else { node.fields().len() })
    };
    match yaml::parse_foreign(&new) {
        Ok(edited) if size(&edited) == size(&document) + 1 => Ok(new),
        _ => Err(by_hand("its layout is unusual", &nested(path))),
    }
}

fn by_hand(reason: &str, lines: &str) -> anyhow::Error {
    Code::Invalid
        .because(format!("cannot be changed safely: {reason}"), format!("add this by hand:\n{lines}"))
}
