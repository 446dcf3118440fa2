//! Picks out the moments of a conversation that may teach something. It does no I/O.

mod commands;
mod conversation;
mod cues;
mod prose;
mod weigh;

pub use conversation::{Conversation, Moment};
pub use weigh::LEAST_OFFERED_WEIGHT;
