//! An opened repository with its stores, caches and clock. It lives for one command.

pub mod brain;
mod branch;
pub mod handoffs;
mod ignored;
pub mod judge;
mod links;
mod lookup;
mod paths;
pub mod plan;
pub mod receipts;
mod revisions;
mod stack;
mod view;
mod write;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use chrono::{DateTime, Utc};

use crate::anchor::{Snapshot, Tracker, Verdict};
use crate::base::cache::Folders;
use crate::base::error::{Code, Failure};
use crate::base::remedy::{Command, remedy};
use crate::base::settings::Settings;
use crate::base::text::near_matches;
use crate::git::{Oid, Repo, StandIn, real_path};
use crate::index::{Filter, Index, Row};
use crate::model::{Kind, NamedKind, Problem, ProblemCode};
use crate::store::{Config, FOLDER, Scope, Store, Stored};

pub use brain::{BRAIN_SETTING, Brain};
pub use ignored::ignored_warning;
pub use paths::slashed;
pub use revisions::{Action, CommitView, Revision};
pub use stack::stack;
pub use view::{Standing, View};
pub use write::Transaction;

pub struct Project {
    pub repo: Rc<Repo>,
    pub settings: Settings,
    /// The revision whose memory is read, if not the work tree's.
    pub at: Option<Oid>,
    /// Where the user stands.
    folder: PathBuf,
    stores: Vec<Store>,
    index: OnceCell<Index>,
    tracker: OnceCell<Tracker>,
    config: OnceCell<Config>,
    fork_point: OnceCell<Option<Oid>>,
    problems: RefCell<Vec<Problem>>,
    /// The stores that a transaction is writing.
    locked: RefCell<BTreeSet<Scope>>,
}

impl Project {
    pub fn open(folder: &Path, settings: Settings) -> Result<Project> {
        let repo = Rc::new(Repo::discover(folder)?);
        let local = repo.common_dir().join("memory-local");
        let shown = slashed(local.strip_prefix(repo.root()).unwrap_or(&local));
        let mut stores = vec![
            Store::in_work_tree(&repo)?,
            Store::in_folder(Scope::Local, local, shown),
        ];
        let configured = repo.config(BRAIN_SETTING).map(PathBuf::from);
        if let Some(brain) = Brain::locate(&settings, configured) {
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

    fn of(
        repo: Rc<Repo>,
        folder: PathBuf,
        stores: Vec<Store>,
        at: Option<Oid>,
        settings: Settings,
    ) -> Project {
        Project {
            repo,
            settings,
            at,
            folder,
            stores,
            index: OnceCell::new(),
            tracker: OnceCell::new(),
            config: OnceCell::new(),
            fork_point: OnceCell::new(),
            problems: RefCell::default(),
            locked: RefCell::default(),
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
        let missing = || {
            Code::NotFound.because(
                format!("there is no {} store here", scope.name()),
                "see `git memory brain`",
            )
        };
        self.stores
            .iter()
            .find(|store| store.scope() == scope)
            .ok_or_else(missing)
    }

    pub fn caches(&self) -> Folders {
        Folders::of(self.repo.git_dir(), &self.settings)
    }

    pub fn index(&self) -> &Index {
        // A revision's index would push the work tree's out of the cache.
        let folders = || {
            if self.at.is_some() {
                Folders::default()
            } else {
                self.caches()
            }
        };
        self.index
            .get_or_init(|| Index::new(&folders(), self.stores.clone()))
    }

    pub fn tracker(&self) -> &Tracker {
        self.tracker
            .get_or_init(|| Tracker::new(Snapshot::new(&self.repo, self.at), &self.caches()))
    }

    /// A config that cannot be read stops writes, but not reads.
    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| {
            self.shared()
                .config()
                .map_err(|problem| self.report(problem))
                .unwrap_or_default()
        })
    }

    pub fn head(&self) -> Option<Oid> {
        self.at.or_else(|| self.repo.head())
    }

    /// The entry behind a row. If its file broke or went a moment ago, there is none.
    pub fn load(&self, row: &Row) -> Option<Stored> {
        self.load_all([row]).pop()
    }

    pub fn load_all<'a>(&self, rows: impl IntoIterator<Item = &'a Row>) -> Vec<Stored> {
        let (rows, mut entries) = (Vec::from_iter(rows), Vec::new());
        for run in rows.chunk_by(|a, b| a.scope == b.scope) {
            let names: Vec<&str> = run.iter().map(|row| row.name.as_str()).collect();
            let loaded = self
                .store(run[0].scope)
                .map(|store| store.load_each(&names, |loaded| loaded))
                .unwrap_or_default();
            for (row, loaded) in run.iter().zip(loaded) {
                if let Ok(Some(mut stored)) = loaded.map_err(|problem| self.report(problem)) {
                    stored.entry.status = row.status;
                    entries.push(stored);
                }
            }
        }
        entries
    }

