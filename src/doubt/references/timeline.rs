//! Finding the commit at which something began or ended, without looking into each commit.
//!
//! Along the first parents it looks at ever wider steps, and then halves the last one. So a state
//! that held only briefly, and long ago, may be stepped over.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use crate::git::{Oid, PathWalk, Repo};

/// Each step is this many times shorter than the way so far.
const STEPS_PER_DISTANCE: usize = 3;

pub struct Timeline {
    walk: PathWalk,
    /// The first parents from the tip on, as far as they have been read.
    line: RefCell<Vec<Oid>>,
    parents: RefCell<HashMap<Oid, Vec<Oid>>>,
}

/// A commit, and where it joined the line of first parents.
#[derive(Clone, Copy)]
pub struct Moment {
    pub commit: Oid,
    /// How many first parents back from the tip.
    pub landed: usize,
}

impl Timeline {
    pub fn new(repo: &Rc<Repo>, tip: Oid) -> Timeline {
        Timeline {
            walk: PathWalk::new(repo),
            line: RefCell::new(vec![tip]),
            parents: RefCell::default(),
        }
    }

    pub fn tip(&self) -> Moment {
        let commit = self.line.borrow()[0];
        Moment { commit, landed: 0 }
    }

    pub fn commits_read(&self) -> usize {
        self.parents.borrow().len()
    }

    /// A commit has none where a shallow clone is cut off.
    pub fn parents(&self, commit: Oid) -> Result<Vec<Oid>> {
        if let Some(known) = self.parents.borrow().get(&commit) {
            return Ok(known.clone());
        }
        let parents = self.walk.parents(commit)?;
        self.parents.borrow_mut().insert(commit, parents.clone());
        Ok(parents)
    }

    /// The commit so many first parents back, or the oldest if there are fewer.
    pub fn back(&self, steps: usize) -> Result<Moment> {
        let mut line = self.line.borrow_mut();
        while line.len() <= steps
            && let Some(&parent) = self.parents(line[line.len() - 1])?.first()
        {
            line.push(parent);
        }
        let landed = steps.min(line.len() - 1);
        let commit = line[landed];
        Ok(Moment { commit, landed })
    }

    pub fn at_parent(&self, child: Moment, parent: Oid) -> Result<Moment> {
        let next = self.back(child.landed + 1)?;
        let landed = if next.commit == parent {
            next.landed
        } else {
            child.landed
        };
        Ok(Moment {
            commit: parent,
            landed,
        })
    }

    /// The commit since which something has held, given that it holds at `from`. It holds at none
    /// of that commit's parents.
    pub fn beginning(&self, from: Moment, holds: impl Fn(Oid) -> Result<bool>) -> Result<Moment> {
        let mut at = from;
        'back: loop {
            if self.back(at.landed)?.commit == at.commit {
                at = self.last_on_the_line(at.landed, usize::MAX, &holds)?;
            }
            for parent in self.parents(at.commit)? {
                if holds(parent)? {
                    at = self.at_parent(at, parent)?;
                    continue 'back;
                }
            }
            return Ok(at);
        }
    }

    /// How far along the first parents something holds that does so `from` steps back. It is not
    /// asked beyond `limit` steps.
    pub fn last_on_the_line(
        &self,
        from: usize,
        limit: usize,
        holds: impl Fn(Oid) -> Result<bool>,
    ) -> Result<Moment> {
        let mut last = self.back(from)?;
        let mut beyond = loop {
            let step = (last.landed / STEPS_PER_DISTANCE).max(1);
            let next = self.back((last.landed + step).min(limit))?;
            if next.landed == last.landed {
                return Ok(last);
            } else if !holds(next.commit)? {
                break next.landed;
            }
            last = next;
        };
        while beyond - last.landed > 1 {
            let middle = self.back(last.landed.midpoint(beyond))?;
            if holds(middle.commit)? {
                last = middle;
            } else {
                beyond = middle.landed;
            }
        }
        Ok(last)
    }
}
