//! Small text helpers that every layer shares.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use sha2::{Digest, Sha256};

/// Lower-case Crockford base 32.
pub const BASE32: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// In bytes. `clip` cuts inside a longer word.
const LONGEST_DROPPED_WORD: usize = 20;
const MIN_LIKENESS: f64 = 0.6;
const MAX_NEAR_MATCHES: usize = 5;

/// The first `length` base-32 characters (at most 51) of the SHA-256 of `data`.
pub fn short_hash(data: impl AsRef<[u8]>, length: usize) -> String {
    let digest = Sha256::digest(data);
    let bit = |at: usize| usize::from(digest[at / 8] >> (7 - at % 8) & 1);
    let mut hash = String::with_capacity(length);
    for letter in 0..length {
        let bits = letter * 5..(letter + 1) * 5;
        let value = bits.fold(0, |value, at| value << 1 | bit(at));
        hash.push(char::from(BASE32[value]));
    }
    hash
}

/// A hash that is the same in every build, for caches that builds share.
pub fn stable_digest(parts: &[&[u8]]) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let digest = hasher.finalize();
    u64::from_be_bytes(std::array::from_fn(|at| digest[at]))
}

/// A quick hash for caches. It may differ between builds, so it never goes into an entry.
pub fn digest(facts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    facts.hash(&mut hasher);
    hasher.finish()
}

/// Characters that show as nothing, or reorder what is around them, and so can hide text from a
/// reviewer. Joiners and the first variation selectors are left out: emoji and several scripts
/// need them.
pub fn is_hidden(c: char) -> bool {
    matches!(
        c,
        '\u{200b}' // zero-width space
        | '\u{2028}'..='\u{202e}' // line separators and changes of direction
        | '\u{2060}'..='\u{2069}' // invisible operators and isolates
        | '\u{feff}' // byte order mark
        | '\u{e0000}'..='\u{e007f}' // tags
        | '\u{e0100}'..='\u{e01ef}' // later variation selectors
    )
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
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `bytes` of the text, cut at a word where one is near, with an ellipsis if it is cut.
pub fn clip(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        return text.into();
    }
    let kept = &text[..text.floor_char_boundary(bytes.saturating_sub('…'.len_utf8()))];
    let end = match kept.rfind(char::is_whitespace) {
        Some(space) if kept.len() - space < LONGEST_DROPPED_WORD => space,
        _ => kept.len(),
    };
    format!("{}…", kept[..end].trim_end()).into()
}

/// At most `bytes` of the text, and no part of a word. Part of a credential would not be recognized.
pub fn whole_words(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let kept = &text[..text.floor_char_boundary(bytes)];
    &kept[..kept.rfind(char::is_whitespace).unwrap_or(0)]
}

/// "1 entry", "2 entries".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ries"),
        _ if noun.ends_with("ch") => format!("{number} {noun}es"),
        _ => format!("{number} {noun}s"),
    }
}

/// "a, b, c and 4 more".
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    let shown = shown.join(", ");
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
    let mut scored: Vec<(f64, &str)> = Vec::new();
    for candidate in candidates {
        let score = likeness(&wanted, &candidate.to_lowercase());
        if score >= MIN_LIKENESS {
            scored.push((score, candidate));
        }
    }
    scored.sort_by(|(a_score, a), (b_score, b)| b_score.total_cmp(a_score).then(a.cmp(b)));
    let mut closest: Vec<&str> = scored.into_iter().map(|(_, name)| name).collect();
    closest.dedup();
    closest.truncate(MAX_NEAR_MATCHES);
    closest
}

/// As `near_matches`, for paths. A shared folder or extension does not make two files alike.
pub fn near_paths<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    fn name_and_stem(path: &str) -> [String; 2] {
        let name = path.rsplit('/').next().unwrap_or(path);
        let stem = name.rsplit_once('.').map(|(stem, _)| stem);
        [name, stem.filter(|it| !it.is_empty()).unwrap_or(name)].map(str::to_lowercase)
    }
    let [name, stem] = name_and_stem(wanted);
    let has_like_name = |candidate: &&str| {
        let [other_name, other_stem] = name_and_stem(candidate);
        strsim::damerau_levenshtein(&name, &other_name) <= 1
            || likeness(&stem, &other_stem) >= MIN_LIKENESS
    };
    near_matches(wanted, candidates.into_iter().filter(has_like_name))
}

/// What was answered to a question that ends in `[y/N]`. `None` if it is neither.
pub fn yes_or_no(answer: &str) -> Option<bool> {
    match answer.to_lowercase().as_str() {
        "y" | "yes" => Some(true),
        "" | "n" | "no" => Some(false),
        _ => None,
    }
}

/// From 0 to 1. The right name in the wrong folder or file counts nearly as much as the whole.
fn likeness(a: &str, b: &str) -> f64 {
    fn last_part(name: &str) -> &str {
        name.rsplit(['/', '#']).next().unwrap_or(name)
    }
    let whole = strsim::normalized_damerau_levenshtein(a, b);
    let end = strsim::normalized_damerau_levenshtein(last_part(a), last_part(b));
    whole.max(end * 0.9)
}

/// Whether a list of words, with spaces between them, has this one.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// A text as its words in lower case, in which cues of one word or several can be sought.
pub struct Phrases(String);

impl Phrases {
    pub fn of(text: &str) -> Phrases {
        let lower = text.to_lowercase().replace('’', "'");
        let words = lower.split(|c: char| !c.is_alphanumeric() && c != '\'');
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        // With a space around every word, a cue matches only whole words.
        Phrases(format!(" {} ", words.join(" ")))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    pub fn has(&self, cue: &str) -> bool {
        self.0.contains(&format!(" {cue} "))
    }

    pub fn has_any(&self, cues: &[&str]) -> bool {
        cues.iter().any(|cue| self.has(cue))
    }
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
    fn a_stable_digest_tells_where_its_parts_end() {
        assert_ne!(stable_digest(&[b"ab", b"c"]), stable_digest(&[b"a", b"bc"]));
    }

    #[test]
    fn near_matches_come_closest_first_and_once() {
        let paths = ["lib/pay.py", "README.md", "src/pay.py", "lib/pay.py"];
        assert_eq!(
            near_matches("SRC/pya.py", paths),
            ["src/pay.py", "lib/pay.py"]
        );
    }

    #[test]
    fn what_could_drive_a_terminal_is_spelled_out() {
        assert_eq!(printable("a\u{1b}\u{202e}\tb\n"), "a\\u{1b}\\u{202e}\tb\n");
    }

    #[test]
    fn clipping_respects_bytes_and_characters() {
        assert_eq!(clip("one two three", 11), "one two…");
        assert_eq!(clip("数据库连接", 10), "数据…");
        assert_eq!(clip("short", 5), "short");
    }
}
