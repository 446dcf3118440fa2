//! How an anchor's code came to be as it is: who changed it, and what it was.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::history::History;
use super::place::{Located, locate};
use super::snapshot::Content;
use super::tracker::Tracker;
use super::verdict::{State, Verdict};
use super::versions::Versions;
use crate::git::Oid;
use crate::model::Anchor;
use crate::model::target::{Part, Target, fixed_part};

#[derive(Default, Serialize, Deserialize)]
pub struct Story {
    /// Newest first.
    pub commits: Vec<Oid>,
    /// The work tree has a change of its own.
    pub uncommitted: bool,
    /// The code as it was fingerprinted, if history has it.
    pub original: Option<String>,
}

/// Fingerprinted content, followed from where it was anchored to where it is now.
struct Trail<'a> {
    history: &'a History,
    anchored: &'a Target,
    now: &'a Target,
    print: &'a Fingerprint,
    where_anchored: Versions<'a>,
    where_now: Versions<'a>,
}

impl Tracker {
    /// Code that is fresh or unknown has none.
    pub fn story(&self, anchor: &Anchor, verdict: &Verdict) -> Result<Story> {
        let tip = match self.code.snapshot.tip() {
            Some(tip) if verdict.state >= State::Moved => tip,
            _ => return Ok(Story::default()),
        };
        let target = self.code.target(&anchor.at)?;
        let story = match anchor.hash.as_deref().and_then(Fingerprint::parse) {
            Some(print) if target.part != Part::Whole => {
                let now = verdict.now.as_deref().map(Target::parse);
                let now = now.as_ref().unwrap_or(&target);
                let trail = Trail {
                    history: &self.history,
                    anchored: &target,
                    now,
                    print: &print,
                    where_anchored: Versions::new(&self.history, &target, &print),
                    where_now: Versions::new(&self.history, now, &print),
                };
                self.story_of_content(&trail, tip)
            }
            _ => self.story_of_path(&anchor.at, tip),
        };
        Ok(self.history.unless_unfetched(story)?.unwrap_or_default())
    }

    fn story_of_path(&self, at: &str, tip: Oid) -> Result<Story> {
        if self.at(tip).names_anything(at)? {
            return Ok(Story {
                uncommitted: true,
                ..Story::default()
            });
        }
        let path = fixed_part(at);
        Ok(Story {
            commits: Vec::from_iter(self.history.last_change(tip, &[path])?),
            ..Story::default()
        })
    }

    fn story_of_content(&self, trail: &Trail<'_>, tip: Oid) -> Result<Story> {
        let Trail { now, print, .. } = trail;
        let committed = trail.version_at(tip)?;
        let current = match self.code.source(&now.path)? {
            Content::Present(source) => locate(&now.path, &source, &now.part, print),
            Content::Missing | Content::Hidden(_) => None,
        };
        let story = match trail.original_code(committed.as_ref()) {
            Some(code) => Story {
                original: Some(code),
                ..Story::default()
            },
            None => {
                let story = self.history.unless_unfetched(trail.commits_up_to(tip))?;
                story.unwrap_or_default()
            }
        };
        let mut uncommitted = differ(current.as_ref(), committed.as_ref());
        // What a commit holds of an encrypted file cannot be compared, but git knows if it differs.
        if uncommitted && self.code.snapshot.repo.is_filtered(&now.path)? {
            uncommitted = self.uncommitted()?.contains(&now.path);
        }
        Ok(Story {
            uncommitted,
            ..story
        })
    }
}

impl Trail<'_> {
    /// Goes back through the changes of the old file and the new one, up to the one that first
    /// touched the original, and names those that did something to the content.
    fn commits_up_to(&self, tip: Oid) -> Result<Story> {
        let mut paths = vec![self.anchored.path.as_str(), self.now.path.as_str()];
        paths.dedup();
        let Some(newest) = self.history.last_change(tip, &paths)? else {
            return Ok(Story::default());
        };
        let question = [
            self.anchored.to_string(),
            self.now.to_string(),
            self.print.to_string(),
        ];
        let key = self.history.key(("story", newest, question));
        self.history.memo.get_or(key, || {
            let mut commits = Vec::new();
            // If the content that was fingerprinted is not in this history, no commit is blamed.
            let mut story = Story::default();
            let mut changes = self.history.changes(newest, &paths);
            while let Some(change) = changes.next_change()? {
                let after = self.version_at(change.commit)?;
                let before = match change.parent {
                    Some(parent) => self.version_at(parent)?,
                    None => None,
                };
                if differ(before.as_ref(), after.as_ref()) {
                    commits.push(change.commit);
                }
                if story.original.is_none() {
                    story.original = self.original_code(before.as_ref());
                }
                // A merged branch may have the original on both sides of its change. The commit to
                // blame is then on another.
                if self.is_original(before.as_ref()) && !self.is_original(after.as_ref()) {
                    story.commits = commits;
                    break;
                }
            }
            Ok(story)
        })
    }

    /// The content where it was anchored, or else where it is now.
    fn version_at(&self, commit: Oid) -> Result<Option<Located>> {
        match self.where_anchored.at(commit)? {
            None if self.now != self.anchored => self.where_now.at(commit),
            located => Ok(located),
        }
    }

    /// Whether a version is the very content, in the file where it was anchored.
    fn is_original(&self, version: Option<&Located>) -> bool {
        version.is_some_and(|version| {
            version.is_unchanged() && version.place.target.path == self.anchored.path
        })
    }

    fn original_code(&self, version: Option<&Located>) -> Option<String> {
        match version {
            Some(located) if self.is_original(version) => Some(located.place.code()),
            _ => None,
        }
    }
}

/// Line numbers shift with any edit above, so only file and content say that something happened.
fn differ(one: Option<&Located>, other: Option<&Located>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => {
            // An overload, or an error nearby, gives unchanged code another digest.
            let is_same = one.is_unchanged() && other.is_unchanged()
                || one.place.print.digest == other.place.print.digest;
            !is_same || one.place.target.path != other.place.target.path
        }
        (None, None) => false,
        _ => true,
    }
}
