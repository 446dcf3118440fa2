//! JSON as agent hosts write it.

use std::borrow::Cow;

use serde_json::Value;

/// Parses JSON that may begin with a byte order mark, or hold half of a surrogate pair. JavaScript writes such a
/// half when it cuts a string inside an emoji. It is read as the replacement character.
pub fn parse(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str(&without_lone_surrogates(
        text.trim_start_matches('\u{feff}'),
    ))
}

fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    const ESCAPE_LENGTH: usize = r"\u0000".len();
    let mut mended = Cow::Borrowed(text);
    let mut at = 0;
    while let Some(distance) = text
        .as_bytes()
        .iter()
        .skip(at)
        .position(|&byte| byte == b'\\')
    {
        at += distance;
        at += match (
            escaped_unit(text, at),
            escaped_unit(text, at + ESCAPE_LENGTH),
        ) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 2 * ESCAPE_LENGTH,
            (Some(0xd800..=0xdfff), _) => {
                mended
                    .to_mut()
                    .replace_range(at..at + ESCAPE_LENGTH, r"\ufffd");
                ESCAPE_LENGTH
            }
            // The escaped character is skipped too, since it may be another backslash.
            _ => 2,
        };
    }
    mended
}

/// The UTF-16 unit of the `\uXXXX` escape at this offset, if there is one.
fn escaped_unit(text: &str, at: usize) -> Option<u16> {
    let digits = text.get(at..)?.strip_prefix(r"\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        for (json, text) in [
            (r#""cut \ud83d""#, "cut \u{fffd}"),
            (r#""\uDE00 \ud83d\ud83d\ude00""#, "\u{fffd} \u{fffd}😀"),
            (r#""\\ud83d é\n""#, "\\ud83d é\n"),
            ("\u{feff}\"marked\"", "marked"),
        ] {
            assert_eq!(parse(json).unwrap(), text);
        }
        assert!(parse(r#""\é \u12é \"#).is_err());
    }
}
