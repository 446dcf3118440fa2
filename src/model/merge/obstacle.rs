//! What keeps two entries from being merged.

use std::fmt;

use crate::model::Problem;

/// Why two entries that say the same cannot be merged without a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Key(String),
    Fingerprint {
        at: String,
    },
    Label,
    Outcomes,
    Rules,
    Steps,
    Layout,
    /// One of them has a fault, or the result would have one.
    Fault(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Key(key) => write!(f, "they differ in `{key}`"),
            Obstacle::Fingerprint { at } => {
                write!(f, "they were written for different versions of {at}")
            }
            Obstacle::Label => f.write_str("each has a label of its own"),
            Obstacle::Outcomes => {
                f.write_str("merging would make an outcome stale, or leave it without its entry")
            }
            Obstacle::Rules => f.write_str("their rules differ, or apply to different code"),
            Obstacle::Steps => f.write_str("their numbered steps differ"),
            Obstacle::Layout => f.write_str("their texts cannot be joined as they are laid out"),
            Obstacle::Fault(message) => f.write_str(message),
        }
    }
}

impl From<Problem> for Obstacle {
    fn from(problem: Problem) -> Obstacle {
        Obstacle::Fault(problem.message)
    }
}
