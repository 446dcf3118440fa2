//! The inbox: entries that wait for a person's approval, and what was decided about them.
//!
//! It lies in git's common folder, so all worktrees of a clone share it and nothing in it is ever
//! committed:
//!
//! ```text
//! memory-inbox/waiting/STORE/TYPE/SLUG-ID.md     STORE is project, local or brain
//! memory-inbox/dismissed/STORE/TYPE/SLUG-ID.md
//! memory-inbox/settled/CANDIDATE                 an empty file
//! ```
//!
//! A draft's file is byte for byte the entry that it would become, and its place says the rest. The
//! inbox is not one of the project's stores, so the index never sees it. That is what keeps a draft
//! from being recalled, from binding anyone by its rules, and from retiring what it supersedes.

mod candidates;
mod lookup;
mod write;

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;

use super::{Project, View, slashed};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::model::{Entry, Problem, ProblemCode, name};
use crate::store::{Scope, Store, Stored};

pub use candidates::must_be_candidate_ids;

const FOLDER: &str = "memory-inbox";

pub struct Inbox<'a> {
    project: &'a Project,
    root: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DraftState {
    Waiting,
    Dismissed,
}

#[derive(Clone, Debug)]
pub struct Draft {
    /// The entry that it would become, with the store and the path that it would have.
    pub stored: Stored,
    pub file: DraftFile,
}

/// Where a draft lies.
#[derive(Clone, Debug)]
pub struct DraftFile {
    pub state: DraftState,
    /// The store that the draft is meant for.
    pub scope: Scope,
    /// The entry's name in that store.
    pub name: String,
    /// As messages give it.
    pub path: String,
}

/// A file in the inbox that cannot be read as an entry.
#[derive(Clone, Debug)]
pub struct Damaged {
    pub file: DraftFile,
    pub problem: Problem,
}

/// What some files of the inbox hold.
#[derive(Default)]
pub struct Drafts {
    pub readable: Vec<Draft>,
    pub damaged: Vec<Damaged>,
}

impl Project {
    pub fn inbox(&self) -> Inbox<'_> {
        Inbox {
            project: self,
            root: self.repo.common_dir().join(FOLDER),
        }
    }
}

impl DraftState {
    pub fn name(self) -> &'static str {
        match self {
            DraftState::Waiting => "waiting",
            DraftState::Dismissed => "dismissed",
        }
    }
}

impl DraftFile {
    /// The id in its name, which even a damaged file has. One that was put there by hand goes by
    /// its whole name.
    pub fn id(&self) -> String {
        let id = name::id_in(&self.name).unwrap_or_else(|| name::stem(&self.name));
        id.to_lowercase()
    }

    fn is_gone(&self) -> anyhow::Error {
        Code::NotFound.because(
            format!(
                "the draft {} was accepted or dismissed in the meantime",
                self.id()
            ),
            remedy!["see ", Command::memory("inbox --list")],
        )
    }
}

impl Drafts {
    /// The damaged ones come last.
    pub fn into_files(self) -> Vec<DraftFile> {
        let readable = self.readable.into_iter().map(|draft| draft.file);
        let damaged = self.damaged.into_iter().map(|damaged| damaged.file);
        readable.chain(damaged).collect()
    }
}

impl Draft {
    pub fn entry(&self) -> &Entry {
        &self.stored.entry
    }

    /// The entry's view, with the path of the file that is there now.
    pub fn view(&self, project: &Project) -> View {
        View {
            path: self.file.path.clone(),
            ..project.view(&self.stored)
        }
    }
}

