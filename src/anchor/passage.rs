//! Code to be read for what it says: a whole file, or the part of one that an anchor names.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::lines::Span;
use super::outline::{Symbol, is_parent, short_name};
use super::source::Source;
use super::syntax::Syntax;
use crate::base::text::{digest, one_line};
use crate::model::line_sum::LineSum;

/// In lower case, and without the sign of a comment.
const DEPRECATION_MARKS: [&str; 5] = [
    "deprecated:",
    "@deprecated",
    "[deprecated",
    "[obsolete",
    ".. deprecated::",
];
const WHOLE_FILE: Span = (1, usize::MAX);

#[derive(Clone)]
pub struct Passage {
    pub path: String,
    /// Of a definition, a key or a section, with its parents.
    pub name: Option<String>,
    pub(super) spans: Vec<Span>,
    pub(super) source: Rc<Source>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub passage: &'a Passage,
    /// In the file, counted from 1.
    pub number: usize,
    pub text: &'a str,
}

impl Passage {
    pub(super) fn of_file(path: &str, source: Rc<Source>) -> Passage {
        Passage {
            path: path.to_owned(),
            name: None,
            spans: vec![WHOLE_FILE],
            source,
        }
    }

    #[cfg(test)]
    pub fn for_test(path: &str, text: &str) -> Passage {
        Passage::of_file(path, Source::for_test(path, text))
    }

    /// The whole of the file that it is in.
    pub fn file(&self) -> Passage {
        Passage::of_file(&self.path, Rc::clone(&self.source))
    }

    /// Each of the definitions that share its name.
    pub fn parts(&self) -> impl Iterator<Item = Passage> {
        self.spans.iter().map(|&span| Passage {
            spans: vec![span],
            ..self.clone()
        })
    }

    /// It is the same for the same lines of the same content.
    pub fn key(&self) -> u64 {
        digest((self.source.key, &self.spans))
    }

