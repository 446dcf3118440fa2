//! `handoff`: writes down where a piece of work stands.

mod facts;
mod summary;
mod typed;
mod write;

pub use write::{Outcome, Request, Run, Written, write};
