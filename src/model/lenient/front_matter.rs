//! Front matter by someone who knows `key: value`, but not YAML's rules for quoting.
//!
//! Each line that can mean only one thing, such as `title: Rule 1: be short`, is respelled as valid
//! YAML in memory, and the result is parsed. A line stays one line, so messages and edits find
//! their place in the real file. What may have been cut short, such as `[a, b`, remains an error.

use crate::model::yaml::{self, Node, Value};
use crate::model::{Problem, ProblemCode};

/// Parses front matter that begins on line `first_line` of its file.
pub fn parse_front_matter(source: &str, first_line: usize) -> Result<Node, Problem> {
    let as_written = yaml::parse_with_repeats(source, first_line);
    let is_valid = matches!(&as_written, Ok(node) if !matches!(node.value, Value::Text(..)));
    // Hashtags are valid too, as a comment.
    let may_have_hashtags = source.split('#').skip(1).any(starts_with_word);
    // What is over a limit is not misspelled, and must not get past the limit as text.
    let is_over_limit = matches!(&as_written, Err(problem) if problem.code == ProblemCode::Limit);
    if is_over_limit || is_valid && !may_have_hashtags {
        return as_written;
    }

    let mut respelled = String::new();
    let mut respelled_keys = Vec::new();
    let mut key_line = first_line;
    let mut is_under_tags = false;
    for (number, line) in (first_line..).zip(source.lines()) {
        let new_line = match split_pair(line) {
            Some(pair) => {
                key_line = number;
                is_under_tags = yaml::same_key(pair.key, "tags");
                match respell_hashtags(&pair) {
                    None if !is_valid => respell_pair(line, &pair),
                    new_line => new_line,
                }
            }
            None if is_under_tags => respell_hashtag_item(line),
            None => None,
        };
        if new_line.is_some() {
            respelled_keys.push(key_line);
        }
        respelled += new_line.as_deref().unwrap_or(line);
        respelled.push('\n');
    }

    match yaml::parse_with_repeats(&respelled, first_line) {
        Ok(mut node) => {
            if let Value::Map(fields) = &mut node.value {
                for field in fields {
                    field.is_loose |= respelled_keys.binary_search(&field.line).is_ok();
                }
            }
            Ok(node)
        }
        // What looked like a hashtag was a comment after all.
        Err(_) if is_valid => as_written,
        // This names the line that is beyond help, where the first error may name one that is not.
        Err(problem) => Err(problem),
    }
}

/// Warnings for `check`: we read these lines, but a teammate's tools may not.
pub fn loose_lines(front_matter: &Node) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for field in front_matter.fields().iter().filter(|field| field.is_loose) {
        warnings.push(Problem::warning(
            ProblemCode::Yaml,
            field.line,
            format!(
                "`{}` is not strict YAML, so other tools may not read it",
                field.key
            ),
            "write each key once, as `key: \"text\"` or `key: [one, two]`",
        ));
    }
    warnings
}

/// A line at the top level that begins with a word and a colon.
struct Pair<'a> {
    key: &'a str,
    value: &'a str,
}

fn split_pair(line: &str) -> Option<Pair<'_>> {
    let (key, value) = line.split_once([':', '：'])?;
    let is_in_key = |c: char| c.is_alphanumeric() || "_- ".contains(c);
    let is_key = starts_with_word(key) && key.chars().all(is_in_key);
    let is_address = value.starts_with("//");
    (is_key && !is_address).then(|| Pair {
        key: key.trim_end(),
        value: value.trim(),
    })
}

/// `None` if the line is valid as it is, or if its meaning is in doubt.
fn respell_pair(line: &str, pair: &Pair<'_>) -> Option<String> {
    // Between stray carriage returns there may be several keys.
    if needs_no_respelling(line) || line.contains('\r') {
        return None;
    }
    let with_plain_colon = format!("{}: {}", pair.key, pair.value);
    if needs_no_respelling(&with_plain_colon) {
        return Some(with_plain_colon);
    }
    if is_unfinished(pair.value) || is_alias(pair.value) {
        return None;
    }
    Some(format!("{}: {}", pair.key, yaml::double_quoted(pair.value)))
}

/// A line that is over a limit is not misspelled, and must not get past the limit as text.
fn needs_no_respelling(line: &str) -> bool {
    match yaml::parse(line, 1) {
        Ok(node) => !node.fields().is_empty(),
        Err(problem) => problem.code == ProblemCode::Limit,
    }
}

