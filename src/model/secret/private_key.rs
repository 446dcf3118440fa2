//! Finds every line of a private key in the PEM, OpenSSH, PGP or PuTTY format.
//!
//! A pasted key comes wrapped in almost anything: indentation, `> `, a diff's signs, string
//! literals or `\n` escapes. So we look for the base64 in each line and ignore what stands around
//! it.

use std::ops::Range;

use super::randomness::{is_plain_word, looks_random};
use super::value::is_placeholder;
use super::{Finding, head, markdown, runs};

const KIND: &str = "a private key";

const PUTTY_BEGIN: &str = "PuTTY-User-Key-File-";
const PUTTY_END: &str = "Private-MAC:";

/// The fields that PEM, PGP and PuTTY put among the lines of a key.
const HEADERS: [&str; 12] = [
    "Proc-Type:",
    "DEK-Info:",
    "Version:",
    "Comment:",
    "Charset:",
    "Hash:",
    "Subject:",
    "Encryption:",
    "Public-Lines:",
    "Private-Lines:",
    "Key-Derivation:",
    "Argon2-",
];

/// Less base64 than this is the first bytes of a key, which manuals show and all keys of a type
/// share.
const LEAST_BASE64: usize = 40;

/// So many lines without base64 may stand between BEGIN and END: a short last line, a checksum, a
/// diff's `@@`. With more, the two are mentioned in a text.
const MOST_ODD_LINES: usize = 5;

/// A BEGIN or END line, of a private key or of anything else.
struct Boundary {
    range: Range<usize>,
    begins: bool,
    is_private: bool,
}

pub fn find(text: &str) -> Vec<Finding> {
    if !["PRIVATE KEY", PUTTY_BEGIN]
        .iter()
        .any(|cue| text.contains(cue))
    {
        return Vec::new();
    }
    let boundaries = boundaries(text);
    let mut found = Vec::new();
    for (index, begin) in boundaries.iter().enumerate() {
        if begin.begins && begin.is_private {
            let lines =
                join_within_lines(text, parts_of_key(text, begin, boundaries.get(index + 1)));
            let finding = |range| Finding {
                kind: KIND,
                range,
                marked_at: begin.range.start,
            };
            found.extend(lines.into_iter().map(finding));
        }
    }
    found
}

/// Whether a credential is part of a private key that began on an earlier line.
pub fn is_later_line(kind: &str, secret: &str) -> bool {
    kind == KIND && !secret.contains("BEGIN ") && !secret.contains(PUTTY_BEGIN)
}

fn boundaries(text: &str) -> Vec<Boundary> {
    let mut boundaries = Vec::new();
    for (word, begins) in [("BEGIN ", true), ("END ", false)] {
        for (at, _) in text.match_indices(word) {
            let Some(dashes) = ["-----", "---- "]
                .iter()
                .find(|dashes| text[..at].ends_with(*dashes))
            else {
                continue;
            };
            let Some((label, after)) = head(&text[at..], 64).split_once("----") else {
                continue;
            };
            if label
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ')
            {
                let end = at + label.len() + "----".len() + usize::from(after.starts_with('-'));
                let is_private = label.contains("PRIVATE KEY");
                boundaries.push(Boundary {
                    range: at - dashes.len()..end,
                    begins,
                    is_private,
                });
            }
        }
    }
    for (word, begins) in [(PUTTY_BEGIN, true), (PUTTY_END, false)] {
        for (at, _) in text.match_indices(word) {
            let is_in_value = |byte: &u8| byte.is_ascii_hexdigit() || b": ".contains(byte);
            let after = text[at + word.len()..]
                .bytes()
                .take(72)
                .take_while(is_in_value)
                .count();
            let length = text[at..at + word.len() + after].trim_end().len();
            boundaries.push(Boundary {
                range: at..at + length,
                begins,
                is_private: true,
            });
        }
    }
    boundaries.sort_by_key(|boundary| boundary.range.start);
    boundaries
}

/// The parts of the key that starts at `begin`, or none if no key follows. The next boundary is as
/// far as it can go.
fn parts_of_key(text: &str, begin: &Boundary, next: Option<&Boundary>) -> Vec<Range<usize>> {
    let limit = next
        .map_or(text.len(), |next| next.range.start)
        .max(begin.range.end);
    let mut lines = lines_after(text, begin, limit);

    let odd_lines = lines
        .iter()
        .filter(|line| matches!(line.content, Content::Word | Content::Other))
        .count();
    let end = next.filter(|next| next.is_private && !next.begins && odd_lines <= MOST_ODD_LINES);
    if end.is_none() {
        lines.truncate(length_without_end(&lines));
    }
    let base64 = lines.iter().filter(|line| line.content == Content::Base64);
    if base64.map(|line| line.range.len()).sum::<usize>() < LEAST_BASE64 {
        return Vec::new();
    }
    let mut parts = vec![begin.range.clone()];
    parts.extend(lines.into_iter().map(|line| line.range));
    parts.extend(end.map(|end| end.range.clone()));
    parts
}

