//! Judges anchors against one snapshot.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::codebase::Codebase;
use super::fingerprint::Fingerprint;
use super::history::History;
use super::leads::Leads;
use super::memo::{Memo, Table};
use super::place::locate;
use super::renames::{Fate, Renames};
use super::seek::{Outcome, Seeker};
use super::snapshot::{Content, Obstacle, Snapshot};
use super::source::Sources;
use super::verdict::{State, Verdict};
use crate::base::cache::Folders;
use crate::git::{Change, Oid};
use crate::model::Anchor;
use crate::model::target::{Part, Reach, Target, glob_folder, is_glob};

const NO_FINGERPRINT: &str = "it has no fingerprint";
const UNKNOWN_FINGERPRINT: &str = "its fingerprint is of a newer version, or is damaged";
const BEYOND_HISTORY: &str = "this clone lacks the history that would tell whether it was renamed";

pub struct Tracker {
    pub(super) code: Rc<Codebase>,
    /// It is shared with the trackers that `at` makes.
    pub(super) history: Rc<History>,
    renames: Renames,
    leads: Leads,
    verdicts: RefCell<HashMap<Anchor, Verdict>>,
}

impl Tracker {
    pub fn new(snapshot: Snapshot, caches: &Folders) -> Tracker {
        let memo = Rc::new(Memo::new(caches));
        let sources = Rc::new(Sources::new(&memo));
        let code = Rc::new(Codebase::new(snapshot, &sources));
        let history = History::new(&code.snapshot.repo, memo, sources);
        Tracker::of(code, Rc::new(history))
    }

    /// A tracker for the code of another commit.
    pub fn at(&self, commit: Oid) -> Tracker {
        Tracker::of(self.history.code_at(commit), Rc::clone(&self.history))
    }

    /// As `at`. Before the first commit there is no code.
    pub fn at_or_empty(&self, commit: Option<Oid>) -> Tracker {
        commit.map_or_else(|| self.staged(&[]), |commit| self.at(commit))
    }

    /// A tracker for what is staged. `changes` are against the tip.
    pub fn staged(&self, changes: &[Change]) -> Tracker {
        let snapshot = Snapshot::staged(&self.history.repo, self.tip(), changes);
        Tracker::of(self.history.code_of(snapshot), Rc::clone(&self.history))
    }

    fn of(code: Rc<Codebase>, history: Rc<History>) -> Tracker {
        Tracker {
            renames: Renames::new(&history),
            leads: Leads::new(&history, &code),
            verdicts: RefCell::default(),
            code,
            history,
        }
    }

    /// Whatever fails on the way makes the verdict unknown, and is its reason.
    pub fn check(&self, anchor: &Anchor) -> Verdict {
        if let Some(known) = self.verdicts.borrow().get(anchor) {
            return known.clone();
        }
        let verdict = self.judge(anchor).unwrap_or_else(|error| {
            log::warn!("cannot check {}: {error:#}", anchor.at);
            Verdict::unknown(&anchor.at, &format!("{error:#}"))
        });
        self.verdicts
            .borrow_mut()
            .insert(anchor.clone(), verdict.clone());
        verdict
    }

