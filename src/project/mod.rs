//! An opened repository with its stores, caches and clock. It lives for one command.

pub mod about;
pub mod agent_texts;
pub mod brain;
mod branch;
mod causes;
mod confirmed;
mod described;
mod documents;
pub mod elsewhere;
pub mod handoffs;
pub mod hooks;
mod ignored;
pub mod inbox;
pub mod judge;
mod kinds;
mod linking;
mod load;
mod lookup;
pub mod meaning;
pub mod outcomes;
mod paths;
pub mod plan;
mod private;
mod references;
mod revisions;
mod rules;
mod stack;
mod view;
mod warnings;
mod write;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use chrono::{DateTime, Utc};

use crate::anchor::{Snapshot, Tracker};
use crate::base::cache::Folders;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::settings::Settings;
use crate::doubt::Doubts;
use crate::git::{File, Oid, Repo, real_path};
use crate::index::Index;
use crate::model::Problem;
use crate::store::{Config, Documents, LOCAL_FOLDER, Scope, Store};

pub use brain::{BRAIN_SETTING, Brain};
pub use causes::{Cause, Causes};
pub use confirmed::ConfirmationView;
pub use described::Candidates;
pub use documents::{InstructionFile, SourceChange, Tie, read_only};
pub use ignored::ignored_warning;
pub use paths::slashed;
pub use private::PrivateFiles;
pub use revisions::{Action, CommitView, Revision};
pub use rules::BrokenRule;
pub use stack::stack;
pub use view::{Standing, View};
pub use write::Transaction;

pub struct Project {
    pub repo: Rc<Repo>,
    pub settings: Settings,
    /// The revision whose memory is read, if not the work tree's.
    pub at: Option<Oid>,
    /// The branch that `at` is the tip of, if it is read as that branch.
    at_branch: Option<String>,
    /// Where the user stands.
    folder: PathBuf,
    stores: Vec<Store>,
    documents: Rc<Documents>,
    index: OnceCell<Index>,
    tracker: OnceCell<Tracker>,
    doubts: OnceCell<Doubts>,
    config: OnceCell<Config>,
    fork_point: OnceCell<Option<Oid>>,
    elsewhere: OnceCell<elsewhere::Elsewhere>,
    read_ahead: Cell<Option<elsewhere::ReadAhead>>,
    problems: RefCell<Vec<Problem>>,
    /// The stores that a transaction is writing.
    locked: RefCell<BTreeSet<Scope>>,
    may_write_to_brain: Cell<bool>,
}

impl Project {
    pub fn open(folder: &Path, settings: Settings) -> Result<Project> {
        let repo = Rc::new(Repo::discover(folder)?);
        let local = repo.common_dir().join(LOCAL_FOLDER);
        let shown = slashed(local.strip_prefix(repo.root()).unwrap_or(&local));
        let mut stores = vec![
            Store::in_work_tree(&repo)?,
            Store::in_folder(Scope::Local, local, shown),
        ];
        if let Some(brain) = Brain::of(&repo, &settings) {
            stores.push(brain.store());
        }
        Ok(Project::of(repo, real_path(folder), stores, None, settings))
    }

    /// The same project, with its memory and code as a commit holds them.
    pub fn at_commit(&self, commit: Oid) -> Result<Project> {
        let stores = vec![Store::at(&self.repo, commit)?];
        Ok(Project::of(
            Rc::clone(&self.repo),
            self.folder.clone(),
            stores,
            Some(commit),
            self.settings.clone(),
        ))
    }

    /// Gives `answer`, which may only read, a head start in a large store. It runs on the cache as
    /// it is while the files are looked at, and runs again if one of them has changed. The first
    /// run has a project of its own, so that nothing of a wrong answer is left behind.
    pub fn without_waiting<T>(&self, answer: impl Fn(&Project) -> Result<T>) -> Result<T> {
        if self.at.is_some() || self.index.get().is_some() {
            return answer(self);
        }
        let (repo, stores) = (Rc::clone(&self.repo), self.stores.clone());
        let trial = Project::of(
            repo,
            self.folder.clone(),
            stores,
            None,
            self.settings.clone(),
        );
        if !trial.index().is_large() {
            return answer(self);
        }
        let successor =
            Index::new(&self.caches(), self.stores.clone()).with_documents(&trial.documents);
        match trial
            .index()
            .trusting_the_cache(&successor, || answer(&trial))?
        {
            Some(result) => {
                self.problems.borrow_mut().extend(trial.problems());
                result
            }
            None => {
                drop(trial);
                self.index.get_or_init(|| successor);
                answer(self)
            }
        }
    }

    fn of(
        repo: Rc<Repo>,
        folder: PathBuf,
        stores: Vec<Store>,
        at: Option<Oid>,
        settings: Settings,
    ) -> Project {
        let caches = Folders::of(repo.git_dir(), &settings);
        let documents = Rc::new(Documents::new(&repo, at, caches, stores[0].clone()));
        Project {
            documents,
            repo,
            settings,
            at,
            at_branch: None,
            folder,
            stores,
            index: OnceCell::new(),
            tracker: OnceCell::new(),
            doubts: OnceCell::new(),
            config: OnceCell::new(),
            fork_point: OnceCell::new(),
            elsewhere: OnceCell::new(),
            read_ahead: Cell::default(),
            problems: RefCell::default(),
            locked: RefCell::default(),
            may_write_to_brain: Cell::new(true),
        }
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.settings.now
    }

    /// The project's own store.
    pub fn shared(&self) -> &Store {
        &self.stores[0]
    }

    pub fn stores(&self) -> &[Store] {
        &self.stores
    }

    pub fn store(&self, scope: Scope) -> Result<&Store> {
        let store = self.stores.iter().find(|store| store.scope() == scope);
        store.ok_or_else(|| {
            let message = format!("there is no {} store here", scope.name());
            Code::NotFound.because(message, remedy!["see ", Command::memory("brain")])
        })
    }

    pub fn caches(&self) -> Folders {
        Folders::of(self.repo.git_dir(), &self.settings)
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            // A revision's index would push the work tree's out of the cache, so it stays in
            // memory.
            let folders = match self.at {
                Some(_) => Folders::default(),
                None => self.caches(),
            };
            Index::new(&folders, self.stores.clone()).with_documents(&self.documents)
        })
    }

    pub fn tracker(&self) -> &Tracker {
        self.tracker
            .get_or_init(|| Tracker::new(Snapshot::new(&self.repo, self.at), &self.caches()))
    }

    pub fn doubts(&self) -> &Doubts {
        self.doubts
            .get_or_init(|| Doubts::new(&self.repo, &self.caches()))
    }

    /// A config that cannot be read stops writes, but not reads.
    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| {
            self.shared().config().unwrap_or_else(|problem| {
                self.report(problem);
                Config::default()
            })
        })
    }

    pub fn head(&self) -> Option<Oid> {
        self.at.or_else(|| self.repo.head())
    }

    /// The branch that `head` is on.
    pub fn branch(&self) -> Option<String> {
        self.at_branch.clone().or_else(|| self.repo.branch())
    }

    /// What `HEAD` holds at a path.
    pub fn committed_file(&self, path: &str) -> Result<Option<File>> {
        match self.head() {
            Some(head) => self.repo.find(head, path),
            None => Ok(None),
        }
    }
}
