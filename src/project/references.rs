//! What the instruction files cite and the code has lost.

use anyhow::Result;

use super::Project;
use crate::base::remedy::{Command, Remedy, remedy};
use crate::base::text::count;
use crate::doubt::references::{self, DeadReference, References, Request};
use crate::git::Oid;
use crate::model::{Problem, ProblemCode};
use crate::store::FOLDER;

const QUESTION: &str = "whether the instruction files cite something that is gone";

impl Project {
    /// The user is warned of those that this clone cannot check.
    pub fn dead_references(&self) -> Result<Vec<DeadReference>> {
        let references = self.references(|_| true, None)?;
        self.warn_of_unchecked(&references);
        Ok(references.dead)
    }

    /// Those in the wanted files. With `since`, only those that have died since that commit.
    fn references(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        since: Option<Oid>,
    ) -> Result<References> {
        let mut files = self.instruction_files()?;
        files.retain(|file| is_wanted(&file.path));
        let files = Vec::from_iter(files.iter().map(|it| (it.path.as_str(), it.text.as_str())));
        let request = Request {
            files: &files,
            at: self.at,
            since,
        };
        references::check(&self.repo, &self.caches(), &request)
    }

    /// As `references`, for a command that goes on without them. The user is then warned.
    pub fn references_if_known(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        since: Option<Oid>,
    ) -> Option<References> {
        self.or_unknown(QUESTION, self.references(is_wanted, since))
    }

    pub fn warn_of_unchecked(&self, references: &References) {
        for (cause, remedy) in self.unchecked_references(references) {
            self.report(Problem::warning(ProblemCode::CannotTell, 1, cause, remedy).at(FOLDER));
        }
    }

    /// Why some references could not be checked, each cause with what to do about it.
    pub fn unchecked_references(&self, references: &References) -> Vec<(String, Remedy)> {
        let mut causes = Vec::new();
        let mut add = |number: usize, cause: &str, command: &'static str| {
            if number > 0 {
                let some = count(number, "reference");
                let cause = format!("{cause}, so {some} in instruction files cannot be checked");
                causes.push((cause, remedy!["run ", Command::git(command)]));
            }
        };
        let (shallow, lacking) = (
            references.behind_shallow_history,
            references.behind_lacking_files,
        );
        add(shallow, "This clone is shallow", "fetch --unshallow");
        if self.repo.is_partial() {
            add(
                lacking,
                "This clone is partial",
                "fetch --refetch --no-filter",
            );
        } else {
            add(lacking, "This clone lacks some files", "fsck");
        }
        causes
    }
}
