//! Keeping memory true and tidy.

mod check;
mod stale;

pub use check::{Checked, check, check_staged, judge};
pub use stale::{Confirmation, Confirmed, Stale, stale};
