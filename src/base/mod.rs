//! Helpers that know nothing of entries or git.

pub mod align;
pub mod cache;
pub mod error;
pub mod feature;
pub mod files;
pub mod lock;
pub mod remedy;
pub mod settings;
pub mod surrogates;
pub mod text;
