//! Writing entries: `remember`, `edit`, `forget` and `restore`.

mod changes;
mod create;
mod edit;
mod guess;
mod retire;
mod rules;
mod similar;
mod tags;
mod template;

pub use changes::Changes;
pub use create::{Remembered, remember};
pub use edit::{edit, replace};
pub use retire::{forget, forget_all, purge, restore};
pub use template::Template;
