//! The commands for the brain: memory across projects, in a git repository of its own. Nothing
//! reaches it without approval.

mod link;
mod open;
mod promote;
mod scan;
mod sync;

pub use link::{Status, detect, existing, link, status};
pub use open::{create_if_missing, open};
pub use promote::archive_original;
pub use scan::{projects, register, scan};
pub use sync::{Synced, init, sync};
