//! Anchors: what code an entry is about, and whether that code is still as it was.
//!
//! [`Tracker`] is the way in. The other files, from the top down:
//!
//! | Job | Files |
//! |---|---|
//! | Making an anchor, and saying what became of one | `create`, `named`, `search`, `hints`, `story` |
//! | Handing code to those who judge what it says | `reading`, `passage` |
//! | Finding code that is not where it was | `seek`, with `leads`, `pool`, `evidence` and `edits` |
//! | Asking history | `origin`, `versions`, `renames`, `reformatting`, `history` |
//! | Reading code | `place`, `codebase`, `source`, `find`, `snapshot` |
//! | What a file has with a name | `syntax`, with `lang`, `keys` and `sections`; `outline` |
//! | Fingerprints | `lines`, `fingerprint` |
//! | Keeping costly answers for later commands | `memo` |

mod codebase;
mod create;
mod edits;
mod evidence;
mod find;
mod fingerprint;
mod hints;
mod history;
mod keys;
mod lang;
mod leads;
mod lines;
mod memo;
mod named;
mod origin;
mod outline;
mod passage;
mod place;
mod pool;
mod reading;
mod reformatting;
mod renames;
mod search;
mod sections;
mod seek;
mod snapshot;
mod source;
mod story;
mod syntax;
mod tracker;
mod verdict;
mod versions;

pub use lang::typed::{abbreviates, spelled};
pub use lines::words;
pub use memo::{Memo, Table};
pub use outline::is_parent;
pub use passage::{Line, Passage};
pub use reading::Version;
pub use reformatting::Compared;
pub use search::NameSearch;
pub use snapshot::{Content, Snapshot};
pub use source::code_in;
pub use tracker::Tracker;
pub use verdict::{State, Verdict};
