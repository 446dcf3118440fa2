//! Anchors: what code an entry is about, and whether that code is still as it was.

mod snapshot;
mod target;
mod tracker;

use serde::Serialize;

pub use snapshot::Snapshot;
pub use target::{Reach, places};
pub use tracker::Tracker;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Fresh,
    Unknown,
    Moved,
    Changed,
    Gone,
}

impl State {
    /// Whether the entry may have become wrong.
    pub fn is_stale(self) -> bool {
        self >= State::Changed
    }

    pub fn name(self) -> &'static str {
        match self {
            State::Fresh => "fresh",
            State::Unknown => "unknown",
            State::Moved => "moved",
            State::Changed => "changed",
            State::Gone => "gone",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub at: String,
    pub state: State,
    /// Where the code is, if not where the anchor says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let at = &self.at;
        match (self.state, &self.now) {
            (State::Fresh, now) => f.write_str(now.as_ref().unwrap_or(at)),
            (State::Moved, now) => write!(f, "{at} moved to {}", now.as_ref().unwrap_or(at)),
            (State::Changed, Some(now)) => write!(f, "{at} has changed, and is now at {now}"),
            (State::Changed, None) => write!(f, "{at} has changed"),
            (State::Gone, _) => write!(f, "{at} is gone"),
            (State::Unknown, _) => write!(f, "{at} cannot be checked"),
        }
    }
}
