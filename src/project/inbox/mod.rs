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
mod write;

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;

use super::{Project, View, slashed};
use crate::model::{Entry, Problem, name};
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

/// All drafts in one state.
#[derive(Default)]
pub struct Drafts {
    /// Oldest first.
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
    pub fn id(&self) -> &str {
        name::id_in(&self.name).unwrap_or_else(|| name::stem(&self.name))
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

    pub fn drafts(&self, state: DraftState) -> Result<Drafts> {
        let mut drafts = Drafts::default();
        for file in self.files(state)? {
            match self.load(&file) {
                // One that is gone was settled by another process a moment ago.
                Ok(draft) => drafts.readable.extend(draft),
                Err(problem) => drafts.damaged.push(Damaged { file, problem }),
            }
        }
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

    /// The draft as its file is now.
    pub fn load(&self, file: &DraftFile) -> Result<Option<Draft>, Problem> {
        let loaded = self.tray(file.state, file.scope).load(&file.name)?;
        Ok(loaded.map(|stored| self.draft_of(stored, file.clone())))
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
