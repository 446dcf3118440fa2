//! When a citation was written.
//!
//! Blame would name the commit that last wrapped or moved its line. This follows the citation's
//! sentence instead, back through the versions of its file and into the file that it came from.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::sorts::{file_name, folder_of};
use super::timeline::{Moment, Timeline};
use super::{Cited, Gap};
use crate::base::text::digest;
use crate::git::{FileKind, Oid, Repo};
use crate::model::citations::{Citation, Likeness};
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
    versions: RefCell<HashMap<Oid, Option<Rc<str>>>>,
    sources: RefCell<HashMap<Oid, Rc<Vec<String>>>>,
}

/// The search for one citation.
struct Search<'a> {
    writings: &'a Writings<'a>,
    citation: &'a Citation,
    /// By the blob of each version.
    likenesses: RefCell<HashMap<Oid, Likeness>>,
    /// By a hash of the words around it, which are the same in most versions.
    compared: RefCell<HashMap<u64, Likeness>>,
    has_met_a_gap: Cell<bool>,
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
        }
    }

    pub fn of(&self, Cited { file, citation }: Cited<'_>) -> Result<Dates> {
        let search = Search {
            writings: self,
            citation,
            likenesses: RefCell::default(),
            compared: RefCell::default(),
            has_met_a_gap: Cell::new(false),
        };
        let mut dates = Dates::default();
        if let Some(first) = search.first_writing(file)? {
            if self.repo.shallow_boundary().contains(&first.moment.commit) {
                dates.gap = Some(Gap::History);
            }
            let last = search.last_rewording(file, &first)?;
            dates.writings.extend([first].into_iter().chain(last));
        }
        if search.has_met_a_gap.get() {
            dates.gap = Some(Gap::Files);
        }
        Ok(dates)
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

    fn blob(&self, commit: Oid, file: &str) -> Result<Option<Oid>> {
        let place = (commit, file.to_owned());
        if let Some(&known) = self.blobs.borrow().get(&place) {
            return Ok(known);
        }
        let found = self.repo.find(commit, file)?;
        let blob = found.filter(|it| it.kind == FileKind::File).map(|it| it.id);
        self.blobs.borrow_mut().insert(place, blob);
        Ok(blob)
    }

    fn text(&self, blob: Oid) -> Result<Option<Rc<str>>> {
        if let Some(known) = self.versions.borrow().get(&blob) {
            return Ok(known.clone());
        }
        let text = self.repo.try_blob(blob)?.map(|bytes| {
            let lossy = |_| encoding::unix_lines(&String::from_utf8_lossy(&bytes));
            Rc::from(encoding::plain_text(&bytes).unwrap_or_else(lossy))
        });
        self.versions.borrow_mut().insert(blob, text.clone());
        Ok(text)
    }
}

impl Search<'_> {
    fn first_writing(&self, file: &str) -> Result<Option<Writing>> {
        let timeline = self.writings.timeline;
        let moment = timeline.tip();
        let neighbours = self.writings.neighbours(file);
        let files = [file].into_iter().chain(neighbours.iter().copied());
        let Some(file) = self.first_with(moment.commit, files)? else {
            return Ok(None);
        };
        let mut writing = Writing { moment, file };
        for _ in 0..MAX_MOVES {
            let has = |commit| Ok(self.likeness(commit, &writing.file)? > Likeness::None);
            writing.moment = timeline.beginning(writing.moment, has)?;
            let Some(&parent) = timeline.parents(writing.moment.commit)?.first() else {
                break;
            };
            let sources = self.writings.sources(parent, writing.moment.commit)?;
            let files = sources
                .iter()
                .map(String::as_str)
                .chain(neighbours.iter().copied());

            let Some(file) = self.first_with(parent, files)? else {
                break;
            };
            let moment = timeline.at_parent(writing.moment, parent)?;
            writing = Writing { moment, file };
        }
        Ok(Some(writing))
    }

    fn last_rewording(&self, file: &str, first: &Writing) -> Result<Option<Writing>> {
        let timeline = self.writings.timeline;
        let is_as_now = |commit, file| Ok(self.likeness(commit, file)? == Likeness::Same);
        if is_as_now(first.moment.commit, &first.file)? || !is_as_now(timeline.tip().commit, file)?
        {
            return Ok(None);
        }
        let moment = timeline.beginning(timeline.tip(), |commit| is_as_now(commit, file))?;
        let file = file.to_owned();
        Ok(Some(Writing { moment, file }))
    }

    fn first_with<'f>(
        &self,
        commit: Oid,
        files: impl Iterator<Item = &'f str>,
    ) -> Result<Option<String>> {
        for file in files {
            if self.likeness(commit, file)? > Likeness::None {
                return Ok(Some(file.to_owned()));
            }
        }
        Ok(None)
    }

    fn likeness(&self, commit: Oid, file: &str) -> Result<Likeness> {
        let Some(blob) = self.writings.blob(commit, file)? else {
            return Ok(Likeness::None);
        };
        if let Some(&known) = self.likenesses.borrow().get(&blob) {
            return Ok(known);
        }
        let text = self.writings.text(blob)?;
        self.has_met_a_gap.update(|has| has || text.is_none());
        let mut likeness = Likeness::None;
        for words in self
            .citation
            .surroundings(text.as_deref().unwrap_or_default())
        {
            let mut compared = self.compared.borrow_mut();
            let known = compared.entry(digest(words));
            likeness = likeness.max(*known.or_insert_with(|| self.citation.likeness_to(words)));
            if likeness == Likeness::Same {
                break;
            }
        }
        self.likenesses.borrow_mut().insert(blob, likeness);
        Ok(likeness)
    }
}
