//! Edits to front matter.
//!
//! Writing parsed YAML out again would lose people's comments, quoting and order, and make every
//! edit conflict with every other. So an edit replaces only the lines of its own key. No line-based
//! edit is right for every YAML layout, so the result is parsed, and kept only if the key now means
//! what was intended and everything else means what it did.

mod anchors;
mod lines;
mod lists;

use std::ops::Range;

use super::yaml::{self, Node, Value};
use super::{Document, Problem, encoding};
use crate::model::ProblemCode;

/// Git conflicts on adjacent lines, so `id`, `created` and `author`, which never change, part the
/// groups that do. `*` stands for the keys of one type.
const ORDER: [&str; 21] = [
    "status",
    "owner",
    "takeovers",
    "reason",
    "confirmed",
    "closed",
    "id",
    "type",
    "tags",
    "pinned",
    "next",
    "created",
    "label",
    "milestone",
    "task",
    "after",
    "supersedes",
    "related",
    "source",
    "*",
    "author",
];

fn rank(key: &str) -> usize {
    let position = |key: &str| ORDER.iter().position(|known| yaml::same_key(known, key));
    if yaml::same_key(key, "anchors") {
        ORDER.len()
    } else {
        position(key).or(position("*")).unwrap_or(0)
    }
}

impl Document {
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), Problem> {
        match self.fields().get(key) {
            Some(old) if old.text() == Some(text) => Ok(()),
            old => self.set_yaml(key, &quoted_like(old, text)),
        }
    }

    /// Sets a key to one line of YAML, such as `true` or a date.
    pub fn set_yaml(&mut self, key: &str, value: &str) -> Result<(), Problem> {
        let wanted = yaml::parse(value, 1)?;
        if self.fields().get(key).is_some_and(|old| old.means(&wanted)) {
            return Ok(());
        }
        self.edit(
            key,
            |document| document.put(key, &format!(" {value}")),
            |new| new.is_some_and(|new| new.means(&wanted)),
        )
    }

    pub fn remove(&mut self, key: &str) -> Result<(), Problem> {
        let Some(lines) = self.lines_of(key) else {
            return Ok(());
        };
        self.edit(
            key,
            |document| document.splice_lines(lines, ""),
            |new| new.is_none(),
        )
    }

    pub fn set_or_remove(&mut self, key: &str, text: Option<&str>) -> Result<(), Problem> {
        match text {
            Some(text) => self.set(key, text),
            None => self.remove(key),
        }
    }

    /// Applies a change to one key, unless the result is not as intended or anything else would
    /// differ.
    fn edit(
        &mut self,
        key: &str,
        change: impl FnOnce(&mut Document) -> Result<(), Problem>,
        as_intended: impl FnOnce(Option<&Node>) -> bool,
    ) -> Result<(), Problem> {
        fn others<'a>(document: &'a Document, key: &str) -> Vec<&'a yaml::Field> {
            document
                .fields()
                .fields()
                .iter()
                .filter(|field| !yaml::same_key(&field.key, key))
                .collect()
        }
        let mut edited = self.clone();
        let parses = match change(&mut edited) {
            Err(problem) if problem.code == ProblemCode::Limit => return Err(problem),
            result => result.is_ok(),
        };
        let before = others(self, key);
        let after = others(&edited, key);
        let untouched = self.text_part().trim_start_matches('\n')
            == edited.text_part().trim_start_matches('\n')
            && before.len() == after.len()
            && before.iter().zip(after).all(|(a, b)| a.node.means(&b.node));
        if !(parses && untouched && as_intended(edited.fields().get(key))) {
            let line = self.fields().field(key).map_or(1, |field| field.line);
            let message = format!("`{key}` cannot be changed safely in this YAML layout");
            return Err(Problem::error(
                ProblemCode::Yaml,
                line,
                message,
                "write one key a line, or make the change in an editor",
            ));
        }
        *self = edited;
        Ok(())
    }

    /// Writes `key:` and what follows the colon, over the old value or at the key's place in the
    /// order.
    fn put(&mut self, key: &str, value: &str) -> Result<(), Problem> {
        if let Some(lines) = self.lines_of(key) {
            return self.replace_value(lines, value);
        }
        let Some(front) = &self.front else {
            let gap = if self.line(1).trim().is_empty() {
                ""
            } else {
                "\n"
            };
            return self.splice(0..0, &format!("---\n{key}:{value}\n---\n{gap}"));
        };
        let top = encoding::line_at(self.source.as_bytes(), front.start);
        let fields = self.fields().fields();
        let before = fields
            .iter()
            .filter(|field| rank(&field.key) <= rank(key))
            .max_by_key(|field| rank(&field.key));
        let line = before
            .and_then(|field| self.lines_of(&field.key))
            .map_or(top, |lines| lines.end);
        let indent = self.indent_of_keys();
        self.splice_lines(line..line, &format!("{indent}{key}:{value}\n"))
    }

    /// Keeps the key as it was spelled, and the comment behind the value.
    fn replace_value(&mut self, lines: Range<usize>, value: &str) -> Result<(), Problem> {
        let key = self.line(lines.start).split(':').next().unwrap_or_default();
        let comment = self.comment_on(lines.start);
        let text = format!("{key}:{value}\n").replacen('\n', &format!("{comment}\n"), 1);
        self.splice_lines(lines, &text)
    }
}

fn quoted_like(old: Option<&Node>, text: &str) -> String {
    match old.map(|node| &node.value) {
        // Single quotes around double ones are a necessity, and not someone's style.
        Some(Value::Text(old, Some('\'')))
            if !old.contains('"') && !text.contains(char::is_control) =>
        {
            yaml::single_quoted(text)
        }
        Some(Value::Text(_, Some(_))) => yaml::quoted(text),
        _ => yaml::scalar(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The front matter after a change.
    pub fn edited(
        front: &str,
        change: impl FnOnce(&mut Document) -> Result<(), Problem>,
    ) -> String {
        let mut document = Document::read(format!("---\n{front}---\n# T\n").as_bytes()).unwrap();
        change(&mut document).unwrap();
        document.source().split("---\n").nth(1).unwrap().to_owned()
    }

    #[test]
    fn a_value_keeps_its_keys_spelling_its_quoting_and_its_comment() {
        let front = "Status: 'active' # for now\nid: a\n";
        let changed = edited(front, |document| document.set("status", "archived"));
        assert_eq!(changed, front.replace("active", "archived"));
    }

    #[test]
    fn a_new_key_goes_into_its_own_group() {
        let changed = edited("id: a\ncreated: 2026-01-01\n", |document| {
            document.set_yaml("pinned", "true")?;
            document.set("reason", "a: b")
        });
        assert_eq!(
            changed,
            "reason: \"a: b\"\nid: a\npinned: true\ncreated: 2026-01-01\n"
        );
    }

    #[test]
    fn an_edit_that_would_touch_another_key_is_refused() {
        let file = b"---\n{status: active, id: a}\n---\n";
        let mut document = Document::read(file).unwrap();
        assert!(document.remove("id").is_err());
        assert_eq!(document.to_bytes(), file);
    }
}
