//! What the binary knows of English before it has seen a store. Ten entries cannot tell which
//! words are common, or that "db" is "database".

mod common;
mod frame;
mod spellings;

pub use common::{is_listed, telling};
pub use frame::Frame;
pub use spellings::{long_form, other_spellings};
