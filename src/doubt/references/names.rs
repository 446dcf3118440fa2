//! Finding names in code, outside its comments, and telling whether the code defines them.
//!
//! This goes by the words around a name, and so works in any language. It is only asked about
//! names that are nowhere now, where the question is whether they were the project's or a library's.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::anchor::code_in;
use crate::model::citations::{is_compound, is_name_letter};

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
        let automaton = builder.kind(Some(AhoCorasickKind::DFA)).build(words)?;
        Ok(Finder { words, automaton })
    }

    /// The positions of the words that a file's code has, of those that `is_wanted`.
    pub fn used(&self, path: &str, bytes: &[u8], is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut found = self.anywhere(bytes);
        found.retain(|&position| is_wanted(position));
        if found.is_empty() {
            return Vec::new();
        }
        let code = code_in(path, bytes).unwrap_or_default();
        found.retain(|&position| places(&code, self.words[position]).next().is_some());
        found.into_iter().collect()
    }

    /// The positions of the words that a file defines.
    pub fn defined(&self, path: &str, bytes: &[u8]) -> Vec<(usize, Definition)> {
        let mut found = self.anywhere(bytes);
        if !found.is_empty() {
            // Taking the comments out costs more than this first look.
            let text = String::from_utf8_lossy(bytes);
            found.retain(|&position| definition(path, &text, self.words[position]).is_some());
        }
        if found.is_empty() {
            return Vec::new();
        }
        let code = code_in(path, bytes).unwrap_or_default();
        let defined = |position| Some((position, definition(path, &code, self.words[position])?));
        found.into_iter().filter_map(defined).collect()
    }

    fn anywhere(&self, bytes: &[u8]) -> BTreeSet<usize> {
        let is_letter = |at: usize| bytes.get(at).is_some_and(|&it| is_name_letter(it.into()));
        let found = self.automaton.find_overlapping_iter(bytes);
        let whole =
            found.filter(|it| !is_letter(it.start().wrapping_sub(1)) && !is_letter(it.end()));
        whole.map(|it| it.pattern().as_usize()).collect()
    }
}

/// Where a text has a word that is not part of a longer one.
pub fn places<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let all = text.match_indices(word).map(|(at, _)| at);
    all.filter(move |&at| {
        !text[..at].ends_with(is_name_letter)
            && !text[at + word.len()..].starts_with(is_name_letter)
    })
}

/// As [`Finder::defined`], for one name.
pub fn definition_in(path: &str, bytes: &[u8], name: &str) -> Option<Definition> {
    places(&String::from_utf8_lossy(bytes), name).next()?;
    definition(path, &code_in(path, bytes)?, name)
}

fn definition(path: &str, code: &str, name: &str) -> Option<Definition> {
    // Their imports list names one to a line, as other languages do the members of an enum.
    let ending = path.rsplit('.').next().unwrap_or_default();
    let lists_imports = ["js", "jsx", "mjs", "py", "svelte", "ts", "tsx", "vue"].contains(&ending);
    let mut best = None;
    for line in code.lines().filter(|line| line.len() <= MAX_LINE_BYTES) {
        for at in places(line, name) {
            let (before, after) = (&line[..at], &line[at + name.len()..]);
            let is_a_member = !lists_imports && before.trim().is_empty() && after.trim() == ",";
            let found = by_its_neighbours(before, name, after);
            best = best.max(found.or(is_a_member.then_some(Definition::Loose)));
        }
    }
    best
}

fn by_its_neighbours(before: &str, name: &str, after: &str) -> Option<Definition> {
    let is_among = |list: &str, word: &str| list.split(' ').any(|it| it == word);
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
    if is_apart && is_among(KEYWORDS, &keyword) && !is_import_of_a_type {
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
        && !is_among(USES, last)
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
    let is_loose = is_quoted
        || is_shouted
        || is_typed && !next.starts_with("as ")
        || is_assigned && is_own_field
        || stands_first && (is_assigned || is_keyed)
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
        ] {
            assert_eq!(definition("a.ts", line, "payOut"), expected, "{line}");
        }
    }

    #[test]
    fn a_comment_has_no_names() {
        let finder = Finder::new(&["pay", "pay_out"]).unwrap();
        let code = b"# def pay():\ndef pay_out():\n    \"\"\"Not pay.\"\"\"\n";
        assert_eq!(finder.used("a.py", code, |_| true), [1]);
        assert_eq!(finder.defined("a.py", code), [(1, Firm)]);
    }
}
