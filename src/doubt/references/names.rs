//! Finding names in code, outside its comments, and telling whether the code defines them.
//!
//! This goes by the words around a name, and so works in any language. It is only asked about
//! names that are nowhere now, where the question is whether they were the project's or a library's.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::anchor::code_in;
use crate::base::text::is_among;
use crate::doubt::blame::is_test;
use crate::model::citations::{is_compound, is_name_letter, places};

const KEYWORDS: &str = "actor case class const def define defmodule defp enum fn fun func function \
    interface let macro_rules! message mod module mut namespace object package protocol record rpc \
    service static struct table trait type typealias union val var";
/// These begin a variable, which may be a local one.
const VARIABLE_KEYWORDS: [&str; 7] = ["case", "const", "let", "mut", "static", "val", "var"];
/// After one of these, a name is only used.
const USES: &str = "and as assert await defer do else extends from go if impl implements import in \
    instanceof is new not of or raise return throw throws try typeof use using while with yield";
/// A longer line is generated.
const MAX_LINE_BYTES: usize = 1000;

/// How surely code defines a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Definition {
    /// It is a field, a key, a local variable or a string.
    Loose,
    /// It is a function, a type or a constant.
    Firm,
}

/// Looks for many words in one pass.
pub struct Finder<'a> {
    words: &'a [&'a str],
    automaton: AhoCorasick,
}

impl<'a> Finder<'a> {
    pub fn new(words: &'a [&'a str]) -> Result<Finder<'a>> {
        let mut builder = AhoCorasick::builder();
        // With this kind of match, a few words are sought with vector instructions.
        builder.match_kind(MatchKind::LeftmostLongest);
        let automaton = builder.kind(Some(AhoCorasickKind::DFA)).build(words)?;
        Ok(Finder { words, automaton })
    }

    /// The positions of the words that a file's code has, of those that `is_wanted`.
    pub fn used(
        &self,
        path: &str,
        bytes: &[u8],
        is_wanted: impl Fn(usize) -> bool,
    ) -> BTreeSet<usize> {
        let found = self
            .anywhere(bytes)
            .filter(|&(position, _)| is_wanted(position));
        let found = found.filter(|&(_, at)| {
            line_around(bytes, at).is_none_or(|(before, _)| !is_comment(&before))
        });
        let mut found = BTreeSet::from_iter(found.map(|(position, _)| position));
        if !found.is_empty() {
            let code = code_in(path, bytes).unwrap_or_default();
            found.retain(|&position| places(&code, self.words[position]).next().is_some());
        }
        found
    }

    /// The positions of the words that a file seems to define. One may be in a long comment.
    pub fn seemingly_defined(&self, path: &str, bytes: &[u8]) -> BTreeMap<usize, Definition> {
        let mut defined = BTreeMap::new();
        for (position, at) in self.anywhere(bytes) {
            if let Some(how) = definition_at(path, bytes, at, self.words[position]) {
                let best = defined.entry(position).or_insert(how);
                *best = how.max(*best);
            }
        }
        defined
    }

    /// The position of each word that is found, and its offset.
    fn anywhere<'b>(&'b self, bytes: &'b [u8]) -> impl Iterator<Item = (usize, usize)> + 'b {
        let is_letter = |at: usize| bytes.get(at).is_some_and(|&it| is_name_letter(it.into()));
        let found = self.automaton.find_iter(bytes);
        let whole =
            found.filter(move |it| !is_letter(it.start().wrapping_sub(1)) && !is_letter(it.end()));
        whole.map(|it| (it.pattern().as_usize(), it.start()))
    }
}

/// Taking out a file's comments costs far more than [`seeming_definition`].
pub fn definition(path: &str, bytes: &[u8], name: &str) -> Option<Definition> {
    seeming_definition(path, bytes, name)?;
    seeming_definition(path, code_in(path, bytes)?.as_bytes(), name)
}

/// It may be in a comment of several lines.
pub fn seeming_definition(path: &str, bytes: &[u8], name: &str) -> Option<Definition> {
    let text = String::from_utf8_lossy(bytes);
    let each = places(&text, name).map(|at| definition_at(path, text.as_bytes(), at, name));
    each.max().flatten()
}

fn definition_at(path: &str, bytes: &[u8], at: usize, name: &str) -> Option<Definition> {
    let (before, rest) = line_around(bytes, at)?;
    let after = rest.strip_prefix(name).filter(|_| !is_comment(&before))?;
    // Their imports list names one to a line, as other languages do the members of an enum.
    let ending = path.rsplit('.').next().unwrap_or_default();
    let lists_imports = ["js", "jsx", "mjs", "py", "svelte", "ts", "tsx", "vue"].contains(&ending);
    let is_a_member = !lists_imports && before.trim().is_empty() && after.trim() == ",";
    let before = before.trim_start_matches('\u{feff}');
    let found = by_its_neighbours(before, name, after).or(is_a_member.then_some(Definition::Loose));
    // Tests set other programs' variables and options.
    found.filter(|&how| how == Definition::Firm || !is_test(path))
}

