//! How the way to a value is spelled.
//!
//! | | |
//! |---|---|
//! | `scripts.test` | keys |
//! | `"editor.tabSize"` | a key that holds a dot, a bracket or a quote |
//! | `steps[2]`, `steps[name=Build]` | an item of a list, counted from 0 or by what names it |
//! | `@types%2Fnode` | a slash, with which the first release would take the anchor for a path |

use std::fmt::Write;

/// The keys that may name an item, the best first. The last two are those of a workflow's steps and
/// of pre-commit's repositories.
pub const LABEL_KEYS: [&str; 4] = ["name", "id", "uses", "repo"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    /// What stands between the brackets.
    Item(String),
}

impl Step {
    pub fn text(&self) -> &str {
        match self {
            Step::Key(text) | Step::Item(text) => text,
        }
    }

    pub fn is_item(&self) -> bool {
        matches!(self, Step::Item(_))
    }

    /// The `name` of `[name=Build]`.
    fn label_key(&self) -> Option<&str> {
        let (key, _) = self.text().split_once('=').filter(|_| self.is_item())?;
        Some(key)
    }
}

pub fn with_key(parent: &str, key: &str) -> String {
    // An anchor that ends in a colon and a number reads as a line.
    let ends_as_lines = key
        .rsplit_once(':')
        .is_some_and(|(_, end)| end.starts_with(|c: char| c.is_ascii_digit() || c == '+'));
    let dot = if parent.is_empty() { "" } else { "." };
    let own = escaped(key, '"');
    if key.is_empty() || key.contains(['.', '[', ']', '\'']) || key.trim() != key || ends_as_lines {
        format!("{parent}{dot}\"{own}\"")
    } else {
        format!("{parent}{dot}{own}")
    }
}

pub fn with_item(parent: &str, item: &str) -> String {
    format!("{parent}[{}]", escaped(item, ']'))
}

/// Reads a stored name, or what a user typed. It cannot fail. `a["b.c"]` is `a."b.c"`.
pub fn steps(name: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut rest = name;
    loop {
        let (step, after) = first_step(rest);
        steps.push(step);
        if after.is_empty() {
            return steps;
        }
        rest = after.strip_prefix('.').unwrap_or(after);
    }
}

/// Whether two names may be of one value before and after items were added to a list around it, or
/// documents to its file.
pub fn is_shifted(one: &str, other: &str) -> bool {
    agree(one, other, |a, b| match (a.label_key(), b.label_key()) {
        // An item is also known in another way once it gains a name.
        (Some(a), Some(b)) => a != b && LABEL_KEYS.contains(&a) && LABEL_KEYS.contains(&b),
        _ => true,
    })
}

/// Whether both are names of an item with one label, in whichever lists.
pub fn ends_with_same_label(one: &str, other: &str) -> bool {
    let last = steps(one).pop().filter(|step| step.label_key().is_some());
    last.is_some() && last == steps(other).pop()
}

/// Whether two names have the same keys, whichever items they pass through.
pub fn has_same_keys(one: &str, other: &str) -> bool {
    agree(one, other, |_, _| true)
}

/// Whether a key may have been renamed, or put under another parent, and not both.
pub fn is_relative(one: &str, other: &str) -> bool {
    match (steps(one).split_last(), steps(other).split_last()) {
        (Some((last, parents)), Some((other_last, other_parents))) => {
            last == other_last || parents == other_parents
        }
        _ => false,
    }
}

fn agree(one: &str, other: &str, items_agree: impl Fn(&Step, &Step) -> bool) -> bool {
    let (mut one, mut other) = (steps(one), steps(other));
    if one.len() > other.len() {
        std::mem::swap(&mut one, &mut other);
    }
    // A file with one document has no step for it.
    if other.len() == one.len() + 1 && other[0].is_item() {
        other.remove(0);
    }
    let steps_agree =
        |(a, b): (&Step, &Step)| a == b || a.is_item() && b.is_item() && items_agree(a, b);
    one.len() == other.len() && one.iter().zip(&other).all(steps_agree)
}

fn first_step(text: &str) -> (Step, &str) {
    for (open, close) in [("[\"", "\"]"), ("['", "']"), ("\"", "\""), ("'", "'")] {
        if let Some((key, after)) = text
            .strip_prefix(open)
            .and_then(|rest| rest.split_once(close))
        {
            return (Step::Key(unescaped(key)), after);
        }
    }
    if let Some((item, after)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return (Step::Item(unescaped(item)), after);
    }
    let ends = |&(at, c): &(usize, char)| c == '.' || c == '[' && at > 0;
    let end = text
        .char_indices()
        .find(ends)
        .map_or(text.len(), |(at, _)| at);
    (Step::Key(unescaped(&text[..end])), &text[end..])
}

/// In the manner of a URL. A dot after `:` or `#` goes too, since an anchor is refused where it
/// seems to lead into `..` or `.git`.
fn escaped(text: &str, closing: char) -> String {
    let mut spelled = String::new();
    for c in text.chars() {
        let is_special = matches!(c, '%' | '/' | '\\') || c == closing || c.is_ascii_control();
        if is_special || c == '.' && spelled.ends_with([':', '#']) {
            // Writing to a string cannot fail.
            let _ = write!(spelled, "%{:02X}", u32::from(c));
        } else {
            spelled.push(c);
        }
    }
    spelled
}

fn unescaped(spelled: &str) -> String {
    let mut pieces = spelled.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(code) if code.is_ascii() => {
                text.extend([&char::from(code).to_string(), &piece[2..]]);
            }
            _ => text.extend(["%", piece]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Location;
    use crate::model::target::Part;

    proptest! {
        #[test]
        fn any_key_is_read_as_it_was_written_and_makes_a_sound_anchor(
            texts in prop::array::uniform3("(\\.\\.|\\.git|[a1é .:#/%\\\\\"'\\[\\]\n,+-]){0,6}"),
        ) {
            let [first, item, last] = texts;
            let item = format!("name={item}");
            let name = with_key(&with_item(&with_key("", &first), &item), &last);
            prop_assert_eq!(steps(&name), [Step::Key(first), Step::Item(item), Step::Key(last)]);
            prop_assert!(!name.contains('/'));
            let location = Location::parse(&format!("a.json#{name}")).unwrap();
            prop_assert_eq!(location.target().part, Part::Symbol(name));
        }
    }

    #[test]
    fn only_positions_shift() {
        assert!(is_shifted("steps[1].run", "steps[2].run"));
        assert!(is_shifted(
            "spec.replicas",
            "[Deployment=web].spec.replicas"
        ));
        assert!(!is_shifted("steps[name=a].run", "steps[name=b].run"));
        assert!(has_same_keys("steps[name=a].run", "steps[name=b].run"));
        assert!(!has_same_keys("jobs.a.run", "jobs.b.run"));
    }
}
