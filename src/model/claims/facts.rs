//! What a line says, in a form in which prose and code can be compared.
//!
//! `retry(times=3)` has the names `retry` and `times`, the number 3, and the setting `times=3`.
//! "We are on vitest 3" and `"vitest": "^3.1.0"` both have the setting `vitest=3`. No language is
//! known here, so the same holds for a config file or a Makefile.

use std::ops::Range;

/// Longer words are hashes or encoded data.
const MAX_WORD_BYTES: usize = 64;
/// How many signs and spaces may stand between a name and its value, not counting an indent.
const MAX_GAP: usize = 6;
/// Chinese and Japanese put no space between their own words and a name from the code.
const FIRST_IDEOGRAPH: char = '\u{2e80}';
/// As in "`PAUSE` is 20" and "`PAUSE` defaults to 20".
const LINKING_WORDS: [&str; 5] = ["is", "to", "defaults", "set", "of"];
const KEYWORD_VALUES: [&str; 5] = ["true", "false", "none", "null", "nil"];

/// In lower case, and with `_` for `-`, so that `--dry-run` and `DRY_RUN` meet.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fact {
    Name(String),
    Number(String),
    Setting { name: String, value: String },
}

impl Fact {
    /// Its name, unless it is a number.
    pub fn name(&self) -> Option<&str> {
        match self {
            Fact::Name(name) | Fact::Setting { name, .. } => Some(name),
            Fact::Number(_) => None,
        }
    }

    /// Every line that has the fact has this, in some letter case. Looking for it is far cheaper.
    pub fn needle(&self) -> &str {
        match self {
            Fact::Name(name) | Fact::Setting { name, .. } => {
                let parts = name.split('_');
                parts.max_by_key(|part| part.len()).unwrap_or(name)
            }
            // The digits after the first may be parted by `_`.
            Fact::Number(digits) => &digits[..1],
        }
    }

    /// Where a line has it.
    pub fn within(&self, line: &str) -> Option<Range<usize>> {
        if !line.to_lowercase().contains(self.needle()) {
            return None;
        }
        let mut found = facts(line).into_iter();
        found.find_map(|(fact, range)| (fact == *self).then_some(range))
    }
}

/// A word or a number, and where it stands.
struct Atom {
    text: String,
    is_number: bool,
    range: Range<usize>,
}

/// Each with the part of the line that says it. The most exact form of a version comes first.
pub fn facts(line: &str) -> Vec<(Fact, Range<usize>)> {
    let atoms = atoms(line);
    let mut facts = Vec::new();
    for (index, atom) in atoms.iter().enumerate() {
        let values = values(line, atom);
        let before = if values.is_empty() {
            &[]
        } else {
            &atoms[..index]
        };
        for name in set_names(line, before, atom) {
            for value in &values {
                let setting = Fact::Setting {
                    name: name.text.clone(),
                    value: (*value).to_owned(),
                };
                facts.push((setting, name.range.start..atom.range.end));
            }
        }
        if atom.is_number {
            let numbers = values.iter().map(|&value| Fact::Number(value.to_owned()));
            facts.extend(numbers.map(|number| (number, atom.range.clone())));
            continue;
        }
        facts.push((Fact::Name(atom.text.clone()), atom.range.clone()));
        let written = &line[atom.range.clone()];
        if written.contains('-') {
            // It may as well be a subtraction, or a package with a prefix.
            let parts = written
                .split('-')
                .map(|part| Fact::Name(part.to_lowercase()));
            facts.extend(parts.map(|part| (part, atom.range.clone())));
        }
    }
    facts
}

/// What an atom counts as where a name is set to it. Version 3.1.0 is also 3.1 and 3.
fn values<'a>(line: &str, atom: &'a Atom) -> Vec<&'a str> {
    let (before, after) = (&line[..atom.range.start], &line[atom.range.end..]);
    let text = atom.text.as_str();
    if !atom.is_number {
        let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
        return Vec::from_iter((is_quoted || KEYWORD_VALUES.contains(&text)).then_some(text));
    }
    let is_version = text.matches('.').count() > 1
        || before.ends_with(['^', '~', '@', '"', '\''])
        || ["==", ">=", "~=", "~>"]
            .iter()
            .any(|sign| before.trim_end().ends_with(sign))
        || line[atom.range.clone()].starts_with('v');
    let mut values = vec![text];
    if is_version {
        values.extend(text.rmatch_indices('.').map(|(dot, _)| &text[..dot]));
    }
    values
}

