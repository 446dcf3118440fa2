//! Handoffs: which commits one covers, what it says, and what happened after it.

mod body;
mod choose;
mod coverage;
mod facts;
mod published;
mod summary;
mod typed;
mod write;

pub use body::{Body, Section};
pub use choose::{Chosen, Whose, choose};
pub use coverage::{Work, committed, owed, recorded, since, uncovered};
pub use published::refreshed;
pub use write::{Outcome, Request, Run, Written, commit_subject, write};
