//! What a change does to the memory. `review` reads the two trees of a pull request, and never the
//! work tree. Hooks ask the same of one commit, of what is staged, or of an agent's edit.

mod commit;
mod compare;
mod range;
mod report;
mod rules;
mod staleness;

pub use commit::{NewlyDoubted, doubted_by};
pub use compare::{Audience, review};
pub use report::{Changed, Retired, Review};
pub use rules::{Loss, Weakened, broken_by_staged, broken_in_files};
pub use staleness::CodeChange;
