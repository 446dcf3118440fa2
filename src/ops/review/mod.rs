//! `review`: what a pull request does to the memory. It reads two trees, and never the work tree.

mod commit;
mod compare;
mod range;
mod report;
mod staleness;

pub use commit::{NewlyStale, made_stale_by};
pub use compare::{Audience, review};
pub use report::{Changed, Retired, Review};
pub use staleness::MadeStale;
