//! Search by meaning, with a sentence model that runs in this process.

mod download;
mod graph;
pub mod install;
mod model;
mod outline;
mod vectors;
mod wordpiece;

pub use model::{Files, Model};
pub use vectors::{Vectors, meaning_of};
