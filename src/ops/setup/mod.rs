//! Putting our lines into other people's files, and taking them out again.

pub mod agents;
mod block;
mod edit;
pub mod hook_status;
pub mod hooks;
pub mod hosts;
mod json;
mod lefthook;
mod managers;
mod part;
pub mod pre_commit;
mod scripts;
mod section;
mod shim;
mod target;