/// A line up to an offset, and from there on. `None` if it is too long to be anybody's writing.
fn line_around(bytes: &[u8], at: usize) -> Option<(Cow<'_, str>, Cow<'_, str>)> {
    let is_end = |byte: &u8| b"\r\n".contains(byte);
    let before = bytes[at.saturating_sub(MAX_LINE_BYTES)..at]
        .rsplit(is_end)
        .next()?;
    let rest = bytes[at..bytes.len().min(at + MAX_LINE_BYTES)]
        .split(is_end)
        .next()?;
    let line = (
        String::from_utf8_lossy(before),
        String::from_utf8_lossy(rest),
    );
    (before.len() + rest.len() < MAX_LINE_BYTES).then_some(line)
}

/// Whether a line that begins so is a comment in whatever language.
fn is_comment(start: &str) -> bool {
    let start = start.trim_start();
    start.starts_with("//") || start.starts_with("# ") && !start.contains("define")
}

fn by_its_neighbours(before: &str, name: &str, after: &str) -> Option<Definition> {
    let first = before.split_whitespace().next().unwrap_or_default();
    let last = before.split_whitespace().next_back().unwrap_or_default();
    let next = after.trim();
    if ["from", "import", "use", "using"].contains(&first) || next.contains("require(") {
        return None;
    }
    let is_shouted = name.contains('_') && !name.contains(char::is_lowercase);
    let is_apart = before.ends_with(char::is_whitespace);
    let is_assigned = next.starts_with('=') && !next.starts_with("==") || next.starts_with(":=");
    let keyword = last.trim_start_matches('#').to_lowercase();
    let is_import_of_a_type = last == "type" && (next.is_empty() || next.starts_with([',', '}']));
    if is_apart && is_among(&keyword, KEYWORDS) && !is_import_of_a_type {
        let is_exported = !before.starts_with(char::is_whitespace) && is_compound(name);
        let is_firm = !VARIABLE_KEYWORDS.contains(&last) || is_exported || is_shouted;
        return Some(if is_firm {
            Definition::Firm
        } else {
            Definition::Loose
        });
    }
    // As in `void run(`, `func (s *Store) Run(` and `run() {`.
    let follows_a_type = is_apart
        && last.ends_with(|c: char| is_name_letter(c) || ">]*&".contains(c))
        && last.contains(is_name_letter)
        && !is_among(last, USES)
        && !before.contains(['=', '(', '"', '\'']);
    let opens_a_body = last.is_empty() && next.ends_with('{') && !next.contains("=>");
    let is_a_method = first == "func" && last.ends_with(')');
    if after.starts_with('(')
        && (follows_a_type || is_a_method || opens_a_body && next.contains(')'))
        || is_shouted && last.is_empty() && is_assigned
    {
        return Some(Definition::Firm);
    }
    let is_quoted = ['"', '\'']
        .iter()
        .any(|&it| before.ends_with(it) && after.starts_with(it));
    let is_keyed = (next.starts_with(':') && !next.starts_with("::")) || next.starts_with("?:");
    let is_own_field =
        before.ends_with("self.") || before.ends_with("this.") || before.ends_with('@');
    let stands_first = last.is_empty() || is_apart && follows_a_type;
    let is_typed = last.is_empty() && after.starts_with(' ') && next.starts_with(is_name_letter);
    let is_an_argument = after.starts_with('=') && before.starts_with(char::is_whitespace);
    let is_loose = is_quoted
        || is_shouted
        || is_typed && !next.starts_with("as ")
        || is_assigned && is_own_field
        || stands_first && (is_assigned && !is_an_argument || is_keyed)
        || follows_a_type && (next.starts_with(';') || next.starts_with("{ get"));
    is_loose.then_some(Definition::Loose)
}

#[cfg(test)]
mod tests {
    use super::Definition::{Firm, Loose};
    use super::*;

    #[test]
    fn a_definition_is_told_from_a_use() {
        for (line, expected) in [
            ("pub fn payOut(amount: u32) {", Some(Firm)),
            ("func (s *Store) payOut() bool {", Some(Firm)),
            ("  public List<Fee> payOut(int a) {", Some(Firm)),
            ("  payOut(a: number): void {", Some(Firm)),
            ("export const payOut = () => {", Some(Firm)),
            ("    const payOut = 3;", Some(Loose)),
            ("        self.payOut = {}", Some(Loose)),
            ("  payOut?: string;", Some(Loose)),
            ("tool(\"payOut\", run)", Some(Loose)),
            ("import { type payOut } from 'bank';", None),
            ("const payOut = require('bank');", None),
            ("  payOut,", None),
            ("  return payOut(a);", None),
            ("  payOut(() => {", None),
            ("  bank.payOut(a);", None),
            ("def payOutLater():", None),
            ("    payOut=3,", None),
            ("/*\nfunction payOut() {}\n*/", None),
        ] {
            assert_eq!(
                definition("a.ts", line.as_bytes(), "payOut"),
                expected,
                "{line}"
            );
        }
    }

    #[test]
    fn a_comment_has_no_names() {
        let finder = Finder::new(&["pay", "pay_out"]).unwrap();
        let code = b"# def pay():\ndef pay_out():\n    \"\"\"Not pay.\"\"\"\n";
        assert_eq!(finder.used("a.py", code, |_| true), [1].into());
        assert_eq!(finder.seemingly_defined("a.py", code), [(1, Firm)].into());
    }
}
