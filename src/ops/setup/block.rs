//! Lines of ours between two marker comments, in a file that is someone else's.

use std::ops::Range;

use anyhow::Result;

use crate::base::error::Code;
use crate::model::{encoding, markdown};

pub struct Markers {
    pub open: &'static str,
    pub close: &'static str,
}

/// For shell, YAML and TOML.
pub const HASH: Markers = Markers {
    open: "# >>> git-memory >>>",
    close: "# <<< git-memory <<<",
};

pub const HTML: Markers = Markers {
    open: "<!-- git-memory: begin -->",
    close: "<!-- git-memory: end -->",
};

impl Markers {
    pub fn are_in(&self, text: &str) -> bool {
        text.lines().any(|line| line.trim() == self.open)
    }

    /// The text with a block at an offset that begins a line or ends the text.
    pub fn insert(&self, text: &str, offset: usize, indent: usize, lines: &str) -> String {
        let indented = |line: &str| {
            if line.is_empty() {
                "\n".to_owned()
            } else {
                format!("{:indent$}{line}\n", "")
            }
        };
        let block: String = [self.open]
            .into_iter()
            .chain(lines.lines())
            .chain([self.close])
            .map(indented)
            .collect();
        let gap = if offset == 0 || text[..offset].ends_with('\n') {
            ""
        } else {
            "\n"
        };
        [
            &text[..offset],
            &format!("{gap}{block}").replace('\n', encoding::line_end(text)),
            &text[offset..],
        ]
        .concat()
    }

    pub fn remove(&self, text: &str) -> Result<String> {
        let mut rest = text.to_owned();
        while let Some(range) = self.find(&rest)?.pop() {
            rest.replace_range(self.with_line_end(&rest, range), "");
        }
        Ok(rest)
    }

    /// As `remove`, unless a block holds a line that `ours` lacks. Layout and quoting do not count.
    pub fn remove_if_untouched(&self, text: &str, ours: &str) -> Result<String> {
        let letters = |line: &str| {
            line.chars()
                .filter(|c| c.is_alphanumeric())
                .collect::<String>()
        };
        let known: Vec<String> = ours.lines().map(letters).chain([String::new()]).collect();
        for block in self.find(text)? {
            if let Some(line) = self
                .inside(text, &block)
                .lines()
                .find(|line| !known.contains(&letters(line)))
            {
                return Err(Code::Conflict.because(
                    format!(
                        "someone added this line between our markers: {}",
                        line.trim()
                    ),
                    "move it out of the block or delete it, and run this again",
                ));
            }
        }
        self.remove(text)
    }

    /// The lines between the markers of a block that `find` returned.
    pub fn inside<'a>(&self, text: &'a str, block: &Range<usize>) -> &'a str {
        let below_opening = text[block.clone()]
            .split_once('\n')
            .map_or("", |(_, rest)| rest);
        let closing = below_opening.trim_end().rfind('\n').map_or(0, |at| at + 1);
        &below_opening[..closing]
    }

    /// A block that ends the text without a line end takes the one before it, so that the text still ends so.
    pub fn with_line_end(&self, text: &str, block: Range<usize>) -> Range<usize> {
        match text[..block.start].strip_suffix('\n') {
            Some(above) if !text[..block.end].ends_with('\n') => {
                above.strip_suffix('\r').unwrap_or(above).len()..block.end
            }
            _ => block,
        }
    }

    pub fn find(&self, text: &str) -> Result<Vec<Range<usize>>> {
        let (mut found, mut start) = (Vec::new(), None);
        for (at, line) in markdown::lines(text) {
            match start {
                None if line.trim() == self.open => start = Some(at),
                Some(_) if line.trim() == self.open => break,
                Some(from) if line.trim() == self.close => {
                    found.push(from..at + line.len());
                    start = None;
                }
                _ => {}
            }
        }
        // Guessing where it ends could take the user's own lines with it.
        let Some(start) = start else { return Ok(found) };
        let message = format!(
            "the block that begins on line {} has lost its end",
            encoding::line_at(text.as_bytes(), start)
        );
        Err(Code::Invalid.because(
            message,
            format!(
                "add `{}` after our last line, or delete the block",
                self.close
            ),
        ))
    }
}
