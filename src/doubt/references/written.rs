//! When a citation was written.
//!
//! Blame would name the commit that last wrapped or moved its line. This follows the citation's
//! sentence instead, back through the versions of its file and into the file that it came from.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::sorts::{file_name, folder_of};
use super::timeline::{Moment, Timeline};
use super::{Cited, Gap};
use crate::git::{FileKind, Oid, Repo};
use crate::model::citations::{Citation, citations};
use crate::model::encoding;

/// Of the documents that one commit changed, so many are searched for where a sentence came from.
const MAX_SOURCES: usize = 30;
const MAX_MOVES: usize = 10;

pub struct Writings<'a> {
    repo: &'a Repo,
    timeline: &'a Timeline,
    /// The instruction files that there are now.
    files: &'a [&'a str],
    blobs: RefCell<HashMap<(Oid, String), Option<Oid>>>,
    /// There is none for a blob that the clone lacks.
    versions: RefCell<HashMap<Oid, Option<Rc<Version>>>>,
    sources: RefCell<HashMap<Oid, Rc<Vec<String>>>>,
    has_met_a_gap: Cell<bool>,
}

struct Version {
    text: String,
    citations: OnceCell<Vec<Citation>>,
}

#[derive(Default)]
pub struct Dates {
    /// When its sentence was first written, and when it was last reworded. There are none if it is
    /// not committed.
    pub writings: Vec<Writing>,
    /// It may be older than that.
    pub gap: Option<Gap>,
}

pub struct Writing {
    pub moment: Moment,
    /// The file that had it then.
    pub file: String,
}

