//! The `hash` of an anchor. It carries all that is needed to find the content again without history.
//!
//! `s1.DIGEST.SIZE.SKETCH` is a symbol's and `l1.DIGEST.SIZE.SKETCH.ENDS` a line range's. Either may end
//! in `.xN`, when its file held N copies. These are stored data, and golden tests pin them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::text::{BASE32, short_hash};

/// The tokens that bracket a node of a syntax tree.
pub const OPEN: &str = "\u{2}";
pub const CLOSE: &str = "\u{3}";
const SKETCH_LENGTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Fingerprint {
    pub digest: String,
    /// In tokens, or in lines that are not blank.
    pub size: usize,
    sketch: String,
    /// Two characters for each of a range's first and last line.
    pub ends: Option<String>,
    pub copies: usize,
}

/// The least value of each of several hash functions over a text's pairs of words (MinHash).
#[derive(Clone, Copy)]
pub struct Sketch([u32; SKETCH_LENGTH]);

impl Fingerprint {
    pub fn of_tokens(tokens: &[impl AsRef<str>]) -> Fingerprint {
        let words: Vec<&str> = tokens
            .iter()
            .map(AsRef::as_ref)
            .filter(|token| ![OPEN, CLOSE].contains(token))
            .collect();
        Fingerprint::new(
            Self::digest_of(tokens),
            words.len(),
            Sketch::of(&words),
            None,
        )
    }

    pub fn new(digest: String, size: usize, sketch: Sketch, ends: Option<String>) -> Fingerprint {
        Fingerprint {
            digest,
            size,
            sketch: sketch.letters().map(char::from).collect(),
            ends,
            copies: 1,
        }
    }

    pub fn digest_of(parts: &[impl AsRef<str>]) -> String {
        short_hash(
            parts
                .iter()
                .map(AsRef::as_ref)
                .collect::<Vec<_>>()
                .join("\0"),
            16,
        )
    }

    /// An estimate of the share of word pairs that both have.
    pub fn likeness(&self, other: &Fingerprint) -> f32 {
        self.agreement(other.sketch.bytes())
    }

    pub fn likeness_to(&self, sketch: &Sketch) -> f32 {
        self.agreement(sketch.letters())
    }

    fn agreement(&self, letters: impl Iterator<Item = u8>) -> f32 {
        self.sketch
            .bytes()
            .zip(letters)
            .filter(|(a, b)| a == b)
            .count() as f32
            / SKETCH_LENGTH as f32
    }

    /// So little content may well stand in other places by chance.
    pub fn is_trivial(&self) -> bool {
        self.size < if self.ends.is_some() { 3 } else { 20 }
    }

    /// `None` also for a later version's.
    pub fn parse(text: &str) -> Option<Fingerprint> {
        let mut parts = text.split('.');
        let version = parts.next()?;
        let digest = parts.next()?;
        let size = parts.next()?;
        let sketch = parts.next()?;
        let ends = match version {
            "s1" => None,
            "l1" => Some(
                parts
                    .next()
                    .filter(|ends| ends.len() == 4 && ends.is_ascii())?
                    .to_owned(),
            ),
            _ => return None,
        };
        let copies = parts
            .next()
            .map_or(Some(1), |copies| copies.strip_prefix('x')?.parse().ok())?;
        let size = size.parse::<u32>().ok().filter(|&size| size > 0)? as usize;
        Some(Fingerprint {
            digest: digest.to_owned(),
            size,
            sketch: sketch.to_owned(),
            ends,
            copies,
        })
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}.{}.{}.{}",
            if self.ends.is_some() { "l1" } else { "s1" },
            self.digest,
            self.size.max(1),
            self.sketch
        )?;
        if let Some(ends) = &self.ends {
            write!(f, ".{ends}")?;
        }
        if self.copies > 1 {
            write!(f, ".x{}", self.copies)
        } else {
            Ok(())
        }
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Fingerprint::parse(&text).ok_or("not a fingerprint")
    }
}

impl From<Fingerprint> for String {
    fn from(print: Fingerprint) -> String {
        print.to_string()
    }
}

impl Sketch {
    pub const EMPTY: Sketch = Sketch([u32::MAX; SKETCH_LENGTH]);

    pub fn of(words: &[&str]) -> Sketch {
        let (mut sketch, mut previous) = (Sketch::EMPTY, 0u32);
        for word in words {
            let own = stable_hash(word);
            let pair = own ^ previous.rotate_left(13).wrapping_mul(0x9e37_79b1);
            for (index, least) in sketch.0.iter_mut().enumerate() {
                *least = (*least).min(mixed(pair ^ (index as u32 + 1).wrapping_mul(0x85eb_ca6b)));
            }
            previous = own;
        }
        sketch
    }

    /// The sketch of both texts together.
    pub fn with(mut self, other: &Sketch) -> Sketch {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = other.min(*own);
        }
        self
    }

    /// Five bits of each value tell enough, and keep the fingerprint to one short line.
    fn letters(&self) -> impl Iterator<Item = u8> {
        self.0.iter().map(|&least| BASE32[least as usize % 32])
    }
}

/// FNV-1a, which no upgrade can change.
pub fn stable_hash(text: &str) -> u32 {
    mixed(text.bytes().fold(0x811c_9dc5, |hash: u32, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    }))
}

fn mixed(mut value: u32) -> u32 {
    value = (value ^ value >> 16).wrapping_mul(0x85eb_ca6b);
    value = (value ^ value >> 13).wrapping_mul(0xc2b2_ae35);
    value ^ value >> 16
}
