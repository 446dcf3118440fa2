//! Looks for several names at once, for a caller that would rather have no answer than a slow one.

use std::collections::HashSet;

use anyhow::Result;

use super::fingerprint::Scheme;
use super::named::word_to_seek;
use super::source::Source;
use super::syntax::Syntax;
use super::tracker::Tracker;
use crate::base::text::is_among;
use crate::model::citations::{is_name_letter, places};
use crate::model::target::Target;

/// A line that begins with one of these defines nothing.
const IDLE_LINES: [&str; 8] = [
    "//", "/*", "* ", "# ", "import ", "from ", "use ", "pub use ",
];
/// What follows one of these words is used there.
const BEFORE_USES: &str =
    "and assert await extends if implements in new not or raise return throw yield";

pub struct NameSearch<'t> {
    tracker: &'t Tracker,
    /// How many more bytes may be parsed.
    allowance: usize,
    parsed: HashSet<u64>,
}

impl<'t> NameSearch<'t> {
    pub fn new(tracker: &'t Tracker, allowance: usize) -> NameSearch<'t> {
        NameSearch {
            tracker,
            allowance,
            parsed: HashSet::new(),
        }
    }

    /// The files in which any of these names may be. It reads the whole work tree, once.
    pub fn files_with(&self, names: &[&str]) -> Result<Vec<String>> {
        let mut words = Vec::new();
        for scheme in [Scheme::Symbol, Scheme::Key] {
            words.extend(names.iter().filter_map(|name| word_to_seek(name, scheme)));
        }
        words.sort();
        words.dedup();
        self.tracker.code.snapshot.repo.files_with_words(&words)
    }

    /// The definitions of a name in these files, or failing any, the keys. `None` if the allowance
    /// ran out before every file was looked at, for then one that was found may not be the only one.
    pub fn named(&mut self, name: &str, files: &[String]) -> Result<Option<Vec<Target>>> {
        for scheme in [Scheme::Symbol, Scheme::Key] {
            let Some(word) = word_to_seek(name, scheme) else {
                continue;
            };
            let tracker = self.tracker;
            let mut is_complete = true;
            let found = tracker.named_among(name, scheme, files.to_vec(), |source| {
                if !is_complete || !may_define(source, &word) {
                    return false;
                }
                is_complete = self.can_afford(source);
                is_complete
            })?;
            if !is_complete {
                return Ok(None);
            } else if !found.is_empty() {
                return Ok(Some(found));
            }
        }
        Ok(Some(Vec::new()))
    }

    fn can_afford(&mut self, source: &Source) -> bool {
        if !self.parsed.contains(&source.key) {
            let Some(left) = self.allowance.checked_sub(source.text.len()) else {
                return false;
            };
            self.allowance = left;
            self.parsed.insert(source.key);
        }
        true
    }
}

/// Most files that have a name only use it, which their lines show without parsing.
fn may_define(source: &Source, word: &str) -> bool {
    let is_code = matches!(source.syntax, Some(Syntax::Code(_)));
    let text = &source.text;
    // A line may be a whole minified file, so only what is near the word is looked at.
    const REACH: usize = 200;
    places(text, word).any(|at| {
        let end = at + word.len();
        let before = &text[text.floor_char_boundary(at.saturating_sub(REACH))..at];
        let after = &text[end..text.floor_char_boundary(end + REACH)];
        let before = before.rsplit('\n').next().unwrap_or_default();
        !is_code || !is_only_a_use(before, after.lines().next().unwrap_or_default())
    })
}

/// Judges a name by the rest of its line, in any language. In doubt, it may be a definition.
fn is_only_a_use(before: &str, after: &str) -> bool {
    let is_indented = !before.is_empty();
    if IDLE_LINES
        .iter()
        .any(|it| before.trim_start().starts_with(it))
    {
        return true;
    }
    let (before, after) = (before.trim(), after.trim());
    let mut words = before.split(|c| !is_name_letter(c));
    // These define a name in the midst of a line: `def self.build`, `define('MAX'`, `(val size`.
    if words.any(|word| is_among(word, "define fun self val var")) && !before.ends_with("self.")
        || before.starts_with("def self.")
    {
        return false;
    }
    if before.ends_with('.') || before.ends_with("->") {
        return !after.starts_with('=') && !before.starts_with("function ");
    }
    let is_a_call = after.starts_with('(') && after.trim_end_matches([';', ',']).ends_with(')');
    let is_in_parentheses = before.matches('(').count() > before.matches(')').count();
    before.is_empty() && is_indented && is_a_call
        || is_in_parentheses && !before.ends_with('*')
        || before.contains(" = ") && !before.ends_with(['{', ','])
        || is_among(before.rsplit(' ').next().unwrap_or_default(), BEFORE_USES)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn may(line: &str) -> bool {
        may_define(&Source::for_test("a.py", line), "fee")
    }

    #[test]
    fn a_file_is_passed_over_only_if_its_lines_plainly_use_the_name() {
        for line in [
            "    def fee(self):",
            "func (t *Till) fee() int {",
            "int Till::fee(void)",
            "fee(void)",
            "  fee(cart) {",
            "  def self.fee",
            "exports.fee = () => 1",
            "fun String.fee() = 1",
            "class Till(val fee: Int)",
            "define('fee', 1);",
            "typedef int (*fee)(void);",
            "  attr_reader :total, :fee",
            "#define fee 1",
            "pub(crate) fn fee() {",
        ] {
            assert!(may(line), "{line}");
        }
        for line in [
            "from pay import fee",
            "    total = 1 + fee(cart)",
            "    self.fee(cart)",
            "    return fee",
            "    print(1, fee)",
            "    fee(cart);",
            "    // The fee is small.",
            "def fees(): pass",
        ] {
            assert!(!may(line), "{line}");
        }
    }
}
