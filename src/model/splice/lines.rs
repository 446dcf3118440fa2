//! The front matter as numbered lines, from 1.

use std::ops::Range;

use crate::model::yaml::{self, Value};
use crate::model::{Document, Problem, encoding, lenient, markdown};

impl Document {
    /// A `#` begins a comment where the line means the same without it.
    pub(super) fn comment_on(&self, number: usize) -> &str {
        let line = self.line(number).trim_end();
        let Ok(whole) = lenient::parse_front_matter(line, 1) else {
            return "";
        };
        let mut cuts = line
            .match_indices(" #")
            .map(|(at, _)| line[..at].trim_end().len());
        cuts.find(|&at| yaml::parse(&line[..at], 1).is_ok_and(|cut| cut.means(&whole)))
            .map_or("", |at| &line[at..])
    }

    /// The lines of a key and its value.
    pub(super) fn lines_of(&self, key: &str) -> Option<Range<usize>> {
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
    pub(super) fn block_items(&self, key: &str) -> Option<Vec<Range<usize>>> {
        let Value::List(items) = &self.fields().get(key)?.value else {
            return None;
        };
        let lines = self.lines_of(key)?;
        let has_dash = |line: &usize| self.line(*line).trim_start().starts_with('-');
        let mut starts = Vec::new();
        for item in items {
            // An item may begin on the line below its dash.
            starts.push((lines.start + 1..=item.line).rev().find(has_dash)?);
        }
        if starts.is_empty() {
            return None;
        }
        starts.push(lines.end);
        let places = starts
            .windows(2)
            .map(|pair| self.without_trailing_comments(pair[0]..pair[1]));
        Some(places.collect())
    }

    fn without_trailing_comments(&self, mut lines: Range<usize>) -> Range<usize> {
        let is_filler = |line: &str| matches!(line.trim_start().chars().next(), None | Some('#'));
        while lines.len() > 1 && is_filler(self.line(lines.end - 1)) {
            lines.end -= 1;
        }
        lines
    }

    pub(super) fn line(&self, number: usize) -> &str {
        self.source
            .lines()
            .nth(number.saturating_sub(1))
            .unwrap_or_default()
    }

    pub(super) fn indent(&self, number: usize) -> String {
        self.line(number)
            .chars()
            .take_while(|&c| c == ' ')
            .collect()
    }

    pub(super) fn indent_of_keys(&self) -> String {
        match self.fields().fields().first() {
            Some(field) => self.indent(field.line),
            None => String::new(),
        }
    }

    pub(super) fn splice_lines(&mut self, lines: Range<usize>, text: &str) -> Result<(), Problem> {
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
