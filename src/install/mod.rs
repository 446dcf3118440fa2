//! Putting our lines into other people's files, and taking them out again.

mod block;
mod edit;
pub mod hooks;
mod json;
mod managers;
mod shim;
