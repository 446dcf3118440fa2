//! Adds a marked block to another tool's YAML or TOML file, and changes no other byte. The result
//! is parsed, and if it is not what was meant, the user is given the lines to add by hand.

use std::ops::Range;

use anyhow::Result;

use crate::base::error::Code;
use crate::model::Problem;
use crate::model::yaml::{self, Node, Value};
use crate::project::hooks::HASH_MARKERS;

pub fn add_toml_table(text: &str, table: &str) -> Result<String> {
    let new = HASH_MARKERS.insert(text, text.len(), 0, table);
    match new.parse::<toml_edit::DocumentMut>() {
        Ok(_) => Ok(new),
        Err(error) => Err(by_hand(error.message(), table)),
    }
}

/// Puts `lines` last under the nested keys of `path`, and writes those that are missing.
pub fn add_to_yaml(text: &str, path: &[&str], lines: &str) -> Result<String> {
    let document = yaml::parse_foreign(text).map_err(Problem::into_error)?;
    let file_lines: Vec<&str> = text.split_inclusive('\n').collect();
    let parent = Parent::deepest_on(path, &document, &file_lines);
    let lines_above = file_lines.iter().take(parent.end(&file_lines));
    let offset = lines_above.map(|line| line.len()).sum();
    let block = nested_under(&path[parent.depth..], lines);
    let new = HASH_MARKERS.insert(text, offset, parent.indent, &block);
    match yaml::parse_foreign(&new) {
        Ok(edited) if size_at(path, &edited) == size_at(path, &document) + 1 => Ok(new),
        _ => Err(by_hand("its layout is unusual", &nested_under(path, lines))),
    }
}

/// The map or list that gets the block.
struct Parent {
    /// How many keys of the path lead to it.
    depth: usize,
    /// The lines, from 0, between its key and the next key that is not inside it.
    lines: Range<usize>,
    /// Of its keys or items.
    indent: usize,
}

impl Parent {
    /// Follows the path for as long as the file has its keys.
    fn deepest_on(path: &[&str], document: &Node, file_lines: &[&str]) -> Parent {
        let mut parent = Parent {
            depth: 0,
            lines: 0..file_lines.len(),
            indent: 0,
        };
        let mut node = document;
        for key in path {
            let Some(field) = node.field(key) else {
                break;
            };
            // Fields count lines from 1, so a key's number is the index of the line below it.
            let end = match node.fields().iter().find(|other| other.line > field.line) {
                Some(next) => next.line - 1,
                None => parent.lines.end.max(field.line),
            };
            let mut inside = file_lines.iter().take(end).skip(field.line);
            parent = Parent {
                depth: parent.depth + 1,
                lines: field.line..end,
                indent: match inside.find(|line| is_content(line)) {
                    Some(first) => indent_of(first),
                    None => parent.indent + 2,
                },
            };
            node = &field.node;
        }
        parent
    }

    /// The line below its last. Comments at its end are left to the key that follows, except the
    /// marker that closes a block of ours inside it.
    fn end(&self, file_lines: &[&str]) -> usize {
        if self.depth == 0 {
            return self.lines.end;
        }
        let belongs = |line: &str| {
            is_content(line)
                || (line.trim() == HASH_MARKERS.close && indent_of(line) >= self.indent)
        };
        for index in self.lines.clone().rev() {
            if file_lines.get(index).is_some_and(|line| belongs(line)) {
                return index + 1;
            }
        }
        self.lines.start
    }
}

fn is_content(line: &str) -> bool {
    let line = line.trim_start();
    !line.is_empty() && !line.starts_with('#')
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn nested_under(keys: &[&str], lines: &str) -> String {
    let mut nested = lines.to_owned();
    for key in keys.iter().rev() {
        nested = format!("{key}:\n  {}", nested.replace('\n', "\n  "));
    }
    nested
}

/// How many keys or items stand under a path.
fn size_at(path: &[&str], document: &Node) -> usize {
    let Some(node) = path.iter().try_fold(document, |node, key| node.get(key)) else {
        return 0;
    };
    match &node.value {
        Value::Map(fields) => fields.len(),
        _ => node.items().len(),
    }
}

fn by_hand(reason: &str, lines: &str) -> anyhow::Error {
    Code::Invalid.because(
        format!("cannot be changed safely: {reason}"),
        format!("add this by hand:\n{lines}"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(text: &str) -> Result<String> {
        let new = add_to_yaml(text, &["a", "b"], "x: 1")?;
        Ok(new
            .replace(HASH_MARKERS.open, "(")
            .replace(HASH_MARKERS.close, ")"))
    }

    #[test]
    fn lines_go_last_under_their_keys_at_the_files_indent() {
        assert_eq!(
            added("a:\n    b:\n        y: 2\n\n# About c\nc: 3\n").unwrap(),
            "a:\n    b:\n        y: 2\n        (\n        x: 1\n        )\n\n# About c\nc: 3\n"
        );
        assert_eq!(added("c: 3").unwrap(), "c: 3\n(\na:\n  b:\n    x: 1\n)\n");
    }

    #[test]
    fn a_layout_that_cannot_take_a_block_is_refused() {
        assert!(added("a: {b: {y: 2}}\n").is_err());
        assert!(add_toml_table("[a]\n", "[a]").is_err());
    }
}
