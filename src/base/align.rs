//! Lines up two lists of lines or words, to tell which were kept, removed and added.
//!
//! All diffs go through here, with one type of item and a named algorithm. The generic entry points
//! of `similar` compile six algorithms for each type, which was a large share of our build's time.

use std::time::Instant;

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers, patience};

/// Matches up the lines that are unique first, which suits code with its many equal brackets.
pub fn by_unique_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = patience::diff(&mut steps, old, 0..old.len(), new, 0..new.len());
    steps.into_inner().into_inner().into_ops()
}

/// Looks for the fewest changes. Past the `deadline` it settles for more.
pub fn by_fewest_changes(old: &[&str], new: &[&str], deadline: Instant) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let (all_old, all_new) = (0..old.len(), 0..new.len());
    let Ok(()) = myers::diff_deadline(&mut steps, old, all_old, new, all_new, Some(deadline));
    steps.into_inner().into_inner().into_ops()
}
