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
pub const HASH_MARKERS: Markers = Markers {
    open: "# >>> git-memory >>>",
    close: "# <<< git-memory <<<",
};

impl Markers {
    pub fn are_in(&self, text: &str) -> bool {
        text.lines().any(|line| line.trim() == self.open)
    }

    /// Each block, from its opening marker to the end of its closing line.
    pub fn find(&self, text: &str) -> Result<Vec<Range<usize>>> {
        let mut blocks = Vec::new();
        let mut opening = None;
        for (offset, line) in markdown::lines(text) {
            if line.trim() == self.open {
                if opening.is_some() {
                    break;
                }
                opening = Some(offset);
            } else if line.trim() == self.close
                && let Some(start) = opening.take()
            {
                blocks.push(start..offset + line.len());
            }
        }
        let Some(unclosed) = opening else {
            return Ok(blocks);
        };
        // Guessing where it ends could take the user's own lines with it.
        let line = encoding::line_at(text.as_bytes(), unclosed);
        Err(Code::Invalid.because(
            format!("the block that begins on line {line} has lost its end"),
            format!(
                "add `{}` after our last line, or delete the block",
                self.close
            ),
        ))
    }

    /// The lines between the markers of a block that `find` returned.
    pub fn inside<'a>(&self, text: &'a str, block: &Range<usize>) -> &'a str {
        let Some((_opening, rest)) = text[block.clone()].split_once('\n') else {
            return "";
        };
        match rest.trim_end().rfind('\n') {
            Some(above_closing) => &rest[..=above_closing],
            None => "",
        }
    }

    /// The text with a block at an offset that begins a line or ends the text.
    pub fn insert(&self, text: &str, offset: usize, indent: usize, lines: &str) -> String {
        let (above, below) = text.split_at(offset);
        let mut block = String::new();
        if !above.is_empty() && !above.ends_with('\n') {
            block.push('\n');
        }
        for line in [self.open]
            .into_iter()
            .chain(lines.lines())
            .chain([self.close])
        {
            if !line.is_empty() {
                block += &" ".repeat(indent);
            }
            block += line;
            block.push('\n');
        }
        [above, &block.replace('\n', encoding::line_end(text)), below].concat()
    }

    pub fn remove(&self, text: &str) -> Result<String> {
        let mut rest = text.to_owned();
        while let Some(block) = self.find(&rest)?.pop() {
            rest.replace_range(self.with_line_end(&rest, block), "");
        }
        Ok(rest)
    }

    /// As `remove`, unless a block holds a line that `ours` lacks. Layout and quoting do not count.
    pub fn remove_if_untouched(&self, text: &str, ours: &str) -> Result<String> {
        let our_lines: Vec<String> = ours.lines().map(letters_of).collect();
        for block in self.find(text)? {
            for line in self.inside(text, &block).lines() {
                let letters = letters_of(line);
                if !letters.is_empty() && !our_lines.contains(&letters) {
                    return Err(Code::Conflict.because(
                        format!(
                            "someone added this line between our markers: {}",
                            line.trim()
                        ),
                        "move it out of the block or delete it, and run this again",
                    ));
                }
            }
        }
        self.remove(text)
    }

    /// A block that ends the text without a line end takes the one before it, so that the text
    /// still ends so when the block is gone.
    pub fn with_line_end(&self, text: &str, block: Range<usize>) -> Range<usize> {
        match text[..block.start].strip_suffix('\n') {
            Some(above) if !text[..block.end].ends_with('\n') => {
                above.strip_suffix('\r').unwrap_or(above).len()..block.end
            }
            _ => block,
        }
    }
}

fn letters_of(line: &str) -> String {
    line.chars().filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARKERS: Markers = Markers {
        open: "#(",
        close: "#)",
    };

    #[test]
    fn a_block_takes_the_files_line_ends_and_leaves_no_trace() {
        let text = MARKERS.insert("a\r\nb\r\n", 3, 2, "x\n\ny");
        assert_eq!(text, "a\r\n  #(\r\n  x\r\n\r\n  y\r\n  #)\r\nb\r\n");
        assert_eq!(MARKERS.remove(&text).unwrap(), "a\r\nb\r\n");
    }

    #[test]
    fn nobodys_own_lines_are_removed() {
        assert!(MARKERS.remove("#(\nours\n#(\nours\n#)\n").is_err());
        let remove = |text| MARKERS.remove_if_untouched(text, "run: 'x'");
        assert_eq!(remove("#(\n  run: \"x\"\n#)\n").unwrap(), "");
        assert!(remove("#(\nrun: x\nskip: true\n#)\n").is_err());
    }
}
