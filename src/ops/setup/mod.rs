//! Putting our lines into other people's files, and taking them out again: `hooks` for git's hooks,
//! `agents` for the files of the `hosts` of coding agents, and `init`, which offers both after a
//! `survey`.

pub mod agents;
mod config_file;
mod edit;
pub mod hooks;
pub mod hosts;
pub mod init;
mod json;
mod part;
mod pointers;
mod recognize;
mod section;
pub mod survey;
mod target;
mod templates;
