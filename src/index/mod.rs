//! The caches that answer questions about entries and commits, and how their answers are ranked.
//!
//! `refresh` keeps the `tables` equal to the entries' files. `catalog` and `search` read them, and
//! give a `Row` for each entry that a `Filter` takes. Words are cut by `terms`, kept in a `corpus`
//! and scored by `rank`, with what `words` knows of English.

pub mod alike;
mod catalog;
mod commits;
mod corpus;
mod documents;
mod entries;
mod filter;
pub mod meaning;
mod problem_list;
mod query;
mod questions;
mod rank;
mod refresh;
mod row;
mod search;
mod snippet;
mod tables;
pub mod terms;
mod words;

pub use catalog::Anchored;
pub use commits::{CommitIndex, FoundCommit, is_revert, own_words};
pub use documents::Mention;
pub use entries::Index;
pub use filter::Filter;
pub use query::Query;
pub use rank::{Match, Part};
pub use row::Row;
pub use search::{Findings, Hit};
pub use snippet::{Snippet, reason_in_commit, snippet};
