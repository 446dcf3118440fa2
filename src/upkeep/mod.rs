//! Keeping memory true and tidy.

mod check;
mod consolidate;
mod doctor;
mod observe;
mod stale;

pub use check::{Checked, check, check_staged, judge};
pub use consolidate::{Action, Audit, Proposal, outdated};
pub use doctor::{Health, doctor};
pub use observe::Observation;
pub use stale::{Confirmation, Confirmed, Stale, stale};
