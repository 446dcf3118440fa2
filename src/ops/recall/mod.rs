//! Reading memory, with a file for each command.

mod brief;
mod journal;
mod list;
mod plan_summary;
mod reindex;
mod resumed;
mod search;
mod show;
mod topics;
mod touched;
mod types;
mod why;

pub use brief::{Brief, brief, brief_of_branch};
pub use journal::{Journal, JournalRequest, journal};
pub use list::{Detail, Listing, list};
pub use plan_summary::{Milestone, NamedTask, PlanSummary};
pub use reindex::{Reindexed, reindex};
pub use resumed::Handoff;
pub use search::{Explanation, Mode, Recalled, Request, recall};
pub use show::{Linked, Showing, Shown, show};
pub use topics::{EntryGroup, Topic};
pub use touched::about_files;
pub use types::{Types, types};
pub use why::{Because, Extent, Reason, Why, why};
