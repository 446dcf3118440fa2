//! Which commit took a fact out of the code, or put it in.

use anyhow::Result;

use super::Case;
use super::vocabulary::is_code;
use crate::anchor::{Passage, Tracker};
use crate::git::Oid;
use crate::model::claims::Fact;
use crate::store::FOLDER;

/// A wider change is not searched for where a fact went.
const MAX_SEARCHED_FILES: usize = 300;

/// What made a change.
#[derive(Clone, Copy)]
pub enum Culprit {
    Commit(Oid),
    Uncommitted,
    /// History is cut off, or the code took a way through other files.
    Unknown,
}

/// Where a fact is followed through history.
#[derive(Hash)]
pub struct Trail<'a> {
    fact: &'a Fact,
    /// Each file, and the definition in it if the whole file is not meant.
    places: Vec<(&'a str, Option<&'a str>)>,
    is_gained: bool,
}

impl Case<'_> {
    pub(super) fn culprit(&self, trail: &Trail<'_>) -> Result<Culprit> {
        let Some(tip) = self.tracker.tip() else {
            return Ok(Culprit::Uncommitted);
        };
        if trail.is_held(&self.tracker.at(tip))? != trail.is_gained {
            return Ok(Culprit::Uncommitted);
        }
        let mut paths = Vec::from_iter(trail.places.iter().map(|&(path, _)| path));
        paths.dedup();
        let did_it = |before: &Tracker, after: &Tracker| trail.is_changed_by(before, after);
        Ok(Culprit::of(
            self.tracker.newest_change(&paths, trail, did_it)?,
        ))
    }

    /// Another file that gained a fact in the change that took it away from `left`. Tests do not
    /// count, since they may well check that it is gone.
    pub(super) fn moved_to(
        &self,
        culprit: Culprit,
        fact: &Fact,
        left: &[&str],
    ) -> Result<Option<String>> {
        let repo = &self.doubts.repo;
        let search = |before: &Tracker, after: &Tracker, files: &[String]| {
            let count = |code: &Tracker, path: &str| -> Result<usize> {
                let file = code
                    .file(path)?
                    .filter(|file| file.file_text().to_lowercase().contains(fact.needle()));
                let lines = file.iter().flat_map(Passage::code_lines);
                Ok(lines
                    .filter(|line| fact.within(line.text).is_some())
                    .count())
            };
            for path in files.iter().take(MAX_SEARCHED_FILES) {
                let is_candidate =
                    is_code(path) && !is_test(path) && !left.contains(&path.as_str());
                if is_candidate && count(after, path)? > count(before, path)? {
                    return Ok(Some(path.clone()));
                }
            }
            Ok(None)
        };
        match (culprit, self.tracker.tip()) {
            (Culprit::Commit(commit), _) => {
                self.tracker.kept(("moved to", commit, fact, left), || {
                    let parent = repo.parent(&repo.commit(commit)?);
                    let changes = repo.diff(parent, Some(commit), |top| top != FOLDER)?;
                    let files = Vec::from_iter(changes.into_iter().map(|change| change.path));
                    search(
                        &self.tracker.at_or_empty(parent),
                        &self.tracker.at(commit),
                        &files,
                    )
                })
            }
            (Culprit::Uncommitted, Some(tip)) => search(
                &self.tracker.at(tip),
                self.tracker,
                self.tracker.uncommitted()?,
            ),
            _ => Ok(None),
        }
    }
}

pub fn is_test(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut words = path.split(|c: char| !c.is_alphabetic());
    words.any(|word| ["test", "spec", "example"].contains(&word.trim_end_matches('s')))
}

impl Culprit {
    pub fn of(commit: Option<Oid>) -> Culprit {
        commit.map_or(Culprit::Unknown, Culprit::Commit)
    }

    /// As the subject of a sentence.
    pub fn name(self) -> String {
        match self {
            Culprit::Commit(commit) => format!("Commit {}", commit.short()),
            Culprit::Uncommitted => "An uncommitted edit".to_owned(),
            Culprit::Unknown => "A later edit".to_owned(),
        }
    }
}

impl<'a> Trail<'a> {
    pub fn of(
        fact: &'a Fact,
        one: &'a Passage,
        other: Option<&'a Passage>,
        is_gained: bool,
    ) -> Self {
        let passages = [one].into_iter().chain(other);
        let mut places = Vec::from_iter(passages.map(|it| (it.path.as_str(), it.name.as_deref())));
        places.dedup();
        Trail {
            fact,
            places,
            is_gained,
        }
    }

    pub fn in_file(fact: &'a Fact, path: &'a str) -> Self {
        Trail {
            fact,
            places: vec![(path, None)],
            is_gained: false,
        }
    }

    fn is_changed_by(&self, before: &Tracker, after: &Tracker) -> Result<bool> {
        // Most commits leave these lines alone, and so their files are never parsed.
        if self.lines_with_needle(before)? == self.lines_with_needle(after)? {
            return Ok(false);
        }
        let (with, without) = if self.is_gained {
            (after, before)
        } else {
            (before, after)
        };
        Ok(self.is_held(with)? && !self.is_held(without)? && self.is_in_place(without)?)
    }

    fn lines_with_needle(&self, tracker: &Tracker) -> Result<Vec<String>> {
        let mut found = Vec::new();
        for (path, _) in &self.places {
            if let Some(file) = tracker.file(path)? {
                let text = file.file_text().to_lowercase();
                let lines = text
                    .lines()
                    .filter(|line| line.contains(self.fact.needle()));
                found.extend(lines.map(str::to_owned));
            }
        }
        Ok(found)
    }

    fn passages(&self, tracker: &Tracker) -> Result<Vec<Passage>> {
        let mut passages = Vec::new();
        for (path, name) in &self.places {
            match (tracker.file(path)?, name) {
                (Some(file), Some(name)) => passages.extend(file.definition(name)),
                (file, _) => passages.extend(file),
            }
        }
        Ok(passages)
    }

    /// Code that stood at a third place for a while was not changed by the commit that took it there.
    fn is_in_place(&self, tracker: &Tracker) -> Result<bool> {
        Ok(self.places.len() == 1 || !self.passages(tracker)?.is_empty())
    }

    pub fn is_held(&self, tracker: &Tracker) -> Result<bool> {
        let passages = self.passages(tracker)?;
        let mut lines = passages.iter().flat_map(Passage::code_lines);
        Ok(lines.any(|line| self.fact.within(line.text).is_some()))
    }
}
