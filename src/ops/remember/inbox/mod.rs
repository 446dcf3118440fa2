//! `inbox`: what waits for approval, and what a person decides about it.

mod list;

pub use list::{DraftView, Listing, list};
