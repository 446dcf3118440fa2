//! What a handoff says: the keys of its front matter, and its text.

mod body;
mod generated;
mod keys;
mod list;
mod notes;
mod passed_on;
pub mod questions;
mod section;
mod steps;
pub mod tested;

pub use body::Body;
pub use keys::{Coverage, Handoff};
pub use passed_on::passed_on;
pub use questions::Question;
pub use section::{NOTHING_PENDING, Section};