impl Inbox<'_> {
    /// Oldest first. The user is told of those that cannot be read.
    pub fn waiting(&self) -> Result<Vec<Draft>> {
        let Drafts { readable, damaged } = self.drafts(DraftState::Waiting)?;
        for damaged in damaged {
            self.project.report(damaged.problem);
        }
        Ok(readable)
    }

    /// Oldest first. One that cannot be read is left out, since it has been dealt with.
    pub fn dismissed(&self) -> Result<Vec<Draft>> {
        Ok(self.drafts(DraftState::Dismissed)?.readable)
    }

    /// How many are waiting, damaged ones too. No file is opened.
    pub fn count(&self) -> Result<usize> {
        Ok(self.files(DraftState::Waiting)?.len())
    }

    /// As `count`, for a summary. If that cannot be told, the user is warned.
    pub fn count_if_known(&self) -> Option<usize> {
        self.project
            .or_unknown("how many drafts are waiting", self.count())
    }

    /// All that are in one state, oldest first.
    pub fn drafts(&self, state: DraftState) -> Result<Drafts> {
        let mut drafts = self.load_all(self.files(state)?);
        // An entry's date counts in seconds, and an agent writes several drafts in one.
        drafts
            .readable
            .sort_by_cached_key(|draft| (draft.entry().created, self.saved(&draft.file)));
        Ok(drafts)
    }

    fn files(&self, state: DraftState) -> Result<Vec<DraftFile>> {
        let mut files = Vec::new();
        for scope in Scope::ALL {
            let scan = self.tray(state, scope).scan();
            for problem in scan.problems {
                // A folder that cannot be listed is not an empty one.
                if problem.is_error() {
                    return Err(problem.into_error());
                }
                self.project.report(problem);
            }
            let names = scan.stamps.into_iter().map(|stamp| stamp.name);
            files.extend(names.map(|name| self.file(state, scope, &name)));
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    /// The drafts as their files are now, in this order.
    pub fn load_all(&self, files: Vec<DraftFile>) -> Drafts {
        let mut drafts = Drafts::default();
        for file in files {
            match self.load(&file) {
                // One that is gone was settled by another process a moment ago.
                Ok(draft) => drafts.readable.extend(draft),
                Err(problem) => drafts.damaged.push(Damaged { file, problem }),
            }
        }
        drafts
    }

    /// As `load_all`, for one that must be there and readable.
    pub fn read(&self, file: &DraftFile) -> Result<Draft> {
        let loaded = self.load(file).map_err(Problem::into_error)?;
        loaded.ok_or_else(|| file.is_gone())
    }

    /// What a file holds, even if that is no entry.
    pub fn bytes(&self, file: &DraftFile) -> Result<Vec<u8>> {
        let read = self.tray(file.state, file.scope).read(&file.name);
        read.map_err(Problem::into_error)?
            .ok_or_else(|| file.is_gone())
    }

    /// The entry that a file would hold with these bytes.
    pub fn parse(&self, file: &DraftFile, bytes: &[u8]) -> Result<Stored, Problem> {
        let stored = self.tray(file.state, file.scope).parse(&file.name, bytes)?;
        // A store takes any Markdown for a hand-written entry, even an empty file. Every draft was
        // written by us, so one without its id has lost something.
        if stored.document.fields().get("id").is_none() {
            let remedy = format!("put `id: {}` in its front matter, or dismiss it", file.id());
            let problem = Problem::error(ProblemCode::MissingId, 1, "the draft has no id", remedy);
            return Err(problem.at(&file.path));
        }
        Ok(stored)
    }

    fn load(&self, file: &DraftFile) -> Result<Option<Draft>, Problem> {
        let Some(bytes) = self.tray(file.state, file.scope).read(&file.name)? else {
            return Ok(None);
        };
        Ok(Some(self.draft_of(self.parse(file, &bytes)?, file.clone())))
    }

    fn draft_of(&self, mut stored: Stored, file: DraftFile) -> Draft {
        // With no home folder there is no brain, and accepting the draft says so.
        if let Ok(store) = self.project.store(file.scope) {
            stored.path = store.path(&file.name);
        }
        Draft { stored, file }
    }

    fn file(&self, state: DraftState, scope: Scope, name: &str) -> DraftFile {
        DraftFile {
            state,
            scope,
            name: name.to_owned(),
            path: self.tray(state, scope).path(name),
        }
    }

    /// The folder of the drafts in one state for one store. It is read as a store is.
    fn tray(&self, state: DraftState, scope: Scope) -> Store {
        let folder = self.folder(state, scope);
        let root = self.project.repo.root();
        let shown = slashed(folder.strip_prefix(root).unwrap_or(&folder));
        Store::in_folder(scope, folder, shown)
    }

    fn folder(&self, state: DraftState, scope: Scope) -> PathBuf {
        self.root.join(state.name()).join(scope.name())
    }

    fn on_disk(&self, file: &DraftFile) -> PathBuf {
        self.folder(file.state, file.scope).join(&file.name)
    }

    /// It only breaks ties in the order, so a disk that does not say is no failure.
    fn saved(&self, file: &DraftFile) -> Option<SystemTime> {
        self.on_disk(file).symlink_metadata().ok()?.modified().ok()
    }
}

/// For serde: a summary leaves the number of drafts out when it is 0, and has null if it is unknown.
pub fn none_waiting(count: &Option<usize>) -> bool {
    *count == Some(0)
}
