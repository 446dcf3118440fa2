//! What checking an anchor finds.

use std::fmt;

use serde::Serialize;

use super::lines::Span;
use crate::base::text::one_line;
use crate::model::secret;
use crate::model::target::Target;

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
    /// Why it cannot be told. An unknown verdict has one, and no other does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Each part of the code that was found.
    #[serde(skip)]
    pub spans: Vec<Span>,
}

impl Verdict {
    pub fn new(at: &str, state: State) -> Verdict {
        Verdict {
            at: at.to_owned(),
            state,
            now: None,
            reason: None,
            spans: Vec::new(),
        }
    }

    pub(super) fn unknown(at: &str, reason: &str) -> Verdict {
        Verdict {
            // It may repeat what git said, which can be long and can name a remote's address.
            reason: Some(one_line(&secret::redact(reason))),
            ..Verdict::new(at, State::Unknown)
        }
    }

    /// As a clause, with each place passed through `quote`.
    pub fn describe(&self, quote: impl Fn(&str) -> String) -> String {
        let at = quote(&self.at);
        match (self.state, self.now.as_deref().map(quote)) {
            (State::Fresh, now) => now.unwrap_or(at),
            (State::Moved, now) => format!("{at} moved to {}", now.unwrap_or_default()),
            (State::Changed, Some(now)) => format!("{at} has changed, and is now at {now}"),
            (State::Changed, None) => format!("{at} has changed"),
            (State::Gone, _) => format!("{at} is gone"),
            (State::Unknown, _) => match &self.reason {
                Some(reason) => format!("{at} cannot be checked: {reason}"),
                None => format!("{at} cannot be checked"),
            },
        }
    }

    /// The file, folder or glob where the code now is.
    pub fn path(&self) -> String {
        Target::parse(self.now.as_ref().unwrap_or(&self.at)).path
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(str::to_owned))
    }
}
