//! What a handoff says.

mod body;

pub use body::{Body, Question, Section};
