//! Line ranges in any text. Line ends, trailing space, blank lines and a uniform indent do not
//! count.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use super::fingerprint::{Fingerprint, Mark, Scheme, Sketch, stable_hash};
use crate::base::text::BASE32;

/// More copies than this are not told apart.
const MAX_COPIES: usize = 50;
/// How many lines are tried as the new first line of an edited range, and how many as the last.
const MAX_ENDS: usize = 4;
/// A range that begins and ends as the old one did is preferred, if it is this share as alike.
const FITTING_ENDS_SHARE: f32 = 0.7;

/// A first and a last line, counted from 1.
pub type Span = (usize, usize);

/// Indexes into `Lines::lines`.
type Window = Range<usize>;

/// A text's lines that are not blank.
pub struct Lines {
    lines: Vec<Line>,
    sketches: OnceCell<Vec<Sketch>>,
}

struct Line {
    number: usize,
    text: String,
    mark: Mark,
}

pub struct Alike {
    pub span: Span,
    pub likeness: f32,
}

struct Scored {
    window: Window,
    likeness: f32,
}

impl Lines {
    pub fn of(text: &str) -> Lines {
        let mut lines = Vec::new();
        for (index, text) in text.lines().enumerate() {
            if let Some(mark) = mark_of(text) {
                lines.push(Line {
                    number: index + 1,
                    text: text.trim_end().to_owned(),
                    mark,
                });
            }
        }
        Lines {
            lines,
            sketches: OnceCell::new(),
        }
    }

    /// `None` if the range holds only blank lines.
    pub fn fingerprint(&self, (first, last): Span) -> Option<Fingerprint> {
        let start = self.lines.partition_point(|line| line.number < first);
        let end = self.lines.partition_point(|line| line.number <= last);
        let lines = self.lines.get(start..end)?;
        let ends = [lines.first()?.mark, lines.last()?.mark];
        let mut sketch = Sketch::EMPTY;
        for line in lines {
            sketch = sketch.with(&sketch_of(line));
        }
        let mut print =
            Fingerprint::new(Scheme::Lines, self.digest(start..end), lines.len(), sketch);
        print.ends = Some(ends);
        print.copies = self.copies(&print).len();
        Some(print)
    }

    /// Each place that holds this very content.
    pub fn copies(&self, print: &Fingerprint) -> Vec<Span> {
        let mut copies = Vec::new();
        for (start, lines) in self.lines.windows(print.size.max(1)).enumerate() {
            let window = start..start + lines.len();
            // The marks rule out nearly every window before it has to be hashed.
            if print.ends == Some([lines[0].mark, lines[lines.len() - 1].mark])
                && self.digest(window.clone()) == print.digest
            {
                copies.push(self.span(&window));
                if copies.len() == MAX_COPIES {
                    break;
                }
            }
        }
        copies
    }

    /// The place most like the content. Of equals, the one nearest to line `near`.
    ///
    /// A window of the old size slides over the text in coarse steps, which finds the place
    /// roughly. An edit may have added or removed lines, so its ends are then moved to lines nearby
    /// that have the marks of the old first and last line.
    pub fn most_like(&self, print: &Fingerprint, near: usize) -> Option<Alike> {
        let size = print.size.min(self.lines.len());
        let starts = (0..=self.lines.len() - size).step_by(size / 8 + 1);
        let rough = self.best(starts.map(|start| start..start + size), print, near)?;

        let first_mark = print.ends.map(|[first, _]| first);
        let last_mark = print.ends.map(|[_, last]| last);
        let lasts = self.marked_around(rough.window.end - 1, last_mark, size);
        let mut with_fitting_ends = Vec::new();
        for start in self.marked_around(rough.window.start, first_mark, size) {
            with_fitting_ends.extend(lasts.iter().map(|last| start..last + 1));
        }

        Some(match self.best(with_fitting_ends, print, near) {
            Some(fitting) if fitting.likeness >= rough.likeness * FITTING_ENDS_SHARE => Alike {
                span: self.span(&fitting.window),
                likeness: fitting.likeness.max(rough.likeness),
            },
            _ => Alike {
                span: self.span(&rough.window),
                likeness: rough.likeness,
            },
        })
    }

