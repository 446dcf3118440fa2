//! `git memory`. Each folder is a layer, and uses only those listed below it here.
//! docs/ARCHITECTURE.md follows one command through them.

// The full build finds what is really unused. A smaller one leaves some shared code without a caller.
#![cfg_attr(
    not(all(feature = "model", feature = "mcp")),
    allow(dead_code, unused_imports)
)]

mod ui;

mod ops;

mod project;

mod doubt;

mod index;

mod anchor;

mod store;

mod git;

mod model;

mod base;

fn main() -> std::process::ExitCode {
    ui::run().into()
}
