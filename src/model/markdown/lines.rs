//! What can be told from a text's lines, without parsing it.

/// Each line with its offset and its line end.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (end - line.len(), line)
    })
}

/// The text without blank lines at either end. The first line keeps its indentation.
pub fn trim_blank_lines(text: &str) -> &str {
    match lines(text).find(|(_, line)| !line.trim().is_empty()) {
        Some((start, _)) => text[start..].trim_end(),
        None => "",
    }
}

/// Whether two texts differ only in blank lines, as they do after a formatter or between versions
/// of ours.
pub fn have_same_lines(one: &str, other: &str) -> bool {
    let is_text = |line: &&str| !line.trim().is_empty();
    one.lines()
        .filter(is_text)
        .eq(other.lines().filter(is_text))
}

/// Another tool's front matter, whatever it holds, and the text below it.
pub fn split_front_matter(text: &str) -> (&str, &str) {
    let mut rules = lines(text).filter(|(_, line)| line.trim_end() == "---");
    let (Some((opening, first)), Some((closing, last))) = (rules.next(), rules.next()) else {
        return ("", text);
    };
    let keys = &text[opening + first.len()..closing];
    if text[..opening].trim().is_empty() && keys.contains(':') {
        (keys, &text[closing + last.len()..])
    } else {
        ("", text)
    }
}

pub fn is_conflict_marker(line: &str) -> bool {
    let rest = line
        .strip_prefix("<<<<<<<")
        .or_else(|| line.strip_prefix(">>>>>>>"));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
}

/// What follows the bullet or the number, if this line begins a list item.
pub fn item_text(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(' ')?;
    let number = marker.strip_suffix(['.', ')']);
    let is_number = number.is_some_and(|number| number.parse::<u32>().is_ok());
    (is_number || ["-", "*", "+"].contains(&marker)).then_some(text.trim())
}

/// The marker of the list item that ends a text, such as `-`, if it ends in one.
pub fn last_bullet(text: &str) -> Option<char> {
    let is_unindented = |line: &&str| line.starts_with(|c: char| !c.is_whitespace());
    let line = text.lines().rev().find(is_unindented)?;
    let bullet = line.chars().next()?;
    ("-*+".contains(bullet) && line[1..].starts_with(' ')).then_some(bullet)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_opens_the_text_and_has_a_key() {
        assert_eq!(
            split_front_matter("\n---\na: b\n---\nText"),
            ("a: b\n", "Text")
        );
        for text in [
            "Intro\n---\na: b\n---\n",
            "---\nA rule above and below\n---\n",
        ] {
            assert_eq!(split_front_matter(text), ("", text));
        }
    }

    #[test]
    fn a_list_is_known_by_its_markers() {
        assert_eq!(item_text("12) Twelfth "), Some("Twelfth"));
        assert_eq!(item_text("-1 is no item"), None);
        assert_eq!(last_bullet("* One\n  goes on\n\n"), Some('*'));
        assert_eq!(last_bullet("- One\n\n*Emphasis*"), None);
    }
}
