//! The files in which a store keeps its entries' confirmations.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Store;
use crate::model::confirmation::{self, Confirmation, FOLDER};
use crate::model::{Problem, encoding};

impl Store {
    /// The folder is listed once, and again after a write.
    pub fn confirmation_names(&self) -> Result<Rc<BTreeSet<String>>, Problem> {
        let mut known = self.confirmations.borrow_mut();
        let list = || self.list_confirmations().map(Rc::new);
        known.get_or_insert_with(list).clone()
    }

    /// The names of one entry's confirmations.
    pub fn confirmations_of(&self, id: &str) -> Result<Vec<String>, Problem> {
        let names = self.confirmation_names()?;
        let opening = format!("{FOLDER}/{id}.");
        let from_there = names.range(opening.clone()..);
        let own = from_there.take_while(|name| name.starts_with(&opening));
        Ok(own.cloned().collect())
    }

    pub fn load_confirmation(&self, name: &str) -> Result<Option<Confirmation>, Problem> {
        let Some(bytes) = self.read(name)? else {
            return Ok(None);
        };
        let parsed = Confirmation::parse(name, &bytes);
        parsed
            .map(Some)
            .map_err(|problem| problem.at(self.path(name)))
    }

    /// Everything that is wrong with the store's confirmations.
    pub fn faults_of_confirmations(&self) -> Vec<Problem> {
        let names = match self.confirmation_names() {
            Ok(names) => names,
            Err(problem) => return vec![problem],
        };
        let mut problems = Vec::new();
        for name in names.iter() {
            problems.extend(self.load_confirmation(name).err());
            // A failure to read it has just been reported.
            if let Ok(Some(bytes)) = self.read(name)
                && let Ok(text) = encoding::plain_text(&bytes)
            {
                let faults = confirmation::faults(&text).into_iter();
                problems.extend(faults.map(|fault| fault.at(self.path(name))));
            }
        }
        problems
    }

    pub(super) fn forget_confirmation_names(&self) {
        self.confirmations.take();
    }

    fn list_confirmations(&self) -> Result<BTreeSet<String>, Problem> {
        let in_git = self.in_git.iter().flat_map(|blobs| blobs.ids.keys());
        let is_confirmation = |name: &String| confirmation::entry_of(name).is_some();
        let mut names = BTreeSet::from_iter(in_git.filter(|it| is_confirmation(it)).cloned());
        let Some(folder) = self.root().map(|root| root.join(FOLDER)) else {
            return Ok(names);
        };
        // The scan reports a link.
        if folder.is_symlink() || !folder.is_dir() {
            return Ok(names);
        }
        let unreadable = |error| self.folder.unreadable(FOLDER, &error);
        for item in folder.read_dir().map_err(unreadable)? {
            let file = item.map_err(unreadable)?.file_name();
            let name = format!("{FOLDER}/{}", file.to_string_lossy());
            names.extend(Some(name).filter(is_confirmation));
        }
        Ok(names)
    }
}
