//! Putting our lines into other people's files, and taking them out again.

pub mod agents;
mod block;
mod edit;
pub mod hooks;
pub mod hosts;
mod json;
mod managers;
mod shim;