    /// For anchors that are soon to be checked. If the code of one is not in its place, the search
    /// will need the uncommitted files, and git can list them while the caller does something else.
    pub fn expect_checks<'a>(&self, anchors: impl IntoIterator<Item = &'a Anchor>) {
        if anchors
            .into_iter()
            .any(|anchor| self.is_out_of_place(anchor))
        {
            self.expect_uncommitted();
        }
    }

    /// Has git start on `uncommitted`, which is soon to be asked.
    pub fn expect_uncommitted(&self) {
        self.code.snapshot.expect_uncommitted();
    }

    /// Only a forecast. `check` meets any failure again, and reports it.
    fn is_out_of_place(&self, anchor: &Anchor) -> bool {
        let Some(print) = anchor.hash.as_deref().and_then(Fingerprint::parse) else {
            return false;
        };
        let target = anchor.at.target();
        match self.code.source(&target.path) {
            Ok(Content::Present(source)) => {
                locate(&target.path, &source, &target.part, &print).is_none()
            }
            Ok(Content::Missing) => true,
            Ok(Content::Hidden(_)) | Err(_) => false,
        }
    }

    /// A hash of the names and contents of the files that these paths cover, whatever their line
    /// ends. It fails if the files cannot be listed, or one cannot be read.
    pub fn content_hash(&self, paths: &[impl AsRef<str>]) -> Result<String> {
        self.code.content_hash(paths)
    }

    /// The files outside the store that differ from the tip, in order. Git is asked once.
    pub fn uncommitted(&self) -> Result<&[String]> {
        Ok(self.code.snapshot.uncommitted()?)
    }

    /// Every file outside the store, in order. In the work tree, some may have been deleted.
    pub fn files(&self) -> Result<&[String]> {
        Ok(self.code.snapshot.files()?)
    }

    /// Whether a path is known to exist. To conclude that code is gone, use `check`.
    pub fn exists(&self, path: &str) -> bool {
        self.code.snapshot.has(path).unwrap_or_else(|error| {
            log::warn!("cannot tell whether {path} exists: {error:#}");
            false
        })
    }

    /// A path that is known to exist is taken literally, before it is read as a symbol or a range.
    pub fn target(&self, at: &str) -> Target {
        // Whatever is then done with the target meets the same failure, and reports it.
        self.code.target(at).unwrap_or_else(|_| Target::parse(at))
    }

    /// The code that a verdict found, without credentials. A path has none.
    pub fn code(&self, verdict: &Verdict) -> Option<String> {
        if verdict.spans.is_empty() {
            return None;
        }
        match self.code.source(&verdict.path()) {
            Ok(Content::Present(source)) => Some(source.shown_excerpt(&verdict.spans)),
            // The verdict was reached by reading this file, so it has been taken away since.
            _ => None,
        }
    }

    /// Whether a file or folder has this very name, or it is a glob that matches a file.
    pub fn names_anything(&self, at: &str) -> Result<bool> {
        Ok(self.code.snapshot.has(at)? || is_glob(at) && self.matches_any(at)?)
    }

    fn judge(&self, anchor: &Anchor) -> Result<Verdict> {
        let at = anchor.at.as_str();
        let target = self.code.target(at)?;
        let is_path = target.part == Part::Whole;
        if is_path && self.names_anything(at)? {
            return Ok(Verdict::new(at, State::Fresh));
        }
        match anchor.hash.as_deref().map(Fingerprint::parse) {
            // A newer version may know a kind of anchor that looks like a path to this one.
            Some(None) => Ok(Verdict::unknown(at, UNKNOWN_FINGERPRINT)),
            _ if is_path => self.judge_missing_path(at),
            None => Ok(Verdict::unknown(at, NO_FINGERPRINT)),
            Some(Some(print)) => self.judge_content(at, &target, &print),
        }
    }

    fn judge_content(&self, at: &str, target: &Target, print: &Fingerprint) -> Result<Verdict> {
        let seeker = Seeker {
            code: &self.code,
            history: &self.history,
            renames: &self.renames,
            leads: &self.leads,
        };
        let (state, place) = match seeker.seek(target, print)? {
            Outcome::Fresh(place) => (State::Fresh, place),
            Outcome::Moved(place) => (State::Moved, place),
            Outcome::Changed(place) => (State::Changed, place),
            Outcome::Gone => return Ok(Verdict::new(at, State::Gone)),
            Outcome::Unknown(reason) => return Ok(Verdict::unknown(at, &reason)),
        };
        Ok(Verdict {
            now: (place.target != *target).then(|| place.target.to_string()),
            spans: place.spans,
            ..Verdict::new(at, state)
        })
    }

    /// A path is followed as it stands. A glob is then followed by the folder that it begins with.
    fn judge_missing_path(&self, at: &str) -> Result<Verdict> {
        let snapshot = &self.code.snapshot;
        let moved = |old: &str, new: &str| Verdict {
            now: Some(format!("{new}{}", &at[old.len()..])),
            ..Verdict::new(at, State::Moved)
        };
        let path = at.trim_end_matches('/');
        let mut fate = self.renames.follow(snapshot, path)?;
        if let Fate::MovedTo(new) = &fate {
            return Ok(moved(path, new));
        }
        if is_glob(at) {
            let folder = glob_folder(at);
            fate = match folder {
                "" => Fate::Removed,
                _ => self.renames.follow(snapshot, folder)?,
            };
            if let Fate::MovedTo(new) = &fate
                && self.matches_any(&format!("{new}{}", &at[folder.len()..]))?
            {
                return Ok(moved(folder, new));
            }
        }
        Ok(if snapshot.is_in_submodule(path)? {
            Verdict::unknown(at, &Obstacle::InSubmodule.explain(path))
        } else if matches!(fate, Fate::BeyondHistory) {
            Verdict::unknown(at, BEYOND_HISTORY)
        } else {
            Verdict::new(at, State::Gone)
        })
    }

    /// A committed file that matched once nearly always still does, which spares listing them all.
    fn matches_any(&self, glob: &str) -> Result<bool> {
        let snapshot = &self.code.snapshot;
        let reach = Reach::of(glob);
        let first_match = |files: &[String]| -> Result<Option<String>> {
            for file in files {
                if reach.covers(file) && snapshot.has(file)? {
                    return Ok(Some(file.clone()));
                }
            }
            Ok(None)
        };
        if let Some(tip) = snapshot.tip() {
            let committed = &self.history.code_at(tip).snapshot;
            let key = Table::History.key(("glob", glob));
            if let Some(file) = self.history.memo.get::<String>(key)
                && committed.has(&file)?
                && snapshot.has(&file)?
            {
                return Ok(true);
            }
            if let Some(file) = first_match(committed.files()?)? {
                self.history.memo.put(key, &file);
                return Ok(true);
            }
        }
        Ok(first_match(snapshot.files()?)?.is_some())
    }
}