    /// The entries in force whose anchors' verdicts are `wanted`. The files of the others are not read.
    pub fn anchored_where(
        &self,
        mut wanted: impl FnMut(&[Verdict]) -> bool,
    ) -> Result<Vec<Stored>> {
        let mut anchored = self.index().anchored()?;
        anchored.retain(|(_, anchors)| {
            wanted(&Vec::from_iter(
                anchors.iter().map(|anchor| self.tracker().check(anchor)),
            ))
        });
        Ok(self.load_all(anchored.iter().map(|(row, _)| row)))
    }

    /// The fault of a file that is meant to be encrypted, in a clone that would commit it as it is.
    pub fn left_unencrypted(&self, path: &str) -> Result<Option<Problem>> {
        let missing = self
            .repo
            .encrypting_filter(path)?
            .filter(|filter| !self.repo.has_filter(filter));
        Ok(missing.map(|filter| {
            let message = format!(
                "this would be committed in the clear, because this clone lacks the filter `{filter}`"
            );
            Problem::error(ProblemCode::Filtered, 1, message, StandIn::Encrypted.remedy()).at(path)
        }))
    }

    pub fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    /// The answer to a side question, which should not stop the command. If there is none, the user is
    /// warned, and the caller must treat it as unknown. `question` follows the words "cannot tell".
    pub fn or_unknown<T>(&self, question: &str, answer: Result<T>) -> Option<T> {
        match answer {
            Ok(answer) => Some(answer),
            Err(error) => {
                let failure = Failure::of(&error);
                let message = format!("cannot tell {question}: {}", failure.message);
                log::warn!("{message}");
                self.report(
                    Problem::warning(ProblemCode::CannotTell, 1, message, failure.remedy)
                        .at(FOLDER),
                );
                None
            }
        }
    }

    /// What is wrong with the files that this command looked at, for its door to mention.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some(index) = self.index.get() {
            // Reading the config reports its fault, if it has one.
            self.config();
            problems = index.problems().unwrap_or_default();
        }
        let ignored = self.newly_ignored().unwrap_or_else(|error| {
            let message = format!("cannot tell whether git ignores the new entry: {error:#}");
            vec![
                Problem::warning(
                    ProblemCode::Ignored,
                    1,
                    message,
                    "check that `git status` lists it",
                )
                .at(FOLDER),
            ]
        });
        for problem in self.problems.take().into_iter().chain(ignored) {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        problems
    }

    /// The type that a user named, which the config must know.
    pub fn kind(&self, typed: &str) -> Result<NamedKind> {
        match Kind::parse(typed) {
            Some(named) if self.config().knows(&named.kind) => Ok(named),
            _ => Err(self.unknown_kind(typed)),
        }
    }

    /// Adds a type to those that a filter takes. One that the config lacks will do if entries have it.
    pub fn filter_by_kind(&self, filter: &mut Filter, typed: &str) -> Result<()> {
        let named = Kind::parse(typed).ok_or_else(|| self.unknown_kind(typed))?;
        if !self.config().knows(&named.kind) {
            let of_kind = Filter {
                all: true,
                ..Filter::kind(named.kind.clone())
            };
            if self.index().list(&of_kind)?.is_empty() {
                return Err(self.unknown_kind(typed));
            }
        }
        filter.kinds.push(named);
        Ok(())
    }

    fn unknown_kind(&self, typed: &str) -> anyhow::Error {
        let built_in = Kind::BUILT_IN;
        let custom = self.config().types.iter().map(|custom| &custom.kind);
        let names = built_in.iter().chain(custom).map(Kind::name);
        let guess = match near_matches(typed, names).first() {
            Some(name) => format!("did you mean `{name}`? "),
            None => String::new(),
        };
        Code::Invalid.because(
            format!("`{typed}` is not a type"),
            remedy![
                guess,
                Command::memory("types"),
                " lists them, and .memory/config.yaml adds more"
            ],
        )
    }
}
