//! Which commits changed a path, at a cost that follows what is new since the last command.
//!
//! From any commit there is one way back along a path: always to the first parent that has the path
//! as the commit does, until a commit changed it. So two walks that meet anywhere end at the same
//! change. The memo keeps where the last few walks from a tip began and ended. A new walk goes back
//! in step with those, and takes the answer of the first that it meets. After a new commit that is
//! one step. After an amend, a rebase or a switch of branches, it is as many as the two tips are
//! apart. What is remembered can only make a walk shorter, and never changes its answer.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::codebase::Codebase;
use super::memo::{Key, Memo, Table};
use super::snapshot::Snapshot;
use super::source::Sources;
use crate::base::text::digest;
use crate::git::{Oid, PathWalk, Repo, Step};

/// How many changes of a file are looked at to find the last version that an anchor fitted.
pub const MAX_VERSIONS: usize = 200;
/// How many walks from a tip are remembered for one path.
const KEPT_WALKS: usize = 4;
/// How many commits' files are held open, for other anchors that ask about the same commit.
const HELD_COMMITS: usize = 256;

pub struct History {
    pub repo: Rc<Repo>,
    pub memo: Rc<Memo>,
    sources: Rc<Sources>,
    walk: PathWalk,
    /// Stands for where a shallow clone is cut off. Deepening it adds history under the same tip.
    depth: u64,
    codebases: RefCell<HashMap<Oid, Rc<Codebase>>>,
}

/// A walk that an earlier command, or another anchor, has finished.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct KnownWalk {
    from: Oid,
    change: Option<Oid>,
}

/// A known walk, as it is taken again beside a new one.
struct Retraced {
    at: Oid,
    change: Option<Oid>,
}

/// The commits that changed some paths, newest first. Each is looked for only when it is asked for.
pub struct Changes<'a> {
    history: &'a History,
    paths: &'a [&'a str],
    /// The next change on each line of history, by date.
    pending: BTreeSet<(DateTime<Utc>, Oid)>,
    seen: HashSet<Oid>,
    /// The parents of the change that was given last.
    unsearched: Vec<Oid>,
    has_forked: bool,
}

pub struct Change {
    pub commit: Oid,
    /// The first parent, unless history begins or is cut off here.
    pub parent: Option<Oid>,
}

impl History {
    pub fn new(repo: &Rc<Repo>, memo: Rc<Memo>, sources: Rc<Sources>) -> History {
        History {
            repo: Rc::clone(repo),
            memo,
            sources,
            walk: PathWalk::new(repo),
            depth: digest(repo.shallow_boundary()),
            codebases: RefCell::default(),
        }
    }

    pub fn code_at(&self, commit: Oid) -> Rc<Codebase> {
        let mut codebases = self.codebases.borrow_mut();
        if codebases.len() >= HELD_COMMITS {
            codebases.clear();
        }
        let open = || self.code_of(Snapshot::new(&self.repo, Some(commit)));
        Rc::clone(codebases.entry(commit).or_insert_with(open))
    }

    pub fn code_of(&self, snapshot: Snapshot) -> Rc<Codebase> {
        Rc::new(Codebase::new(snapshot, &self.sources))
    }

    /// The memo's key for a question whose answer depends on how much history this clone has.
    pub fn key(&self, question: impl Hash) -> Key {
        Table::History.key((self.depth, question))
    }

    /// A partial clone lacks parts of history by design, and they cannot be told from damage. There
    /// a failure to read history gives `None`, and the caller does without, as in a shallow clone.
    pub fn unless_unfetched<T>(&self, answer: Result<T>) -> Result<Option<T>> {
        match answer {
            Ok(answer) => Ok(Some(answer)),
            Err(error) if self.repo.is_partial() => {
                log::warn!("doing without history in a partial clone: {error:#}");
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// The newest commit that changed one of the paths, if history has any.
    pub fn last_change(&self, tip: Oid, paths: &[&str]) -> Result<Option<Oid>> {
        let key = self.known_walks_key(paths);
        let mut known: Vec<KnownWalk> = self.memo.get(key).unwrap_or_default();
        if let Some(same) = known.iter().find(|walk| walk.from == tip) {
            return Ok(same.change);
        }
        let change = self.walk_back(tip, paths, &known)?;
        known.retain(|walk| walk.change != change);
        known.insert(0, KnownWalk { from: tip, change });
        known.truncate(KEPT_WALKS);
        self.memo.put(key, &known);
        Ok(change)
    }

    /// The changes of the paths from `newest` on, which must be one of them.
    pub fn changes<'a>(&'a self, newest: Oid, paths: &'a [&'a str]) -> Changes<'a> {
        Changes {
            history: self,
            paths,
            pending: BTreeSet::from([(DateTime::<Utc>::MAX_UTC, newest)]),
            seen: HashSet::new(),
            unsearched: Vec::new(),
            has_forked: false,
        }
    }

