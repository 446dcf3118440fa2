//! `git memory`. Each folder is a layer, and uses only those listed below it here.
//! docs/ARCHITECTURE.md follows one command through them.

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