impl<'a> Writings<'a> {
    pub fn new(repo: &'a Repo, timeline: &'a Timeline, files: &'a [&'a str]) -> Writings<'a> {
        Writings {
            repo,
            timeline,
            files,
            blobs: RefCell::default(),
            versions: RefCell::default(),
            sources: RefCell::default(),
            has_met_a_gap: Cell::new(false),
        }
    }

    pub fn of(&self, Cited { file, citation }: Cited<'_>) -> Result<Dates> {
        self.has_met_a_gap.set(false);
        let mut dates = Dates::default();
        let tip = self.timeline.tip();
        if let Some(first) = self.first_writing(file, citation)? {
            if self.repo.shallow_boundary().contains(&first.moment.commit) {
                dates.gap = Some(Gap::History);
            }
            let is_as_now = |commit, file| self.has(commit, file, citation, Citation::repeats);
            let is_reworded = !is_as_now(first.moment.commit, &first.file)?;
            let mut last = None;
            if is_reworded && is_as_now(tip.commit, file)? {
                let moment = self.timeline.beginning(tip, |it| is_as_now(it, file))?;
                let file = file.to_owned();
                last = Some(Writing { moment, file });
            }
            dates.writings.extend([first].into_iter().chain(last));
        }
        if self.has_met_a_gap.get() {
            dates.gap = Some(Gap::Files);
        }
        Ok(dates)
    }

    fn first_writing(&self, file: &str, citation: &Citation) -> Result<Option<Writing>> {
        let moment = self.timeline.tip();
        // A file that is not committed may be a committed one under a new name.
        let neighbours = self.neighbours(file);
        let files = [file].into_iter().chain(neighbours.iter().copied());
        let Some(file) = self.first_with(citation, moment.commit, files)? else {
            return Ok(None);
        };
        let mut writing = Writing { moment, file };
        for _ in 0..MAX_MOVES {
            writing.moment = self.beginning(&writing, citation)?;
            let Some(&parent) = self.timeline.parents(writing.moment.commit)?.first() else {
                break;
            };
            let sources = self.sources(parent, writing.moment.commit)?;
            let files = sources
                .iter()
                .map(String::as_str)
                .chain(neighbours.iter().copied());
            let Some(file) = self.first_with(citation, parent, files)? else {
                break;
            };
            let moment = self.timeline.at_parent(writing.moment, parent)?;
            writing = Writing { moment, file };
        }
        Ok(Some(writing))
    }

    /// Most sentences came with their file's first mention of the thing. That is found without
    /// parsing any version but one.
    fn beginning(&self, from: &Writing, citation: &Citation) -> Result<Moment> {
        let word = citation.thing.word();
        let mentions = |commit| {
            let version = self.version(commit, &from.file)?;
            Ok(version.is_some_and(|version| version.text.contains(word)))
        };
        let has = |commit| self.has(commit, &from.file, citation, Citation::continues);
        let first_mention = self.timeline.beginning(from.moment, mentions)?;
        if has(first_mention.commit)? {
            return Ok(first_mention);
        }
        self.timeline.beginning(from.moment, has)
    }

    /// One agent's file often begins as a copy of another's.
    fn neighbours(&self, file: &str) -> Vec<&'a str> {
        let is_near = |other: &&str| *other != file && folder_of(other).is_empty();
        self.files.iter().copied().filter(is_near).collect()
    }

    /// The documents from which a commit may have moved text.
    fn sources(&self, parent: Oid, commit: Oid) -> Result<Rc<Vec<String>>> {
        if let Some(known) = self.sources.borrow().get(&commit) {
            return Ok(Rc::clone(known));
        }
        let mut changes = self.repo.diff(Some(parent), Some(commit), |_| true)?;
        changes.retain(|change| {
            let name = file_name(&change.path);
            change.old.is_some() && [".md", ".mdc", "rules"].iter().any(|it| name.ends_with(it))
        });
        changes.sort_by_key(|change| (change.new.is_some(), change.path.matches('/').count()));
        let paths = changes.into_iter().map(|change| change.path);
        let paths = Rc::new(Vec::from_iter(paths.take(MAX_SOURCES)));
        self.sources.borrow_mut().insert(commit, Rc::clone(&paths));
        Ok(paths)
    }

    fn first_with<'f>(
        &self,
        citation: &Citation,
        commit: Oid,
        files: impl Iterator<Item = &'f str>,
    ) -> Result<Option<String>> {
        for file in files {
            if self.has(commit, file, citation, Citation::continues)? {
                return Ok(Some(file.to_owned()));
            }
        }
        Ok(None)
    }

    fn has(
        &self,
        commit: Oid,
        file: &str,
        citation: &Citation,
        is_same: fn(&Citation, &Citation) -> bool,
    ) -> Result<bool> {
        let version = self.version(commit, file)?;
        let Some(version) = version.filter(|it| it.text.contains(citation.thing.word())) else {
            return Ok(false);
        };
        let earlier = version.citations.get_or_init(|| citations(&version.text));
        Ok(earlier.iter().any(|earlier| is_same(citation, earlier)))
    }

    fn version(&self, commit: Oid, file: &str) -> Result<Option<Rc<Version>>> {
        let place = (commit, file.to_owned());
        let known = self.blobs.borrow().get(&place).copied();
        let blob = match known {
            Some(blob) => blob,
            None => {
                let found = self.repo.find(commit, file)?;
                let blob = found.filter(|it| it.kind == FileKind::File).map(|it| it.id);
                self.blobs.borrow_mut().insert(place, blob);
                blob
            }
        };
        let Some(blob) = blob else { return Ok(None) };
        if !self.versions.borrow().contains_key(&blob) {
            let version = self.repo.try_blob(blob)?.map(|bytes| Version::of(&bytes));
            self.versions
                .borrow_mut()
                .insert(blob, version.map(Rc::new));
        }
        let version = self.versions.borrow()[&blob].clone();
        self.has_met_a_gap.update(|has| has || version.is_none());
        Ok(version)
    }
}

impl Version {
    fn of(bytes: &[u8]) -> Version {
        let text = encoding::plain_text(bytes);
        Version {
            text: text.unwrap_or_else(|_| encoding::unix_lines(&String::from_utf8_lossy(bytes))),
            citations: OnceCell::new(),
        }
    }
}
