//! Questions about handoffs: which one to read, which commits it covers, and how far they are pushed.

mod choose;
pub mod coverage;
mod published;

pub use choose::{Chosen, Whose, choose};
pub use coverage::{Work, committed, owed, recorded, since, uncovered};
pub use published::{published, refreshed};
