//! The caches that answer questions about entries and commits, and how their answers are ranked.

pub mod alike;
mod catalog;
mod commits;
mod corpus;
mod entries;
pub mod meaning;
mod problem_list;
mod query;
mod rank;
mod snippet;
pub mod terms;

pub use catalog::{Filter, Hit, Row};
pub use commits::CommitIndex;
pub use entries::Index;
pub use query::Query;
pub use rank::{Match, Part};
pub use snippet::snippet;
