//! The words that may be names in the code.

use super::passages::{Piece, Style};
use super::{Found, Thing};

const NAME_BYTES: std::ops::RangeInclusive<usize> = 4..=120;
/// These say how to spell names.
const CASES: [&str; 7] = [
    "camelcase",
    "lowercamelcase",
    "pascalcase",
    "screamingsnakecase",
    "snakecase",
    "uppercamelcase",
    "uppersnakecase",
];

const DECLARATIONS: [&str; 12] = [
    "class",
    "const",
    "def",
    "enum",
    "fn",
    "func",
    "function",
    "interface",
    "let",
    "struct",
    "type",
    "var",
];

pub fn find(piece: &Piece<'_>) -> Vec<Found> {
    let text = piece.text;
    let mut found = Vec::new();
    for (at, name) in identifiers(text) {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_call = after.starts_with('(');
        let is_cited = match piece.style {
            Style::CodeSpan => is_compound(name) || is_call || name == text,
            Style::Stressed | Style::Program => is_compound(name),

            Style::Prose | Style::Listing => {
                is_compound(name) && (name.contains('_') || is_call || !is_like_a_product(name))
            }
        };
        let is_part_of_more = before.ends_with(['-', '/']) || after.starts_with(['-', '*', '/']);
        let is_a_stem = name.ends_with('_') && !name.ends_with("__");
        let is_an_example = piece.style == Style::CodeSpan && is_declared_after(before);
        if is_cited
            && !is_part_of_more
            && !is_a_stem
            && !is_an_example
            && NAME_BYTES.contains(&name.len())
            && !CASES.contains(&name.replace('_', "").to_lowercase().as_str())
        {
            found.push(Found {
                thing: Thing::Name(name.to_owned()),
                cited: name.to_owned(),
                range: at..at + name.len(),
                is_placed: false,
                is_casual: piece.style != Style::CodeSpan || !is_compound(name),
            });
        }
    }
    found
}

/// The names that a line of code declares.
pub fn declared_in(line: &str) -> impl Iterator<Item = &str> {
    let declared = identifiers(line).filter(|&(at, _)| is_declared_after(&line[..at]));
    declared.map(|(_, name)| name)
}

fn is_declared_after(before: &str) -> bool {
    let last = before
        .strip_suffix(' ')
        .and_then(|it| it.rsplit([' ', '\t']).next());
    last.is_some_and(|word| DECLARATIONS.contains(&word))
}

/// Where a text has a word that is not part of a longer one.
pub fn places<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let finder = memchr::memmem::find_iter(text.as_bytes(), word);
    finder.filter(move |&at| {
        let goes_on =
            word.ends_with(is_name_letter) && text[at + word.len()..].starts_with(is_name_letter);
        !text[..at].ends_with(is_name_letter) && !goes_on
    })
}

/// Each with its offset.
pub fn identifiers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let runs = text.split_inclusive(|c| !is_name_letter(c));
    runs.filter_map(move |run| {
        end += run.len();
        let name = run.trim_end_matches(|c| !is_name_letter(c));
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit());
        is_name.then_some((end - run.len(), name))
    })
}

pub fn is_name_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether it is several words in one, as only code spells them.
pub fn is_compound(name: &str) -> bool {
    let letters = name.as_bytes();
    let has_hump = letters
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let follows_initials = letters.windows(3).any(|run| {
        run[0].is_ascii_uppercase() && run[1].is_ascii_uppercase() && run[2].is_ascii_lowercase()
    });
    has_hump || follows_initials && !name.ends_with('s') || name.contains('_')
}

/// Such as macOS, iPhone and PostgreSQL.
fn is_like_a_product(name: &str) -> bool {
    let has_a_small_initial = matches!(name.as_bytes(), [b'a'..=b'z', b'A'..=b'Z', ..]);
    has_a_small_initial || name.ends_with(|c: char| c.is_ascii_uppercase())
}
