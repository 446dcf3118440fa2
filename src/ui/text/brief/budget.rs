//! Fits a brief into its bytes.
//!
//! The brief is a list of blocks, the most important first, and each block is a list of items. A
//! first pass gives every block its few essential items, so that a long handoff cannot crowd out
//! the pinned entries. A second pass fills what room is left, in the same order. An item goes in
//! only if the last line, which says what was left out, still fits after it.

use serde::{Serialize, Serializer};

use crate::base::remedy::Command;
use crate::base::text::{clip, count, printable};
use crate::model::markdown;
use crate::project::View;
use crate::ui::text::Wording;

/// A list of what is left out is summed up if it takes more than the budget divided by this.
const ENDING_SHARE: usize = 6;
/// More than the last lines take then.
const SUMMED_UP_BYTES: usize = 80;

pub struct Block {
    heading: String,
    items: Vec<Item>,
    /// How many items come before any later block's.
    essential: usize,
    rest: Option<Rest>,
}

/// How a reader gets at what a block does not show.
pub struct Rest {
    /// What one item is called.
    pub what: &'static str,
    pub command: Command,
    /// How many more there are than the block holds.
    pub unlisted: usize,
}

/// Lines that are shown together or not at all.
#[derive(Default)]
pub struct Item {
    lines: Vec<Line>,
    /// The entry that they show.
    pub entry: Option<View>,
    /// How many lines of the original were shortened or dropped to make it.
    pub cut_lines: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub role: Role,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading,
    Text,
    Warning,
}

#[derive(Clone, Debug, Serialize)]
pub struct Omitted {
    pub what: &'static str,
    pub count: usize,
    #[serde(serialize_with = "shell_line")]
    pub command: Command,
}

fn shell_line<S: Serializer>(command: &Command, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(command)
}

pub struct Fitted {
    pub lines: Vec<Line>,
    /// The entries that the lines show.
    pub entries: Vec<View>,
    pub omitted: Vec<Omitted>,
}

impl Block {
    /// A block whose items are all essential. With an empty heading, they follow the line above.
    pub fn new(heading: &str, items: Vec<Item>) -> Block {
        Block {
            heading: heading.to_owned(),
            essential: items.len(),
            items,
            rest: None,
        }
    }

    pub fn essential(self, essential: usize) -> Block {
        Block { essential, ..self }
    }

    pub fn rest(self, rest: Rest) -> Block {
        Block {
            rest: Some(rest),
            ..self
        }
    }

    fn heading_lines(&self) -> Vec<Line> {
        if self.heading.is_empty() {
            return Vec::new();
        }
        vec![Line::blank(), Line::heading("##", &self.heading)]
    }
}

impl Item {
    pub fn text(text: &str) -> Item {
        let mut item = Item::default();
        item.push(Role::Text, text);
        item
    }

    /// Adds any text. None of its lines can pass for a heading or drive a terminal, and a code fence
    /// that it leaves open is closed. Code is left as it is.
    pub fn push(&mut self, role: Role, text: &str) {
        let mut text = printable(text).into_owned();
        if let Some(end) = markdown::missing_end(&text).filter(|end| end.starts_with(['`', '~'])) {
            text = format!("{text}\n{end}");
        }
        let code = markdown::code_ranges(&text, false);
        let mut start = 0;
        for line in text.split('\n') {
            let is_code = markdown::within(&code, start + line.len().saturating_sub(1));
            start += line.len() + 1;
            let text = if is_code {
                line.to_owned()
            } else {
                without_heading(line)
            };
            self.lines.push(Line { role, text });
        }
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.lines)
    }
}

/// Puts Markdown's backslash before the marks of a heading.
fn without_heading(line: &str) -> String {
    let content = line.trim_start();
    let after_marks = content.trim_start_matches('#');
    let is_heading = after_marks.len() < content.len()
        && after_marks.chars().next().is_none_or(char::is_whitespace);
    if !is_heading {
        return line.to_owned();
    }
    let indent = &line[..line.len() - content.len()];
    format!("{indent}\\{content}")
}

impl Line {
    fn plain(text: String) -> Line {
        let role = Role::Text;
        Line { role, text }
    }

    fn blank() -> Line {
        Line::plain(String::new())
    }

    fn heading(marks: &str, words: &str) -> Line {
        Line {
            role: Role::Heading,
            text: format!("{marks} {}", printable(words).replace('\n', " ")),
        }
    }
}

/// With their line ends.
fn bytes_of(lines: &[Line]) -> usize {
    lines.iter().map(|line| line.text.len() + 1).sum()
}