    /// The lines that have code, without their comments.
    pub fn code_lines(&self) -> impl Iterator<Item = Line<'_>> {
        let lines = self.lines_of(self.source.code());
        lines.filter(|line| !line.text.trim().is_empty())
    }

    /// Of its code. A comment counts as a blank line.
    pub fn line_sum(&self) -> LineSum {
        LineSum::of_neighbours(self.lines_of(self.source.code()).map(|line| line.text))
    }

    /// Every line as it is written. It may hold a credential, so only [`Line::shown`] may be shown.
    pub fn written_lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines_of(&self.source.text)
    }

    /// The text of the file, for a quick look before its lines are read.
    pub fn file_text(&self) -> &str {
        &self.source.text
    }

    pub fn is_whole_file(&self) -> bool {
        self.spans == [WHOLE_FILE]
    }

    pub fn is_code(&self) -> bool {
        matches!(self.source.syntax, Some(Syntax::Code(_)))
    }

    /// Or a file of some unknown kind, such as a Makefile.
    pub fn is_config(&self) -> bool {
        matches!(self.source.syntax, Some(Syntax::Config(_)) | None)
    }

    /// Whether both are in one language, or in two that can use each other's code.
    pub fn is_kin_of(&self, other: &Passage) -> bool {
        self.source.syntax.map(Syntax::family) == other.source.syntax.map(Syntax::family)
    }

    pub fn first_line(&self) -> usize {
        self.spans.first().map_or(1, |span| span.0)
    }

    pub fn covers(&self, line: usize) -> bool {
        let mut spans = self.spans.iter();
        spans.any(|&(first, last)| (first..=last).contains(&line))
    }

    /// Its name without its parents.
    pub fn short_name(&self) -> Option<&str> {
        self.name.as_deref().map(short_name)
    }

    /// What the file defines under names that are wanted, given without their parents.
    pub fn definitions(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Passage> {
        let symbols = self.source.outline().symbols.iter();
        let wanted = symbols.filter(|symbol| is_wanted(short_name(&symbol.name)));
        wanted.map(|symbol| self.part(symbol)).collect()
    }

    /// The line that marks a definition as deprecated, in it or in the comment above it.
    pub fn deprecation(&self) -> Option<Line<'_>> {
        let text = &self.source.text;
        if !["eprecated", "EPRECATED", "Obsolete"]
            .iter()
            .any(|part| text.contains(part))
        {
            return None;
        }
        let is_comment = |line: &str| line.trim_start().starts_with(['/', '*', '#', '@', '[']);
        let is_mark = |line: &str| {
            let text = line
                .trim_start_matches([' ', '\t', '/', '*', '#', '"'])
                .to_lowercase();
            DEPRECATION_MARKS.iter().any(|mark| text.starts_with(mark))
        };
        let lines = Vec::from_iter(self.source.text.lines().zip(1..));
        let above = lines.iter().take(self.first_line() - 1).rev();
        let above = above.take_while(|(text, _)| is_comment(text));
        let own = lines.iter().filter(|(_, number)| self.covers(*number));
        let &(text, number) = above.chain(own).find(|(text, _)| is_mark(text))?;
        // In a type, it may be about one member.
        let is_whole = self.is_code()
            && self.name.is_some()
            && (number <= self.first_line() || !self.has_members());
        is_whole.then_some(Line {
            passage: self,
            number,
            text,
        })
    }

    pub fn has_members(&self) -> bool {
        let mut symbols = self.source.outline().symbols.iter();
        let own = self.name.as_deref();
        own.is_some_and(|own| symbols.any(|symbol| is_parent(own, &symbol.name)))
    }

    /// The file's definitions that begin with an assignment, without their parents.
    pub fn names_of_assignments(&self) -> &BTreeSet<String> {
        self.source.assignments.get_or_init(|| {
            let lines = Vec::from_iter(self.source.text.lines());
            let assigns = |symbol: &&Symbol| {
                let first = symbol
                    .spans
                    .first()
                    .and_then(|span| lines.get(span.0.checked_sub(1)?));
                first.is_some_and(|line| line.contains('='))
            };
            let assignments = self.source.outline().symbols.iter().filter(assigns);
            assignments
                .map(|symbol| short_name(&symbol.name).to_owned())
                .collect()
        })
    }

    /// What the file defines under this very name.
    pub fn definition(&self, full_name: &str) -> Option<Passage> {
        Some(self.part(self.source.symbol(full_name)?))
    }

    /// The innermost definition or key of the file that a line is in.
    pub fn definition_at(&self, line: usize) -> Option<Passage> {
        let length_around = |symbol: &Symbol| {
            let mut spans = symbol.spans.iter();
            let &(first, last) = spans.find(|span| (span.0..=span.1).contains(&line))?;
            Some(last - first)
        };
        let symbols = self.source.outline().symbols.iter();
        let around = symbols.filter_map(|symbol| Some((length_around(symbol)?, symbol)));
        let (_, innermost) = around.min_by_key(|&(length, _)| length)?;
        Some(self.part(innermost))
    }

    /// Whether a later version of a definition or a key surely does the same.
    pub fn is_kept_by(&self, later: &Passage) -> bool {
        let (Some(name), Some(later_name)) = (&self.name, &later.name) else {
            return false;
        };
        let symbols = (self.source.symbol(name), later.source.symbol(later_name));
        if let (Some(old), Some(new)) = symbols
            && old.print.digest == new.print.digest
        {
            return true;
        }
        let old = self.source.behaviour(name);
        let behaviours = old.zip(later.source.behaviour(later_name));
        behaviours.is_some_and(|(old, new)| old.is_kept_by(new))
    }

    fn part(&self, symbol: &Symbol) -> Passage {
        Passage {
            name: Some(symbol.name.clone()),
            spans: symbol.spans.clone(),
            ..self.file()
        }
    }

    fn lines_of<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Line<'a>> {
        let last = self.spans.iter().map(|span| span.1).max().unwrap_or(0);
        let numbered = text.lines().take(last).zip(1..);
        numbered
            .filter(|&(_, number)| self.covers(number))
            .map(|(text, number)| Line {
                passage: self,
                number,
                text,
            })
    }
}

impl Line<'_> {
    /// The line as it is written, without its indent and without credentials.
    pub fn shown(&self) -> String {
        let span = (self.number, self.number);
        one_line(&self.passage.source.shown_excerpt(&[span]))
    }
}
