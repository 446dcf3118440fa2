//! Whether a change to a file only laid its code out anew.
//!
//! Two checks must agree. The characters that no formatter touches must be the same, which covers
//! comments. And the definitions or statements concerned must keep their fingerprints, which see what
//! the first check leaves out: brackets that group, indented blocks, and what a string holds.
//!
//! Where the language is not known, any space may matter, as it does in a Makefile. There only blank
//! lines and the ends of lines are layout.

use std::collections::HashSet;

use super::Tracker;
use super::outline::Symbol;
use super::source::Source;
use super::syntax::Syntax;

/// What formatters add, remove and exchange in code, beside white space.
const LAYOUT_SIGNS: [char; 10] = ['(', ')', '{', '}', ',', ';', '\'', '"', '\\', '`'];
/// A comment that is wrapped anew has these at the start of other lines.
const COMMENT_SIGNS: [&str; 5] = ["///", "//!", "//", "# ", "* "];
/// How many characters around some lines must be as they were too. Without that, a line that has
/// only lost its end, or was copied from elsewhere, would pass.
const CONTEXT_BYTES: usize = 12;

/// What is compared of two versions of a file.
#[derive(Clone, Copy)]
pub enum Compared<'a> {
    Everything,
    /// These lines of the new version, in order.
    Lines(&'a [usize]),
    /// Only which characters it has, so that sorted imports pass. That is for a change whose
    /// author calls it formatting.
    Characters,
}

impl Tracker {
    /// Takes the old and the new content.
    pub fn is_reformatting(
        &self,
        path: &str,
        versions: [&[u8]; 2],
        compared: Compared<'_>,
    ) -> bool {
        match versions.map(|bytes| self.code.sources.of(path, bytes)) {
            [Some(old), Some(new)] => is_reformatting(&old, &new, compared),
            _ => false,
        }
    }
}

fn is_reformatting(old: &Source, new: &Source, compared: Compared<'_>) -> bool {
    let (before, after) = (Essence::of(old), Essence::of(new));
    match compared {
        Compared::Everything => before.text == after.text && keeps_everything(old, new),
        Compared::Lines(lines) => {
            let mut runs = lines.chunk_by(|line, next| line + 1 == *next);
            runs.all(|run| {
                before
                    .text
                    .contains(after.around(run[0], run[run.len() - 1]))
            }) && keeps_lines(old, new, lines)
        }
        Compared::Characters => before.characters() == after.characters(),
    }
}

fn keeps_everything(old: &Source, new: &Source) -> bool {
    match new.syntax() {
        Some(Syntax::Code(language)) => {
            let digests = |source: &Source| {
                language
                    .statements(&source.text)
                    .into_iter()
                    .map(|(_, digest)| digest)
            };
            digests(old).eq(digests(new))
        }
        Some(Syntax::Config(_)) => {
            let symbols = &new.outline().symbols;
            !symbols.is_empty() && symbols.iter().all(|symbol| is_kept(old, symbol))
        }
        Some(Syntax::Markdown) | None => true,
    }
}

/// Each line is judged by the innermost definition or key around it, or else by its statement.
fn keeps_lines(old: &Source, new: &Source, lines: &[usize]) -> bool {
    if matches!(new.syntax(), Some(Syntax::Markdown) | None) {
        return true;
    }
    let mut outside = Vec::new();
    for line in lines {
        let extent = |symbol: &Symbol| {
            let span = symbol
                .spans
                .iter()
                .find(|(first, last)| (first..=last).contains(&line));
            span.map(|(first, last)| last - first)
        };
        let holders = new
            .outline()
            .symbols
            .iter()
            .filter(|symbol| extent(symbol).is_some());
        match holders.min_by_key(|symbol| extent(symbol)) {
            Some(symbol) if !is_kept(old, symbol) => return false,
            Some(_) => {}
            None => outside.push(line),
        }
    }
    match new.syntax() {
        _ if outside.is_empty() => true,
        Some(Syntax::Code(language)) => {
            let known = language.statements(&old.text).into_iter();
            let known: HashSet<String> = known.map(|(_, digest)| digest).collect();
            language
                .statements(&new.text)
                .iter()
                .all(|((first, last), digest)| {
                    known.contains(digest)
                        || !outside.iter().any(|line| (first..=last).contains(line))
                })
        }
        _ => keeps_everything(old, new),
    }
}

fn is_kept(old: &Source, symbol: &Symbol) -> bool {
    let before = old.symbol(&symbol.name);
    before.is_some_and(|before| before.print == symbol.print)
}

/// A text without its layout, between two marks that stand for its ends.
struct Essence {
    text: String,
    /// Where each line begins in it, and where the last one ends.
    starts: Vec<usize>,
}

