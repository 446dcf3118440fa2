//! The brain as a project sees it: a store to write to, or the very folder that was opened.

use anyhow::Result;

use super::folder::{Brain, no_place_for_a_brain};
use crate::project::Project;
use crate::store::{Scope, Store};

impl Project {
    /// The brain's store, which need not be there yet.
    pub fn brain_store(&self) -> Result<&Store> {
        self.store(Scope::Brain).map_err(|_| no_place_for_a_brain())
    }

    /// Creates the brain, as `brain init` does, if there is none. Returns its path if it did.
    pub fn create_missing_brain(&self) -> Result<Option<String>> {
        let store = self.brain_store()?;
        match Brain::of(&self.repo, &self.settings) {
            Some(brain) => Ok(brain.create_if_missing()?.then(|| store.path(""))),
            None => Err(no_place_for_a_brain()),
        }
    }
}
