//! Keeping memory true and tidy.

mod audit;
mod check;
mod confirm;
mod conflicts;
mod consolidate;
mod doctor;
mod fold;
mod mend;
mod merge;
mod proposal;
mod record_outcome;
mod staged;
mod stale;

pub use check::{Checked, check, check_documents, fix_and_check};
pub use confirm::{Confirmation, Confirmed};
pub use consolidate::proposals;
pub use doctor::{Health, doctor};
pub use proposal::{Action, Proposal, apply, outdated};
pub use record_outcome::OutcomeRequest;
pub use staged::{check_changes, check_staged};
pub use stale::{Stale, StaleEntry, StaleRequest, stale};
