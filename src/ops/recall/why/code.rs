//! The code that `why` was asked about.

use anyhow::Result;

use crate::anchor::{Tracker, Verdict};
use crate::model::target::{Part, Reach, Target};

pub struct Code {
    pub path: String,
    /// The first and last line of each of its parts. With none, the whole path is meant.
    pub spans: Vec<(usize, usize)>,
}

impl Code {
    pub fn at(tracker: &Tracker, target: Target) -> Result<Code> {
        let spans = match target.part {
            Part::Whole => Vec::new(),
            // A blank line cannot be placed, but it has a history and may lie in a symbol.
            Part::Lines(first, last) if first == last && has_line(tracker, &target.path, last) => {
                vec![(first, last)]
            }
            _ => tracker.place(&target)?.spans,
        };
        Ok(Code {
            path: target.path,
            spans,
        })
    }

    /// Whether an anchor is on this code, on a part of it, or on something that holds it.
    pub fn meets(&self, tracker: &Tracker, anchor: &Verdict) -> bool {
        let names_path = |at: &str| Reach::of(at).meets(&self.path);
        if !names_path(&anchor.at) && !anchor.now.as_deref().is_some_and(names_path) {
            return false;
        }
        if self.spans.is_empty() {
            return true;
        }
        if anchor.spans.is_empty() {
            return tracker.target(&anchor.at).part == Part::Whole;
        }
        anchor.path() == self.path && anchor.spans.iter().any(|&span| self.overlaps(span))
    }

    fn overlaps(&self, (first, last): (usize, usize)) -> bool {
        self.spans
            .iter()
            .any(|&(own_first, own_last)| first <= own_last && own_first <= last)
    }
}

/// No failure is lost here: on `false` the caller places the line itself, and meets it again.
fn has_line(tracker: &Tracker, path: &str, line: usize) -> bool {
    let up_to_line = Target {
        path: path.to_owned(),
        part: Part::Lines(1, line),
    };
    tracker.place(&up_to_line).is_ok()
}
