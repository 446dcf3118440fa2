//! The `hash` of an anchor. It carries all that is needed to find the content again without
//! history.
//!
//! It is `SCHEME.DIGEST.SIZE.SKETCH`, and a line range's goes on with `.ENDS`. Either may end in
//! `.xN`, when its file held N copies. These are stored data, and golden tests pin them.

use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::base::text::{BASE32, short_hash};

/// The tokens that bracket a node of a syntax tree.
pub const OPEN: &str = "\u{2}";
pub const CLOSE: &str = "\u{3}";
const SKETCH_LENGTH: usize = 32;

/// How alike edited content must be where it is expected: in its own file, or under its own name.
pub const ALIKE: f32 = 0.35;
/// How alike it must be when nothing else speaks for it.
pub const VERY_ALIKE: f32 = 0.65;

/// Content with fewer lines or tokens than these may well stand in other places by chance.
const TELLING_LINES: usize = 3;
const TELLING_TOKENS: usize = 20;

/// Two characters that stand for a line without its indent.
pub type Mark = [u8; 2];

/// What was fingerprinted, and how. A version that does not know a scheme calls the anchor unknown.
/// So whatever an earlier version would fail to find, and call gone, needs a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// A definition that every version can find, by its syntax tree.
    Symbol,
    /// As `Symbol`, in a language that the first release lacks, or in a file that it misreads.
    Definition,
    /// A definition that does not parse, by its tokens.
    Tokens,
    Key,
    Section,
    Lines,
}

impl Scheme {
    const ALL: [Scheme; 6] = [
        Scheme::Symbol,
        Scheme::Definition,
        Scheme::Tokens,
        Scheme::Key,
        Scheme::Section,
        Scheme::Lines,
    ];

    fn prefix(self) -> &'static str {
        match self {
            Scheme::Symbol => "s1",
            Scheme::Definition => "d1",
            Scheme::Tokens => "t1",
            Scheme::Key => "k1",
            Scheme::Section => "m1",
            Scheme::Lines => "l1",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Fingerprint {
    pub scheme: Scheme,
    pub digest: String,
    /// In tokens, or in lines that are not blank.
    pub size: usize,
    sketch: String,
    /// Of a range's first and last line. A symbol has none.
    pub ends: Option<[Mark; 2]>,
    /// How many places in its file held this very content.
    pub copies: usize,
}

/// The least value of each of several hash functions over a text's pairs of words (MinHash). Two
/// texts agree in one of these values about as often as a pair from either is in both.
#[derive(Clone, Copy)]
pub struct Sketch([u32; SKETCH_LENGTH]);

impl Fingerprint {
    pub fn of_tokens(scheme: Scheme, tokens: &[impl AsRef<str>]) -> Fingerprint {
        let words: Vec<&str> = tokens
            .iter()
            .map(AsRef::as_ref)
            .filter(|token| ![OPEN, CLOSE].contains(token))
            .collect();
        let digest = Self::digest_of(tokens);
        Fingerprint::new(scheme, digest, words.len(), Sketch::of(&words))
    }

    pub fn new(scheme: Scheme, digest: String, size: usize, sketch: Sketch) -> Fingerprint {
        Fingerprint {
            scheme,
            digest,
            size,
            sketch: sketch.letters().map(char::from).collect(),
            ends: None,
            copies: 1,
        }
    }

    pub fn digest_of(parts: &[impl AsRef<str>]) -> String {
        let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
        short_hash(parts.join("\0"), 16)
    }

    /// An estimate of the share of word pairs that both have.
    pub fn likeness(&self, other: &Fingerprint) -> f32 {
        self.agreement(other.sketch.bytes())
    }

    pub fn likeness_to(&self, sketch: &Sketch) -> f32 {
        self.agreement(sketch.letters())
    }

    fn agreement(&self, letters: impl Iterator<Item = u8>) -> f32 {
        let pairs = self.sketch.bytes().zip(letters);
        pairs.filter(|(a, b)| a == b).count() as f32 / SKETCH_LENGTH as f32
    }

    /// Whether there is too little content to know it by.
    pub fn is_trivial(&self) -> bool {
        match self.scheme {
            Scheme::Lines => self.size < TELLING_LINES,
            _ => self.size < TELLING_TOKENS,
        }
    }

    /// `None` also for a later version's.
    pub fn parse(text: &str) -> Option<Fingerprint> {
        let mut parts = text.split('.');
        let prefix = parts.next()?;
        let scheme = Scheme::ALL
            .into_iter()
            .find(|each| each.prefix() == prefix)?;
        let digest = parts.next()?.to_owned();
        let size = parts.next()?.parse::<NonZeroU32>().ok()?.get() as usize;
        let sketch = parts.next()?.to_owned();
        let ends = match scheme {
            Scheme::Lines => Some(parse_ends(parts.next()?)?),
            _ => None,
        };
        let copies = match parts.next() {
            Some(copies) => copies.strip_prefix('x')?.parse().ok()?,
            None => 1,
        };
        Some(Fingerprint {
            scheme,
            digest,
            size,
            sketch,
            ends,
            copies,
        })
    }
}

fn parse_ends(text: &str) -> Option<[Mark; 2]> {
    match *text.as_bytes() {
        [a, b, c, d] if text.is_ascii() => Some([[a, b], [c, d]]),
        _ => None,
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = self.scheme.prefix();
        let size = self.size.max(1);
        write!(f, "{prefix}.{}.{size}.{}", self.digest, self.sketch)?;
        if let Some(ends) = &self.ends {
            write!(f, ".{}", String::from_utf8_lossy(ends.as_flattened()))?;
        }
        if self.copies > 1 {
            write!(f, ".x{}", self.copies)?;
        }
        Ok(())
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

/// The last step of MurmurHash3, which makes each bit depend on all the others.
fn mixed(mut value: u32) -> u32 {
    value = (value ^ value >> 16).wrapping_mul(0x85eb_ca6b);
    value = (value ^ value >> 13).wrapping_mul(0xc2b2_ae35);
    value ^ value >> 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fingerprint_is_written_as_it_was_read() {
        for text in ["s1.abc.12.def", "k1.abc.12.def.x2", "l1.abc.3.def.k3f9.x4"] {
            assert_eq!(Fingerprint::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_later_version_and_a_damaged_one_are_not_read() {
        for text in ["s2.abc.12.def", "s1.abc.0.def", "l1.abc.3.def.éé", "s1.abc"] {
            assert_eq!(Fingerprint::parse(text), None, "{text}");
        }
    }
}
