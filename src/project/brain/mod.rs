//! The brain: a store that spans projects, in a git repository of its own.

pub mod cards;
mod folder;
mod identity;
mod notes;
mod promotion;
mod recurring;

pub use folder::{BRAIN_SETTING, Brain, Reason, no_brain_yet, no_place_for_a_brain};
pub use identity::{IDENTITY, identity};
pub use notes::Stranded;
pub use promotion::Promotion;
pub use recurring::{Recurring, recurring};
