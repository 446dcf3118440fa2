//! Search by meaning, with a sentence model that runs in this process.

mod download;
pub mod install;
mod model;
mod vectors;
mod wordpiece;

pub use model::{Files, Model};
pub use vectors::Vectors;
