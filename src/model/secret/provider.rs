//! Finds tokens that are known by their shape alone.

use std::ops::Range;

use super::randomness::{is_phrase, looks_random};
use super::shapes::{Alphabet, Length, SHAPES, Shape};
use super::value::{JUDGED_BYTES, is_placeholder, is_sequence};
use super::{Finding, head, runs, tail};

/// No token is shorter. Few words are as long, so most text is never compared with the shapes.
const SHORTEST_TOKEN: usize = 20;

pub fn find(text: &str) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    let is_in_token = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.+/=~:@".contains(&byte);
    for run in runs(text, is_in_token).filter(|run| run.len() >= SHORTEST_TOKEN) {
        for word in runs(&text[run.clone()], |byte| byte.is_ascii_alphanumeric()) {
            let mut start = run.start + word.start;
            // In a string literal, a token may follow the `n` of `\n`.
            if text[..start].ends_with('\\') && text[start..].starts_with(['n', 't']) {
                start += 1;
            }
            if run.end - start < SHORTEST_TOKEN
                || found.last().is_some_and(|last| start < last.range.end)
            {
                continue;
            }
            let is_inside_base64 =
                text[..start].ends_with(['+', '/']) && is_in_blob(&text[run.start..start]);
            if !is_inside_base64
                && let Some(Finding { kind, range, .. }) = token_at(&text[start..run.end])
            {
                found.push(Finding::new(kind, start + range.start..start + range.end));
            }
        }
    }
    let signatures = text
        .match_indices(".eyJ")
        .filter_map(|(dot, _)| web_token_signature(text, dot));
    found.extend(signatures.map(|range| Finding::new("a JSON web token", range)));
    found
}

/// Whether a text ends in the middle of base64, such as an image, in which any short prefix turns
/// up sooner or later.
fn is_in_blob(before: &str) -> bool {
    const SAMPLE: usize = 32;
    let sample = tail(before, SAMPLE);
    sample.len() == SAMPLE
        && sample
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
        && sample.contains(|letter: char| letter.is_ascii_uppercase())
        && (sample.contains("AAAA") || looks_random(sample))
}

/// The token with which a text starts.
fn token_at(text: &str) -> Option<Finding> {
    let first = text.as_bytes().first();
    for shape in SHAPES {
        for prefix in shape
            .prefixes
            .iter()
            .filter(|prefix| prefix.as_bytes().first() == first)
        {
            if let Some(length) = text
                .strip_prefix(prefix)
                .and_then(|rest| secret_length(shape, rest))
            {
                return Some(Finding::new(
                    shape.kind,
                    prefix.len()..prefix.len() + length,
                ));
            }
        }
    }
    Some(Finding::new("a Telegram bot token", telegram_secret(text)?))
}

/// The length of the secret part, if the text after a prefix is one.
fn secret_length(shape: &Shape, text: &str) -> Option<usize> {
    let judged = leading(head(text, JUDGED_BYTES), shape.alphabet);
    let fits = match shape.length {
        Length::Exactly(length) => {
            judged.len() == length && !text[length..].starts_with(char::is_alphanumeric)
        }
        Length::AtLeast(length) => judged.len() >= length,
    };
    let lacks_number =
        matches!(shape.alphabet, Alphabet::Numbered) && !judged.starts_with(char::is_numeric);
    if !fits || lacks_number || is_placeholder(judged) {
        return None;
    }
    let is_real = if shape.must_look_random {
        looks_random(judged) && !is_sequence(judged)
    } else {
        !is_phrase(judged)
    };
    is_real.then(|| leading(text, shape.alphabet).len())
}

/// The third part of `eyJ….eyJ….…`, given the place of the first dot. Without it the other two are
/// only claims.
fn web_token_signature(text: &str, dot: usize) -> Option<Range<usize>> {
    let header_length = text[..dot]
        .bytes()
        .rev()
        .take_while(|&byte| Alphabet::Dashed.holds(byte))
        .count();
    let claims = leading(&text[dot + 1..], Alphabet::Dashed);
    let rest = text[dot + 1 + claims.len()..].strip_prefix('.')?;
    let (start, signature) = (text.len() - rest.len(), leading(rest, Alphabet::Dashed));
    let is_token = text[dot - header_length..dot].contains("eyJ")
        && claims.len() >= 13
        && signature.len() >= 20;
    (is_token && !is_placeholder(head(signature, JUDGED_BYTES)))
        .then_some(start..start + signature.len())
}

/// What follows the bot's number in `123456789:AA…`.
fn telegram_secret(text: &str) -> Option<Range<usize>> {
    let number = text.strip_prefix("bot").unwrap_or(text);
    let digits = number
        .bytes()
        .take(12)
        .take_while(u8::is_ascii_digit)
        .count();
    let rest = number[digits..]
        .strip_prefix(':')
        .filter(|rest| digits >= 8 && rest.starts_with("AA"))?;
    let (start, secret) = (
        text.len() - rest.len(),
        leading(head(rest, 40), Alphabet::Dashed),
    );
    let is_real =
        (34..=35).contains(&secret.len()) && looks_random(secret) && !is_placeholder(secret);
    is_real.then_some(start..start + secret.len())
}

/// The start of a text that is in the alphabet, without a full stop that ends the sentence.
fn leading(text: &str, alphabet: Alphabet) -> &str {
    text[..text
        .bytes()
        .take_while(|&byte| alphabet.holds(byte))
        .count()]
        .trim_end_matches('.')
}
