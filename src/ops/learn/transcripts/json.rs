//! Reads hosts' JSON, in which one field may be a string, a list or an object.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess};

use crate::base::surrogates;
use crate::base::text::whole_words;

/// Nobody types more. The rest is a paste, or a tool's output.
const MAX_TEXT_BYTES: usize = 32 << 10;
const END_BYTES: usize = 400;
/// A message has a few. A part takes far more memory than the `{}` that stands for it.
const MAX_PARTS: usize = 100;

/// A line of JSON, even one with bytes that are not UTF-8, or with half of a surrogate pair.
pub fn parse<T: DeserializeOwned>(line: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(line)
        .or_else(|_| serde_json::from_str(&surrogates::mend(&String::from_utf8_lossy(line))))
}

/// The text of each value in a line that has several.
pub fn values_in(line: &[u8]) -> serde_json::Result<Vec<&[u8]>> {
    let mut values = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>();
    let (mut pieces, mut start) = (Vec::new(), 0);
    while values.next().transpose()?.is_some() {
        pieces.push(&line[start..values.byte_offset()]);
        start = values.byte_offset();
    }
    Ok(pieces)
}

/// A field of any shape: its strings as one text, and its objects as parts.
pub struct Content<T> {
    /// A long text is cut.
    pub text: String,
    /// The last few lines of a text that is cut.
    pub end: String,
    pub parts: Vec<T>,
}

/// A field that should be a string, and is empty if it is anything else.
pub type Text = Content<IgnoredAny>;

/// The usual part of a message.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct TextPart {
    pub text: Text,
}

impl<T> Default for Content<T> {
    fn default() -> Self {
        Content {
            text: String::new(),
            end: String::new(),
            parts: Vec::new(),
        }
    }
}

impl<T> Content<T> {
    pub fn some(self) -> Option<String> {
        Some(self.text).filter(|text| !text.is_empty())
    }
}

impl Content<TextPart> {
    /// Its own text, and then that of each part.
    pub fn texts(self) -> impl Iterator<Item = String> {
        let of_parts = self.parts.into_iter().map(|part| part.text.text);
        let texts = std::iter::once(self.text).chain(of_parts);
        texts.filter(|text| !text.is_empty())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Content<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor(PhantomData))
    }
}

struct Visitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> serde::de::Visitor<'de> for Visitor<T> {
    type Value = Content<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any JSON value")
    }

    fn visit_str<E>(self, text: &str) -> Result<Content<T>, E> {
        let is_cut = text.len() > MAX_TEXT_BYTES;
        let end = text.ceil_char_boundary(text.len().saturating_sub(END_BYTES));
        Ok(Content {
            text: whole_words(text, MAX_TEXT_BYTES).to_owned(),
            end: if is_cut {
                text[end..].to_owned()
            } else {
                String::new()
            },
            parts: Vec::new(),
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Content<T>, A::Error> {
        let mut whole = Content::default();
        while let Some(item) = items.next_element::<Content<T>>()? {
            if !item.text.is_empty() && whole.text.len() < MAX_TEXT_BYTES {
                if !whole.text.is_empty() {
                    whole.text.push('\n');
                }
                whole.text += &item.text;
            }
            if whole.parts.len() < MAX_PARTS {
                whole.parts.extend(item.parts);
            }
        }
        Ok(whole)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Content<T>, A::Error> {
        Ok(Content {
            parts: vec![T::deserialize(MapAccessDeserializer::new(fields))?],
            ..Content::default()
        })
    }

    fn visit_unit<E>(self) -> Result<Content<T>, E> {
        Ok(Content::default())
    }

    fn visit_bool<E>(self, _: bool) -> Result<Content<T>, E> {
        Ok(Content::default())
    }

    fn visit_u64<E>(self, _: u64) -> Result<Content<T>, E> {
        Ok(Content::default())
    }

    fn visit_i64<E>(self, _: i64) -> Result<Content<T>, E> {
        Ok(Content::default())
    }

    fn visit_f64<E>(self, _: f64) -> Result<Content<T>, E> {
        Ok(Content::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_of_any_shape_gives_its_texts() {
        for (json, texts) in [
            (&br#""a""#[..], vec!["a"]),
            (br#"{"text": "a", "more": [1]}"#, vec!["a"]),
            (
                br#"[{"text": "b"}, "a", 5, {"text": null}]"#,
                vec!["a", "b"],
            ),
            (b"\"cut \\ud83d \xff\"", vec!["cut \u{fffd} \u{fffd}"]),
            (b"null", vec![]),
        ] {
            let content: Content<TextPart> = parse(json).unwrap();
            assert_eq!(Vec::from_iter(content.texts()), texts);
        }
    }
}
