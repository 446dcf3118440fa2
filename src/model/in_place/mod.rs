//! Documents that a project already has, such as AGENTS.md and its decision records. They are read
//! where they lie, and never written. (`Document` is something else: the file of one of our entries.)
//!
//! `role` tells them by their paths, `sections` cuts an instruction file into its parts, `reach`
//! says which code a file is about, and `entries` makes entries of all that.

mod entries;
mod mentions;
mod reach;
mod role;
mod sections;

pub use entries::{id_of_record, part_of_record, parts_of_instructions};
pub use mentions::{mentions, path_from};
pub use reach::applies_everywhere;
pub use role::{Role, Selection};
pub use sections::OUR_BLOCK;
