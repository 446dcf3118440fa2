//! Anchors: what code an entry is about, and whether that code is still as it was.
//!
//! [`Tracker`] is the way in. The other files, from the top down:
//!
//! | Job | Files |
//! |---|---|
//! | Making an anchor, and saying what became of one | `create`, `story` |
//! | Finding code that is not where it was | `seek`, with `leads`, `pool` and `evidence` |
//! | Asking history | `origin`, `renames`, `history` |
//! | Reading code | `place`, `codebase`, `source`, `snapshot` |
//! | Fingerprints | `lang`, `lines`, `fingerprint` |
//! | Keeping costly answers for later commands | `memo` |

mod codebase;
mod create;
mod evidence;
mod fingerprint;
mod history;
mod lang;
mod leads;
mod lines;
mod memo;
mod origin;
mod place;
mod pool;
mod renames;
mod seek;
mod snapshot;
mod source;
mod story;
mod tracker;
mod verdict;

pub use snapshot::Snapshot;
pub use tracker::Tracker;
pub use verdict::{State, Verdict};
