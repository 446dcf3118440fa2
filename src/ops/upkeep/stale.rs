//! `stale` and `confirm`.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use crate::anchor::{State, Verdict};
use crate::base::error::Code;
use crate::model::target::Target;
use crate::model::{Anchor, Location, Problem, date, diff};
use crate::ops::remember;
use crate::project::{CommitView, Project, View};
use crate::store::Stored;

const BLAMED_COMMITS: usize = 10;

#[derive(Serialize)]
pub struct Stale {
    pub entries: Vec<Doubted>,
    /// The files that `--fix` changed.
    pub fixed: Vec<String>,
    /// How many anchors were checked.
    pub checked: usize,
}

#[derive(Serialize)]
pub struct Doubted {
    #[serde(flatten)]
    pub entry: View,
    /// One for each anchor that is not fresh.
    pub causes: Vec<Cause>,
}

#[derive(Serialize)]
pub struct Cause {
    pub at: String,
    /// The commits that changed or moved the code, newest first. Empty if history lacks the code as it was.
    pub commits: Vec<CommitView>,
    pub uncommitted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

pub fn stale(project: &Project, fix: bool, patch: bool) -> Result<Stale> {
    let tracker = project.tracker();
    let mut result = Stale {
        entries: Vec::new(),
        fixed: Vec::new(),
        checked: 0,
    };
    let disturbed = project.anchored_where(|verdicts| {
        result.checked += verdicts.len();
        verdicts
            .iter()
            .any(|verdict| verdict.state != State::Fresh || verdict.now.is_some())
    })?;
    for mut stored in disturbed {
        if fix && let Some(followed) = follow(project, &stored)? {
            result.fixed.push(followed.path.clone());
            stored = followed;
        }
        let doubted = stored
            .entry
            .anchors
            .iter()
            .map(|anchor| (anchor, tracker.check(anchor)))
            .filter(|(_, verdict)| verdict.state != State::Fresh);
        let cause = |(anchor, verdict): (&Anchor, Verdict)| {
            let story = tracker.story(anchor, &verdict);
            let commits = story
                .commits
                .iter()
                .take(BLAMED_COMMITS)
                .filter_map(|&id| project.repo.commit(id).ok());
            let original = story.original.filter(|_| patch && verdict.state.is_stale());
            Cause {
                commits: commits.map(|commit| project.commit_view(&commit)).collect(),
                uncommitted: story.uncommitted,
                diff: original.map(|original| {
                    diff::unified(&original, &tracker.code(&verdict).unwrap_or_default())
                }),
                at: verdict.at,
            }
        };
        let causes: Vec<Cause> = doubted.map(cause).collect();
        if !causes.is_empty() {
            result.entries.push(Doubted {
                entry: project.view(&stored),
                causes,
            });
        }
    }
    result.entries.sort_by_key(|doubted| {
        std::cmp::Reverse(
            doubted
                .entry
                .anchors
                .iter()
                .map(|anchor| anchor.state)
                .max(),
        )
    });
    Ok(result)
}

/// Rewrites the anchors whose unchanged content now stands elsewhere.
fn follow(project: &Project, stored: &Stored) -> Result<Option<Stored>> {
    let moved = |anchor: &Anchor| {
        let verdict = project.tracker().check(anchor);
        let at = Location::parse(&verdict.now.filter(|_| !verdict.state.is_stale())?)?;
        Some((
            anchor.at.clone(),
            Anchor {
                at,
                hash: anchor.hash.clone(),
            },
        ))
    };
    let moves: Vec<(Location, Anchor)> = stored.entry.anchors.iter().filter_map(moved).collect();
    (!moves.is_empty())
        .then(|| remember::change(project, stored, |document| document.replace_anchors(&moves)))
        .transpose()
}

#[derive(Serialize)]
pub struct Confirmed {
    #[serde(flatten)]
    pub entry: View,
    /// The code behind each fingerprint that was renewed.
    pub renewed: Vec<Renewed>,
}

#[derive(Serialize)]
pub struct Renewed {
    pub at: String,
    pub code: Option<String>,
}

/// What `confirm` will write, worked out for every entry before any is changed.
pub struct Confirmation {
    stored: Stored,
    replaced: Vec<(Location, Anchor)>,
    dropped: Vec<Location>,
    added: Vec<Anchor>,
}

impl Confirmation {
    /// `typed` anchors take the place of those that are gone, and of stale ones in the same file.
    pub fn of(project: &Project, stored: Stored, typed: &[String]) -> Result<Confirmation> {
        let tracker = project.tracker();
        let added: Vec<Anchor> = typed
            .iter()
            .map(|typed| project.anchor(typed))
            .collect::<Result<_>>()?;
        let files: BTreeSet<String> = added
            .iter()
            .map(|anchor| Target::parse(&anchor.at).path)
            .collect();
        let (mut replaced, mut dropped) = (Vec::new(), Vec::new());
        for anchor in &stored.entry.anchors {
            let verdict = tracker.check(anchor);
            let renewed = match verdict.state {
                State::Fresh if verdict.now.is_none() => continue,
                State::Changed if files.contains(&verdict.path()) => None,
                State::Gone => None,
                _ => tracker
                    .create(verdict.now.as_deref().unwrap_or(&anchor.at))
                    .ok(),
            };
            match renewed {
                Some(renewed) => replaced.push((anchor.at.clone(), renewed)),
                None if !added.is_empty() => dropped.push(anchor.at.clone()),
                None => {
                    let id = &stored.entry.id;
                    let hint = format!(
                        "say where it is now with `git memory confirm {id} --anchor PLACE`, or drop it with `git memory edit {id} --unanchor {}`",
                        shell_words::quote(&anchor.at)
                    );
                    return Err(Code::NotFound
                        .because(format!("the code of {id} is not found: {verdict}"), hint));
                }
            }
        }
        Ok(Confirmation {
            stored,
            replaced,
            dropped,
            added,
        })
    }

    pub fn apply(self, project: &Project) -> Result<Confirmed> {
        let old = &self.stored.entry.anchors;
        let new = self
            .replaced
            .iter()
            .map(|(_, anchor)| anchor)
            .chain(&self.added);
        let renewed: Vec<&Anchor> = new
            .filter(|new| new.hash.is_some() && !old.iter().any(|old| old.hash == new.hash))
            .collect();
        let written = remember::change(project, &self.stored, |document| -> Result<(), Problem> {
            for at in &self.dropped {
                document.remove_anchor(at)?;
            }
            document.replace_anchors(&self.replaced)?;
            for anchor in &self.added {
                document.put_anchor(anchor)?;
            }
            // A new fingerprint is record enough, and a date would conflict between two branches that confirm the same code.
            if renewed.is_empty() {
                document.set_yaml("confirmed", &date::day(project.now()))
            } else {
                Ok(())
            }
        })?;
        let shown = |anchor: &&Anchor| Renewed {
            at: anchor.at.to_string(),
            code: project.tracker().code(&project.tracker().check(anchor)),
        };
        Ok(Confirmed {
            entry: project.view(&written),
            renewed: renewed.iter().map(shown).collect(),
        })
    }
}