/// The lines that are not blank, from the end of a BEGIN marker up to `limit`, with their places in
/// the text.
fn lines_after(text: &str, begin: &Boundary, limit: usize) -> Vec<Line> {
    let before = &text[..begin.range.start];
    let is_diff = ["+", "-", " "]
        .iter()
        .filter_map(|sign| before.strip_suffix(sign))
        .any(ends_line);
    let mut lines = Vec::new();
    for (offset, line) in markdown::lines(&text[begin.range.end..limit]) {
        // A diff's plus is also a character of base64.
        let sign = usize::from(is_diff && offset > 0 && line.starts_with('+'));
        let Some(Line { content, range }) = read_line(&line[sign..]) else {
            continue;
        };
        // Other words on the BEGIN line are the rest of a command or a literal, or the marker.
        if offset > 0 || matches!(content, Content::Base64 | Content::Header) {
            let start = begin.range.end + offset + sign;
            lines.push(Line {
                content,
                range: start + range.start..start + range.end,
            });
        }
    }
    lines
}

/// How many lines belong to a key that has no END: those before the first that could be ordinary
/// text.
fn length_without_end(lines: &[Line]) -> usize {
    let mut previous = None;
    for (index, line) in lines.iter().enumerate() {
        let next = lines.get(index + 1).map(|next| next.content);
        let is_key = |content| matches!(content, Some(Content::Base64 | Content::Header));
        let belongs = match line.content {
            Content::Word if previous == Some(Content::Base64) => true,
            Content::Word | Content::Other => is_key(previous) && is_key(next),
            Content::Base64 | Content::Header => true,
        };
        if !belongs {
            return index;
        }
        previous = Some(line.content);
    }
    lines.len()
}

fn ends_line(text: &str) -> bool {
    text.is_empty() || text.ends_with('\n')
}

/// What a line holds, apart from punctuation.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Base64,
    Header,
    /// One short run, which may be the key's last line.
    Word,
    Other,
}

struct Line {
    content: Content,
    range: Range<usize>,
}

fn read_line(line: &str) -> Option<Line> {
    let words = words_of(line);
    let whole = words.first()?.start..words.last()?.end;
    let header = HEADERS.iter().filter_map(|header| line.find(header)).min();
    let is_base64 = |word: &Range<usize>| is_encoded(&line[word.clone()], words.len() == 1);

    if let (Some(from), Some(to)) = (
        words.iter().position(is_base64),
        words.iter().rposition(is_base64),
    ) {
        // On one line, the key's short last line follows as a word. A word of a sentence is all
        // small letters.
        let is_rest = |word: &&Range<usize>| {
            !line[(*word).clone()]
                .bytes()
                .all(|byte| byte.is_ascii_lowercase())
        };
        let start = words[from].start.min(header.unwrap_or(usize::MAX));
        let end = words.get(to + 1).filter(is_rest).unwrap_or(&words[to]).end;
        return Some(Line {
            content: Content::Base64,
            range: start..end,
        });
    }
    if let Some(start) = header {
        return Some(Line {
            content: Content::Header,
            range: start..whole.end,
        });
    }
    let may_end_key = words.len() == 1 && !is_plain_word(&line[whole.clone()]);
    Some(Line {
        content: if may_end_key {
            Content::Word
        } else {
            Content::Other
        },
        range: whole,
    })
}

/// The runs of base64's characters in a line, without the letters of `\n` and `\r`.
fn words_of(line: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for mut word in runs(line, |byte| {
        byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
    }) {
        let is_escaped = line[..word.start].ends_with('\\');
        if is_escaped && line[word.start..].starts_with(['n', 'r']) {
            word.start += 1;
        }
        match words.last_mut() {
            // JSON may write a slash as `\/`.
            Some(last) if is_escaped && last.end + 1 == word.start => last.end = word.end,
            _ if line[word.clone()].contains(|letter: char| letter.is_ascii_alphanumeric()) => {
                words.push(word);
            }
            _ => {}
        }
    }
    words
}

/// Whether a run is a key's base64, as opposed to a path, a name or a hash. Alone on its line, it
/// can be little else.
fn is_encoded(word: &str, is_alone: bool) -> bool {
    let has_capitals = word.contains(|letter: char| letter.is_ascii_uppercase());
    // Keys hold runs of zeros, which are encoded as `A`.
    let looks_encoded =
        || has_capitals && (word.contains("AAAA") || word.starts_with("MII") || looks_random(word));
    if is_alone {
        (word.len() >= LEAST_BASE64 && !is_placeholder(word))
            || (word.len() >= 16 && looks_encoded())
    } else {
        word.len() >= 32 && looks_encoded()
    }
}

/// Makes one range of the parts that share a line.
fn join_within_lines(text: &str, parts: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(last) if part.start < last.end || !text[last.end..part.start].contains('\n') => {
                last.end = part.end;
            }
            _ => lines.push(part),
        }
    }
    lines
}
