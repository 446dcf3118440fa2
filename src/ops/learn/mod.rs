//! `learn`: finds what may be worth an entry in agents' transcripts and in history.
//!
//! It only finds and ranks. Someone else words the entry, and a person approves it.
//!
//! | Job | Where |
//! |---|---|
//! | Reading each host's files as the same few events, and only what is new | `transcripts/` |
//! | Picking out the moments of a conversation that may teach something | `moments/` |
//! | Joining what was said more than once, and ranking it | `gather` |
//! | Commits that explain a choice | `history/` |
//! | Leaving out what the store says already | `known` |

mod candidate;
mod digest;
mod event;
mod gather;
mod gist;
mod history;
mod known;
mod moments;
mod passwords;
mod transcripts;

pub use candidate::{Candidate, Reason, Source};
pub use digest::{
    Digest, Dismissed, Request, Sources, dismiss, in_full, learn, with_other_wordings,
};
pub use event::Agent;
pub use transcripts::last_correction;
