//! `inbox`: what waits for approval, and what a person decides about it.

mod accept;
mod change;
mod list;

pub use accept::Acceptance;
pub use change::{Moved, edit, move_to, replace};
pub use list::{DamagedView, DraftView, Listing, in_full, list};
