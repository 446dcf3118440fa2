//! Other tools' memory. Every byte of an imported entry comes from its source, so two people who
//! import the same files write the same entries, and a second run adds only what is new.
//!
//! `find` sorts files by format, a reader in `formats` makes items of them, `matching` gives those
//! their ids, `convert` makes entries of them, and `plan` drives these steps and writes the result. For
//! an entry that was imported before, `model::mark` or else `past` tells whether it was edited here,
//! and `update` brings it up to date.

mod compilation;
mod convert;
mod export;
mod file;
mod find;
mod format;
mod formats;
mod identity;
mod item;
mod likeness;
mod matching;
mod note;
mod origin;
mod past;
mod places;
mod plan;
mod prose;
mod relink;
mod remarks;
mod sections;
mod sources;
mod update;

pub use compilation::{Article, Compilation, Connection, Place, Reference, Step};
pub use export::{Exported, export};
pub use formats::format_names;
pub use plan::{Earlier, Import, Request, detect};
