//! Keeping memory true and tidy.

mod check;

pub use check::{Checked, check, check_staged, judge};
