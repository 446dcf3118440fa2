//! Keeping memory true and tidy.

mod audit;
mod check;
mod conflicts;
mod doctor;
mod merge;
mod observe;
mod proposal;
mod stale;

pub use audit::Audit;
pub use check::{Checked, check, check_staged, judge};
pub use doctor::{Health, doctor};
pub use observe::Observation;
pub use proposal::{Action, Proposal, outdated};
pub use stale::{Confirmation, Confirmed, Stale, stale};
