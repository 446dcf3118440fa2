//! Search by meaning, with a sentence model that runs in this process.

#[cfg(feature = "model")]
mod download;
mod files;
#[cfg(feature = "model")]
mod graph;
#[cfg(feature = "model")]
mod hub;
pub mod install;
#[cfg(not(feature = "model"))]
mod left_out;
#[cfg(feature = "model")]
mod model;
#[cfg(feature = "model")]
mod outline;
mod vectors;
#[cfg(feature = "model")]
mod wordpiece;

pub use files::Files;
#[cfg(feature = "model")]
use hub::download_model;
#[cfg(not(feature = "model"))]
pub use left_out::Model;
#[cfg(not(feature = "model"))]
use left_out::download_model;
#[cfg(feature = "model")]
pub use model::Model;
pub use vectors::{Vectors, meaning_of};

/// The model that `model install` downloads, and its place on the hub.
const NAME: &str = "all-MiniLM-L6-v2";
const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
