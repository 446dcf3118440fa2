//! Makes anchors, and judges them against one snapshot.

use anyhow::Result;

use super::target::{Target, is_glob};
use super::{Reach, Snapshot, State, Verdict};
use crate::entry::Anchor;
use crate::error::Code;
use crate::text::near_matches;

pub struct Tracker {
    snapshot: Snapshot,
}

impl Tracker {
    pub fn new(snapshot: Snapshot) -> Tracker {
        Tracker { snapshot }
    }

    pub fn check(&self, anchor: &Anchor) -> Verdict {
        let state = if self.exists(&anchor.at) { State::Fresh } else { State::Gone };
        Verdict { at: anchor.at.clone(), state, now: None }
    }

    pub fn create(&self, at: &str) -> Result<Anchor> {
        if self.exists(at) {
            return Ok(Anchor { at: at.to_owned(), hash: None });
        }
        let near = near_matches(at, self.snapshot.files().iter().map(String::as_str));
        let hint = if near.is_empty() {
            "check the path".to_owned()
        } else {
            format!("did you mean {}?", near.join(", "))
        };
        Err(Code::NotFound.because(format!("the anchor `{at}` names no file"), hint))
    }

    fn exists(&self, at: &str) -> bool {
        let reach = Reach::of(at);
        self.snapshot.kind(at).or_else(|| self.snapshot.kind(&Target::parse(at).path)).is_some()
            || is_glob(at) && self.snapshot.files().iter().any(|file| reach.covers(file))
    }
}
