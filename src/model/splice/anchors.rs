//! Edits to `anchors`. A blank line follows each anchor, so that changes to two of them, or a new
//! one and a change to the last, are never on adjacent lines, and git merges them.

use std::ops::Range;

use super::quoted_like;
use crate::model::yaml::{self, Field, Node};
use crate::model::{Anchor, Document, Location, Problem};

const KEY: &str = "anchors";
/// Keeps the blank line after the last anchor, which a formatter removes when it ends the front
/// matter.
const END_OF_ANCHORS: &str = "# end of anchors";

impl Document {
    /// Adds an anchor, or renews the one that is there.
    pub fn put_anchor(&mut self, anchor: &Anchor) -> Result<(), Problem> {
        match position(self.fields().get(KEY), &anchor.at) {
            Some(index) => self.replace_anchor(index, anchor),
            None => self.edit(
                KEY,
                |document| document.add_anchor(anchor),
                |new| position(new, &anchor.at).is_some(),
            ),
        }
    }

    pub fn remove_anchor(&mut self, at: &str) -> Result<(), Problem> {
        let Some(index) = position(self.fields().get(KEY), at) else {
            return Ok(());
        };
        let left = items(self.fields().get(KEY)).len() - 1;
        self.edit(
            KEY,
            |document| document.remove_anchor_lines(index),
            |new| items(new).len() == left,
        )
    }

    /// Rewrites anchors, each named by its old place. One may take the place that another leaves.
    pub fn replace_anchors(&mut self, changes: &[(Location, Anchor)]) -> Result<(), Problem> {
        let mut found = Vec::new();
        for (at, anchor) in changes {
            found.extend(position(self.fields().get(KEY), at).map(|index| (index, anchor)));
        }
        for (index, anchor) in found {
            self.replace_anchor(index, anchor)?;
        }
        Ok(())
    }

    fn replace_anchor(&mut self, index: usize, anchor: &Anchor) -> Result<(), Problem> {
        let is_replaced = |item: &Node| Anchor::read(item).as_ref() == Ok(anchor);
        self.edit(
            KEY,
            |document| document.rewrite_anchor(index, anchor),
            |new| items(new).get(index).is_some_and(is_replaced),
        )
    }

    fn add_anchor(&mut self, anchor: &Anchor) -> Result<(), Problem> {
        let places = self.anchor_lines()?;
        let (Some(first), Some(last)) = (places.first(), places.last()) else {
            self.put(KEY, &format!("\n{}", item_text("  ", anchor)))?;
            return self.close_anchors();
        };
        let item = item_text(&self.indent(first.start), anchor);
        let end = last.end;
        if self.is_blank(end) {
            self.splice_lines(end + 1..end + 1, &format!("{item}\n"))
        } else {
            self.splice_lines(end..end, &format!("\n{item}\n"))?;
            self.close_anchors()
        }
    }

    fn remove_anchor_lines(&mut self, index: usize) -> Result<(), Problem> {
        let places = self.anchor_lines()?;
        let is_only = places.len() == 1;
        let lines = if is_only {
            self.lines_of(KEY)
        } else {
            places.get(index).cloned()
        };
        // With no lines nothing changes, and `edit` then refuses.
        let Some(Range { mut start, mut end }) = lines else {
            return Ok(());
        };
        // One blank line goes with it: the one below, or else the one above.
        if self.is_blank(end) {
            end += 1;
        } else if !is_only && self.is_blank(start - 1) {
            start -= 1;
        }
        if is_only && self.line(end).trim() == END_OF_ANCHORS {
            end += 1;
        }
        self.splice_lines(start..end, "")
    }

    /// Rewrites the `at` and `hash` of one anchor, and keeps whatever else it holds.
    fn rewrite_anchor(&mut self, index: usize, anchor: &Anchor) -> Result<(), Problem> {
        let lines = self.anchor_lines()?.get(index).cloned();
        let item = items(self.fields().get(KEY)).get(index).cloned();
        let (Some(lines), Some(item)) = (lines, item) else {
            return Ok(());
        };
        let is_inline = self.line(lines.start).contains("- {");
        let Some(at) = item.field("at").filter(|_| !is_inline) else {
            // It is a bare path or `{at: …}`, which has no line of its own for a hash.
            let comment = format!("{}\n", self.comment_on(lines.start));
            let text = item_text(&self.indent(lines.start), anchor).replacen('\n', &comment, 1);
            return self.splice_lines(lines, &text);
        };
        if Anchor::read(&item)?.at != anchor.at {
            let value = format!(" {}", quoted_like(Some(&at.node), &anchor.at));
            self.replace_value(at.line..at.line + 1, &value)?;
        }
        self.rewrite_hash(at, item.field("hash"), anchor.hash.as_deref())
    }

