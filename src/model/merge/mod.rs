//! Joins two entries that say the same. What cannot be carried over whole is an obstacle, and is
//! never merged.

mod blocks;
pub mod fields;
mod obstacle;
pub mod text;

pub use obstacle::Obstacle;