/// Whether a value begins a list, a map or a quotation that goes on below, or that has a fault
/// inside. `[WIP] Rule 1` and `"Fast" is relative` only look so at first.
fn is_unfinished(value: &str) -> bool {
    let closing = match value.chars().next() {
        Some('[') => ']',
        Some('{') => '}',
        Some(quote @ ('"' | '\'')) => quote,
        _ => return false,
    };
    match value[1..].rsplit_once(closing) {
        Some((_, after)) => !starts_with_word(after.trim_start_matches([' ', ':', '-'])),
        None => true,
    }
}

/// `*name`, and not `*emphasis*`.
fn is_alias(value: &str) -> bool {
    value
        .strip_prefix('*')
        .is_some_and(|name| !name.contains(['*', ' ']))
}

/// `tags: #a #b`, `tags: [#a, #b]` or `tags: a, #b`.
fn respell_hashtags(pair: &Pair<'_>) -> Option<String> {
    if !yaml::same_key(pair.key, "tags") {
        return None;
    }
    let list = match pair.value.strip_prefix('[') {
        Some(inside) => inside.strip_suffix(']')?,
        None => pair.value,
    };
    if list.contains(['"', '\'', '[', ']']) {
        return None;
    }
    let mut tags = Vec::new();
    let mut has_hashtag = false;
    for item in list.split(',').map(str::trim) {
        if item.starts_with('#') {
            has_hashtag = true;
            for word in item.split_whitespace() {
                tags.push(yaml::scalar(hashtag(word)?));
            }
        } else if !item.is_empty() {
            tags.push(yaml::scalar(item));
        }
    }
    // In `tags: a # one, #two` a comment has begun before the hashtag.
    let has_comment = list.contains("# ");
    (has_hashtag && !has_comment).then(|| format!("{}: [{}]", pair.key, tags.join(", ")))
}

/// `- #a`.
fn respell_hashtag_item(line: &str) -> Option<String> {
    let (indent, item) = line.split_once("- ")?;
    let tag = hashtag(item.trim())?;
    (indent.trim().is_empty()).then(|| format!("{indent}- {}", yaml::scalar(tag)))
}

fn hashtag(word: &str) -> Option<&str> {
    let tag = word.strip_prefix('#')?;
    (starts_with_word(tag) && !tag.contains(' ')).then_some(tag)
}

fn starts_with_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_reads_as(written: &str, clean: &str) {
        let read = parse_front_matter(written, 1).unwrap();
        assert!(read.means(&yaml::parse(clean, 1).unwrap()), "{read:?}");
    }

    #[test]
    fn a_value_needs_no_quotation_marks() {
        for value in [
            "Rule 1: be short",
            "Fix: issue #12",
            "Note:",
            "@someone",
            "`ls` is slow",
            "**Accepted**",
            "[WIP] Rule 1",
            "\"Fast\" is relative",
        ] {
            let clean = format!("a: [1]\nb: {}\nc: 2\n", yaml::double_quoted(value));
            assert_reads_as(&format!("a: [1]\nb: {value}\nc: 2\n"), &clean);
        }
    }

    #[test]
    fn a_colon_needs_no_space() {
        assert_reads_as("a:b\n", "a: b");
        assert_reads_as("a：b\nc:[d]\n", "a: b\nc: [d]");
    }

    #[test]
    fn hashtags_are_tags_and_comments_are_not() {
        for written in ["#a #b", "#a, #b", "[#a, #b]", "a, #b", "\n  - #a\n  - b"] {
            assert_reads_as(&format!("tags: {written}\n"), "tags: [a, b]");
        }
        for written in [
            "tags: [a] #why\n",
            "tags: a #why\n",
            "tags: a # one, #two\n",
            "tags: #none as yet\n",
            "tags: #why\n  - a\n",
            "tags: [\"#a\"]\n",
            "other: #a\n",
        ] {
            assert_reads_as(written, written);
        }
    }

    #[test]
    fn what_is_in_doubt_stays_an_error_on_its_own_line() {
        for doubtful in [
            "b: [x, y",
            "b: \"x",
            "b: *x",
            "b: 1\nb: 2",
            "stray words",
            "b: 1\rc: 2",
        ] {
            let written = format!("a: x: y\n{doubtful}\n");
            let problem = parse_front_matter(&written, 2).unwrap_err();
            assert!(problem.line >= 3, "{problem}");
        }
    }

    #[test]
    fn only_respelled_and_repeated_keys_are_marked() {
        let read = parse_front_matter("a: 1\nb: x: y\na: 1\n", 2).unwrap();
        let marks: Vec<bool> = read.fields().iter().map(|field| field.is_loose).collect();
        assert_eq!(marks, [false, true, true]);
    }
}
