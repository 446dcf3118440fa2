//! Whether a change to a file only laid its code out anew.
//!
//! Two checks must agree. The characters that no formatter touches must be the same, which covers
//! comments and the code outside any definition. And the definitions concerned must keep their
//! fingerprints, which see what the first check leaves out: brackets that group, indented blocks,
//! and spaces in strings.

use super::Tracker;
use super::outline::Symbol;
use super::source::Source;

/// What formatters add, remove and exchange in code, beside white space.
const LAYOUT_SIGNS: [char; 10] = ['(', ')', '{', '}', ',', ';', '\'', '"', '\\', '`'];
/// A comment that is wrapped anew has these at the start of other lines.
const COMMENT_SIGNS: [&str; 5] = ["///", "//!", "//", "# ", "* "];
/// How many characters around some lines must be as they were too. Without that, a line that has
/// only lost its end, or was copied from elsewhere, would pass.
const CONTEXT_BYTES: usize = 12;

impl Tracker {
    /// Takes the old and the new content. `lines` are the new one's, in order, and without them the
    /// whole file is meant.
    pub fn is_reformatting(
        &self,
        path: &str,
        versions: [&[u8]; 2],
        lines: Option<&[usize]>,
    ) -> bool {
        match versions.map(|bytes| self.code.sources.of(path, bytes)) {
            [Some(old), Some(new)] => is_reformatting(&old, &new, lines),
            _ => false,
        }
    }
}

fn is_reformatting(old: &Source, new: &Source, lines: Option<&[usize]>) -> bool {
    let is_code = new.is_code();
    let (before, after) = (
        Essence::of(&old.text, is_code),
        Essence::of(&new.text, is_code),
    );
    let has_same_essence = match lines {
        None => before.text == after.text,
        Some(lines) => lines.chunk_by(|line, next| line + 1 == *next).all(|run| {
            before
                .text
                .contains(after.around(run[0], run[run.len() - 1]))
        }),
    };
    has_same_essence && (!is_code || keeps_definitions(old, new, lines))
}

fn keeps_definitions(old: &Source, new: &Source, lines: Option<&[usize]>) -> bool {
    let symbols = &new.outline().symbols;
    let is_kept = |symbol: &Symbol| {
        let before = old.symbol(&symbol.name);
        before.is_some_and(|before| before.print == symbol.print)
    };
    let Some(lines) = lines else {
        return symbols.iter().all(is_kept);
    };
    lines.iter().all(|line| {
        let extent = |symbol: &Symbol| {
            let span = symbol
                .spans
                .iter()
                .find(|(first, last)| (first..=last).contains(&line));
            span.map(|(first, last)| last - first)
        };
        let holders = symbols.iter().filter(|symbol| extent(symbol).is_some());
        holders
            .min_by_key(|symbol| extent(symbol))
            .is_none_or(is_kept)
    })
}

/// A text without its layout, between two marks that stand for its ends.
struct Essence {
    text: String,
    /// Where each line begins in it, and where the last one ends.
    starts: Vec<usize>,
}

impl Essence {
    fn of(source: &str, is_code: bool) -> Essence {
        let (mut text, mut starts) = ("\n".to_owned(), Vec::new());
        let mut last_sign = None;
        let is_layout = |c: &char| c.is_whitespace() || is_code && LAYOUT_SIGNS.contains(c);
        for line in source.lines().map(str::trim_start) {
            starts.push(text.len());
            let mut signs = COMMENT_SIGNS.iter().filter(|_| is_code);
            // The sign of a comment's first line stays, or code could be commented out unseen.
            let sign = signs.find(|sign| line.starts_with(**sign));
            let goes_on = sign.is_some() && sign == last_sign;
            let words = if goes_on {
                &line[sign.map_or(0, |sign| sign.len())..]
            } else {
                line
            };
            last_sign = sign;
            text.extend(words.chars().filter(|c| !is_layout(c)));
        }
        starts.push(text.len());
        text.push('\n');
        Essence { text, starts }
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
        is_reformatting(
            &Source::for_test(path, old),
            &Source::for_test(path, new),
            lines,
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
    fn only_the_lines_that_are_asked_about_count() {
        let old =
            "def first():\n    return 'one' + 'two'\n\ndef second_function():\n    return 1\n";
        let new = old.replace('\'', "\"").replace('1', "2");
        assert!(is_layout("a.py", old, &new, Some(&[2])));
        assert!(!is_layout("a.py", old, &new, Some(&[2, 5])));
    }
}
