//! An anchor as an entry holds it: where some code is, and its fingerprint.

use std::fmt;
use std::ops::Deref;

use serde::Serialize;

use super::target::{Reach, Target};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Anchor {
    pub at: Location,
    /// As it was written, since a newer git-memory may have a kind of fingerprint that we lack.
    pub hash: Option<String>,
}

/// A file, folder, glob, symbol or range of lines, from the repository's root. It cannot lead
/// outside the work tree, so it is safe to look for on the disk.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Location(pub(super) String);

impl Location {
    pub fn parse(at: &str) -> Option<Location> {
        stays_inside(at).then(|| Location(at.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What it names, by its syntax alone.
    pub fn target(&self) -> Target {
        Target::parse(&self.0)
    }

    pub fn reach(&self) -> Reach {
        Reach::of(&self.0)
    }
}

impl Deref for Location {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Location {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Whether a path from the root stays in the work tree and out of `.git`.
pub fn stays_inside(path: &str) -> bool {
    let has_drive =
        matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    let escapes = |part: &str| part == ".." || part.eq_ignore_ascii_case(".git");
    !path.is_empty()
        && !path.starts_with('/')
        && !has_drive
        && !path.split(['/', '\\', '#', ':']).any(escapes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_cannot_leave_the_work_tree() {
        for at in [
            "",
            "/etc/passwd",
            "C:/x",
            "a/../../b",
            "..\\b",
            ".GIT/config",
            "..#f",
        ] {
            assert_eq!(Location::parse(at), None, "{at}");
        }
        for at in ["src/a..b.rs", ".github/", "a.py#f", "c:3"] {
            assert!(Location::parse(at).is_some(), "{at}");
        }
    }
}
