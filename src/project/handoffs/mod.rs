//! Questions about handoffs: which one to read, which commits it covers, and how far they are
//! pushed.

mod choose;
pub mod coverage;
mod list;
mod published;
mod range;

pub use choose::{Chosen, Whose, choose};
pub use coverage::Work;
pub use list::{committed, recorded};
pub use published::{published, refreshed};
pub use range::{Uncovered, owed, since, uncovered};