pub fn fit(title: &str, blocks: Vec<Block>, budget: usize, wording: Wording) -> Fitted {
    let title = Line::heading("#", title);
    let mut choice = Choice {
        blocks: &blocks,
        shown: vec![0; blocks.len()],
        used: title.text.len() + 1,
        budget,
        wording,
    };
    for (index, block) in blocks.iter().enumerate() {
        choice.grow(index, block.essential);
    }
    for (index, block) in blocks.iter().enumerate() {
        choice.grow(index, block.items.len());
    }
    let (omitted, ending, shown) = (choice.omitted(), choice.ending(), choice.shown);

    let mut lines = vec![title];
    let mut entries = Vec::new();
    for (block, shown) in blocks.into_iter().zip(shown) {
        if shown > 0 {
            lines.extend(block.heading_lines());
        }
        for item in block.items.into_iter().take(shown) {
            lines.extend(item.lines);
            entries.extend(item.entry);
        }
    }
    lines.extend(ending);
    // With a tiny budget, the title and the last line alone can be too much.
    let excess = bytes_of(&lines).saturating_sub(budget);
    let title = &mut lines[0].text;
    *title = clip(title, title.len().saturating_sub(excess)).into_owned();
    Fitted {
        lines,
        entries,
        omitted,
    }
}

/// The items that are chosen so far.
struct Choice<'a> {
    blocks: &'a [Block],
    /// For each block, how many of its first items.
    shown: Vec<usize>,
    /// Their bytes, with the title and the headings.
    used: usize,
    budget: usize,
    wording: Wording,
}

impl Choice<'_> {
    /// Takes a block's next items, until it has `most` or one does not fit.
    fn grow(&mut self, index: usize, most: usize) {
        let block = &self.blocks[index];
        for item in block.items.iter().take(most).skip(self.shown[index]) {
            let mut cost = item.bytes();
            if self.shown[index] == 0 {
                cost += bytes_of(&block.heading_lines());
            }
            self.shown[index] += 1;
            if !self.has_room_for(cost) {
                self.shown[index] -= 1;
                return;
            }
            self.used += cost;
        }
    }

    fn has_room_for(&self, cost: usize) -> bool {
        let room = self.budget.saturating_sub(self.used + cost);
        // The ending is slow to word, and is never longer than this.
        let longest_ending = self.budget / ENDING_SHARE + SUMMED_UP_BYTES;
        room >= longest_ending || self.used + cost + bytes_of(&self.ending()) <= self.budget
    }

    fn omitted(&self) -> Vec<Omitted> {
        let mut omitted = Vec::new();
        for (block, &shown) in self.blocks.iter().zip(&self.shown) {
            let Some(rest) = &block.rest else { continue };
            let (shown, hidden) = block.items.split_at(shown);
            let cut_lines: usize = shown.iter().map(|item| item.cut_lines).sum();
            let count = hidden.len() + rest.unlisted + cut_lines;
            if count > 0 {
                omitted.push(Omitted {
                    what: rest.what,
                    count,
                    command: rest.command.clone(),
                });
            }
        }
        omitted
    }

    /// The lines that say what is left out.
    fn ending(&self) -> Vec<Line> {
        let omitted = self.omitted();
        if omitted.is_empty() {
            return Vec::new();
        }
        let mut clauses = Vec::new();
        for left in &omitted {
            let command = (self.wording)(&left.command);
            clauses.push(format!("{} ({command})", count(left.count, left.what)));
        }
        let mut listed = clauses.join(", ");
        if listed.len() > self.budget / ENDING_SHARE {
            let total = omitted.iter().map(|left| left.count).sum();
            listed = format!("{}; raise --budget", count(total, "item"));
        }
        vec![Line::blank(), Line::plain(format!("Left out: {listed}."))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::text::for_shell;

    fn block(heading: &str, items: usize) -> Block {
        let items = (1..=items).map(|n| Item::text(&format!("{heading} {n:>40}")));
        Block::new(heading, items.collect())
            .essential(1)
            .rest(Rest {
                what: "line",
                command: Command::git("log"),
                unlisted: 0,
            })
    }

    fn shown(fitted: &Fitted, heading: &str) -> usize {
        let lines = fitted.lines.iter();
        lines.filter(|line| line.text.starts_with(heading)).count()
    }

    #[test]
    fn any_budget_is_kept_and_every_item_is_shown_or_counted() {
        for budget in 60..1200 {
            let blocks = vec![block("A", 10), block("B", 10)];
            let fitted = fit(&"Title ".repeat(8), blocks, budget, for_shell);
            let left_out: usize = fitted.omitted.iter().map(|left| left.count).sum();
            assert!(bytes_of(&fitted.lines) <= budget, "{budget}");
            assert_eq!(shown(&fitted, "A") + shown(&fitted, "B") + left_out, 20);
        }
    }

    #[test]
    fn a_long_block_leaves_room_for_the_essentials_of_a_later_one() {
        let fitted = fit("T", vec![block("A", 50), block("B", 50)], 400, for_shell);
        assert_eq!((shown(&fitted, "A"), shown(&fitted, "B")), (6, 1));
    }

    #[test]
    fn only_what_markdown_takes_for_a_heading_is_escaped() {
        for (line, shown) in [
            ("## Plan", r"\## Plan"),
            ("  # Plan", r"  \# Plan"),
            ("#", r"\#"),
            ("#12 is fixed", "#12 is fixed"),
            ("C# too", "C# too"),
            ("", ""),
        ] {
            assert_eq!(without_heading(line), shown);
        }
    }
}