impl Essence {
    fn of(source: &Source) -> Essence {
        let (mut text, mut starts) = ("\n".to_owned(), Vec::new());
        let mut open_comment = None;
        for line in source.text.lines() {
            starts.push(text.len());
            match source.syntax() {
                _ if line.trim().is_empty() => {}
                None => text.extend([line.trim_end(), "\n"]),
                Some(Syntax::Markdown) => {
                    text.extend(line.split_whitespace().flat_map(|word| [word, " "]));
                }
                Some(Syntax::Code(_) | Syntax::Config(_)) => {
                    let line = line.trim_start();
                    let sign = COMMENT_SIGNS
                        .into_iter()
                        .find(|sign| line.starts_with(sign));
                    // Where comments begin and end counts, or code could be commented out unseen.
                    if sign != open_comment {
                        text.push('\n');
                    }
                    open_comment = sign;
                    let words = &line[sign.map_or(0, str::len)..];
                    text.extend(
                        words
                            .chars()
                            .filter(|c| !c.is_whitespace() && !LAYOUT_SIGNS.contains(c)),
                    );
                }
            }
        }
        starts.push(text.len());
        text.push('\n');
        Essence { text, starts }
    }

    fn characters(&self) -> Vec<u8> {
        let mut bytes =
            Vec::from_iter(self.text.bytes().filter(|byte| !byte.is_ascii_whitespace()));
        bytes.sort_unstable();
        bytes
    }

    /// These lines, with a little of what stands before and after them.
    fn around(&self, first: usize, last: usize) -> &str {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len());
        let start = start_of(first.saturating_sub(1)).saturating_sub(CONTEXT_BYTES);
        let end = start_of(last) + CONTEXT_BYTES;
        &self.text[self.text.floor_char_boundary(start)..self.text.floor_char_boundary(end)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_layout(path: &str, old: &str, new: &str, lines: Option<&[usize]>) -> bool {
        let compared = lines.map_or(Compared::Everything, Compared::Lines);
        is_reformatting(
            &Source::for_test(path, old),
            &Source::for_test(path, new),
            compared,
        )
    }

    #[test]
    fn wrapping_quotes_and_trailing_commas_are_layout() {
        let old = "# One two\n# three\ndef f(a, b):\n    return g('x', a)\n";
        let new = "# One\n# two three\ndef f(\n    a,\n    b,\n):\n    return g(\"x\", a)\n";
        assert!(is_layout("a.py", old, new, None));
        assert!(is_layout("a.py", old, new, Some(&[1, 2, 3, 4, 5, 6, 7])));
        assert!(is_layout(
            "a.md",
            "# A\n\nOne two\nthree\n",
            "# A\n\nOne\ntwo three\n",
            None
        ));
    }

    #[test]
    fn a_change_that_looks_like_layout_is_none() {
        for (old, new) in [
            ("return a + b * c", "return (a + b) * c"),
            ("return 'a b'", "return 'ab'"),
            ("return a + b", "return a"),
            ("return a  # cheap", "return a  # exact"),
            (
                "if a:\n        b()\n        c()",
                "if a:\n        b()\n    c()",
            ),
        ] {
            let [old, new] = [old, new].map(|body| format!("def f():\n    {body}\n"));
            assert!(!is_layout("a.py", &old, &new, Some(&[2])), "{new}");
            assert!(!is_layout("a.py", &old, &new, None), "{new}");
        }
        assert!(!is_layout("a.py", "run()\n", "# run()\n", None));
    }

    #[test]
    fn nor_is_such_a_change_outside_any_definition() {
        for (path, old, new) in [
            ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
            ("a.py", "x.main\n", "x.main()\n"),
            ("a.sh", "echo '$HOME'\n", "echo \"$HOME\"\n"),
            ("a.sh", "rm -r $a /tmp\n", "rm -r $a/tmp\n"),
            (
                "a.js",
                "// Start\nenableAuth();\n",
                "// Start\n// enableAuth();\n",
            ),
            ("a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"),
            ("a.css", "a .b {}\n", "a.b {}\n"),
            ("Makefile", "a:\n    b\n", "a:\n\tb\n"),
        ] {
            assert!(!is_layout(path, old, new, None), "{new}");
            assert!(
                !is_layout(path, old, new, Some(&[new.lines().count()])),
                "{new}"
            );
        }
        assert!(is_layout(
            "a.js",
            "app.use('a', b)\n",
            "app.use(\n  \"a\",\n  b,\n);\n",
            Some(&[2])
        ));
    }

    #[test]
    fn only_the_lines_that_are_asked_about_count() {
        let old =
            "def first():\n    return 'one' + 'two'\n\ndef second_function():\n    return 1\n";
        let new = old.replace('\'', "\"").replace('1', "2");
        assert!(is_layout("a.py", old, &new, Some(&[2])));
        assert!(!is_layout("a.py", old, &new, Some(&[2, 5])));
    }
}
