//! What the layers above may ask of a tracker, beyond verdicts: the code itself, now and earlier.

use std::hash::Hash;

use anyhow::{Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fingerprint::Fingerprint;
use super::origin::{Held, last_held};
use super::passage::Passage;
use super::place::{Located, locate};
use super::snapshot::{Content, Obstacle};
use super::syntax::Syntax;
use super::tracker::Tracker;
use super::verdict::Verdict;
use crate::git::{FileKind, Oid};
use crate::model::target::{Part, Reach, Target, glob_folder};
use crate::model::{Anchor, Location};

/// An anchor's code as one snapshot has it.
pub struct Version {
    pub code: Passage,
    /// The fingerprint that a new anchor on it would get.
    pub hash: String,
    pub is_unchanged: bool,
}

impl Tracker {
    /// The commit from which its history runs back.
    pub fn tip(&self) -> Option<Oid> {
        self.code.snapshot.tip()
    }

    /// `None` if there is no text at that path.
    pub fn file(&self, path: &str) -> Result<Option<Passage>> {
        match self.code.source(path)? {
            Content::Present(source) => Ok(Some(Passage::of_file(path, source))),
            Content::Hidden(Obstacle::NotFetched) => bail!(Obstacle::NotFetched.explain(path)),
            Content::Missing | Content::Hidden(_) => Ok(None),
        }
    }

    /// For a file whose name says that it is code, and that cannot be read as text.
    pub fn why_code_is_hidden(&self, path: &str) -> Result<Option<String>> {
        if Syntax::of(path).is_none() {
            return Ok(None);
        }
        Ok(match self.code.source(path)? {
            Content::Hidden(obstacle) => Some(obstacle.explain(path)),
            Content::Present(_) | Content::Missing => None,
        })
    }

    pub fn is_file(&self, path: &str) -> Result<bool> {
        Ok(self.code.snapshot.kind(path)? == Some(FileKind::File))
    }

    /// The files outside the store that a folder or a glob covers, in order.
    pub fn files_under(&self, at: &str) -> Result<Vec<String>> {
        let reach = Reach::of(at);
        let folder = reach.path().unwrap_or_else(|| glob_folder(at));
        let mut files = self.code.snapshot.files_in(folder)?;
        files.retain(|file| reach.covers(file));
        Ok(files)
    }

    /// The code that a verdict found. A path has none.
    pub fn passage(&self, verdict: &Verdict) -> Result<Option<Passage>> {
        if verdict.spans.is_empty() {
            return Ok(None);
        }
        let target = self.target(verdict.now.as_ref().unwrap_or(&verdict.at));
        Ok(self.file(&target.path)?.map(|file| Passage {
            name: name_of(&target),
            spans: verdict.spans.clone(),
            ..file
        }))
    }

    /// An anchor's code, edited or not, if it stands at this place. It is sought nowhere else.
    pub fn passage_at(&self, anchor: &Anchor, place: &str) -> Result<Option<Passage>> {
        Ok(self.located(anchor, place)?.map(passage_of))
    }

    /// As `passage_at`, with how it compares to the anchor.
    pub fn version_at(&self, anchor: &Anchor, place: &str) -> Result<Option<Version>> {
        Ok(self.located(anchor, place)?.map(|located| Version {
            hash: located.place.fingerprint().to_string(),
            is_unchanged: located.is_unchanged(),
            code: passage_of(located),
        }))
    }

    /// A commit that has an anchor's code just as it was fingerprinted, and that code. `likeliest`
    /// is tried before history is searched.
    pub fn original(
        &self,
        anchor: &Anchor,
        likeliest: Option<(Oid, &Location)>,
    ) -> Result<Option<(Oid, Passage)>> {
        let held_by = |commit: Oid, place: &str| -> Result<_> {
            let located = self.at(commit).located(anchor, place)?;
            let unchanged = located.filter(Located::is_unchanged);
            Ok(unchanged.map(|located| (commit, passage_of(located))))
        };
        if let Some((commit, place)) = likeliest
            && let Some(found) = held_by(commit, place)?
        {
            return Ok(Some(found));
        }
        let (Some(tip), Some(print)) = (self.tip(), fingerprint(anchor)) else {
            return Ok(None);
        };
        let target = self.target(&anchor.at);
        match last_held(&self.history, tip, &target, &print, Held::Unchanged)? {
            Some(origin) => held_by(origin.commit, &anchor.at),
            None => Ok(None),
        }
    }

    /// The newest commit that changed a path, if history has any.
    pub fn last_change(&self, tip: Oid, path: &str) -> Result<Option<Oid>> {
        self.history.last_change(tip, &[path])
    }

    /// The newest commit that has these files as none of its parents does.
    pub fn last_change_of_any(&self, tip: Oid, paths: &[&str]) -> Result<Option<Oid>> {
        self.history.last_change(tip, paths)
    }

    /// The newest change of these files that `did_it` accepts, given the code before and after.
    /// `question` must hold all that this test depends on.
    pub fn newest_change(
        &self,
        paths: &[&str],
        question: impl Hash,
        did_it: impl Fn(&Tracker, &Tracker) -> Result<bool>,
    ) -> Result<Option<Oid>> {
        let history = &self.history;
        let Some(tip) = self.tip() else {
            return Ok(None);
        };
        let Some(newest) = history.last_change(tip, paths)? else {
            return Ok(None);
        };
        let key = |change: Oid| history.key(("did it", change, paths, &question));
        history.memo.get_or(key(newest), || {
            let mut changes = history.changes(newest, paths);
            while let Some(change) = changes.next_change()? {
                if changes.is_straight()
                    && let Some(known @ Some(_)) = history.memo.get(key(change.commit))
                {
                    return Ok(known);
                }
                // A merge only brings what another commit did, unless it differs from every side.
                let parents = history.parents(change.commit)?;
                let mut is_its_own = !parents.is_empty();
                for parent in parents {
                    is_its_own = is_its_own && did_it(&self.at(parent), &self.at(change.commit))?;
                }
                if is_its_own {
                    return Ok(Some(change.commit));
                }
            }
            Ok(None)
        })
    }

    /// An answer that is kept for later commands. `question` must hold all that it depends on.
    pub fn kept<T: Serialize + DeserializeOwned>(
        &self,
        question: impl Hash,
        work_out: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let history = &self.history;
        history.memo.get_or(history.key(question), work_out)
    }

    /// The answer that `kept` has, if it has one.
    pub fn known<T: DeserializeOwned>(&self, question: impl Hash) -> Option<T> {
        self.history.memo.get(self.history.key(question))
    }

    /// Keeps an answer for `known`, in place of any that it had.
    pub fn keep(&self, question: impl Hash, answer: &impl Serialize) {
        self.history.memo.put(self.history.key(question), answer);
    }

    fn located(&self, anchor: &Anchor, place: &str) -> Result<Option<Located>> {
        let target = self.target(place);
        let (Some(print), Some(file)) = (fingerprint(anchor), self.file(&target.path)?) else {
            return Ok(None);
        };
        Ok(locate(&target.path, &file.source, &target.part, &print))
    }
}

fn fingerprint(anchor: &Anchor) -> Option<Fingerprint> {
    Fingerprint::parse(anchor.hash.as_deref()?)
}

fn name_of(target: &Target) -> Option<String> {
    match &target.part {
        Part::Symbol(name) => Some(name.clone()),
        Part::Whole | Part::Lines(..) => None,
    }
}

fn passage_of(Located { place, .. }: Located) -> Passage {
    Passage {
        name: name_of(&place.target),
        path: place.target.path,
        spans: place.spans,
        source: place.source,
    }
}
