//! What a text says, in a form in which two texts can be compared.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::base::text::is_among;
use crate::index::terms::vocabulary;

/// The words in which people put any rule, as in "please add this learning to AGENTS.md". Two texts
/// that share only these have nothing in common.
const FRAME: &str = "actually add agents also always claude gemini instead learning let md need never \
    no ok okay please remember think u use want yeah yes";

pub struct Gist {
    /// Stemmed.
    pub words: BTreeSet<String>,
    /// It forbids or denies something. An opening "no" only answers the agent, and does not count.
    pub is_negative: bool,
}

impl Gist {
    pub fn of(text: &str) -> Gist {
        static FRAME_WORDS: LazyLock<BTreeSet<String>> = LazyLock::new(|| vocabulary(FRAME));
        let plain = text.to_lowercase().replace(['\'', '’'], "");
        let is_denial = |word: &str| {
            is_among(
                word,
                "not never dont doesnt cant cannot shouldnt mustnt avoid stop",
            )
        };
        Gist {
            words: &vocabulary(text) - &FRAME_WORDS,
            is_negative: plain.split(|c: char| !c.is_alphanumeric()).any(is_denial),
        }
    }
}
