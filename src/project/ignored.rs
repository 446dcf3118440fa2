//! Entries that would not reach others as they should: git ignores them, or would not encrypt them.

use anyhow::Result;

use super::Project;
use crate::base::remedy::{Command, remedy};
use crate::git::{Ignored, StandIn};
use crate::model::{Problem, ProblemCode, confirmation, name};
use crate::store::{CONFIG, FOLDER, name_in_store};

impl Project {
    /// The rule that hides the whole store from git, if there is one.
    pub fn store_ignored_by(&self) -> Result<Option<Ignored>> {
        let Some(ignored) = self.repo.ignored(&[format!("{FOLDER}/")])?.pop() else {
            return Ok(None);
        };
        let is_tracked = self.committed_file(&self.shared().path(CONFIG))?.is_some();
        Ok((!is_tracked).then_some(ignored))
    }

    /// The fault of a file that is meant to be encrypted, in a clone that would commit it as it is.
    pub fn left_unencrypted(&self, path: &str) -> Result<Option<Problem>> {
        match self.repo.encrypting_filter(path)? {
            Some(filter) if !self.repo.has_filter(&filter) => {
                let message = format!(
                    "this would be committed in the clear, \
                     because this clone lacks the filter `{filter}`"
                );
                let remedy = StandIn::Encrypted.remedy();
                Ok(Some(
                    Problem::error(ProblemCode::Filtered, 1, message, remedy).at(path),
                ))
            }
            _ => Ok(None),
        }
    }

    /// The entries that a rule meant for other files keeps out of git, as `*credentials*` or
    /// `task/` would.
    pub fn ignored_by_accident(&self) -> Result<Vec<Ignored>> {
        let mut paths = self.repo.ignored_files(FOLDER)?;
        paths.retain(|path| {
            name_in_store(path).is_some_and(|name| name == CONFIG || name::is_memory(name))
        });
        let mut ignored = self.repo.ignored(&paths)?;
        ignored.retain(is_accident);
        Ok(ignored)
    }

    /// A warning for each entry that this command created, and that git ignores by accident.
    pub(super) fn newly_ignored(&self) -> Result<Vec<Problem>> {
        let store = self.shared();
        let paths: Vec<String> = store
            .created()
            .iter()
            .map(|name| store.path(name))
            .collect();
        let mut ignored = self.repo.ignored(&paths)?;
        ignored.retain(is_accident);
        Ok(ignored.iter().map(ignored_warning).collect())
    }
}

/// A rule that names the store, or stands in it, is the team's choice. So may be any rule that
/// matches a file which someone named by hand, such as `notes.local.md`. Our own names come from
/// titles, which nobody chose for that.
fn is_accident(ignored: &Ignored) -> bool {
    let is_about_store =
        ignored.pattern.contains(FOLDER) || name_in_store(&ignored.source).is_some();
    let name = name_in_store(&ignored.path).unwrap_or_default();
    let is_named_by_us =
        name::id_in(name).is_some() || name == CONFIG || confirmation::entry_of(name).is_some();
    is_named_by_us && !is_about_store
}

pub fn ignored_warning(ignored: &Ignored) -> Problem {
    let message = format!(
        "git ignores this file because of {}, so nobody else gets it",
        ignored.rule()
    );
    let add = Command::git("add --force").value(format!(":/{}", ignored.path));
    let hint = remedy!["run ", add];
    Problem::warning(ProblemCode::Ignored, 1, message, hint).at(&ignored.path)
}
