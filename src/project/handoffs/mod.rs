//! Questions about handoffs: which one to read, which commits it covers, how far they are pushed,
//! and what is still unanswered.

mod choose;
pub mod coverage;
mod list;
mod published;
pub mod questions;
mod range;

pub use choose::{Chosen, Whose, choose};
pub use coverage::Work;
pub use list::{committed, recorded};
pub use published::{
    STORED_AS_PUBLISHED, is_branch_finished, is_left_over, is_merged, refreshed, with_published,
};
pub use range::{Uncovered, owed, since, uncovered};
