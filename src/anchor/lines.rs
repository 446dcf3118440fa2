//! Line ranges in any text. Line ends, trailing space, blank lines and a uniform indent do not count.

use std::cell::OnceCell;
use std::ops::Range;

use super::fingerprint::{Fingerprint, Sketch, stable_hash};
use crate::base::text::BASE32;

/// More copies than this are not told apart.
const MAX_COPIES: usize = 50;

/// A text's lines that are not blank.
pub struct Lines {
    lines: Vec<Line>,
    sketches: OnceCell<Vec<Sketch>>,
}

struct Line {
    number: usize,
    text: String,
    /// Two characters that stand for the line without its indent.
    mark: [u8; 2],
}

impl Lines {
    pub fn of(text: &str) -> Lines {
        let line = |(index, text): (usize, &str)| {
            let hash = stable_hash(text.trim()) as usize;
            Line {
                number: index + 1,
                text: text.trim_end().to_owned(),
                mark: [BASE32[hash % 32], BASE32[hash / 32 % 32]],
            }
        };
        Lines {
            lines: text
                .lines()
                .enumerate()
                .filter(|(_, text)| !text.trim().is_empty())
                .map(line)
                .collect(),
            sketches: OnceCell::new(),
        }
    }

    /// `None` if the range holds only blank lines.
    pub fn fingerprint(&self, (first, last): (usize, usize)) -> Option<Fingerprint> {
        let window = self.lines.partition_point(|line| line.number < first)
            ..self.lines.partition_point(|line| line.number <= last);
        let lines = self.lines.get(window.clone())?;
        let ends = [lines.first()?.mark, lines.last()?.mark]
            .concat()
            .into_iter()
            .map(char::from)
            .collect();
        let sketch = lines
            .iter()
            .fold(Sketch::EMPTY, |all, line| all.with(&sketch_of(line)));
        let mut print = Fingerprint::new(self.digest(window), lines.len(), sketch, Some(ends));
        print.copies = self.copies(&print).len();
        Some(print)
    }

    /// The first and last line of each place that holds this very content.
    pub fn copies(&self, print: &Fingerprint) -> Vec<(usize, usize)> {
        let windows = (0..(self.lines.len() + 1).saturating_sub(print.size))
            .map(|start| start..start + print.size);
        let ends_fit = |window: &Range<usize>| {
            self.has_mark(window.start, print, 0) && self.has_mark(window.end - 1, print, 1)
        };
        let same = windows
            .filter(ends_fit)
            .filter(|window| self.digest(window.clone()) == print.digest);
        same.take(MAX_COPIES)
            .map(|window| self.span(&window))
            .collect()
    }

    /// The place most like the content, and how alike it is. Of equals, the one nearest to line `near`.
    pub fn most_like(&self, print: &Fingerprint, near: usize) -> Option<((usize, usize), f32)> {
        let count = self.lines.len();
        let size = print.size.min(self.lines.len());
        let sketches = self
            .sketches
            .get_or_init(|| self.lines.iter().map(sketch_of).collect());
        let likeness = |window: &Range<usize>| {
            print.likeness_to(
                &sketches[window.clone()]
                    .iter()
                    .fold(Sketch::EMPTY, Sketch::with),
            )
        };
        let best = |windows: &mut dyn Iterator<Item = Range<usize>>| {
            let rank = |window: &Range<usize>| {
                std::cmp::Reverse((
                    window.len().abs_diff(size),
                    self.lines[window.start].number.abs_diff(near),
                ))
            };
            let scored = windows
                .filter(|window| !window.is_empty())
                .map(|window| (likeness(&window), window));
            scored.max_by(|a, b| {
                a.0.total_cmp(&b.0)
                    .then_with(|| rank(&a.1).cmp(&rank(&b.1)))
            })
        };
        let (score, rough) = best(
            &mut (0..=count - size)
                .step_by(size / 8 + 1)
                .map(|start| start..start + size),
        )?;
        // An edit may have added or removed lines, so the old first and last line say best where it now ends.
        let around = |line: usize, end: usize| {
            let mut marked: Vec<usize> = (line.saturating_sub(size / 2 + 1)
                ..(line + size + 3).min(count))
                .filter(|&at| self.has_mark(at, print, end))
                .collect();
            marked.sort_by_key(|at| at.abs_diff(line));
            marked.truncate(4);
            if marked.is_empty() {
                vec![line]
            } else {
                marked
            }
        };
        let starts = around(rough.start, 0);
        let lasts = around(rough.end - 1, 1);
        let snapped = best(
            &mut starts
                .iter()
                .flat_map(|&start| lasts.iter().map(move |&last| start..last + 1)),
        );
        let (score, window) = snapped
            .filter(|snapped| snapped.0 >= score * 0.7)
            .map_or((score, rough), |(own, window)| (own.max(score), window));
        Some((self.span(&window), score))
    }

    fn has_mark(&self, index: usize, print: &Fingerprint, end: usize) -> bool {
        print
            .ends
            .as_ref()
            .is_some_and(|ends| ends.as_bytes()[end * 2..][..2] == self.lines[index].mark)
    }

    fn span(&self, window: &Range<usize>) -> (usize, usize) {
        (
            self.lines[window.start].number,
            self.lines[window.end - 1].number,
        )
    }

    fn digest(&self, window: Range<usize>) -> String {
        let lines = &self.lines[window];
        let indent = |line: &Line| {
            line.text
                .bytes()
                .take_while(|byte| matches!(byte, b' ' | b'\t'))
                .count()
        };
        let common = lines.iter().map(indent).min().unwrap_or(0);
        Fingerprint::digest_of(
            &lines
                .iter()
                .map(|line| &line.text[common..])
                .collect::<Vec<_>>(),
        )
    }
}

fn sketch_of(line: &Line) -> Sketch {
    Sketch::of(
        &line
            .text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>(),
    )
}
