//! Finds a secret that follows its name: in configuration, code, a header, a flag or a sentence.

use std::ops::Range;

use super::value::{self, Evidence};
use super::{Finding, head, name, runs, tail};

pub const KIND: &str = "a password or key";

/// How far after its name a value may start.
const REACH: usize = 160;

const BLANKS: [char; 2] = [' ', '\t'];

/// What may close a name: quotes, emphasis, and the bracket of `env["TOKEN"]`.
const CLOSERS: [char; 7] = ['"', '\'', '`', '*', '_', ']', '\\'];

/// Longer ones come first, so that `:=` is not read as `:`.
const OPERATORS: [&str; 14] = [
    ":::=", "::=", "===", ":=", ":-", "=>", "==", "!=", "?=", ".=", "+=", "=", ":", "：",
];

pub fn find(text: &str) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    for word in runs(text, |byte| byte.is_ascii_alphanumeric()) {
        if found.last().is_none_or(|last| last.range.end <= word.start) {
            found.extend(after_scheme(text, word.clone()).or_else(|| after_name(text, word)));
        }
    }
    found
}

/// `Bearer X`, `Authorization: Basic X` and the like, and SQL's `IDENTIFIED BY 'X'`.
fn after_scheme(text: &str, word: Range<usize>) -> Option<Finding> {
    let is = |known: &str| text[word.clone()].eq_ignore_ascii_case(known);
    let follows = |label: &str| {
        tail(&text[..word.start], 24)
            .to_ascii_lowercase()
            .contains(label)
    };
    let is_scheme = ["basic", "token", "bot", "apikey", "key", "ssws"]
        .into_iter()
        .any(is);
    let (kind, evidence) = if is("bearer") || (is_scheme && follows("authorization")) {
        ("an authorization header", Evidence::Strong)
    } else if is("basic") && follows(": ") {
        ("an authorization header", Evidence::Weak)
    } else if is("by") && follows("identified ") {
        (KIND, Evidence::Password)
    } else {
        return None;
    };
    if !text[word.end..].starts_with(' ') {
        return None;
    }
    Some(Finding::new(
        kind,
        value::secret_at(text, word.end + 1, evidence)?,
    ))
}

fn after_name(text: &str, word: Range<usize>) -> Option<Finding> {
    let named = if text[word.clone()].eq_ignore_ascii_case("authorization") {
        Evidence::Weak
    } else {
        name::evidence(text, word.clone())?
    };
    let window = head(&text[word.end..], REACH);
    let after = name::after_suffix(window);
    let before = tail(&text[..word.start], 48);
    let name_start =
        before.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');

    // Each reading gives the text at which the value would start.
    let offset = |rest: &str| word.end + window.len() - rest.len();
    let secret =
        |reading: Option<&str>, evidence| value::secret_at(text, offset(reading?), evidence);
    let is_setting = name_start.ends_with('-') || before.ends_with('_') || is_netrc(before);
    let in_sentence = if named == Evidence::Password {
        named
    } else {
        Evidence::Weak
    };

    let range = secret(assigned(after), named)
        .or_else(|| secret(assigned_with_type(after), named))
        .or_else(|| secret(next_argument(after), named))
        .or_else(|| {
            secret(
                next_item(after).filter(|_| name_start.ends_with('-')),
                named,
            )
        })
        .or_else(|| secret(element_text(before, after), named))
        .or_else(|| secret(value_field(after), named))
        .or_else(|| secret(on_a_later_line(after), in_sentence))
        .or_else(|| secret(stated(after), in_sentence))
        .or_else(|| secret(next_cell(after), in_sentence))
        .or_else(|| {
            secret(
                next_word(after),
                if is_setting { named } else { Evidence::Weak },
            )
        })?;
    // "The commit that drops the API key: X".
    let follows_word = before
        .strip_suffix(' ')
        .is_some_and(|rest| rest.ends_with(char::is_alphabetic));
    let is_camel_case = text[word.start + 1..word.end].contains(char::is_uppercase);
    let ends_phrase = follows_word && !is_camel_case;
    let is_commit = ends_phrase && !is_setting && value::could_be_commit(&text[range.clone()]);
    (!is_commit).then(|| Finding::new(KIND, range))
}

/// Whether a password follows the login on its line, as in `.netrc`.
fn is_netrc(before: &str) -> bool {
    before
        .rsplit('\n')
        .next()
        .is_some_and(|line| line.contains("login "))
}

/// The text after whatever closes a name, and after the blanks that follow.
fn after_closers(text: &str) -> &str {
    text.trim_start_matches(CLOSERS).trim_start_matches(BLANKS)
}

/// `name = X`, `"name": "X"` and `**Name:** X`.
fn assigned(after: &str) -> Option<&str> {
    let rest = after_closers(after);
    let rest = OPERATORS
        .iter()
        .find_map(|operator| rest.strip_prefix(operator))?;
    // `Token::parse` is a path in Rust and C++.
    if rest.starts_with(':') {
        return None;
    }
    let closes_label = rest.trim_start_matches(['*', '_', '`']);
    let rest = if closes_label.starts_with(BLANKS) {
        closes_label
    } else {
        rest
    };
    Some(rest.trim_start_matches(BLANKS))
}

