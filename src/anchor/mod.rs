//! Anchors: what code an entry is about, and whether that code is still as it was.

mod fingerprint;
mod history;
mod lang;
mod lines;
mod seek;
mod snapshot;
mod source;
mod tracker;

use serde::Serialize;

use crate::model::target::Target;

pub use snapshot::Snapshot;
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
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub at: String,
    pub state: State,
    /// Where the code is, if not where the anchor says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    /// The first and last line of each part of the code that was found.
    #[serde(skip)]
    pub spans: Vec<(usize, usize)>,
}

impl Verdict {
    /// As a clause, with each place passed through `quote`.
    pub fn describe(&self, quote: impl Fn(&str) -> String) -> String {
        let at = quote(&self.at);
        match (self.state, self.now.as_deref().map(quote)) {
            (State::Fresh, now) => now.unwrap_or(at),
            (State::Moved, now) => format!("{at} moved to {}", now.unwrap_or_default()),
            (State::Changed, Some(now)) => format!("{at} has changed, and is now at {now}"),
            (State::Changed, None) => format!("{at} has changed"),
            (State::Gone, _) => format!("{at} is gone"),
            (State::Unknown, _) => format!("{at} cannot be checked"),
        }
    }

    /// The file, folder or glob where the code now is.
    pub fn path(&self) -> String {
        Target::parse(self.now.as_ref().unwrap_or(&self.at)).path
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.describe(str::to_owned))
    }
}