    pub fn parents(&self, commit: Oid) -> Result<Vec<Oid>> {
        self.walk.parents(commit)
    }

    pub fn first_parent(&self, commit: Oid) -> Result<Option<Oid>> {
        Ok(self.walk.parents(commit)?.first().copied())
    }

    /// As `last_change`, from a commit inside history. It is asked for again just as it is, and is
    /// no use for later tips to meet.
    fn earlier_change(&self, from: Oid, paths: &[&str]) -> Result<Option<Oid>> {
        self.memo.get_or(self.key(("change", from, paths)), || {
            let known: Option<Vec<KnownWalk>> = self.memo.get(self.known_walks_key(paths));
            self.walk_back(from, paths, &known.unwrap_or_default())
        })
    }

    fn known_walks_key(&self, paths: &[&str]) -> Key {
        self.key(("walks", paths))
    }

    fn walk_back(&self, from: Oid, paths: &[&str], known: &[KnownWalk]) -> Result<Option<Oid>> {
        let mut retraced = Vec::new();
        // The commits that the known walks have passed, each with the change that it leads to.
        let mut leads_to = HashMap::new();
        for walk in known {
            leads_to.insert(walk.from, walk.change);
            retraced.push(Retraced {
                at: walk.from,
                change: walk.change,
            });
        }
        let mut passed = HashSet::new();
        let mut at = from;
        loop {
            if let Some(&change) = leads_to.get(&at) {
                return Ok(change);
            }
            if !retraced.is_empty() {
                passed.insert(at);
            }
            at = match self.walk.step(at, paths)? {
                Step::Continue(parent) => parent,
                Step::Changed => return Ok(Some(at)),
                Step::Beginning => return Ok(None),
            };
            if leads_to.contains_key(&at) {
                continue;
            }
            retraced.retain_mut(|walk| self.retrace_step(walk, paths));
            for walk in &retraced {
                if passed.contains(&walk.at) {
                    return Ok(walk.change);
                }
                leads_to.insert(walk.at, walk.change);
            }
        }
    }

    /// Returns whether the walk goes on. A failure only ends it: git may have pruned its commits.
    fn retrace_step(&self, walk: &mut Retraced, paths: &[&str]) -> bool {
        match self.walk.step(walk.at, paths) {
            Ok(Step::Continue(parent)) => {
                walk.at = parent;
                true
            }
            Ok(Step::Changed | Step::Beginning) | Err(_) => false,
        }
    }
}

impl Drop for History {
    fn drop(&mut self) {
        log::debug!("commits read for anchors: {}", self.walk.commits_read());
    }
}

impl Changes<'_> {
    /// `None` after the last, or after `MAX_VERSIONS`.
    pub fn next_change(&mut self) -> Result<Option<Change>> {
        if self.seen.len() == MAX_VERSIONS {
            return Ok(None);
        }
        self.has_forked |= self.unsearched.len() > 1;
        for parent in std::mem::take(&mut self.unsearched) {
            if let Some(change) = self.history.earlier_change(parent, self.paths)?
                && !self.seen.contains(&change)
            {
                let date = self.history.repo.commit(change)?.committed;
                self.pending.insert((date, change));
            }
        }
        let Some((_, commit)) = self.pending.pop_last() else {
            return Ok(None);
        };
        self.seen.insert(commit);
        self.unsearched = self.history.walk.parents(commit)?;
        Ok(Some(Change {
            commit,
            parent: self.unsearched.first().copied(),
        }))
    }

    /// Whether no merge came before the change that was given last. Then the changes still to come
    /// are those that a walk from that one would give.
    pub fn is_straight(&self) -> bool {
        !self.has_forked
    }
}
