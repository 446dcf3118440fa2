//! Edits to lists of plain values, such as tags and links.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::quoted_like;
use crate::model::yaml::{self, Node};
use crate::model::{Document, Problem};

/// Prettier breaks a longer `[list]`.
const LINE_WIDTH: usize = 80;

impl Document {
    /// Sets a list. Items that stay keep their order, quoting and comments; an empty list loses its
    /// key.
    pub fn set_list(&mut self, key: &str, items: &[impl AsRef<str>]) -> Result<(), Problem> {
        let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
        let old = self.fields().get(key).cloned().unwrap_or_default();
        if old.texts() == items {
            return Ok(());
        }
        if items.is_empty() {
            return self.remove(key);
        }
        let Some(places) = self.block_items(key) else {
            return self.write_list(key, &old, &items);
        };
        let has_all = |new: &Node| {
            let there: HashSet<&str> = new.texts().into_iter().collect();
            items.iter().all(|item| there.contains(item))
        };
        self.edit(
            key,
            |document| document.splice_items(&old, &places, &items),
            |new| new.is_some_and(has_all),
        )
    }

    /// Sets a list whose items count letter for letter. In single quotation marks a backslash is
    /// itself.
    pub fn set_patterns(&mut self, key: &str, patterns: &[&str]) -> Result<(), Problem> {
        if patterns.is_empty() {
            return self.remove(key);
        }
        let spelled = |pattern: &&str| {
            if pattern.contains('\\') && !pattern.contains(char::is_control) {
                yaml::single_quoted(pattern)
            } else {
                yaml::scalar(pattern)
            }
        };
        self.write_spelled(key, &Vec::from_iter(patterns.iter().map(spelled)))
    }

    /// Adds the items that a list lacks, in any letter case.
    pub fn extend_list<'a>(
        &mut self,
        key: &str,
        new: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), Problem> {
        let old = self.fields().get(key).map(Node::texts).unwrap_or_default();
        let mut items: Vec<String> = old.into_iter().map(str::to_owned).collect();
        let mut known: HashSet<String> =
            items.iter().map(|item| item.to_ascii_lowercase()).collect();
        let before = items.len();
        for item in new {
            if known.insert(item.to_ascii_lowercase()) {
                items.push(item.to_owned());
            }
        }
        if items.len() == before {
            return Ok(());
        }
        self.set_list(key, &items)
    }

    /// For a list with one `-` an item: adds lines at its end, and removes those of unwanted items.
    fn splice_items(
        &mut self,
        old: &Node,
        places: &[Range<usize>],
        items: &[&str],
    ) -> Result<(), Problem> {
        let indent = self.indent(places[0].start);
        let there: HashSet<&str> = old.texts().into_iter().collect();
        let mut added = String::new();
        for item in items.iter().filter(|item| !there.contains(*item)) {
            added += &format!("{indent}- {}\n", yaml::scalar(item));
        }
        let end = places[places.len() - 1].end;
        self.splice_lines(end..end, &added)?;

        // From the last back, so that the lines above keep their numbers.
        let wanted: HashSet<&str> = items.iter().copied().collect();
        for (item, lines) in old.items().iter().zip(places).rev() {
            if !item.text().is_some_and(|text| wanted.contains(text)) {
                self.splice_lines(lines.clone(), "")?;
            }
        }
        Ok(())
    }

    /// Writes the list anew: on one line where that fits, and else one item a line.
    fn write_list(&mut self, key: &str, old: &Node, items: &[&str]) -> Result<(), Problem> {
        let old_items: HashMap<Option<&str>, &Node> =
            old.items().iter().map(|item| (item.text(), item)).collect();
        let spelled = |&item: &&str| quoted_like(old_items.get(&Some(item)).copied(), item);
        self.write_spelled(key, &Vec::from_iter(items.iter().map(spelled)))
    }

    fn write_spelled(&mut self, key: &str, items: &[String]) -> Result<(), Problem> {
        let on_one_line = format!("[{}]", items.join(", "));
        if width(&format!("{key}: {on_one_line}")) <= LINE_WIDTH {
            return self.set_yaml(key, &on_one_line);
        }
        let wanted = yaml::parse(&on_one_line, 1)?;
        let indent = self.indent_of_keys();
        let lines: String = items
            .iter()
            .map(|item| format!("\n{indent}  - {item}"))
            .collect();
        self.edit(
            key,
            |document| document.put(key, &lines),
            |new| new.is_some_and(|new| new.means(&wanted)),
        )
    }
}

/// At most. A character outside ASCII may be two columns wide.
fn width(line: &str) -> usize {
    line.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum()
}

#[cfg(test)]
mod tests {
    use crate::model::splice::tests::edited;

    #[test]
    fn items_that_stay_keep_their_comments() {
        let changed = edited("tags:\n  - a # first\n  - b\n", |document| {
            document.set_list("tags", &["a", "c"])
        });
        assert_eq!(changed, "tags:\n  - a # first\n  - c\n");
    }

    #[test]
    fn a_list_that_outgrows_its_line_gets_one_for_each_item() {
        let long = "x".repeat(80);
        let changed = edited("tags: ['a']\n", |document| {
            document.extend_list("tags", ["A", &long])
        });
        assert_eq!(changed, format!("tags:\n  - 'a'\n  - {long}\n"));
    }
}
