//! Writing entries: `remember`, `edit`, `forget`, `restore` and `inbox`.

mod changes;
mod create;
mod destination;
mod edit;
mod guess;
pub mod inbox;
mod lead_in;
mod named_code;
mod remarks;
mod retire;
mod rules;
mod similar;
mod tags;
mod template;

pub use changes::Changes;
pub use create::{Remembered, remember, remember_to};
pub use destination::Destination;
pub use edit::{Edited, edit, replace};
pub use named_code::AUTO;
pub use remarks::Advice;
pub use retire::{forget, forget_all, purge, restore};
pub use template::Template;
