//! Java's properties, by the rules of `java.util.Properties`. Unlike INI they have no sections, no
//! quotes and no comments after a value.

use super::tree::{Member, Value};

pub fn read(text: &str) -> Member {
    let mut members = Vec::new();
    let mut lines = (1..).zip(text.lines().map(str::trim_start));
    while let Some((first, line)) = lines.next() {
        if line.is_empty() || line.starts_with(['#', '!']) {
            continue;
        }
        let (mut entry, mut last, mut latest) = (line.to_owned(), first, line);
        while goes_on(latest)
            && let Some(next) = lines.next()
        {
            (last, latest) = next;
            entry.pop();
            entry += latest;
        }
        let (key, value) = split_entry(&entry);
        members.push((key, Member::new(Value::string(value), [(first, last)])));
    }
    Member::new(Value::table(members), None)
}

/// Whether a line ends in a backslash that no other escapes.
fn goes_on(line: &str) -> bool {
    (line.len() - line.trim_end_matches('\\').len()) % 2 == 1
}

/// The key ends at the first `=`, `:` or space that is not escaped.
fn split_entry(entry: &str) -> (String, &str) {
    let mut key = String::new();
    let mut characters = entry.char_indices();
    while let Some((at, c)) = characters.next() {
        if c == '\\' {
            key.extend(characters.next().map(|(_, escaped)| escaped));
        } else if matches!(c, '=' | ':') || c.is_whitespace() {
            let rest = entry[at..].trim_start();
            return (key, rest.strip_prefix(['=', ':']).unwrap_or(rest).trim());
        } else {
            key.push(c);
        }
    }
    (key, "")
}
