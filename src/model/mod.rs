//! Entries, their file format and their rules. Nothing here touches a file or git.

mod anchor;
mod complete;
mod cycles;
pub mod date;
pub mod diff;
mod document;
mod document_text;
pub mod encoding;
mod entry;
pub mod handoff;
mod id;
mod kind;
pub mod label;
pub mod lenient;
pub mod lifecycle;
mod link;
pub mod markdown;
pub mod merge;
pub mod name;
mod parse;
pub mod plan;
mod problem;
#[cfg(test)]
mod properties;
pub mod receipt;
mod redact;
pub mod rejected;
pub mod secret;
mod splice;
mod status;
mod supersession;
pub mod target;
pub mod task;
pub mod yaml;

pub use anchor::{Anchor, Location, stays_inside};
pub use complete::Origin;
pub use document::{Document, Header};
pub use entry::{Entry, MAX_ANCHORS, MAX_BYTES, MAX_FRONT_MATTER_BYTES};
pub use id::EntryId;
pub use kind::{Kind, NamedKind};
pub use link::{Link, Relation};
pub use problem::{Problem, ProblemCode, Severity};
pub use redact::Hide;
pub use rejected::REJECTED;
pub use status::Status;
pub use supersession::Supersessions;
