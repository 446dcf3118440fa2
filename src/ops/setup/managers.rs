//! What our lines for husky, lefthook and pre-commit share. They are committed, so they must let a teammate without
//! the binary pass, and stop git only on exit 1.

use anyhow::Result;

use super::block::HASH;
use crate::base::error::Code;
use crate::model::{Problem, markdown, yaml};

pub fn command(hook: &str) -> String {
    format!(
        "if command -v git-memory >/dev/null 2>&1; then git-memory hook {hook} || test $? -ne 1; fi"
    )
}

pub fn calls_us(text: &str, hook: &str) -> bool {
    let call = format!("git-memory hook {hook}");
    text.lines()
        .any(|line| line.contains(&call) && !line.trim_start().starts_with('#'))
}

pub fn add_toml_table(text: &str, table: &str) -> Result<String> {
    let new = HASH.insert(text, text.len(), 0, table);
    new.parse::<toml_edit::DocumentMut>()
        .map_err(|error| by_hand(error.message(), table))?;
    Ok(new)
}

/// Puts `lines` last under the nested keys of `path`, and writes those that are missing.
pub fn add_to_yaml(text: &str, path: &[&str], lines: &str) -> Result<String> {
    let nested = |keys: &[&str]| {
        keys.iter().rev().fold(lines.to_owned(), |inner, key| {
            format!("{key}:\n  {}", inner.replace('\n', "\n  "))
        })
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
        let next = node
            .fields()
            .iter()
            .map(|other| other.line - 1)
            .find(|&line| line >= field.line);
        span = field.line..next.unwrap_or(span.end).max(field.line);
        let first = all
            .get(span.clone())
            .unwrap_or_default()
            .iter()
            .find(|(_, line)| is_content(line));
        indent = first.map_or(indent + 2, |(_, line)| indent_of(line));
        (node, depth) = (&field.node, depth + 1);
    }
    let is_ours = |line: &str| line.trim() == HASH.close && indent_of(line) >= indent;
    let last = span.clone().rev().find(|&line| {
        all.get(line)
            .is_some_and(|(_, line)| depth == 0 || is_content(line) || is_ours(line))
    });
    let offset = all
        .get(last.map_or(span.start, |line| line + 1))
        .map_or(text.len(), |(at, _)| *at);
    let new = HASH.insert(text, offset, indent, &nested(&path[depth..]));
    let size = |document: &yaml::Node| {
        let node = path.iter().try_fold(document, |node, key| node.get(key));
        node.map_or(0, |node| {
            if node.fields().is_empty() {
                node.items().len()
            } else {
                node.fields().len()
            }
        })
    };
    match yaml::parse_foreign(&new) {
        Ok(edited) if size(&edited) == size(&document) + 1 => Ok(new),
        _ => Err(by_hand("its layout is unusual", &nested(path))),
    }
}

fn by_hand(reason: &str, lines: &str) -> anyhow::Error {
    Code::Invalid.because(
        format!("cannot be changed safely: {reason}"),
        format!("add this by hand:\n{lines}"),
    )
}
