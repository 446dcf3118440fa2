//! The words and links that may be paths.

use super::passages::{Link, Piece, Style};
use super::{Found, Thing, is_compound};

const MAX_PATH_BYTES: usize = 400;
/// Brackets are not here, since a folder of routes may be called `[id]` or `(auth)`.
const BORDERS: &str = "`\"',;:=|#!?→←—–│├└─，。、：（）";
const PATTERN_SIGNS: [char; 7] = ['*', '{', '}', '<', '>', '$', '…'];

pub fn find(piece: &Piece<'_>) -> Vec<Found> {
    let mut found = Vec::new();
    let mut at = 0;
    let is_import = ["import", "require", "include", "from "]
        .iter()
        .any(|it| piece.text.contains(it));
    for run in piece.text.split_inclusive(char::is_whitespace) {
        let mut start = at;
        at += run.len();
        // A string in sample code is sample data.
        let is_sample = piece.style == Style::Program && !is_import && run.contains(['"', '\'']);
        if is_sample || run.contains("://") {
            continue;
        }
        let is_border = |c: char| c.is_whitespace() || BORDERS.contains(c);
        for part in run.split_inclusive(is_border) {
            let word = unwrapped(part.trim_end_matches(is_border));
            let is_marked = matches!(piece.style, Style::CodeSpan | Style::Stressed);
            if let Some(cited) = fixed_part(word).filter(|it| looks_like_a_path(it, is_marked)) {
                let from = start + part.find(cited).unwrap_or_default();
                let is_casual =
                    piece.style != Style::CodeSpan && !cited.contains('.') && !cited.ends_with('/');
                let is_a_call = piece.text[from + cited.len()..].starts_with('(');
                let path = path(cited, from..from + cited.len()).filter(|_| !is_a_call);
                found.extend(path.map(|path| Found { is_casual, ..path }));
            }
            start += part.len();
        }
    }
    found
}

pub fn linked(link: &Link) -> Option<Found> {
    // Cursor writes its links to files in this way.
    let target = link.target.strip_prefix("mdc:").unwrap_or(&link.target);
    let target = target.split(['#', '?']).next()?.replace("%20", " ");
    if target.contains(':') || target.starts_with("//") {
        return None;
    }
    let found = path(&target, link.at..link.at)?;
    Some(Found {
        is_placed: true,
        ..found
    })
}

/// Whether it could as well be code, such as `store.flush_all`. Files have short, plain endings.
pub fn may_be_a_member(path: &str) -> bool {
    let ending = path.rsplit('.').next().unwrap_or_default();
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    !path.contains('/') && (ending.len() > 5 || !ending.chars().all(is_plain))
}

/// Of `pkg/store.Cache.Flush`, `Cache.Flush`. No file's ending begins with a capital and goes on
/// without.
pub fn names_after_package(path: &str) -> &str {
    let last = path.rsplit('/').next().unwrap_or(path);
    let names = last.split_once('.').map_or("", |(_, names)| names);
    let is_exported =
        |name: &str| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    if names.split('.').all(is_exported) {
        names
    } else {
        ""
    }
}

fn path(cited: &str, range: std::ops::Range<usize>) -> Option<Found> {
    let path = cited.trim_start_matches("./").trim_start_matches('/');
    let names_something = path.contains(char::is_alphabetic) && !path.contains("//");
    if !names_something || path.len() > MAX_PATH_BYTES || path.starts_with('~') {
        return None;
    }
    Some(Found {
        thing: Thing::Path(path.to_owned()),
        cited: cited.to_owned(),
        range,
        is_placed: path.trim_end_matches('/').contains('/'),
        is_casual: false,
    })
}

/// Without the punctuation around it, and the `@` with which an agent is told to read a file.
fn unwrapped(word: &str) -> &str {
    let mut word = word.trim_end_matches('.');
    for (open, close) in [('(', ')'), ('[', ']')] {
        let is_folder = word.contains(&format!("{close}/"));
        if !is_folder {
            word = word.trim_start_matches(open);
        }
        while word.ends_with(close) && word.matches(close).count() > word.matches(open).count() {
            word = &word[..word.len() - 1];
        }
    }
    let word = word.trim_end_matches('.');
    word.strip_prefix('@').unwrap_or(word)
}

/// Of a pattern such as `src/**/*.rs` or `src/<name>.rs`, the folder that it begins with.
fn fixed_part(word: &str) -> Option<&str> {
    match word.find(PATTERN_SIGNS).or(word.find("...")) {
        Some(sign) => Some(&word[..=word[..sign].rfind('/')?]),
        None => Some(word),
    }
}

fn looks_like_a_path(word: &str, is_marked: bool) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    let has_ending = name.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.starts_with(char::is_alphabetic)
            && ending.chars().all(|c| c.is_alphanumeric() || c == '-')
            && !is_compound(ending)
    });
    let is_like_a_makefile = word.len() > "file".len() && word.ends_with("file") && is_marked;
    // `/review` is a command or a route.
    let has_folder = word.trim_start_matches('/').contains('/');
    has_folder || has_ending || is_like_a_makefile
}
