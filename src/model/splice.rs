//! Edits to front matter. Each replaces only its own lines, and is then checked by parsing the result.

use std::ops::Range;

use super::yaml::{self, Node, Value};
use super::{Anchor, Document, Location, Problem, encoding, markdown};
use crate::model::ProblemCode;

/// Git conflicts on adjacent lines, so `id`, `created` and `author`, which never change, part the groups
/// that do. `*` stands for the keys of one type.
const ORDER: [&str; 19] = [
    "status",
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

/// Prettier breaks a longer `[list]`.
const LINE_WIDTH: usize = 80;
/// Keeps the blank line after the last anchor, which a formatter removes when it ends the front matter.
const END_OF_ANCHORS: &str = "# end of anchors";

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

    /// Sets a list. Items that stay keep their order, quoting and comments; an empty list loses its key.
    pub fn set_list(&mut self, key: &str, items: &[impl AsRef<str>]) -> Result<(), Problem> {
        let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
        let old = self.fields().get(key).cloned().unwrap_or_default();
        if old.texts() == items {
            return Ok(());
        } else if items.is_empty() {
            return self.remove(key);
        }
        let Some(places) = self.block_items(key) else {
            let written = |item: &&str| {
                quoted_like(
                    old.items().iter().find(|old| old.text() == Some(item)),
                    item,
                )
            };
            return self.set_written_list(key, &items.iter().map(written).collect::<Vec<_>>());
        };
        let change = |document: &mut Document| {
            let indent = document.indent(places[0].start);
            let end = places[places.len() - 1].end;
            let added = items.iter().filter(|item| !old.texts().contains(item));
            let added: String = added
                .map(|item| format!("{indent}- {}\n", yaml::scalar(item)))
                .collect();
            document.splice_lines(end..end, &added)?;
            let dropped = old
                .items()
                .iter()
                .zip(&places)
                .filter(|(old, _)| !old.text().is_some_and(|old| items.contains(&old)));
            dropped
                .rev()
                .try_for_each(|(_, lines)| document.splice_lines(lines.clone(), ""))
        };
        self.edit(key, change, |new| {
            new.is_some_and(|new| items.iter().all(|item| new.texts().contains(item)))
        })
    }

    /// On one line where that fits, and else one item a line.
    fn set_written_list(&mut self, key: &str, items: &[String]) -> Result<(), Problem> {
        let on_one_line = format!("[{}]", items.join(", "));
        // A character outside ASCII may be two columns wide.
        let width: usize = format!("{key}: {on_one_line}")
            .chars()
            .map(|c| if c.is_ascii() { 1 } else { 2 })
            .sum();
        if width <= LINE_WIDTH {
            return self.set_yaml(key, &on_one_line);
        }
        let wanted = yaml::parse(&on_one_line, 1)?;
        let indent = self
            .fields()
            .fields()
            .first()
            .map(|field| self.indent(field.line))
            .unwrap_or_default();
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

    /// Adds the items that a list lacks.
    pub fn extend_list<'a>(
        &mut self,
        key: &str,
        new: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), Problem> {
        let old = self.fields().get(key).map(Node::texts).unwrap_or_default();
        let mut items: Vec<String> = old.into_iter().map(str::to_owned).collect();
        let before = items.len();
        for item in new {
            if !items.iter().any(|known| known.eq_ignore_ascii_case(item)) {
                items.push(item.to_owned());
            }
        }
        if items.len() == before {
            Ok(())
        } else {
            self.set_list(key, &items)
        }
    }

    /// Adds an anchor, or renews the one that is there.
    pub fn put_anchor(&mut self, anchor: &Anchor) -> Result<(), Problem> {
        match anchor_index(self.fields().get("anchors"), &anchor.at) {
            Some(index) => self.replace_anchor(index, &anchor.at, anchor),
            None => self.add_anchor(anchor),
        }
    }

    fn add_anchor(&mut self, anchor: &Anchor) -> Result<(), Problem> {
        let change = |document: &mut Document| {
            let Some(places) = document.anchor_items()? else {
                document.put("anchors", &format!("\n{}", anchor_item("  ", anchor)))?;
                return document.close_anchors();
            };
            // A blank line follows each anchor, so that adding one is never adjacent to a change in the last.
            let item = anchor_item(&document.indent(places[0].start), anchor);
            let end = places[places.len() - 1].end;
            if document.line(end).trim().is_empty() {
                document.splice_lines(end + 1..end + 1, &format!("{item}\n"))
            } else {
                document.splice_lines(end..end, &format!("\n{item}\n"))?;
                document.close_anchors()
            }
        };
        self.edit("anchors", change, |new| {
            anchor_index(new, &anchor.at).is_some()
        })
    }

    /// Puts the closing comment below the blank line that has just been written after the last anchor.
    fn close_anchors(&mut self) -> Result<(), Problem> {
        let Some(last) = self
            .block_items("anchors")
            .and_then(|mut places| places.pop())
        else {
            return Ok(());
        };
        let below = last.end + 1;
        if self.line(below).trim_end() != "---" {
            return Ok(());
        }
        self.splice_lines(
            below..below,
            &format!("{}{END_OF_ANCHORS}\n", self.indent(last.start)),
        )
    }

    pub fn remove_anchor(&mut self, at: &str) -> Result<(), Problem> {
        let Some(index) = anchor_index(self.fields().get("anchors"), at) else {
            return Ok(());
        };
        let before = self
            .fields()
            .get("anchors")
            .map_or(0, |node| node.items().len());
        let change = |document: &mut Document| {
            let places = document.anchor_items()?.unwrap_or_default();
            let lines = if before == 1 {
                document.lines_of("anchors")
            } else {
                places.get(index).cloned()
            };
            let lines = lines.unwrap_or(1..1);
            let is_blank = |line: usize| document.line(line).trim().is_empty();
            let Range { mut start, mut end } = lines;
            // One blank line goes with it: the one below, or else the one above.
            if is_blank(end) {
                end += 1;
            } else if before > 1 && is_blank(start - 1) {
                start -= 1;
            }
            if before == 1 && document.line(end).trim() == END_OF_ANCHORS {
                end += 1;
            }
            document.splice_lines(start..end, "")
        };
        self.edit("anchors", change, |new| {
            new.map_or(0, |node| node.items().len()) + 1 == before
        })
    }

    /// Rewrites anchors, each named by its old `at`. One may take the place that another leaves.
    pub fn replace_anchors(&mut self, changes: &[(Location, Anchor)]) -> Result<(), Problem> {
        let places: Vec<_> = changes
            .iter()
            .map(|(at, _)| anchor_index(self.fields().get("anchors"), at))
            .collect();
        let mut found = places
            .into_iter()
            .zip(changes)
            .filter_map(|(index, (at, anchor))| Some((index?, at, anchor)));
        found.try_for_each(|(index, at, anchor)| self.replace_anchor(index, at, anchor))
    }

    /// Rewrites the `at` and `hash` of one anchor, and keeps whatever else it holds.
    fn replace_anchor(&mut self, index: usize, at: &str, anchor: &Anchor) -> Result<(), Problem> {
        let item =
            move |anchors: Option<&Node>| anchors.and_then(|node| node.items().get(index)).cloned();
        let change = |document: &mut Document| {
            let lines = document
                .anchor_items()?
                .and_then(|places| places.get(index).cloned())
                .unwrap_or(1..1);
            let node = item(document.fields().get("anchors")).unwrap_or_default();
            let Some(at_field) = node
                .field("at")
                .filter(|_| !document.line(lines.start).contains("- {"))
            else {
                let comment = document.comment_on(lines.start).to_owned();
                let text = anchor_item(&document.indent(lines.start), anchor).replacen(
                    '\n',
                    &format!("{comment}\n"),
                    1,
                );
                return document.splice_lines(lines, &text);
            };
            if at != anchor.at.as_str() {
                let value = format!(" {}", quoted_like(Some(&at_field.node), &anchor.at));
                document.replace_value(at_field.line..at_field.line + 1, &value)?;
            }
            match (node.field("hash"), &anchor.hash) {
                (Some(old), Some(hash)) if old.node.text() == Some(hash) => Ok(()),
                (Some(old), Some(hash)) => document
                    .replace_value(old.line..old.line + 1, &format!(" {}", yaml::scalar(hash))),
                (Some(old), None) => document.splice_lines(old.line..old.line + 1, ""),
                (None, Some(hash)) => {
                    let column = document
                        .line(at_field.line)
                        .find(&at_field.key)
                        .unwrap_or(0);
                    let text = format!("{:column$}hash: {}\n", "", yaml::scalar(hash));
                    document.splice_lines(at_field.line + 1..at_field.line + 1, &text)
                }
                (None, None) => Ok(()),
            }
        };
        self.edit("anchors", change, |new| {
            item(new).is_some_and(|item| Anchor::read(&item).as_ref() == Ok(anchor))
        })
    }

    /// Applies a change to one key, unless the result is not as intended or anything else would differ.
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

    /// Writes `key:` and what follows the colon, over the old value or at the key's place in the order.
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
        let indent = fields
            .first()
            .map(|field| self.indent(field.line))
            .unwrap_or_default();
        self.splice_lines(line..line, &format!("{indent}{key}:{value}\n"))
    }

    /// Keeps the key as it was spelled, and the comment behind the value.
    fn replace_value(&mut self, lines: Range<usize>, value: &str) -> Result<(), Problem> {
        let key = self.line(lines.start).split(':').next().unwrap_or_default();
        let comment = self.comment_on(lines.start);
        let text = format!("{key}:{value}\n").replacen('\n', &format!("{comment}\n"), 1);
        self.splice_lines(lines, &text)
    }

    /// A `#` begins a comment where the line means the same without it.
    fn comment_on(&self, number: usize) -> &str {
        let line = self.line(number).trim_end();
        let Ok(whole) = yaml::parse(line, 1) else {
            return "";
        };
        let mut cuts = line
            .match_indices(" #")
            .map(|(at, _)| line[..at].trim_end().len());
        cuts.find(|&at| yaml::parse(&line[..at], 1).is_ok_and(|cut| cut.means(&whole)))
            .map_or("", |at| &line[at..])
    }

    /// The lines of a key and its value.
    fn lines_of(&self, key: &str) -> Option<Range<usize>> {
        let fields = self.fields().fields();
        let index = fields
            .iter()
            .position(|field| yaml::same_key(&field.key, key))?;
        let closing = encoding::line_at(self.source.as_bytes(), self.front.as_ref()?.end);
        Some(self.without_trailing_comments(
            fields[index].line..fields.get(index + 1).map_or(closing, |next| next.line),
        ))
    }

    /// The lines of each item, if the key holds a list with one `-` an item.
    fn block_items(&self, key: &str) -> Option<Vec<Range<usize>>> {
        let Value::List(items) = &self.fields().get(key)?.value else {
            return None;
        };
        let lines = self.lines_of(key)?;
        let dash = |item: &Node| {
            (lines.start + 1..=item.line)
                .rev()
                .find(|&line| self.line(line).trim_start().starts_with('-'))
        };
        let mut starts = items
            .iter()
            .map(dash)
            .collect::<Option<Vec<_>>>()
            .filter(|starts| !starts.is_empty())?;
        starts.push(lines.end);
        Some(
            starts
                .windows(2)
                .map(|pair| self.without_trailing_comments(pair[0]..pair[1]))
                .collect(),
        )
    }

    /// As `block_items`, after spreading anchors that were typed on one line.
    fn anchor_items(&mut self) -> Result<Option<Vec<Range<usize>>>, Problem> {
        let typed = self.fields().get("anchors").map_or(&[][..], Node::items);
        if !typed.is_empty() && self.block_items("anchors").is_none() {
            // An item that cannot be read stops the edit, since it would be lost.
            let mut items = Vec::new();
            for item in typed {
                items.push(anchor_item("  ", &Anchor::read(item)?));
            }
            self.put("anchors", &format!("\n{}", items.join("\n")))?;
            self.close_anchors()?;
        }
        Ok(self.block_items("anchors"))
    }

    fn without_trailing_comments(&self, mut lines: Range<usize>) -> Range<usize> {
        let is_filler = |line: &str| matches!(line.trim_start().chars().next(), None | Some('#'));
        while lines.len() > 1 && is_filler(self.line(lines.end - 1)) {
            lines.end -= 1;
        }
        lines
    }

    fn line(&self, number: usize) -> &str {
        self.source
            .lines()
            .nth(number.saturating_sub(1))
            .unwrap_or_default()
    }

    fn indent(&self, number: usize) -> String {
        self.line(number)
            .chars()
            .take_while(|&c| c == ' ')
            .collect()
    }

    fn splice_lines(&mut self, lines: Range<usize>, text: &str) -> Result<(), Problem> {
        let offset = |number: usize| {
            markdown::lines(&self.source)
                .nth(number.saturating_sub(1))
                .map_or(self.source.len(), |(at, _)| at)
        };
        self.splice(
            offset(lines.start)..offset(lines.end.max(lines.start)),
            text,
        )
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

fn anchor_item(indent: &str, anchor: &Anchor) -> String {
    let hash = anchor
        .hash
        .as_ref()
        .map(|hash| format!("{indent}  hash: {}\n", yaml::scalar(hash)));
    format!(
        "{indent}- at: {}\n{}",
        yaml::scalar(&anchor.at),
        hash.unwrap_or_default()
    )
}

fn anchor_index(anchors: Option<&Node>, at: &str) -> Option<usize> {
    anchors?
        .items()
        .iter()
        .position(|item| Anchor::read(item).is_ok_and(|anchor| anchor.at.as_str() == at))
}