    /// The window most like the content. Of equals, the one closest to it in size, then in place.
    fn best(
        &self,
        windows: impl IntoIterator<Item = Window>,
        print: &Fingerprint,
        near: usize,
    ) -> Option<Scored> {
        let size = print.size.min(self.lines.len());
        let closeness = |window: &Window| {
            let distance = self.lines[window.start].number.abs_diff(near);
            Reverse((window.len().abs_diff(size), distance))
        };
        windows
            .into_iter()
            .filter(|window| !window.is_empty())
            .map(|window| Scored {
                likeness: print.likeness_to(&self.sketch(&window)),
                window,
            })
            .max_by(|a, b| {
                let by_likeness = a.likeness.total_cmp(&b.likeness);
                by_likeness.then_with(|| closeness(&a.window).cmp(&closeness(&b.window)))
            })
    }

    /// The lines around one that have a mark, the nearest first. If none has, that line itself.
    fn marked_around(&self, index: usize, mark: Option<Mark>, size: usize) -> Vec<usize> {
        let around = index.saturating_sub(size / 2 + 1)..(index + size + 3).min(self.lines.len());
        let mut marked: Vec<usize> = around
            .filter(|&at| Some(self.lines[at].mark) == mark)
            .collect();
        if marked.is_empty() {
            return vec![index];
        }
        marked.sort_by_key(|at| at.abs_diff(index));
        marked.truncate(MAX_ENDS);
        marked
    }

    fn sketch(&self, window: &Window) -> Sketch {
        let sketches = self
            .sketches
            .get_or_init(|| self.lines.iter().map(sketch_of).collect());
        sketches[window.clone()]
            .iter()
            .fold(Sketch::EMPTY, Sketch::with)
    }

    fn span(&self, window: &Window) -> Span {
        (
            self.lines[window.start].number,
            self.lines[window.end - 1].number,
        )
    }

    fn digest(&self, window: Window) -> String {
        let lines = &self.lines[window];
        let indent =
            |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
        let common = lines.iter().map(indent).min().unwrap_or(0);
        let unindented: Vec<&str> = lines.iter().map(|line| &line.text[common..]).collect();
        Fingerprint::digest_of(&unindented)
    }
}

/// Gives the line on which a byte of a text stands.
pub struct LineNumbers {
    line_ends: Vec<usize>,
}

impl LineNumbers {
    pub fn of(text: &str) -> LineNumbers {
        LineNumbers {
            line_ends: text.match_indices('\n').map(|(at, _)| at).collect(),
        }
    }

    pub fn at(&self, byte: usize) -> usize {
        self.line_ends.partition_point(|&end| end < byte) + 1
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        let last_byte = bytes.end.saturating_sub(1).max(bytes.start);
        (self.at(bytes.start), self.at(last_byte))
    }
}

/// `None` for a blank line.
pub fn mark_of(line: &str) -> Option<Mark> {
    let line = line.trim();
    if line.is_empty() {
        return None;
    }
    let hash = stable_hash(line) as usize;
    Some([BASE32[hash % 32], BASE32[hash / 32 % 32]])
}

/// The runs of letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

fn sketch_of(line: &Line) -> Sketch {
    Sketch::of(&Vec::from_iter(words(&line.text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: &str = "if ready then\n  send the first half\n  send the second half\nend of it\n";

    fn print() -> Fingerprint {
        Lines::of(BLOCK).fingerprint((1, 4)).unwrap()
    }

    #[test]
    fn a_copy_may_differ_in_blank_lines_and_a_uniform_indent() {
        let indented = format!("\t{}", BLOCK.replace('\n', " \r\n\n\t"));
        assert_eq!(Lines::of(&indented).copies(&print()), [(1, 7)]);
        let uneven = BLOCK.replacen("  send", "send", 1);
        assert_eq!(Lines::of(&uneven).copies(&print()), []);
    }

    #[test]
    fn an_edited_range_grows_to_its_old_last_line() {
        let longer = BLOCK.replace("end of", "  wait\n  wait more\nend of");
        let lines = Lines::of(&format!("before\n{longer}after\n"));
        assert_eq!(lines.most_like(&print(), 1).unwrap().span, (2, 7));
    }

    #[test]
    fn blank_text_has_no_fingerprint_and_is_like_nothing() {
        let blank = Lines::of("\n  \n");
        assert!(blank.fingerprint((1, 2)).is_none());
        assert!(blank.most_like(&print(), 1).is_none());
    }
}
