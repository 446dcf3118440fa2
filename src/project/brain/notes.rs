//! The brain as a project sees it: a store to write to, or the very folder that was opened.
//!
//! The brain is a repository, so every command can be run in it. But a store made there, as in any
//! project, would be read by no other.

use anyhow::Result;

use super::IDENTITY;
use super::folder::{Brain, Reason, no_place_for_a_brain};
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::model::EntryId;
use crate::project::{Project, slashed};
use crate::store::{FOLDER, LOCAL_FOLDER, Scope, Store};

/// An entry that was remembered in the brain's folder as if that were a project.
#[derive(serde::Serialize)]
pub struct Stranded {
    pub id: EntryId,
    pub title: String,
    pub path: String,
    /// What makes a note of it.
    #[serde(skip)]
    pub rescue: Command,
}

impl Project {
    /// The brain's store, which need not be there yet.
    pub fn brain_store(&self) -> Result<&Store> {
        self.store(Scope::Brain).map_err(|_| no_place_for_a_brain())
    }

    /// Creates the brain, as `brain init` does, if there is none. Returns its path if it did.
    pub fn create_missing_brain(&self) -> Result<Option<String>> {
        let brain = Brain::of(&self.repo, &self.settings).ok_or_else(no_place_for_a_brain)?;
        brain.create_if_missing()
    }

    /// Whether this repository is the brain that is in use, in our own layout.
    pub fn is_the_brain(&self) -> bool {
        self.brain_at_root()
            .is_some_and(|brain| !brain.is_foreign())
    }

    fn brain_at_root(&self) -> Option<&Store> {
        let brain = self.store(Scope::Brain).ok()?;
        (brain.root() == Some(self.repo.root())).then_some(brain)
    }

    /// Refuses to begin a project's memory in the brain. One that an earlier version began there
    /// can still be changed, which is how its entries are moved out.
    pub(in crate::project) fn must_not_begin_in_the_brain(&self, store: &Store) -> Result<()> {
        if store.scope() != Scope::Brain && self.is_the_brain() && !store.exists() {
            return Err(is_no_project());
        }
        Ok(())
    }

    /// The store for a new entry that was meant for `scope`. In the brain's own folder, what would
    /// be a project's entry is a note for all of them.
    pub fn scope_for_new_entry(&self, scope: Scope) -> Result<Scope> {
        match scope {
            Scope::Project if self.is_the_brain() => Ok(Scope::Brain),
            // The brain is pushed to its remote, so what was to be private does not go there.
            Scope::Local if self.is_the_brain() => Err(is_no_project()),
            Scope::Project if !self.shared().exists() => {
                self.must_not_be_another_brain()?;
                Ok(scope)
            }
            _ => Ok(scope),
        }
    }

    /// These may be projects in their own right, so `init` overrules the refusal.
    fn must_not_be_another_brain(&self) -> Result<()> {
        let root = self.repo.root();
        let (what, instead) = if self.brain_at_root().is_some() {
            let instead = remedy!["add a Markdown file to it yourself"];
            ("is the brain, in a layout of its own", instead)
        } else if root.join(IDENTITY).is_file()
            && !Store::brain(root.to_owned(), String::new()).is_foreign()
        {
            // A clone can look like a brain, so this is no reason to use it as one.
            let link = Command::memory("brain link").value(root.display());
            let instead = remedy!["to write a note to it, first run ", link];
            (
                "looks like a brain, but is not the one in use here",
                instead,
            )
        } else {
            return Ok(());
        };
        Err(Code::Invalid.because(
            format!("this repository {what}, and no project would see the entry"),
            remedy![
                instead,
                "; or give it a memory of its own with ",
                Command::memory("init")
            ],
        ))
    }
}

impl Brain {
    /// The knowledge in force that an earlier version left where no project sees it.
    pub fn stranded(&self) -> Vec<Stranded> {
        // Someone's own notes may well be a project too.
        if self.store().is_foreign() {
            return Vec::new();
        }
        let mut entries = Vec::new();
        for (scope, folder) in [
            (Scope::Project, self.path.join(FOLDER)),
            (Scope::Local, self.path.join(".git").join(LOCAL_FOLDER)),
        ] {
            // This is only advice, and `check` in the brain names the files that cannot be read.
            let shown = slashed(&folder);
            entries.extend(Store::in_folder(scope, folder, shown).load_all().entries);
        }
        entries.retain(|it| it.entry.kind.is_knowledge() && it.entry.status.in_force());
        let stranded = entries.into_iter().map(|stored| Stranded {
            rescue: self.rescue(&stored.entry.id),
            id: stored.entry.id,
            title: stored.entry.title,
            path: stored.path,
        });
        stranded.collect()
    }

    fn rescue(&self, id: &str) -> Command {
        let mut command = Command::git("-C").value(self.path.display());
        // The setting may be one project's, and then does not hold in the brain's folder.
        if self.reason == Reason::Config {
            let setting = format!("{}={}", super::BRAIN_SETTING, self.path.display());
            command = command.words("-c").value(setting);
        }
        command.words("memory promote --move").value(id)
    }
}

fn is_no_project() -> anyhow::Error {
    Code::Invalid.because(
        "this folder is the brain, and no project would see that",
        remedy![
            "run it in a project, or write a note for all of them with ",
            Command::memory("remember --brain")
        ],
    )
}
