//! What to say instead, when a user names something that a file does not have. Every name and line
//! number that is suggested is in the file.

use super::lines::{Span, words};
use super::outline::{Standing, Symbol, is_parent, short_name};
use super::source::Source;
use crate::base::text::{near_matches, some_of};
use crate::model::target::{Part, Target};

/// How many names a hint lists.
pub const LISTED_NAMES: usize = 10;

pub fn for_unknown_name(path: &str, source: &Source, typed: &str) -> String {
    let outline = source.outline();
    let symbols = outline.all_where(|symbol| symbol.standing != Standing::Doubtful);
    let near = near_names(typed, &symbols);
    if !near.is_empty() {
        return format!("did you mean {}?", to_choose_from(&near));
    }
    let mention = mention(&source.text, typed);
    let is_hidden = |&&(first, last): &&Span| {
        symbols.is_empty() || mention.is_some_and(|(line, _)| (first..=last).contains(&line))
    };
    if let Some((line, _)) = outline.unread.iter().find(is_hidden) {
        let lines = lines_instead(path, &source.text, typed);
        format!("the file does not parse at line {line}; fix that, or {lines}")
    } else if symbols.is_empty() {
        format!(
            "it has nothing with a name; {}",
            lines_instead(path, &source.text, typed)
        )
    } else {
        let listed = to_choose_from(&to_list(typed, &symbols));
        match mention {
            Some(_) => format!(
                "it has {listed}; or {}",
                lines_instead(path, &source.text, typed)
            ),
            None => format!("it has {listed}"),
        }
    }
}

/// Names or places, with quotes where a shell would need them.
pub fn to_choose_from(names: &[impl AsRef<str>]) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./#:@%=+?~".contains(c);
    let quoted = names.iter().map(AsRef::as_ref).map(|name| {
        if name.chars().all(is_plain) {
            name.into()
        } else {
            shell_words::quote(name)
        }
    });
    some_of(&Vec::from_iter(quoted), LISTED_NAMES)
}

/// The lines where a name stands, or else all of them.
pub fn lines_instead(path: &str, text: &str, typed: &str) -> String {
    let at = |(first, last)| Target {
        path: path.to_owned(),
        part: Part::Lines(first, last),
    };
    match (mention(text, typed), text.lines().count()) {
        (Some(span), _) => format!("name lines instead: {}", at(span)),
        (None, 0) => "anchor the whole file, which is empty".to_owned(),
        (None, count) => format!("name lines instead, within {}", at((1, count))),
    }
}

/// For a range that is backwards, beyond the end, or blank.
pub fn for_unknown_lines(path: &str, text: &str, (first, last): Span) -> String {
    let numbered = (1..).zip(text.lines());
    let with_text: Vec<usize> = numbered
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, _)| number)
        .collect();
    let nearest = |line: usize| {
        with_text
            .iter()
            .copied()
            .min_by_key(|own| own.abs_diff(line))
    };
    let (Some(start), Some(end)) = (nearest(first.min(last)), nearest(first.max(last))) else {
        return "the file has no text; anchor it whole".to_owned();
    };
    let nearest = Target {
        path: path.to_owned(),
        part: Part::Lines(start, end),
    };
    let count = text.lines().count();
    format!(
        "name FIRST-LAST from 1 to {count}, the lower first, and not blank lines alone; the nearest is {nearest}"
    )
}

fn near_names<'s>(typed: &str, symbols: &[&'s Symbol]) -> Vec<&'s str> {
    // Written as paths, names are also matched by their last part alone.
    let as_path = |name: &str| name.replace("::", "/").replace(['.', '#'], "/");
    let paths: Vec<String> = symbols.iter().map(|symbol| as_path(&symbol.name)).collect();
    let near = near_matches(&as_path(typed), paths.iter().map(String::as_str));
    let positions = near
        .iter()
        .filter_map(|near| paths.iter().position(|path| path == near));
    positions
        .map(|position| symbols[position].name.as_str())
        .collect()
}

/// The members of the innermost parent that the user got right, or else all names, with the
/// outermost first.
fn to_list<'s>(typed: &str, symbols: &[&'s Symbol]) -> Vec<&'s str> {
    let mut names: Vec<&str> = symbols.iter().map(|symbol| symbol.name.as_str()).collect();
    let parents = names.iter().copied().filter(|name| is_parent(name, typed));
    if let Some(parent) = parents.max_by_key(|name| name.len())
        && names.iter().any(|name| is_parent(parent, name))
    {
        names.retain(|name| is_parent(parent, name));
    }
    names.sort_by_key(|name| name.matches(['.', '#', '[']).count());
    names
}

/// The least indented line that has the words of a name, with the lines that are indented under it
/// and the bracket that closes them. Comments and imports are passed over.
fn mention(text: &str, typed: &str) -> Option<Span> {
    let wanted: Vec<String> = words(short_name(typed)).map(str::to_lowercase).collect();
    let lines: Vec<&str> = text.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let has_name = |line: &str| {
        let lower = line.to_lowercase();
        let is_aside = ["//", "--", "# ", "/*", "* ", ";", "import ", "using "]
            .iter()
            .any(|sign| line.trim_start().starts_with(sign));
        !is_aside
            && wanted
                .iter()
                .all(|wanted| words(&lower).any(|word| word == wanted))
    };
    wanted.first()?;
    let first = (0..lines.len())
        .filter(|&at| has_name(lines[at]))
        .min_by_key(|&at| indent(lines[at]))?;
    let mut last = first;
    for (at, line) in lines.iter().enumerate().skip(first + 1) {
        let content = line.trim();
        if content.is_empty() {
            continue;
        }
        let is_inside = indent(line) > indent(lines[first]) || content == "{" && at == first + 1;
        let closes = last > first && (content.starts_with([')', ']', '}']) || content == "end");
        if is_inside || closes && indent(line) == indent(lines[first]) {
            last = at;
        }
        if !is_inside {
            break;
        }
    }
    Some((first + 1, last + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_that_are_suggested_are_those_of_the_name() {
        let sql = "-- The users.\nCREATE TABLE orders (\n  who REFERENCES users\n);\nCREATE TABLE Users (\n  id int\n);\n\nDROP x;\n";
        assert_eq!(mention(sql, "users"), Some((5, 7)));
        assert_eq!(mention(sql, "x"), Some((9, 9)));
        assert_eq!(mention(sql, "use"), None);
    }
}
