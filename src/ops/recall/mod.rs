//! Reading memory, with a file for each command.

mod brief;
mod journal;
mod list;
mod meaning;
mod reindex;
mod search;
mod show;
mod touched;
mod types;
mod why;

pub use brief::{Brief, EntryGroup, Handoff, Milestone, PlanSummary, Topic, brief};
pub use journal::{Journal, JournalRequest, journal};
pub use list::{Detail, Listing, list};
pub use reindex::{Reindexed, reindex};
pub use search::{Explanation, Mode, Recalled, Request, recall};
pub use show::{Linked, Shown, show};
pub use touched::about_files;
pub use types::{Types, types};
pub use why::{Because, Why, why};