/// The names that a value belongs to: the one before it, and the one before that if only a type or
/// the word "version" stands between.
fn set_names<'a>(line: &str, before: &'a [Atom], value: &Atom) -> Vec<&'a Atom> {
    let gap = |left: &Atom, right: &Atom| &line[left.range.end..right.range.start];
    let Some(nearest) = before.last().filter(|atom| !atom.is_number) else {
        return Vec::new();
    };
    let signs = gap(nearest, value).replace([' ', '\t'], "");
    // Of `["a", "b"]`, neither is the value of the other.
    let is_set = value.is_number
        || KEYWORD_VALUES.contains(&value.text.as_str())
        || signs.contains(['=', ':', '(']);
    if signs.len() > MAX_GAP || !is_set {
        return Vec::new();
    }
    let is_link = |atom: &&Atom| LINKING_WORDS.contains(&atom.text.as_str());
    if is_link(&nearest) && line[..nearest.range.start].ends_with(' ') {
        let subject = before
            .iter()
            .rev()
            .take(LINKING_WORDS.len())
            .find(|atom| !is_link(atom));
        return Vec::from_iter(subject.filter(|atom| !atom.is_number));
    }
    let mut names = vec![nearest];
    if let [.., further, _] = before {
        let is_type = gap(further, nearest).trim() == ":" && signs.starts_with('=');
        if !further.is_number && (is_type || nearest.text == "version") {
            names.push(further);
        }
    }
    names
}

fn atoms(line: &str) -> Vec<Atom> {
    let mut atoms = Vec::new();
    let mut at = 0;
    while let Some(skipped) = line[at..].find(is_word_letter) {
        let start = at + skipped;
        let rest = &line[start..];
        let digits = rest.strip_prefix('v').unwrap_or(rest);
        let is_number = digits.starts_with(|c: char| c.is_ascii_digit()) && !rest.starts_with("0x");
        let (text, length) = if is_number {
            let length = joined_length(digits, '.', |c| c.is_ascii_digit() || c == '_');
            // A unit or a type may follow, as in `30s` and `5u32`.
            let suffix = digits[length..].find(|c| !is_word_letter(c));
            let whole = length + suffix.unwrap_or(digits.len() - length);
            let text = digits[..length].replace('_', "");
            (text, rest.len() - digits.len() + whole)
        } else {
            let length = joined_length(rest, '-', is_word_letter);
            (folded(&rest[..length]), length)
        };
        at = start + length;
        if length <= MAX_WORD_BYTES {
            atoms.push(Atom {
                text,
                is_number,
                range: start..at,
            });
        }
    }
    atoms
}

/// The length of the runs of letters that open a text, with a joint between each two. A word does
/// not go on with a number, as `python-3.8` would.
fn joined_length(text: &str, joint: char, is_letter: impl Fn(char) -> bool) -> usize {
    let mut length = 0;
    loop {
        let rest = &text[length..];
        length += rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
        let goes_on = |c: char| is_letter(c) && c.is_ascii_digit() == (joint == '.');
        match text[length..].strip_prefix(joint) {
            Some(after) if after.starts_with(goes_on) => length += 1,
            _ => return length,
        }
    }
}

fn folded(word: &str) -> String {
    let lower = word.to_lowercase();
    if lower.contains('-') {
        lower.replace('-', "_")
    } else {
        lower
    }
}

fn is_word_letter(c: char) -> bool {
    c.is_alphanumeric() && c < FIRST_IDEOGRAPH || c == '_'
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn settings(line: &str) -> Vec<String> {
        let setting = |(fact, _)| match fact {
            Fact::Setting { name, value } => Some(format!("{name}={value}")),
            _ => None,
        };
        facts(line).into_iter().filter_map(setting).collect()
    }

    #[test]
    fn a_setting_is_found_however_it_is_written() {
        for (line, setting) in [
            ("retry(times=3)", "times=3"),
            ("const MAX_SIZE: u32 = 10_000;", "max_size=10000"),
            (r#""vitest": "^3.1.0","#, "vitest=3"),
            ("We are on vitest 3.", "vitest=3"),
            (r#"clap = { version = "4.6" }"#, "clap=4"),
            ("github.com/spf13/viper v1.4.0", "viper=1.4"),
            ("FROM node:18-slim", "node=18"),
            ("'verify' => true,", "verify=true"),
            ("log-level: 'info'", "log_level=info"),
        ] {
            assert!(settings(line).contains(&setting.to_owned()), "{line}");
        }
    }

    #[test]
    fn a_fraction_is_no_version_and_a_list_has_no_settings() {
        assert_eq!(settings("timeout = 3.5"), ["timeout=3.5"]);
        assert_eq!(settings("times=30"), ["times=30"]);
        assert!(settings(r#"["a", "b"]"#).is_empty());
    }

    proptest! {
        #[test]
        fn a_fact_is_found_again_in_its_line(line in "[a-cİvX0-2é_ =:.\"'-]{0,24}") {
            for (fact, _) in facts(&line) {
                prop_assert!(fact.within(&line).is_some(), "{fact:?}");
            }
        }
    }
}
