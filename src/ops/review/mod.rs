//! What a change does to the memory. `review` reads the two trees of a pull request, and never the
//! work tree. Hooks ask the same of one commit, of what is staged, or of an agent's edit.

mod audience;
mod code;
mod commit;
mod compare;
mod documents;
mod range;
mod report;
mod rules;
mod staleness;
mod uncommitted;

pub use audience::Audience;
pub use commit::{NewlyDoubted, doubted_by_edits, effects_of};
pub use compare::review;
pub use report::{Changed, Confirmed, Loss, Overruled, Retired, Review, Weakened};
pub use staleness::{CodeChange, WithChanges};
pub use uncommitted::{broken_in_files, check_staged_code};
