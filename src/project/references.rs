//! What the instruction files cite and the code has lost.

use anyhow::Result;

use super::Project;
use crate::base::remedy::{Command, Remedy, remedy};
use crate::base::text::{count, some_of};
use crate::doubt::references::{self, DeadReference, Lines, References, Request};
use crate::git::Oid;
use crate::model::{Problem, ProblemCode};
use crate::store::{FOLDER, Stored};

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
        let mut paths = self.instruction_documents()?;
        paths.retain(|file| is_wanted(&file.path));
        let wanted = Vec::from_iter(paths.iter().map(|file| Lines::all_of(&file.path)));
        self.references_in(&wanted, since)
    }

    fn references_in(&self, wanted: &[Lines<'_>], since: Option<Oid>) -> Result<References> {
        let files = self.instruction_files()?;
        let files = Vec::from_iter(files.iter().map(|it| (it.path.as_str(), it.text.as_str())));
        let request = Request {
            files: &files,
            wanted,
            at: self.at,
            since,
        };
        let mut references = references::check(&self.repo, &self.caches(), &request)?;
        let paths = wanted.iter().map(|lines| lines.file);
        let unread = paths.filter(|path| files.iter().all(|(read, _)| read != path));
        references.unreadable.extend(unread.map(str::to_owned));
        Ok(references)
    }

    /// For each of these, what it cites and the code has lost. Only sections of instruction files
    /// have any. This costs several times a `git status`, so `recall` and the hooks do without.
    pub fn references_of(&self, parts: &[&Stored]) -> Vec<Vec<DeadReference>> {
        let wanted = Vec::from_iter(parts.iter().filter_map(|part| lines_of_section(part)));
        let mut dead = Vec::new();
        if !wanted.is_empty()
            && let Some(references) = self.or_unknown(QUESTION, self.references_in(&wanted, None))
        {
            dead = references.dead;
        }
        let of_one = |part: &&Stored| match lines_of_section(part) {
            Some(lines) => {
                let own = dead.iter().filter(|it| lines.contains(&it.file, it.line));
                own.cloned().collect()
            }
            None => Vec::new(),
        };
        parts.iter().map(of_one).collect()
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
        if !references.unreadable.is_empty() {
            let files = some_of(&Vec::from_iter(&references.unreadable), 3);
            let cause = format!(
                "Some references cannot be checked without {files}, which is encrypted or cannot be read"
            );
            causes.push((cause, "check those by hand".into()));
        }
        causes
    }
}

fn lines_of_section(part: &Stored) -> Option<Lines<'_>> {
    let is_a_section = part.name != part.path;
    let place = part.in_place.as_ref().filter(|_| is_a_section)?;
    Some(Lines {
        file: &part.path,
        numbers: place.line..place.end_line,
    })
}
