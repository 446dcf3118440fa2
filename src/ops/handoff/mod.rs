//! `handoff`: writes down where a piece of work stands.

mod areas;
mod facts;
mod line_of_work;
mod questions;
mod request;
mod summary;
mod typed;
mod write;

pub use request::{Request, Run};
pub use write::{Outcome, Written, write};