/// `name: &str = "X"` and `var name string = "X"`.
fn assigned_with_type(after: &str) -> Option<&str> {
    let (declaration, rest) = head(after, 32).split_once(" = ")?;
    let kind = declaration.trim_start_matches([':', ' ']);
    let rest = &after[head(after, 32).len() - rest.len()..];
    (!kind.contains([' ', '\n', ',']) && value::is_quoted(rest)).then_some(rest)
}

/// `set("name", "X")` and `setName("X")`.
fn next_argument(after: &str) -> Option<&str> {
    let rest = ["\",", "',", "("]
        .iter()
        .find_map(|separator| after.strip_prefix(separator))?;
    Some(rest.trim_start_matches(BLANKS)).filter(|rest| value::is_quoted(rest))
}

/// A flag and its value as two items of a list in JSON or YAML, each on a line of its own.
fn next_item(after: &str) -> Option<&str> {
    let rest = after
        .trim_start_matches(['"', '\'', ',', '\r'])
        .strip_prefix('\n')?
        .trim_start();
    let rest = rest
        .strip_prefix("- ")
        .or(value::is_quoted(rest).then_some(rest))?;
    let item = rest.lines().next()?.trim_end();
    let is_other = item.trim_start_matches(['"', '\'']).starts_with('-') || item.contains(' ');
    (!is_other).then_some(rest)
}

/// `<name>X</name>`, on one line or three.
fn element_text<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let rest = after.strip_prefix('>')?;
    let (_, tag) = before.rsplit_once('<')?;
    (!tag.contains(['/', ' ', '>'])).then(|| rest.trim_start())
}

/// `key="name" value="X"` in XML, and `name: NAME` above `value: X` in Kubernetes.
fn value_field(after: &str) -> Option<&str> {
    let rest = after
        .trim_start_matches(['"', '\'', ','])
        .trim_start()
        .trim_start_matches('"');
    assigned(rest.strip_prefix("value")?)
}

/// `name:` with the value alone on the next line, in a YAML block or a code block.
fn on_a_later_line(after: &str) -> Option<&str> {
    let rest = assigned(after)
        .or_else(|| stated(after))?
        .trim_start_matches(['|', '>', '-']);
    let mut rest = rest
        .trim_start_matches('\r')
        .strip_prefix('\n')?
        .trim_start();
    if rest.starts_with("```") {
        rest = rest.split_once('\n')?.1.trim_start();
    }
    let mut words = rest.lines().next()?.split_whitespace();
    let is_setting = words.next()?.trim_end_matches('=').contains([':', '=']);
    let is_alone = words
        .next()
        .is_none_or(|comment| comment.starts_with(['#', '<']));
    (is_alone && !is_setting).then_some(rest)
}

/// "The password is X", "set the token to X" and "the password for the staging database: X".
fn stated(after: &str) -> Option<&str> {
    const VERBS: [&str; 11] = [
        "is", "was", "to", "now", "is:", "was:", "-", "–", "—", "->", "→",
    ];
    const MOST_WORDS: usize = 6;
    let mut rest = after.trim_start_matches(CLOSERS).strip_prefix(' ')?;
    let has_subject = ["for ", "of ", "on ", "in ", "("]
        .iter()
        .any(|start| rest.starts_with(start));
    let mut found = None;
    for _ in 0..MOST_WORDS {
        let (word, next) = rest.split_at(rest.find(char::is_whitespace)?);
        rest = next.trim_start_matches(BLANKS);
        if VERBS.contains(&word) || (has_subject && word.trim_end_matches('*').ends_with(':')) {
            found = Some(rest);
        } else if found.is_some() || word.ends_with(['.', ',', ';']) {
            break;
        } else if !has_subject && !["set", "changed"].contains(&word) {
            return None;
        }
        if !rest.contains(char::is_whitespace) {
            break;
        }
    }
    found
}

/// `| name | X |`.
fn next_cell(after: &str) -> Option<&str> {
    Some(
        after_closers(after)
            .strip_prefix('|')?
            .trim_start_matches(BLANKS),
    )
}

/// `--name X`, `ENV NAME X` and "log in with the password X".
fn next_word(after: &str) -> Option<&str> {
    let rest = after
        .trim_start_matches(CLOSERS)
        .strip_prefix(BLANKS)?
        .trim_start_matches(BLANKS);
    // The next flag or setting of a command, or a remark in brackets, is not this name's value.
    let first = rest.split(char::is_whitespace).next()?;
    let is_other =
        first.starts_with(['-', '(', '[', '<', '#']) || first.trim_end_matches('=').contains('=');
    (value::is_quoted(rest) || !is_other).then_some(rest)
}
