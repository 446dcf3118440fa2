//! Who changed an entry's code, and how.

use std::collections::HashMap;

use anyhow::Result;
use serde::Serialize;

use super::{CommitView, Project};
use crate::anchor::{State, Verdict};
use crate::git::Oid;
use crate::model::{Anchor, diff};
use crate::store::Stored;

const BLAMED_COMMITS: usize = 10;

#[derive(Default, Serialize)]
pub struct Cause {
    pub at: String,
    /// The commits that changed or moved the code, newest first. Empty if history lacks the code as
    /// it was.
    pub commits: Vec<CommitView>,
    pub uncommitted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

/// Works out what happened to anchors.
pub struct Causes<'a> {
    project: &'a Project,
    with_diff: bool,
    /// One commit is often to blame for many anchors.
    commits: HashMap<Oid, CommitView>,
}

impl Causes<'_> {
    pub fn new(project: &Project, with_diff: bool) -> Causes<'_> {
        Causes {
            project,
            with_diff,
            commits: HashMap::new(),
        }
    }

    /// One for each anchor that is not fresh.
    pub fn of(&mut self, stored: &Stored) -> Vec<Cause> {
        let project = self.project;
        let mut causes = Vec::new();
        let confirmed = project.as_confirmed(project.tracker(), stored);
        for anchor in &confirmed.entry.anchors {
            let verdict = project.tracker().check(anchor);
            if verdict.state == State::Fresh {
                continue;
            }
            let cause = self.cause(anchor, &verdict);
            let cause = project.or_unknown("which commits changed the code", cause);
            causes.push(cause.unwrap_or_else(|| Cause {
                at: verdict.at,
                ..Cause::default()
            }));
        }
        causes
    }

    fn cause(&mut self, anchor: &Anchor, verdict: &Verdict) -> Result<Cause> {
        let tracker = self.project.tracker();
        let story = tracker.story(anchor, verdict)?;
        let mut commits = Vec::new();
        for &id in story.commits.iter().take(BLAMED_COMMITS) {
            commits.push(self.commit_view(id)?);
        }
        let diff = match story.original {
            Some(original) if self.with_diff && verdict.state.is_stale() => {
                let current = tracker.code(verdict).unwrap_or_default();
                Some(diff::unified(&original, &current))
            }
            _ => None,
        };
        Ok(Cause {
            at: verdict.at.clone(),
            commits,
            uncommitted: story.uncommitted,
            diff,
        })
    }

    fn commit_view(&mut self, id: Oid) -> Result<CommitView> {
        if let Some(known) = self.commits.get(&id) {
            return Ok(known.clone());
        }
        let view = self.project.commit_view(&self.project.repo.commit(id)?);
        self.commits.insert(id, view.clone());
        Ok(view)
    }
}
