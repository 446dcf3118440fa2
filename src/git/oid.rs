//! The id of a commit, a tree or a blob.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Oid(pub(super) gix::ObjectId);

impl Oid {
    /// A whole id. The one of all zeros, with which git says "none", is none.
    pub fn parse(hex: &str) -> Option<Oid> {
        let id = gix::ObjectId::from_hex(hex.trim().as_bytes()).ok()?;
        (!id.is_null()).then_some(Oid(id))
    }

    pub fn short(&self) -> String {
        self.0.to_hex_with_len(8).to_string()
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> serde::Deserialize<'de> for Oid {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Oid, D::Error> {
        let hex = String::deserialize(deserializer)?;
        Oid::parse(&hex).ok_or_else(|| serde::de::Error::custom("not an object id"))
    }
}

impl serde::Serialize for Oid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
