//! What every later version owes to the users of a release: their scripts run, and what they stored opens.
//!
//! The expectations are plain files that the released binary wrote. They are not snapshots, so no variable
//! rewrites them. When a test here fails, mend the product.

mod installed;
mod interface;
mod stored;

use std::collections::BTreeSet;

use crate::harness::Repo;

pub use installed::install_as_released;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn pinned(name: &str) -> String {
    std::fs::read_to_string(format!("{FIXTURES}/release-0.1/{name}")).unwrap()
}

/// A later version may add to what a pinned file lists, and may take nothing away.
#[track_caller]
fn assert_keeps(name: &str, present: &BTreeSet<String>) {
    let promised = pinned(name);
    let lost: Vec<&str> = promised
        .lines()
        .filter(|line| !present.contains(*line))
        .collect();
    assert!(
        lost.is_empty(),
        "{name} promises what this version lacks:\n{}",
        lost.join("\n")
    );
}

/// A repository whose branch `side` brings a store of format 1, with every type of entry.
fn with_released_store() -> Repo {
    let repo = Repo::new();
    repo.git(&["switch", "-qc", "side"]);
    repo.run("cp", &["-R", &format!("{FIXTURES}/format-1/."), "."], b"")
        .ok();
    repo.commit("Add the store");
    repo
}
