//! The commits that first added many files, for the price of one walk through history.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::{Commit, Oid, PathWalk, Repo, Step};

/// For so few files it is faster to start git for each, since git compares only their folders.
const FEW_FILES: usize = 8;

pub struct Introductions {
    repo: Rc<Repo>,
    walk: Option<PathWalk>,
    commit_times: HashMap<Oid, DateTime<Utc>>,
}

impl Introductions {
    /// `files` is how many will be asked about.
    pub fn new(repo: &Rc<Repo>, files: usize) -> Introductions {
        Introductions {
            repo: Rc::clone(repo),
            walk: (files > FEW_FILES).then(|| PathWalk::new(repo)),
            commit_times: HashMap::new(),
        }
    }

    /// As [`Repo::introduction`]: the last commit that `git rev-list` gives for the path.
    pub fn of(&mut self, tip: Oid, path: &str) -> Result<Option<Commit>> {
        let Some(walk) = &self.walk else {
            return self.repo.introduction(tip, path);
        };
        // The next commit is at the end. Git takes the newest, and of equals the one it met first.
        let mut pending: Vec<(DateTime<Utc>, Oid)> = vec![(DateTime::default(), tip)];
        let mut seen = HashSet::new();
        let mut last_change = None;
        while let Some((_, commit)) = pending.pop() {
            let parents = match walk.step(commit, &[path])? {
                // Until history forks, no commit can be met twice and there is nothing to order.
                Step::Continue(parent) if seen.is_empty() => {
                    pending.push((DateTime::default(), parent));
                    continue;
                }
                Step::Continue(parent) => vec![parent],
                Step::Beginning => continue,
                Step::Changed => {
                    last_change = Some(commit);
                    walk.parents(commit)?
                }
            };
            let has_forked = parents.len() > 1 || !seen.is_empty();
            for parent in parents {
                if has_forked && !seen.insert(parent) {
                    continue;
                }
                let time = match self.commit_times.get(&parent) {
                    Some(&time) => time,
                    None => self.repo.commit(parent)?.committed,
                };
                self.commit_times.insert(parent, time);
                let place = pending.partition_point(|(other, _)| *other < time);
                pending.insert(place, (time, parent));
            }
        }
        let oldest = last_change.filter(|id| !self.repo.shallow_boundary.contains(id));
        oldest.map(|id| self.repo.commit(id)).transpose()
    }
}
