//! What a handoff says: the keys of its front matter, and its text.

mod body;
mod generated;
mod keys;
mod list;
mod notes;
pub mod questions;
mod section;
mod steps;
pub mod tested;

pub use body::Body;
pub use keys::{Coverage, Handoff};
pub use questions::Question;
pub use section::{NOTHING_PENDING, Section};
