//! Entries that git ignores, and that would so never reach anyone else.

use anyhow::Result;

use super::Project;
use crate::git::Ignored;
use crate::model::{Problem, ProblemCode, name};
use crate::store::{CONFIG, FOLDER, name_in_store};

impl Project {
    /// The rule that hides the whole store from git, if there is one.
    pub fn store_ignored_by(&self) -> Result<Option<Ignored>> {
        Ok(self
            .repo
            .ignored(&[format!("{FOLDER}/")])?
            .pop()
            .filter(|_| !self.is_store_tracked()))
    }

    fn is_store_tracked(&self) -> bool {
        let config = self.shared().path(CONFIG);
        self.head().is_some_and(|head| {
            self.repo
                .find(head, &config)
                .is_ok_and(|found| found.is_some())
        })
    }

    /// The entries that a rule meant for other files keeps out of git, as `*credentials*` or `task/` would.
    pub fn ignored_by_accident(&self) -> Result<Vec<Ignored>> {
        let mut paths = self.repo.ignored_files(FOLDER)?;
        paths.retain(|path| {
            name_in_store(path).is_some_and(|name| name == CONFIG || name::is_entry(name))
        });
        let mut ignored = self.repo.ignored(&paths)?;
        ignored.retain(is_accident);
        Ok(ignored)
    }

    /// A warning for each entry that this command created, and that git ignores by accident.
    pub(super) fn newly_ignored(&self) -> Result<Vec<Problem>> {
        let paths: Vec<String> = self
            .shared()
            .created()
            .iter()
            .map(|name| self.shared().path(name))
            .collect();
        Ok(self
            .repo
            .ignored(&paths)?
            .iter()
            .filter(|ignored| is_accident(ignored))
            .map(ignored_warning)
            .collect())
    }
}

/// A rule that names the store, or stands in it, is the team's choice. So may be any rule that matches a file which
/// someone named by hand, such as `notes.local.md`. Our own names come from titles, which nobody chose for that.
fn is_accident(ignored: &Ignored) -> bool {
    let is_about_store =
        ignored.pattern.contains(FOLDER) || name_in_store(&ignored.source).is_some();
    let is_named_by_us =
        name::id_in(&ignored.path).is_some() || name_in_store(&ignored.path) == Some(CONFIG);
    is_named_by_us && !is_about_store
}

pub fn ignored_warning(ignored: &Ignored) -> Problem {
    let message = format!(
        "git ignores this file because of {}, so nobody else gets it",
        ignored.rule()
    );
    let hint = format!(
        "run `git add --force {}`",
        shell_words::quote(&format!(":/{}", ignored.path))
    );
    Problem::warning(ProblemCode::Ignored, 1, message, hint).at(&ignored.path)
}