    fn rewrite_hash(
        &mut self,
        at: &Field,
        old: Option<&Field>,
        new: Option<&str>,
    ) -> Result<(), Problem> {
        match (old, new) {
            (Some(old), Some(hash)) if old.node.text() == Some(hash) => Ok(()),
            (Some(old), Some(hash)) => {
                self.replace_value(old.line..old.line + 1, &format!(" {}", yaml::scalar(hash)))
            }
            (Some(old), None) => self.splice_lines(old.line..old.line + 1, ""),
            (None, Some(hash)) => {
                let column = self.line(at.line).find(&at.key).unwrap_or(0);
                let text = format!("{:column$}hash: {}\n", "", yaml::scalar(hash));
                self.splice_lines(at.line + 1..at.line + 1, &text)
            }
            (None, None) => Ok(()),
        }
    }

    /// The lines of each anchor. Anchors that were typed on one line are first spread out.
    fn anchor_lines(&mut self) -> Result<Vec<Range<usize>>, Problem> {
        let typed = items(self.fields().get(KEY));
        if !typed.is_empty() && self.block_items(KEY).is_none() {
            // An item that cannot be read stops the edit, since it would be lost.
            let mut spread = Vec::new();
            for item in typed {
                spread.push(item_text("  ", &Anchor::read(item)?));
            }
            self.put(KEY, &format!("\n{}", spread.join("\n")))?;
            self.close_anchors()?;
        }
        Ok(self.block_items(KEY).unwrap_or_default())
    }

    /// Puts the closing comment below the blank line that has just been written after the last
    /// anchor.
    fn close_anchors(&mut self) -> Result<(), Problem> {
        let Some(last) = self.block_items(KEY).and_then(|mut places| places.pop()) else {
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

    fn is_blank(&self, line: usize) -> bool {
        self.line(line).trim().is_empty()
    }
}

fn items(anchors: Option<&Node>) -> &[Node] {
    anchors.map_or(&[], Node::items)
}

fn position(anchors: Option<&Node>, at: &str) -> Option<usize> {
    let is_at = |item: &Node| Anchor::read(item).is_ok_and(|anchor| anchor.at.as_str() == at);
    items(anchors).iter().position(is_at)
}

fn item_text(indent: &str, anchor: &Anchor) -> String {
    let mut text = format!("{indent}- at: {}\n", yaml::scalar(&anchor.at));
    if let Some(hash) = &anchor.hash {
        text += &format!("{indent}  hash: {}\n", yaml::scalar(hash));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::splice::tests::edited;

    fn anchor(at: &str, hash: Option<&str>) -> Anchor {
        Anchor {
            at: Location::parse(at).unwrap(),
            hash: hash.map(str::to_owned),
        }
    }

    #[test]
    fn a_blank_line_follows_each_anchor_and_goes_with_it() {
        let two = edited("id: a\n", |document| {
            document.put_anchor(&anchor("src/", None))?;
            document.put_anchor(&anchor("docs/", None))
        });
        assert_eq!(
            two,
            "id: a\nanchors:\n  - at: src/\n\n  - at: docs/\n\n  # end of anchors\n"
        );
        let none = edited(&two, |document| {
            document.remove_anchor("docs/")?;
            document.remove_anchor("src/")
        });
        assert_eq!(none, "id: a\n");
    }

    #[test]
    fn a_renewed_anchor_keeps_what_else_it_holds() {
        let front = "anchors:\n- at: a.py#f # the hot loop\n  hash: old\n  owner: ops\n";
        let renewed = edited(front, |document| {
            document.put_anchor(&anchor("a.py#f", Some("new")))
        });
        assert_eq!(renewed, front.replace("old", "new"));
    }
}
