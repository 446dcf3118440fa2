//! Whether an entry and an item are the same record, as far as their words tell.

use std::collections::HashSet;

use super::item::Item;
use crate::base::text::one_line;
use crate::model::mark::text_lines;
use crate::model::{Entry, markdown};

/// A shorter text, such as a bare status, may well stand in two records.
const SHORTEST_TELLING_TEXT: usize = 60;

/// A title and the lines below it, without the destinations of links, which an import rewrites.
#[derive(PartialEq, Eq)]
pub struct Words {
    title: String,
    lines: Vec<String>,
}

impl Words {
    pub fn of_entry(entry: &Entry) -> Words {
        Words::new(&entry.title, &entry.body)
    }

    pub fn of_item(item: &Item) -> Words {
        let body = format!("{}\n\n{}", item.body, item.addendum.join("\n\n"));
        Words::new(&item.title, &body)
    }

    fn new(title: &str, body: &str) -> Words {
        let body = markdown::with_relative_links(body, |_| Some(".".to_owned()));
        Words {
            title: one_line(title),
            lines: text_lines(&body).into_iter().map(str::to_owned).collect(),
        }
    }

    pub fn has_title_of(&self, other: &Words) -> bool {
        self.title == other.title
    }

    /// Under another title, the text must be long enough to tell.
    pub fn has_text_of(&self, other: &Words) -> bool {
        self.lines == other.lines
            && (self.has_title_of(other) || size(&self.lines) >= SHORTEST_TELLING_TEXT)
    }

    /// Whether most of the shorter text is in the longer. Headings do not count, since they may come
    /// from a template.
    pub fn is_version_of(&self, other: &Words) -> bool {
        let (one, another) = (self.prose(), other.prose());
        let shorter = size(one.iter().copied()).min(size(another.iter().copied()));
        let shared = size(one.intersection(&another).copied());
        let is_telling = self.has_title_of(other) || shared >= SHORTEST_TELLING_TEXT;
        is_telling && (shorter == 0 || shared * 2 > shorter)
    }

    fn prose(&self) -> HashSet<&String> {
        HashSet::from_iter(self.lines.iter().filter(|line| !line.starts_with('#')))
    }
}

fn size<'a>(lines: impl IntoIterator<Item = &'a String>) -> usize {
    lines.into_iter().map(String::len).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_title_or_template_makes_no_version() {
        let todo = Words::new("Todo", "## Now\nBuy [milk](../../a.md).");
        assert!(todo.is_version_of(&Words::new("Todo", "Buy [milk](a.md).\nAnd bread.")));
        assert!(!todo.is_version_of(&Words::new("Todo", "## Now\nMend the roof.")));
        assert!(!Words::new("A", "Accepted").has_text_of(&Words::new("B", "Accepted")));
    }
}
