//! Makefiles. Both branches of a condition count.

use std::collections::{BTreeMap, BTreeSet};

use super::Scripts;
use crate::base::text::is_among;

const CONDITIONS: &str = "ifdef ifndef ifeq ifneq else endif";
/// A line that is only a call of one of these makes no rule.
const MESSAGES: &str = "error if info shell warning";

#[derive(Default)]
struct Makefile<'a> {
    /// The targets, and all that follows the colon.
    rules: Vec<(&'a str, String)>,
    /// Every word that each variable is ever given.
    variables: BTreeMap<&'a str, Vec<&'a str>>,
    includes: Vec<&'a str>,
    makes_rules: bool,
}

pub fn read(scripts: &mut Scripts, path: &str, text: &str) {
    let text = text.replace("\\\n", " ");
    let makefile = Makefile::of(&text);
    // Automake adds targets of its own.
    if makefile.makes_rules || path.ends_with(".am") {
        scripts.allow_any();
    }
    for (targets, body) in &makefile.rules {
        for target in words(targets) {
            if target == ".DEFAULT" {
                scripts.allow_any();
            } else if target.contains('$') {
                scripts.possible.extend(makefile.patterns(target));
            } else if let Some((_, ending)) =
                target.strip_prefix('.').and_then(|it| it.split_once('.'))
            {
                // `.c.o` is the old spelling of `%.o: %.c`.
                scripts.allow(&format!("%.{ending}"));
            } else {
                scripts.define(target, body);
            }
        }
    }
    for word in &makefile.includes {
        for path in makefile.patterns(word) {
            // Settings and a compiler's lists of headers have no targets that anybody cites.
            let name = super::file_name(&path);
            if !name.ends_with(".d") && !name.ends_with(".env") && !name.starts_with(".env") {
                scripts.include(&path);
            }
        }
    }
}

impl<'a> Makefile<'a> {
    fn of(text: &'a str) -> Makefile<'a> {
        let mut makefile = Makefile::default();
        let (mut is_in_rule, mut open_defines) = (false, 0_usize);
        for whole in text.lines() {
            let line = whole[..outside_references(whole, "#").unwrap_or(whole.len())].trim();
            let mut plain = line
                .split([' ', '\t', '('])
                .filter(|it| !is_among(it, "export override"));
            let first = plain.next().unwrap_or_default();
            let sign = outside_references(line, ":=");
            if let Some((_, body)) = makefile.rules.last_mut()
                && is_in_rule
                && whole.starts_with('\t')
            {
                if !line.is_empty() {
                    *body += &format!("\n{whole}");
                }
            } else if first == "define" && sign.is_none_or(|at| line[at..].ends_with('=')) {
                (is_in_rule, open_defines) = (false, open_defines + 1);
            } else if open_defines > 0 {
                open_defines -= usize::from(first == "endef");
            } else if !line.is_empty() && !is_among(first, CONDITIONS) {
                is_in_rule = makefile.read_statement(line, sign);
            }
        }
        makefile
    }

    /// `sign` is where the first colon or equals sign is. Returns whether the line begins a rule.
    fn read_statement(&mut self, line: &'a str, sign: Option<usize>) -> bool {
        self.makes_rules |= line.contains("$(eval") || line.contains("${eval");
        let Some((left, right)) = sign.map(|at| line.split_at(at)) else {
            let words = words(line);
            match words.split_first() {
                Some((first, paths)) if is_among(first, "include -include sinclude") => {
                    self.includes.extend(paths);
                }
                Some((first, _)) if first.starts_with('$') => {
                    let function = reference(first).and_then(|it| it.split_whitespace().next());
                    self.makes_rules |= !function.is_some_and(|it| is_among(it, MESSAGES));
                }
                _ => {}
            }
            return false;
        };
        let right = right.trim_start_matches(':');
        let Some(value) = right.strip_prefix('=') else {
            self.rules
                .push((left.trim_end_matches('&'), right.to_owned()));
            return true;
        };
        let name = left
            .trim_end_matches(['+', '?', '!'])
            .split_whitespace()
            .last();
        // `!=` runs a command.
        let value = if left.ends_with('!') { "%" } else { value };
        self.variables
            .entry(name.unwrap_or_default())
            .or_default()
            .extend(words(value));
        false
    }

    /// What a word with variables and functions may come to.
    fn patterns(&self, word: &'a str) -> BTreeSet<String> {
        let (mut patterns, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut waiting = vec![word];
        while let Some(word) = waiting.pop() {
            if !seen.insert(word) {
                continue;
            }
            let Some(inner) = reference(word) else {
                patterns.insert(masked(word));
                continue;
            };
            let (function, arguments) = inner.split_once(' ').unwrap_or((inner, ""));
            let argument =
                |at: usize| masked(split(arguments, ",").get(at).map_or("%", |it| it.trim()));
            if let Some(values) = self.variables.get(inner) {
                waiting.extend(values);
            } else if is_among(function, "sort strip wildcard") {
                waiting.extend(words(arguments));
            } else {
                patterns.insert(match (function, function.split_once('=')) {
                    ("addprefix", _) => argument(0) + "%",
                    ("addsuffix", _) => format!("%{}", argument(0)),
                    ("patsubst", _) => argument(1),
                    // As in `$(SOURCES:.c=.o)`.
                    (_, Some((_, new))) if new.contains('%') => masked(new),
                    (_, Some((_, new))) => format!("%{}", masked(new)),
                    _ => "%".to_owned(),
                });
            }
        }
        patterns
    }
}

/// What is between the brackets, if the word is one reference and nothing else.
fn reference(word: &str) -> Option<&str> {
    let inner = word.strip_prefix("$(").or(word.strip_prefix("${"))?;
    inner
        .strip_suffix([')', '}'])
        .filter(|_| outside(word).count() == 1)
}

/// With a `%` for each reference and each wildcard.
fn masked(word: &str) -> String {
    if word
        .split('$')
        .skip(1)
        .any(|it| !it.starts_with(['(', '{']))
    {
        return "%".to_owned();
    }
    outside(word)
        .map(|(_, c)| if "$*".contains(c) { '%' } else { c })
        .collect()
}

/// The characters that are not in brackets, and their places. Of a reference, the `$` is left.
fn outside(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0_usize;
    text.char_indices().filter(move |&(_, c)| {
        let was_outside = depth == 0;
        match c {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0
    })
}

fn outside_references(text: &str, wanted: &str) -> Option<usize> {
    outside(text)
        .find(|&(_, c)| wanted.contains(c))
        .map(|(at, _)| at)
}

fn split<'a>(mut text: &'a str, separators: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    while let Some(at) = outside_references(text, separators) {
        parts.push(&text[..at]);
        text = &text[at + 1..];
    }
    parts.push(text);
    parts
}

fn words(text: &str) -> Vec<&str> {
    split(text, " \t")
        .into_iter()
        .filter(|it| !it.is_empty())
        .collect()
}
