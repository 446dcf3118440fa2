//! Git's hooks as they stand in this clone: where git runs them from, which manager looks after
//! them, and whether they reach us. Nothing here writes. Installing them is an operation.

mod layout;
pub mod lefthook;
mod markers;
pub mod pre_commit;
pub mod script;
pub mod shim;
mod status;

pub use layout::{Hooks, Via};
pub use markers::{HASH_MARKERS, Markers};
pub use status::{Finding, HookStatus, Status};

/// The hooks that we install.
pub const NAMES: [&str; 3] = ["pre-commit", "post-commit", "pre-push"];
/// Whether post-commit asks for the handoff on the terminal.
pub const PROMPT_SETTING: &str = "memory.prompt";
