//! BERT's uncased tokenizer.

use std::collections::HashMap;

use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

use crate::base::text::digest;

const MAX_WORD_CHARACTERS: usize = 100;
/// The size of BERT's own vocabulary.
const USUAL_TOKENS: usize = 30_522;

pub struct WordPiece {
    /// The keys are the tokens' digests, since a string for each token is slow to make and to free.
    ids: HashMap<u64, i32>,
    unknown: i32,
    pub first: i32,
    pub last: i32,
}

impl WordPiece {
    /// `None` if the vocabulary lacks BERT's special tokens.
    pub fn new<'a>(tokens: impl Iterator<Item = (&'a str, i32)>) -> Option<WordPiece> {
        let mut ids = HashMap::with_capacity(USUAL_TOKENS);
        ids.extend(tokens.map(|(token, id)| (digest(token), id)));
        Some(WordPiece {
            unknown: *ids.get(&digest("[UNK]"))?,
            first: *ids.get(&digest("[CLS]"))?,
            last: *ids.get(&digest("[SEP]"))?,
            ids,
        })
    }

    /// At most `limit` ids, without the special ones.
    pub fn encode(&self, text: &str, limit: usize) -> Vec<i32> {
        let is_dropped =
            |c: char| !matches!(c, '\t' | '\n' | '\r') && (c == '\u{fffd}' || c.is_other());
        let plain = text
            .chars()
            .filter(|&c| !is_dropped(c))
            .nfd()
            .filter(|c| !c.is_mark_nonspacing())
            .flat_map(char::to_lowercase);
        let (mut ids, mut word) = (Vec::new(), String::new());
        for c in plain.chain([' ']) {
            let stands_alone = c.is_ascii_punctuation() || c.is_punctuation() || is_ideograph(c);
            if !stands_alone && !c.is_whitespace() {
                word.push(c);
                continue;
            }
            ids.extend(self.pieces(&std::mem::take(&mut word)));
            if stands_alone {
                ids.extend(self.pieces(c.encode_utf8(&mut [0; 4])));
            }
            if ids.len() >= limit {
                break;
            }
        }
        ids.truncate(limit);
        ids
    }

    /// Cuts off the longest known piece, again and again. If that fails, the whole is unknown.
    fn pieces(&self, word: &str) -> Vec<i32> {
        if word.chars().count() > MAX_WORD_CHARACTERS {
            return vec![self.unknown];
        }
        let (mut ids, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            // The vocabulary marks the pieces that go on with a word.
            let mark = if ids.is_empty() { "" } else { "##" };
            let mut ends = rest.char_indices().rev().map(|(at, c)| at + c.len_utf8());
            let known = |end| {
                let piece = format!("{mark}{}", &rest[..end]);
                Some((*self.ids.get(&digest(piece.as_str()))?, end))
            };
            let Some((id, end)) = ends.find_map(known) else {
                return vec![self.unknown];
            };
            ids.push(id);
            rest = &rest[end..];
        }
        ids
    }
}

fn is_ideograph(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x2a6df
        | 0x2a700..=0x2b81f | 0x2b920..=0x2ceaf | 0x2f800..=0x2fa1f
    )
}
