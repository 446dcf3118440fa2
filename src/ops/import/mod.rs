//! Other tools' memory. Every byte of an imported entry comes from its source, so two people who
//! import the same files write the same entries, and a second run adds only what is new.
//!
//! `find` sorts files by format, a reader in `formats` makes items of them, `convert` makes entries
//! of the items, and `plan` drives these steps and writes the result.

mod convert;
mod export;
mod file;
mod find;
mod format;
mod formats;
mod item;
mod note;
mod plan;
mod prose;
mod sections;

pub use export::{Exported, export};
pub use formats::format_names;
pub use plan::{Import, Request, detect};
