//! An entry or a document that bears on some code, and how.

use serde::Serialize;

use crate::index::Snippet;
use crate::project::View;

#[derive(Serialize)]
pub struct Reason {
    #[serde(flatten)]
    pub entry: View,
    pub because: Because,
    /// For a document, whose text may be long and mostly about other things.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<Snippet>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Because {
    Anchored,
    CommittedTogether,
    /// A document names the code.
    Mentioned,
}
