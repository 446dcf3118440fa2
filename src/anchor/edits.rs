//! Follows lines from one version of a text to another.
//!
//! A line or two say too little to be known by once they are edited. But a diff knows them by their
//! neighbours: it finds what replaced them, however far that has shifted.

use std::ops::Range;

use similar::DiffTag;

use crate::base::align;

use super::lines::Span;

/// How alike an edited line must be to the old one, where its place alone does not tell.
const ALIKE: f64 = 0.5;
/// A line is sought among this many of those that replaced its hunk.
const MAX_COMPARED: usize = 500;

/// The lines of `new` that these lines of `old` have become. `None` if they were only deleted.
pub fn follow(old: &str, new: &str, (first, last): Span) -> Option<Span> {
    let old: Vec<&str> = old.lines().map(bare).collect();
    let new: Vec<&str> = new.lines().map(bare).collect();
    let mut successors = Vec::new();
    for hunk in align::by_unique_lines(&old, &new) {
        let (tag, before, after) = hunk.as_tag_tuple();
        let ours = before.start.max(first - 1)..before.end.min(last);
        // A bracket or a blank line is the same as any other, and shows nothing.
        for line in ours.filter(|&line| old[line].contains(char::is_alphanumeric)) {
            successors.extend(match tag {
                DiffTag::Equal => Some(after.start + line - before.start),
                DiffTag::Replace => successor(line, (&old, &before), (&new, &after)),
                DiffTag::Delete | DiffTag::Insert => None,
            });
        }
    }
    Some((successors.iter().min()? + 1, successors.iter().max()? + 1))
}

/// Adding an item after the last one gives that a comma.
fn bare(line: &str) -> &str {
    line.trim().trim_end_matches(',')
}

type Side<'a> = (&'a [&'a str], &'a Range<usize>);

/// The new line that is most like an old one, unless that is more like another old one. Failing
/// that, a line that was the only one replaced, in a text that is otherwise there, has the line in
/// its place.
fn successor(line: usize, (old, before): Side<'_>, (new, after): Side<'_>) -> Option<usize> {
    let expected = after.start + (line - before.start) * after.len() / before.len();
    let (best, likeness) = most_like(old[line], new, after, expected)?;
    let (_, rival) = most_like(new[best], old, before, line)?;
    let is_in_place =
        before.len() == 1 && after.len() == 1 && old.len() > 1 && !new[best].is_empty();
    (likeness >= ALIKE && likeness >= rival || is_in_place).then_some(best)
}

/// Of equals, the nearest to `near`.
fn most_like(
    line: &str,
    lines: &[&str],
    among: &Range<usize>,
    near: usize,
) -> Option<(usize, f64)> {
    let start = among.start.max(near.saturating_sub(MAX_COMPARED / 2));
    let scored = (start..among.end)
        .take(MAX_COMPARED)
        .map(|at| (at, likeness(line, lines[at])));
    scored.max_by(|a, b| {
        a.1.total_cmp(&b.1)
            .then(b.0.abs_diff(near).cmp(&a.0.abs_diff(near)))
    })
}

/// From 0 to 1. A line's first word says what it sets or does, so another one halves the likeness:
/// two dependencies differ in little else.
fn likeness(a: &str, b: &str) -> f64 {
    fn first_word(line: &str) -> Option<&str> {
        line.split(|c: char| c.is_whitespace() || matches!(c, '=' | ':' | '('))
            .find(|word| word.contains(char::is_alphanumeric))
    }
    let shared = strsim::sorensen_dice(a, b);
    if first_word(a) == first_word(b) {
        0.3 + 0.7 * shared
    } else {
        shared * 0.6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str =
        "{\n  \"node\": \">=18\",\n  \"react\": \"^17.0.2\",\n  \"react-dom\": \"^17.0.2\"\n}\n";

    #[test]
    fn an_edited_line_is_found_beside_new_and_edited_neighbours() {
        let new = OLD
            .replace("17.0.2", "18.3.1")
            .replace("  \"react\"", "  \"vite\": \"5\",\n  \"react\"");
        assert_eq!(follow(OLD, &new, (3, 3)), Some((4, 4)));
        assert_eq!(follow(OLD, &new, (4, 4)), Some((5, 5)));
    }

    #[test]
    fn a_deleted_line_has_no_successor_in_its_neighbour() {
        let new = OLD.replace(",\n  \"react-dom\": \"^17.0.2\"", "");
        assert_eq!(follow(OLD, &new, (4, 4)), None);
        assert_eq!(follow(OLD, &new.replace("17.0.2", "17.0.3"), (4, 4)), None);
    }
}
