//! Small text helpers that every layer shares.

use std::borrow::Cow;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use sha2::{Digest, Sha256};

/// Lower-case Crockford base 32.
pub const BASE32: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// The first `length` base-32 characters (at most 51) of the SHA-256 of `data`.
pub fn short_hash(data: impl AsRef<[u8]>, length: usize) -> String {
    let digest = Sha256::digest(data);
    let bit = |at: usize| usize::from(digest[at / 8] >> (7 - at % 8) & 1);
    (0..length)
        .map(|at| char::from(BASE32[(0..5).fold(0, |value, n| value << 1 | bit(at * 5 + n))]))
        .collect()
}

/// A quick hash for caches. It may differ between builds, so it never goes into an entry.
pub fn digest(facts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    facts.hash(&mut hasher);
    hasher.finish()
}

/// Characters that show as nothing, or reorder what is around them, and so can hide text from a reviewer.
/// Joiners and the first variation selectors are left out: emoji and several scripts need them.
pub fn is_hidden(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2028}' | '\u{2029}' | '\u{2060}'..='\u{2069}'
        | '\u{feff}' | '\u{e0000}'..='\u{e007f}' | '\u{e0100}'..='\u{e01ef}')
}

pub fn is_unprintable(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t' || is_hidden(c)
}

/// Spells out control and hidden characters, so that stored text cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_unprintable(c) {
            let _ = write!(shown, "{}", c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `bytes` of the text, cut at a word where one is near, with an ellipsis if anything is missing.
pub fn clip(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let kept = &text[..text.floor_char_boundary(bytes.saturating_sub('…'.len_utf8()))];
    let end = kept
        .rfind(char::is_whitespace)
        .filter(|at| at + 20 > kept.len())
        .unwrap_or(kept.len());
    format!("{}…", kept[..end].trim_end()).into()
}

/// "1 entry", "2 entries".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ries"),
        _ => format!("{number} {noun}s"),
    }
}

/// "a, b, c and 4 more".
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let shown = items
        .iter()
        .take(most)
        .map(AsRef::as_ref)
        .collect::<Vec<_>>()
        .join(", ");
    match items.len().saturating_sub(most) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The candidates that look like a mistyping of `wanted`, closest first.
pub fn near_matches<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    let wanted = wanted.to_lowercase();
    let last = |name: &str| {
        name.rsplit(['/', '#'])
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    let mut scored: Vec<_> = candidates
        .into_iter()
        .map(|candidate| {
            let lower = candidate.to_lowercase();
            let whole = strsim::normalized_damerau_levenshtein(&wanted, &lower);
            let end = strsim::normalized_damerau_levenshtein(&last(&wanted), &last(&lower));
            (whole.max(end * 0.9), candidate)
        })
        .filter(|(score, _)| *score >= 0.6)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup_by_key(|(_, candidate)| *candidate);
    scored
        .into_iter()
        .take(5)
        .map(|(_, candidate)| candidate)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_hashes_are_pinned() {
        // SHA-256 of "abc" begins ba7816bf8f.
        assert_eq!(short_hash("abc", 8), "q9w1dfwf");
    }

    #[test]
    fn clipping_respects_bytes_and_characters() {
        assert_eq!(clip("one two three", 11), "one two…");
        assert_eq!(clip("数据库连接", 10), "数据…");
        assert_eq!(clip("short", 5), "short");
    }
}
