//! The ways in which editors save text, read as one and written back as found.

use super::{Problem, ProblemCode};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Charset {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    charset: Charset,
    /// Lines end in a lone carriage return, which `decode` turned into `\n`.
    lone_returns: bool,
}

/// The text with its `\n` or `\r\n` line ends as they were.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), Problem> {
    let (charset, text) = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => (Charset::Utf8WithBom, utf8(rest)?),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(unreadable(1, "the text is UTF-32"));
        }
        [0xff, 0xfe, rest @ ..] => (Charset::Utf16Le, utf16(rest, u16::from_le_bytes)?),
        [0xfe, 0xff, rest @ ..] => (Charset::Utf16Be, utf16(rest, u16::from_be_bytes)?),
        _ => (Charset::Utf8, utf8(bytes)?),
    };
    if let Some(at) = text.find('\0') {
        let cause = "the text holds a NUL byte: it is binary, or UTF-16 with no byte order mark";
        return Err(unreadable(line_at(text.as_bytes(), at), cause));
    }
    let lone_returns = !text.contains('\n') && text.contains('\r');
    let text = if lone_returns {
        text.replace('\r', "\n")
    } else {
        text
    };
    Ok((
        text,
        Encoding {
            charset,
            lone_returns,
        },
    ))
}

/// The text with `\n` line ends, for readers that will not write it back.
pub fn plain_text(bytes: &[u8]) -> Result<String, Problem> {
    decode(bytes).map(|(text, _)| unix_lines(&text))
}

pub fn unix_lines(text: &str) -> String {
    if text.contains('\r') {
        text.replace("\r\n", "\n")
    } else {
        text.to_owned()
    }
}

/// The line end that the text mostly uses.
pub fn line_end(text: &str) -> &'static str {
    if text.matches("\r\n").count() * 2 > text.matches('\n').count() {
        "\r\n"
    } else {
        "\n"
    }
}

/// The line, counted from 1, that holds the byte at this offset.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count()
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.lone_returns {
            text.replace('\n', "\r")
        } else {
            text.to_owned()
        };
        let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self.charset {
            Charset::Utf8 => text.into_bytes(),
            Charset::Utf8WithBom => format!("\u{feff}{text}").into_bytes(),
            Charset::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Charset::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn utf8(bytes: &[u8]) -> Result<String, Problem> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let cause = "the text is not UTF-8 (an older encoding such as Windows-1252?)";
        unreadable(line_at(bytes, error.valid_up_to()), cause)
    })
}

fn utf16(bytes: &[u8], unit_of: fn([u8; 2]) -> u16) -> Result<String, Problem> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let units: Vec<u16> = pairs.iter().copied().map(unit_of).collect();
    match String::from_utf16(&units) {
        Ok(text) if odd_byte.is_empty() => Ok(text),
        _ => Err(unreadable(1, "the UTF-16 text is damaged")),
    }
}

fn unreadable(line: usize, cause: &str) -> Problem {
    Problem::error(ProblemCode::Encoding, line, cause, "save the file as UTF-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_written_back_as_it_was_saved() {
        let ways: [&[u8]; 5] = [
            b"a\r\nb",
            b"a\rb",
            b"\xef\xbb\xbfa\nb",
            b"\xff\xfea\0\n\0b\0",
            b"\xfe\xff\0a\0\n\0b",
        ];
        for bytes in ways {
            assert_eq!(plain_text(bytes).unwrap(), "a\nb");
            let (text, encoding) = decode(bytes).unwrap();
            assert_eq!(encoding.encode(&text), bytes);
        }
    }

    #[test]
    fn other_bytes_are_refused_with_their_line() {
        assert_eq!(decode(b"a\ncaf\xe9").unwrap_err().line, 2);
        assert_eq!(decode(b"a\n\n\0").unwrap_err().line, 3);
        assert_eq!(decode(b"\xff\xfea").unwrap_err().line, 1);
    }
}
