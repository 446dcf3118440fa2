//! JavaScript writes half of a surrogate pair when it cuts a string inside an emoji, and serde_json
//! refuses that.

use std::borrow::Cow;

const ESCAPE_LENGTH: usize = r"\u0000".len();

/// The JSON with the replacement character in place of each half that stands alone.
pub fn mend(json: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(escape) = next_backslash(json, at) {
        let next = escape + ESCAPE_LENGTH;
        at = match (escaped_unit(json, escape), escaped_unit(json, next)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => next + ESCAPE_LENGTH,
            (Some(0xd800..=0xdfff), _) => {
                mended.to_mut().replace_range(escape..next, r"\ufffd");
                next
            }
            // The escaped character is skipped too, since it may be another backslash.
            _ => escape + 2,
        };
    }
    mended
}

/// `from` may lie inside a character, or past the end.
fn next_backslash(json: &str, from: usize) -> Option<usize> {
    let rest = json.as_bytes().get(from..)?;
    Some(from + rest.iter().position(|&byte| byte == b'\\')?)
}

/// The UTF-16 unit of the `\uXXXX` escape at this offset, if there is one.
fn escaped_unit(json: &str, at: usize) -> Option<u16> {
    let digits = json.get(at..)?.strip_prefix(r"\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}
