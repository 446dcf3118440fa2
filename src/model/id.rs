//! The name of an entry that never changes, and that links use.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::base::text::{BASE32, short_hash};

/// In lower case, and never anything that looks like a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct EntryId(String);

impl EntryId {
    /// Of the ids that we make. Those that people type may be longer or shorter.
    pub const LENGTH: usize = 8;

    pub fn from_random(random: [u8; EntryId::LENGTH]) -> EntryId {
        let letter = |byte: &u8| char::from(BASE32[usize::from(byte % 32)]);
        EntryId(random.iter().map(letter).collect())
    }

    /// The id that every clone derives from the same key, such as the path of a file with no `id`.
    pub fn derived_from(key: &str) -> EntryId {
        EntryId(short_hash(key.nfc().collect::<String>(), EntryId::LENGTH))
    }

    /// The id of what is imported under this key. It is stored, so it must never change.
    pub fn of_import(key: &str) -> EntryId {
        EntryId::derived_from(&format!("import\0{key}"))
    }

    pub fn parse(text: &str) -> Option<EntryId> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        let is_usable = text.len() <= 64
            && text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.chars().all(is_allowed);
        is_usable.then(|| EntryId(text.to_lowercase()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for EntryId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for EntryId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for EntryId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// A link holds its target as it was written, which need not be an id.
impl PartialEq<str> for EntryId {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_id_is_lower_case_and_never_a_path() {
        assert_eq!(EntryId::parse("ADR_7-b").unwrap().as_str(), "adr_7-b");
        for text in ["", "-a", "a/b", "a.md", "é", &"a".repeat(65)] {
            assert_eq!(EntryId::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_derived_id_does_not_depend_on_how_a_disk_spells_accents() {
        assert_eq!(
            EntryId::derived_from("café.md"),
            EntryId::derived_from("cafe\u{301}.md")
        );
    }
}
